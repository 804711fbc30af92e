/** What a user can do to a run. */
import { count, keepAndDrop } from "../ui/format.js";
import { notify } from "../ui/notice.js";
import { get, send } from "./api.js";
import { adopt, connect } from "./connection.js";
import { canEdit, isPlaying, state, until, update, viewedStep } from "./store.js";
import { emptyTrash } from "./trash.js";

/** @import { Run } from "api" */

/** @typedef {Record<string, any>} Fields of a request about a run */

let lastAction = Promise.resolve();

/**
 * Actions take turns, so that each one finds the run as the one before it left it.
 * @template {unknown[]} A
 * @param {(...args: A) => Promise<unknown>} action
 * @returns {(...args: A) => Promise<void>}
 */
const inTurn =
  (action) =>
  (...args) => {
    const done = lastAction.then(async () => void (await action(...args)));
    lastAction = done.catch(() => {});
    return done;
  };

let presenting = true;
/** Whether runs that this window makes are put before the class. @param {boolean} on */
export function presentNewRuns(on) {
  presenting = on;
}

/** @type {(path: string, body: Fields | File) => Promise<Run>} */
async function makeRun(path, body) {
  await emptyTrash();
  return send("POST", path, body, presenting ? {} : { present: false });
}

/** @param {Run} run */
export function openRun(run) {
  adopt(run);
  update({ following: false });
  connect(run.id);
}

/**
 * Makes a run that takes over from this one, which is paused and stays in the list.
 * @param {string} path
 * @param {Fields} fields
 */
async function moveOn(path, fields) {
  const run = await makeRun(path, fields);
  if (canEdit() && state.tick?.status === "running")
    send("PATCH", `runs/${state.run?.id}`, { paused: true }).catch(() => {});
  openRun(run);
}

/** @type {(path: string, method: string, fields?: Fields) => Promise<void>} */
async function command(path, method, fields) {
  const run = await send(method, `runs/${state.run?.id}${path}`, fields);
  if (run.id === state.run?.id) adopt(run);
}

/** @param {Fields} fields */
const amend = (fields) => command("", "PATCH", fields);

/** Settings that are left out take the defaults of the preset and data set. */
export const startRun = inTurn((/** @type {Fields} */ fields) => moveOn("runs", fields));
export const patch = inTurn(amend);

/** Opens a `.dropout` file as a new run. @param {File} file */
export async function importRun(file) {
  openRun(await makeRun("runs/import", file));
}

/** Starts the same comparison on other data, with whatever is typed in Settings. @param {string} dataset */
export async function chooseData(dataset) {
  const { method, rival, keep, input_keep } = state.run?.settings ?? {};
  const first = (/** @type {unknown} */ keeps) => [keeps].flat()[0]; // other data has other layers
  // A data set brings its own default keeps. If the twin uses dropout too, both sides hold on to theirs instead.
  const keeps = (rival?.keep || rival?.input_keep) && {
    keep: first(keep),
    input_keep,
    rival: { ...rival, keep: first(rival.keep) },
  };
  await startRun({ method, rival, ...keeps, ...(await get("settings", state.typed)), dataset });
}

/** Runs that an edit of the points has replaced. The Back button skips them. @type {Set<string>} */
export const superseded = new Set();
const SUPERSEDED_MS = 2000; // until it is deleted; the class and requests under way may still be on it

/**
 * Starts a run on edited points. `scratch` is the id of the run that the previous edit made. If that run is
 * still on screen, unnamed and unchanged, it is deleted, so that editing does not fill the list of runs.
 */
export const runEdited = inTurn(async (/** @type {Fields} */ settings, /** @type {string} */ scratch) => {
  const isSpare = state.run?.id === scratch && !state.run.name && !state.run.changes.length;
  await moveOn("runs", { ...settings, paused: false });
  if (!isSpare) return;
  superseded.add(scratch);
  setTimeout(() => send("DELETE", `runs/${scratch}`).catch(() => {}), SUPERSEDED_MS);
});

const hasEnded = () => ["finished", "diverged"].includes(state.tick?.status ?? "");

/**
 * The settings on screen: those of the viewed step or, in a run that can go on from there, of the next.
 * @returns {Fields}
 */
export const viewedSettings = () => ({
  ...state.run?.settings,
  ...((state.step !== null || hasEnded()) && state.picture?.settings),
});

/** @param {Fields} fields */
async function startAgain(fields) {
  await until(
    ["picture", "step", "run"],
    () => state.step === null || state.picture?.step === state.step,
    3000,
  );
  const { run } = state;
  if (!run) return;
  // A run that was deleted, or has failed, is made again as it was.
  const isLost = state.tick?.status === "failed" && !Object.keys(fields).length;
  const settings = isLost ? { ...run.initial_settings, changes: run.changes } : viewedSettings();
  const pace = { speed: run.settings.speed, paused: false };
  await moveOn("runs", { ...settings, ...pace, steps: run.initial_settings.steps, ...fields });
}

/** Starts again from step 0, with the settings on screen and any that are given. */
export const restart = inTurn((/** @type {Fields} */ fields = {}) => startAgain(fields));

export const newSeed = () => restart({ seed: Math.floor(Math.random() * 10_000) });

/** @param {Fields} fields */
async function branch(fields) {
  const wasOwn = canEdit();
  await moveOn(`runs/${state.run?.id}/fork`, { step: state.step ?? undefined, ...fields });
  const rest = wasOwn ? "The original stays in Your runs." : "It is yours to change.";
  notify(`This is a copy, branching off after step ${count(state.run?.step ?? 0)}. ${rest}`);
}

/** A run of one's own, with this run's history up to the viewed step. */
export const fork = inTurn((/** @type {Fields} */ fields = {}) => branch(fields));

/**
 * Changes live settings from the viewed step on. The past is never rewritten: while rewound, or in someone
 * else's run, this makes a fork. A run that has ended starts again, unless it is given more steps.
 */
export const change = inTurn(async (/** @type {Fields} */ fields) => {
  const goesOn = state.tick?.status === "finished" && fields.steps > viewedStep();
  if (state.step === null && hasEnded() && !goesOn) {
    await startAgain(fields);
    notify(
      `The run had ended, so it starts again${"keep" in fields ? ` with ${keepAndDrop(fields.keep)}` : ""}.`,
    );
  } else if (state.step !== null || !canEdit()) await branch({ paused: false, ...fields });
  else await amend(goesOn ? { paused: false, ...fields } : fields);
});

export const playOrPause = inTurn(async () => {
  const { run, tick, step } = state;
  if (!run || !tick) return;
  if (step !== null) update({ replaying: !state.replaying });
  else if (!canEdit() || tick.status === "diverged") goTo(isPlaying() ? tick.step - 1 : 0, !isPlaying());
  else if (tick.status !== "finished") await amend({ paused: tick.status === "running" });
  else {
    const steps = tick.step + run.initial_settings.steps;
    await amend({ steps, paused: false });
    notify(`Training on to step ${count(steps)}.`);
  }
});

/**
 * Views a step; the latest or beyond is the live run.
 * @param {number} step
 */
export function goTo(step, replaying = false) {
  const isPast = step < (state.tick?.step ?? 0);
  update({ step: isPast ? Math.max(0, Math.round(step)) : null, replaying: isPast && replaying });
}

const pause = inTurn(async () => canEdit() && state.tick?.status === "running" && amend({ paused: true }));

/** Goes to a step at the user's wish, and stops the run from racing on meanwhile. @param {number} step */
export async function rewindTo(step) {
  if (state.following) return;
  goTo(step);
  if (state.step !== null) await pause();
}

/** Stays at a step that is on screen, even if that is the latest of a run that is playing. @param {number} step */
export async function holdAt(step) {
  if (state.following || !isPlaying()) return;
  update({ step, replaying: false });
  await pause();
  if (state.step === step && state.tick?.status !== "running") goTo(step);
}

export const stepBack = () => rewindTo(viewedStep() - 1);

/** Moves a twentieth of the run's length, within the steps done. @param {number} direction -1 or 1 */
export const stride = (direction) =>
  rewindTo(viewedStep() + direction * Math.ceil((state.run?.last_step ?? 0) / 20));

/** A finished run grows by that one step. */
export const stepForward = inTurn(async () => {
  if (state.step !== null || !canEdit()) return goTo(viewedStep() + 1);
  if (state.tick?.status === "finished") await amend({ steps: viewedStep() + 1, paused: true });
  await command("/step", "POST"); // this pauses a running run
});
