/** The presenter's page says what it shows, and followers' pages show the same. */
import { notify } from "../ui/notice.js";
import { openRun, presentNewRuns } from "./actions.js";
import { ApiError, get, send } from "./api.js";
import { connect } from "./connection.js";
import { oneAtATime, sleep } from "./pace.js";
import { recall, remember } from "./remembered.js";
import { state, update, watch } from "./store.js";

/** @import { Key } from "./store.js" */

/** @type {Key[]} */
const MIRRORED = [
  "example",
  "mode",
  "showFull",
  "measure",
  "showBatchLoss",
  "panel",
  "scene",
  "revealed",
  "edition",
  "shared",
];
/** The pages that can be on stage, and where a follower finds each. @type {Record<string, string>} */
const FOLLOW_AT = { lab: ".", lesson: "lesson?follow", experiments: "experiments?follow" };
const TELL_EVERY_MS = 340;

export const page = document.body.dataset.page ?? "";

// A duplicated tab gets a copy of all that is remembered, so the name is only there between pages.
export const windowName = recall("window", Math.random().toString(36).slice(2));
remember("window", null);
addEventListener("pagehide", () => remember("window", windowName));
addEventListener("pageshow", () => remember("window", null));

/** Of the presenter's windows, only one leads the class. */
let leads = true;
let takingOver = false;
let told = "";
let tellsIfHidden = false;

/** For a window that the presenter view moves, which may be a tab in front of it. */
export function tellEvenIfHidden() {
  tellsIfHidden = true;
}

/** @param {boolean} now */
function setLeads(now) {
  leads = now;
  presentNewRuns(now);
  document.body.classList.toggle("backstage", !now);
}

const tell = oneAtATime(
  async () => {
    await sleep(0); // a scene and its step change one after the other, and must be told together
    const { session, step } = state;
    const run = page === "experiments" && session?.classroom ? "current" : state.run?.id;
    if (!session || !run || !leads || (document.hidden && !tellsIfHidden)) return;
    const view = Object.fromEntries(MIRRORED.map((key) => [key, state[key]]));
    // Alone, only the presenter view follows, and it follows the lesson's window that moved last.
    const stage =
      session.classroom || page === "lesson" ? { run, page, step, view, window: windowName } : { run, page };
    if (JSON.stringify(stage) === told) return;
    told = JSON.stringify(stage);
    try {
      const shown = await send("PUT", "stage", { ...stage, take_over: takingOver || !session.classroom });
      takingOver = false;
      if (shown.run !== run && run === state.run?.id) await openCopy(shown.run);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (error.field === "window") setLeads(false);
      else if (session.classroom && error.status !== 404) notify(`The class cannot follow. ${error.message}`);
    }
  },
  () => TELL_EVERY_MS,
);

function tellAgain() {
  told = "";
  tell();
}

/** A student's run goes on stage as a copy, so that they cannot change what the class sees. @param {string} id */
async function openCopy(id) {
  const [original, copy] = [state.run?.id, await get(`runs/${id}`)];
  if (state.run?.id !== original) return;
  const { step } = state;
  openRun(copy);
  update({ step });
  notify("This is your own copy of the student’s run.");
}

/** Has the class follow this window instead of another. */
export function takeOver() {
  takingOver = true;
  setLeads(true);
  tellAgain();
}

async function present() {
  if (state.session?.classroom) {
    const { window: leader } = await get("stage", {}, { essential: true });
    setLeads(leader === null || leader === windowName);
  }
  watch(["run", "step", ...MIRRORED], tell);
  watch(["online"], () => state.online && tellAgain()); // a restarted server has forgotten who leads
  document.addEventListener("visibilitychange", tellAgain);
  addEventListener("pageshow", tellAgain);
  tell();
}

function mirror() {
  // Only what the presenter has changed is taken over, so a follower can look into a panel in peace.
  let seen = /** @type {Record<string, any>} */ ({});
  watch(["run", "following"], () => {
    if (!state.following || state.run?.id !== state.stage?.run) seen = {};
  });
  watch(["stage"], () => {
    const { stage, following } = state;
    if (!following || !stage) return;
    if (stage.page !== page) return location.replace(new URL(FOLLOW_AT[stage.page], document.baseURI));
    const isNews = (/** @type {Key} */ key) => JSON.stringify(stage.view[key]) !== JSON.stringify(seen[key]);
    const news = MIRRORED.filter((key) => key in stage.view && isNews(key)).map((key) => [
      key,
      stage.view[key],
    ]);
    seen = stage.view;
    update({ ...Object.fromEntries(news), step: stage.step });
  });
}

export const addressFollows = () =>
  state.session?.presenter === false && new URLSearchParams(location.search).has("follow");

/** Takes this page's part in the class. The session must be known. */
export async function joinClass() {
  if (state.session?.presenter) {
    if (page in FOLLOW_AT) await present();
    return;
  }
  mirror();
  if (addressFollows()) follow();
}

export function follow() {
  update({ following: true, replaying: false });
  connect("current");
}

/** Stays with what is on screen, wherever the presenter goes next. */
export function stopFollowing() {
  if (state.run) connect(state.run.id);
  update({ following: false });
}
