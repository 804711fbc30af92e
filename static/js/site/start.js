/** Runs before a page's own script on the static site. It starts the worker, and says how far that is. */
import { get } from "../state/api.js";
import { sleep } from "../state/pace.js";
import { transport } from "../state/transport.js";
import { one, write } from "../ui/dom.js";
import { notify } from "../ui/notice.js";
import { embedded, startEmbed } from "./embed.js";
import { startOffline } from "./offline.js";
import { recorded, showRecording } from "./recording.js";
import { openTransport } from "./transport.js";

/** @import { Status } from "./worker.js" */

const page = document.documentElement;
const banner = one(document, "#starting");

const RECORDING_FIRST_MS = 3000; // on a slow connection, Python waits no longer for it
const SETTLED_MS = 2000;

/** Trains the first scene's run, once for this browser. If that fails, the scene asks again. */
const prepareLesson = () => get(`lesson/${page.dataset.firstScene}`).catch(() => {});

/** @param {Status} status */
function words({ phase, share = 0, trouble }) {
  if (phase === "replaced")
    return "The Lab has been opened anew in another tab. Click to use it here instead.";
  if (phase === "failed") return `The Lab has stopped. ${trouble ?? ""} Reload to try again.`;
  if (trouble) return `${trouble} Trying again…`;
  return share < 1 ? `Loading the Lab: ${Math.floor(100 * share)}%` : "Starting the Lab…";
}

/** @param {Status} status */
function show(status) {
  const isFirst = !page.dataset.phase;
  const becameReady = status.phase === "ready" && page.dataset.phase !== "ready";
  page.dataset.phase = status.phase;
  write(one(banner, ".progress"), status.phase === "ready" ? "" : words(status));
  banner.style.setProperty("--share", String(status.share ?? 1));
  if (isFirst && status.phase === "loading")
    Promise.race([embedded ?? showRecording(), sleep(RECORDING_FIRST_MS)]).then(own.begin);
  if (becameReady) {
    startOffline();
    if (!embedded) sleep(SETTLED_MS).then(prepareLesson);
  }
  if (status.phase === "ready" && status.trouble) notify(status.trouble);
  if (status.phase === "replaced") {
    for (const event of ["focus", "pointerdown", "keydown"]) addEventListener(event, () => location.reload());
  }
}

/** A link to the API leads to no file, so its answer is fetched from the worker. @param {MouseEvent} event */
async function saveDownload(event) {
  const link = /** @type {Element} */ (event.target).closest("a");
  if (!link?.href.startsWith(`${document.baseURI}api/`)) return;
  event.preventDefault();
  const answer = await transport.fetch(new URL(link.href));
  if (!answer.ok) return notify((await answer.json()).detail);
  const name = answer.headers.get("Content-Disposition")?.match(/"(.+)"/)?.[1];
  const ofJson = `${new URL(link.href).pathname.split("/").at(-1)}.json`;
  const { download } = await import("../panels/slides/sheet.js");
  download(await answer.blob(), name ?? ofJson);
}

const own = openTransport(`worker.js?build=${page.dataset.site}`, Boolean(embedded), show);
transport.WebSocket = /** @type {any} */ (own.WebSocket);
transport.fetch = async (url, request) => recorded(url) ?? own.fetch(url, request);
document.addEventListener("click", saveDownload);
startEmbed();
