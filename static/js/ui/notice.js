/** A short message at the foot of the screen, and the wiring that tells a user of a refusal. */
import { all, make, one } from "./dom.js";

let timer = 0;

/**
 * @param {string} message
 * @param {{label: string, action: () => void, ms: number}} [offer] a button, and for how long
 */
export function notify(message, offer) {
  const notice = one(document, "#notice");
  const hide = () => Object.assign(notice, { hidden: true });
  const onclick = () => hide() && offer?.action();
  notice.replaceChildren(message, offer ? make("button", { type: "button", onclick }, offer.label) : "");
  place();
  notice.hidden = false;
  clearTimeout(timer);
  timer = setTimeout(hide, offer?.ms ?? 3000 + 50 * message.length);
}

/** An open dialog covers the rest of the page and takes all clicks, so the notice has to be inside it. */
const place = () => (all(document, "dialog[open]").at(-1) ?? document.body).append(one(document, "#notice"));
addEventListener("close", place, true);

/**
 * Copies text that the caller has selected on screen. Where the browser refuses, as it does over plain http
 * in a classroom, the user is told to copy the selection.
 * @param {string} text
 */
export async function copy(text, done = "Copied.") {
  try {
    await navigator.clipboard.writeText(text);
    notify(done);
  } catch {
    notify("The text is selected. Copy it with Ctrl-C or ⌘C.");
  }
}

/**
 * Wraps a user's action so that a refusal is told to them.
 * @template {unknown[]} A
 * @param {(...args: A) => unknown} action
 * @returns {(...args: A) => Promise<unknown>}
 */
export const reportingErrors =
  (action) =>
  async (...args) => {
    try {
      return await action(...args);
    } catch (error) {
      notify(/** @type {Error} */ (error).message);
    }
  };

/**
 * Runs an action on each such event, and tells the user if it is refused.
 * @template {keyof HTMLElementEventMap} K
 * @param {HTMLElement} element
 * @param {K} type
 * @param {(event: HTMLElementEventMap[K]) => unknown} action
 */
export const on = (element, type, action) => element.addEventListener(type, reportingErrors(action));

// After a double click's first click, another control may lie under the pointer. So the second click is ignored.
let swallowing = false;
for (const type of /** @type {const} */ (["mousedown", "click"])) {
  addEventListener(
    type,
    (event) => {
      if (event.detail === 1 && type === "mousedown") swallowing = false;
      if (!swallowing || event.detail < 2) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    },
    true,
  );
}

/**
 * Like `on`, for an action that makes or deletes something. A double click counts once, and clicks are ignored
 * while the action is under way.
 * @template {keyof HTMLElementEventMap} K
 * @param {HTMLElement} element
 * @param {K} type
 * @param {(event: HTMLElementEventMap[K]) => unknown} action
 */
export function once(element, type, action) {
  let busy = false;
  element.addEventListener(type, async (event) => {
    if (type === "submit") event.preventDefault();
    if (busy) return;
    [busy, swallowing] = [true, true];
    await reportingErrors(action)(event);
    busy = false;
  });
}
