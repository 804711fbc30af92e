/**
 * What a panel is built from. A panel is an element with `data-panel="NAME"`, whose markup is
 * templates/panels/NAME.html and whose module, panels/NAME.js, exports `mount(root)`. It is mounted when it
 * is first shown, may appear several times on a page, and does no work while hidden.
 */
import { get } from "../state/api.js";
import { oneAtATime } from "../state/pace.js";
import { isPlaying, state, update, watch } from "../state/store.js";
import { all } from "./dom.js";
import { schedule } from "./render.js";

/** @import { Key } from "../state/store.js" */

const LIVE = "[data-panel]:not([data-still])";
const PAUSE_WHILE_PLAYING_MS = 1000;

/** @param {Element} element */
export const isShown = (element) => element.getClientRects().length > 0;

/** A module that does not arrive is left to pages/early.js. @param {HTMLElement} root */
const moduleOf = (root) =>
  import(`../panels/${root.dataset.panel}.js`).catch((error) => {
    if (!(error instanceof TypeError)) throw error;
    dispatchEvent(new Event("modulefailed"));
  });

/** @param {ParentNode} within */
export const fetchPanels = (within) => Promise.all(all(within, LIVE).map(moduleOf));

/** @type {Promise<void> | null} */
let held = null;

/** For a page that fetches its panels itself. None is mounted until it calls the function that it is given. */
export function holdPanels() {
  let release = () => {};
  held = new Promise((resolve) => {
    release = resolve;
  });
  return release;
}

export function mountPanels() {
  // The rest are fetched once the page is up, so that none depends on the network when it is first shown.
  const fetchAll = () => held ?? fetchPanels(document);
  if (document.readyState === "complete") fetchAll();
  else addEventListener("load", fetchAll);
  for (const root of all(document, "[data-panel]")) {
    const parts = root.dataset.parts?.split(" ");
    for (const part of all(root, "[data-part]"))
      part.hidden ||= parts?.includes(part.dataset.part ?? "") === false;
    if (!root.matches(LIVE)) continue;
    const observer = new ResizeObserver(async () => {
      if (!isShown(root)) return;
      observer.disconnect();
      await held;
      (await moduleOf(root))?.mount(root);
    });
    observer.observe(root);
  }
}

/**
 * Runs `draw` in the render loop when one of `keys`, the theme or the size of `box` changes.
 * @param {HTMLElement} box
 * @param {Key[]} keys
 * @param {() => void} draw
 * @param {number} urgency higher goes first
 * @returns {() => void} asks for a redraw
 */
export const draws = (box, keys, draw, urgency = 0) => keepDrawn(box, keys, { draw, urgency, plots: true });

/**
 * The same for words, which go first and do not wait for Plotly.
 * @type {(box: HTMLElement, keys: Key[], draw: () => void) => () => void}
 */
export const writes = (box, keys, draw) => keepDrawn(box, keys, { draw, urgency: 9, plots: false });

/** @type {(box: HTMLElement, keys: Key[], job: import("./render.js").Job) => () => void} */
function keepDrawn(box, keys, { draw, ...rest }) {
  let shown = false;
  // `isShown` makes the browser lay the page out. A figure needs that anyway, but words do not.
  const job = { ...rest, draw: () => ((shown && !rest.plots) || isShown(box)) && draw() };
  const redraw = () => schedule(job);
  watch([...keys, "look"], () => shown && redraw());
  new ResizeObserver(() => {
    shown = isShown(box);
    redraw();
  }).observe(box);
  return redraw;
}

/**
 * Keeps an analysis of the viewed step loaded while `root` is shown: one request at a time, and about one a
 * second while the run plays. A refusal appears in the panel's `.problem` element.
 * @template T
 * @param {HTMLElement} root
 * @param {() => [path: string, query?: Record<string, any>]} request the path is under the run's address
 * @param {(answer: T | null) => void} receive gets null when there is nothing true to show
 * @param {Key[]} keys what else the request depends on
 * @returns {(again?: boolean) => void} loads if the request has changed, or in any case with `again`
 */
export function loads(root, request, receive, keys = []) {
  let loaded = "";
  let loadedRun = "";
  let asking = new AbortController();
  const problem = root.querySelector(".problem");
  const load = oneAtATime(
    async () => {
      const { run, picture } = state;
      if (!run || !picture || !isShown(root)) return;
      const [path, query] = request();
      const key = JSON.stringify([run.id, picture.step, path, query]);
      if (key === loaded) return;
      [loaded, loadedRun] = [key, run.id];
      let answer = /** @type {T | null} */ (null);
      let message = "Nothing is trained at step 0. Go forward a step.";
      asking = new AbortController();
      const { signal } = asking;
      try {
        if (picture.step)
          answer = await get(`runs/${run.id}/${path}`, { step: picture.step, ...query }, { signal });
        if (answer) message = "";
      } catch (error) {
        if (signal.aborted) {
          loaded = "";
          return;
        }
        message = /** @type {Error} */ (error).message;
      }
      if (state.run?.id !== run.id) return;
      if (problem) problem.textContent = message;
      receive(answer);
    },
    () => (isPlaying() ? PAUSE_WHILE_PLAYING_MS : 0),
  );
  watch(["run", "picture", ...keys], () => {
    if (loadedRun && loadedRun !== state.run?.id) {
      [loaded, loadedRun] = ["", ""];
      asking.abort();
      receive(null);
    }
    load();
  });
  watch(["online"], () => {
    if (problem?.textContent) loaded = "";
    load();
  });
  new ResizeObserver(() => (isShown(root) ? load() : asking.abort())).observe(root);
  return (again = false) => {
    if (again) loaded = "";
    load();
  };
}

/**
 * Keeps a panel's small choices in `state.shared`, so that followers see them. A new run clears them.
 * @param {Record<string, any>} choices
 */
export function share(choices) {
  update({ shared: { ...state.shared, ...choices } });
}
