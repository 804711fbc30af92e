/** The Lab's address names the run, and holds enough to make it again where that run is not stored. */

import { goTo, openRun, startRun } from "./actions.js";
import { ApiError, get } from "./api.js";
import { one } from "./dom.js";
import { notify } from "./notice.js";
import { oneAtATime } from "./pace.js";
import { state, watch } from "./store.js";

/** @import { Run, Settings } from "./types.js" */

/** @type {Settings} */
const DEFAULTS = JSON.parse(one(document, "#defaults").textContent ?? "");
const TEXT = ["preset", "dataset", "name"];

/**
 * A setting as typed in an address or a form: "20,20" is a list, and "" or "null" is none.
 * @param {string} name
 * @param {string} text
 */
export function parseSetting(name, text) {
  if (text === "" || text === "null") return null;
  if (TEXT.includes(name)) return text;
  try {
    const items = JSON.parse(`[${text}]`);
    return items.length > 1 || name === "hidden" || name === "changes" ? items.flat() : items[0];
  } catch {
    return text; // a word, or something for the server to name as wrong
  }
}

/**
 * The first settings, less those that would be the default anyway, and the changes made since.
 * @param {Run} run
 * @returns {Settings}
 */
export function recipeOf({ initial_settings: first, changes }) {
  // Other data sets have defaults of their own, so for them nothing is left out.
  const isDefault = (/** @type {string} */ name) =>
    first.dataset === DEFAULTS.dataset && name !== "seed" && String(first[name]) === String(DEFAULTS[name]);
  const given = Object.keys(DEFAULTS).filter((name) => !isDefault(name));
  const made = changes.map((change) =>
    Object.fromEntries(Object.entries(change).filter(([, v]) => v !== null)),
  );
  return {
    ...Object.fromEntries(given.map((name) => [name, first[name]])),
    ...(made.length && { changes: made }),
  };
}

function currentAddress() {
  if (state.following || !state.run) return new URL(document.baseURI);
  const url = new URL(`runs/${state.run.id}`, document.baseURI);
  for (const [name, value] of Object.entries(recipeOf(state.run))) {
    url.searchParams.set(name, name === "changes" ? JSON.stringify(value) : String(value));
  }
  if (state.step !== null) url.searchParams.set("step", String(state.step));
  url.search = url.search.replaceAll("%2C", ",");
  return url;
}

export function keepAddress() {
  let openedHere = false; // the first run takes the place of the address that asked for it
  // Browsers refuse a page that rewrites its address too often.
  const rewrite = oneAtATime(
    async () => {
      const address = currentAddress();
      const isAnotherRun = namedRun() && address.pathname !== location.pathname && openedHere;
      history[isAnotherRun ? "pushState" : "replaceState"](null, "", address);
      openedHere = true;
    },
    () => 400,
  );
  watch(["run", "step", "following"], rewrite);
  rewrite();
  addEventListener("popstate", async () => {
    openedHere = false;
    if (!(await openAddress())) location.reload();
  });
}

const namedRun = () => location.pathname.match(/\/runs\/([^/]+)$/)?.[1];

/** A run that is being made again has to reach the step first. @param {number} step */
function goToOnceDone(step) {
  let id = state.run?.id;
  const check = () => {
    if (!id || id !== state.run?.id || ((state.tick?.step ?? 0) <= step && state.tick?.status === "running"))
      return;
    id = undefined;
    goTo(step);
  };
  watch(["tick"], check);
  check();
}

/**
 * Opens the run that the address names or describes.
 * @returns {Promise<boolean>} false if it gives none
 */
export async function openAddress() {
  const id = namedRun();
  const entries = [...new URLSearchParams(location.search)].map(([name, text]) => [
    name,
    parseSetting(name, text),
  ]);
  const { step, ...settings } = Object.fromEntries(entries);
  const described = Object.keys(settings).length > 0;
  try {
    const stored = id && (await get(`runs/${id}`).catch((error) => unlessGone(error, described)));
    if (stored) openRun(stored);
    else if (described) await startRun(settings);
    else return false;
    if (typeof step === "number") goToOnceDone(step);
    return true;
  } catch (error) {
    notify(/** @type {Error} */ (error).message);
    return false;
  }
}

/**
 * @param {Error} error
 * @param {boolean} canRemake
 */
function unlessGone(error, canRemake) {
  if (!(canRemake && error instanceof ApiError && error.status === 404)) throw error;
}
