/** What was recorded when the site was built, so that there is something true to see while Python loads. */
import { receive } from "../state/connection.js";
import { sleep } from "../state/pace.js";
import { state, update, watch } from "../state/store.js";

const page = document.documentElement;
const STILL_LOADING = "This is a recording. The Lab is still loading.";

/** @type {{ frame: Record<string, any>, answers: Record<string, object> } | undefined} */
let recording;

/** @type {(content: unknown, status?: number) => Response} */
const answer = (content, status = 200) =>
  new Response(JSON.stringify(content), { status, headers: { "Content-Type": "application/json" } });

/** The answers that need no worker. @param {URL} url */
export function recorded(url) {
  const path = url.pathname.split("/api/").at(-1) ?? "";
  if (path === "session")
    return answer({ ...JSON.parse(page.dataset.session ?? ""), join_url: document.baseURI });
  if (recording && Object.hasOwn(recording.answers, path)) return answer(recording.answers[path]);
  if (path.startsWith("runs/recorded")) return answer({ detail: STILL_LOADING }, 409);
}

/** Resolves once it is on screen, or is not needed. */
export async function showRecording() {
  if (document.body.dataset.page !== "lab") return;
  recording = await fetch("recording.json").then(
    (response) => response.json(),
    () => undefined, // the Lab itself may yet arrive
  );
  if (!recording || state.run || page.dataset.phase !== "loading") return;
  watch(["run"], () => page.classList.toggle("recorded", state.run?.id === "recorded"));
  // Only the last step was recorded, so it cannot be rewound.
  watch(["step"], () => {
    if (state.run?.id === "recorded" && state.step !== null) update({ step: null, replaying: false });
  });
  receive(recording.frame);
  while (!document.querySelector("#network[data-step]")) await sleep(30);
  await new Promise(requestAnimationFrame);
}
