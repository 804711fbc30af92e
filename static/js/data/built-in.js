/** The data dialog's cards: one for each built-in set, with its download if it needs one. */
import { get, send } from "../api.js";
import { make, one, write } from "../dom.js";
import { percent } from "../format.js";
import { telling } from "../notice.js";
import { isShown } from "../panel.js";
import { state } from "../store.js";

/**
 * @typedef {object} BuiltIn
 * @property {string} id
 * @property {string} title
 * @property {"generated" | "shipped" | "download"} kind
 * @property {string} note
 * @property {string | null} credit
 * @property {boolean} available
 * @property {number | null} bytes
 * @property {number | null} progress
 * @property {string | null} problem
 */

const POLL_MS = 300;

/**
 * @param {BuiltIn} first
 * @param {boolean} mayDownload
 * @param {(id: string) => void} train
 * @param {HTMLElement} advice where a failed download is explained
 */
export function card(first, mayDownload, train, advice) {
  let set = first;
  const bar = make("progress", { ariaLabel: `Download of ${set.title}` });
  const button = make(
    "button",
    { value: set.id, ariaCurrent: String(set.id === state.run?.settings.dataset) },
    make("b", {}, set.title),
    make("span", {}, set.note),
    make("span", { className: "credit" }, set.credit ?? ""),
    make("span", { className: "state" }),
  );

  /** @param {BuiltIn} latest */
  function show(latest) {
    set = latest;
    const { available, progress, bytes, problem } = set;
    const offer = mayDownload ? `Download, ${Math.round((bytes ?? 0) / 1e6)} MB` : "Not on this server";
    write(
      one(button, ".state"),
      available ? "" : progress === null ? offer : `Downloading: ${percent(progress, 0)}`,
    );
    button.disabled = !available && !mayDownload;
    Object.assign(bar, { hidden: progress === null, value: progress ?? 0 });
    if (problem) write(advice, problem);
    if (progress !== null) setTimeout(poll, POLL_MS);
  }

  const poll = telling(async () => isShown(button) && show(await get(`datasets/${set.id}`)));
  const download = telling(async () => {
    write(advice, "");
    show(await send("POST", `datasets/${set.id}/download`));
  });
  button.addEventListener("click", () =>
    set.available ? train(set.id) : set.progress === null && download(),
  );
  show(first);
  return make("li", {}, button, bar);
}
