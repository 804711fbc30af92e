/** Editing a map's points. A run's data never changes, so each edit starts a new run, with the edit in its settings. */
import { runEdited, viewedSettings } from "../../state/actions.js";
import { ApiError } from "../../state/api.js";
import { oneAtATime } from "../../state/pace.js";
import { recall, remember } from "../../state/remembered.js";
import { state, until, update, watch } from "../../state/store.js";
import { notify } from "../../ui/notice.js";
import { entries, isEnough, MOST_EDITS, pointsOf, withEdits } from "./edits.js";

/** @import { Data } from "api" */
/** @import { Fields } from "../../state/actions.js" */

/**
 * A state of the points, which Undo can return to.
 * @typedef {object} Version
 * @property {Fields} settings those of a run on its data
 * @property {Data} data its frame, and its own points
 * @property {string | null} edits
 */

const REST_MS = 400; // quick clicks then share a run
const REACH = [-2, 2]; // as in core/data/drawn.py

/** @type {Version[]} the last is on the map */
let versions = [];
/** The run that the last edit started. The next one takes its place, so a drawing does not fill Your runs. */
let scratch = "";
/** The run whose data the editor last took in. */
let seen = "";
let sending = false;

export const latest = () => versions[versions.length - 1];
export const isDrawing = () => latest().settings.dataset === "drawn";
export const canUndo = () => versions.length > 1 || Boolean(latest().edits);
export const canTrain = () => !isDrawing() || isEnough(pointsOf(latest().data, latest().edits));

/** @param {Version} version */
const isOnRun = ({ settings, edits }) =>
  settings.dataset === state.run?.settings.dataset && edits === state.run?.settings.edits;

/** @returns {Fields} */
const settingsNow = () => ({ ...viewedSettings(), steps: state.run?.initial_settings.steps });

/** @param {Data} data */
const runsVersion = (data) => ({ settings: settingsNow(), data, edits: state.run?.settings.edits ?? null });

/** Puts edits on the map ahead of the run, as during a drag. */
export function preview(edits = latest().edits) {
  const isLoaded = isOnRun({ ...latest(), edits }) && state.data === latest().data;
  update({ draft: isLoaded ? null : withEdits(latest().data, edits) });
}

/**
 * Whether this version keeps all of the run's edits but one at most. After Reset or Empty map it does not,
 * and then that run must not be deleted.
 * @param {Version} version
 */
function losesLittle({ edits }) {
  const kept = new Set(entries(edits));
  return entries(state.run?.settings.edits ?? null).filter((entry) => !kept.has(entry)).length <= 1;
}

const train = oneAtATime(
  async () => {
    const version = latest();
    if (!version || isOnRun(version) || !canTrain()) return;
    const sameData = version.settings.dataset === state.run?.settings.dataset;
    sending = true;
    try {
      const settings = { ...(sameData ? settingsNow() : version.settings), edits: version.edits };
      await runEdited(settings, sameData && losesLittle(version) ? scratch : "");
      scratch = state.editing ? (state.run?.id ?? "") : "";
    } catch (error) {
      const { message } = /** @type {Error} */ (error);
      if (!(error instanceof ApiError && error.field))
        return notify(`The networks have not trained on your edit yet. ${message}`, {
          label: "Try again",
          action: train,
          ms: 20_000,
        });
      notify(`That edit was not made: ${message}.`);
      if (versions.length > 1) versions = versions.filter((each) => each !== version);
    } finally {
      sending = false;
      followRun();
    }
  },
  () => REST_MS,
);

/** @param {Version[]} all */
function show(all) {
  versions = all;
  if (!state.editing) seen = state.run?.id ?? "";
  update({ editing: true });
  remember("drawing", canTrain() ? null : { run: state.run?.id, edits: latest().edits });
  preview();
  train();
}

/** @param {string | null} edits */
export function commit(edits) {
  const isTooMany = entries(edits).length > MOST_EDITS;
  if (isTooMany)
    notify(`A run holds at most ${MOST_EDITS} edited points, so that its address can be shared.`);
  if (isTooMany || edits === latest().edits) preview();
  else show([...versions, { ...latest(), edits }]);
}

/** With no earlier version in memory, as after a reload, it takes back the run's last edit. */
export function undo() {
  const earlier = { ...latest(), edits: entries(latest().edits).slice(0, -1).join("_") || null };
  show(versions.length > 1 ? versions.slice(0, -1) : [earlier]);
}

export function startEditing() {
  if (state.data?.kind === "map" && !state.following) show([runsVersion(state.data)]);
}

/** Opens the editor on an empty map. The network stays as it is, if it was made for points in the plane. */
export function startDrawing() {
  const { data, run } = state;
  if (!data || !run || state.following) return;
  const isPlain = data.kind === "map" && !data.units.length && run.settings.dataset !== "sensors";
  const own = { dataset: "drawn", samples: null, noise: 0, label_noise: 0 };
  const none = { x: [[], []], y: [], flipped: [], ids: [] };
  const classes = isPlain ? data.classes : ["A", "B"];
  const frame = { axes: ["x₁", "x₂"], extent: [REACH, REACH], units: [], classes, points: none };
  /** @type {Version} */
  const empty = {
    settings: { ...(isPlain && settingsNow()), ...own },
    data: { ...data, ...frame, kind: "map" },
    edits: null,
  };
  show([...(state.editing ? versions : data.kind === "map" ? [runsVersion(data)] : []), empty]);
}

/** A drawing too small to train on is in no run, so the tab keeps it over a reload. */
export async function resumeDrawing() {
  const kept = recall("drawing", /** @type {{run: string, edits: string | null} | null} */ (null));
  await until(["data"], () => state.data !== null);
  if (!kept?.edits || kept.run !== state.run?.id || state.editing || state.following) return;
  startDrawing();
  commit(kept.edits);
}

function close() {
  remember("drawing", null);
  [versions, scratch] = [[], ""];
  update({ editing: false, draft: null });
}

export async function stopEditing() {
  const kept = versions;
  if (!canTrain()) {
    const offer = { label: "Keep drawing", action: () => show(kept), ms: 8000 };
    notify("That drawing has too few points to train on, so the run stays as it was.", offer);
  } else if (!isOnRun(latest())) {
    train();
    await until(["run"], () => !state.editing || isOnRun(latest()), 3000);
    if (state.editing && !isOnRun(latest())) {
      const offer = { label: "Keep editing", action: () => show(kept), ms: 20_000 };
      notify("The Lab has not confirmed your last edit.", offer);
    }
  }
  close();
}

/** Another run may come from elsewhere, such as Settings or Back. Undo goes on as long as it has the same edits. */
function followRun() {
  const { data, run, editing, following } = state;
  if (editing && following) return close();
  if (!editing || !data || !run || sending) return;
  const isForeign = run.id !== seen && run.id !== scratch;
  seen = run.id;
  if (isOnRun(latest())) versions[versions.length - 1] = runsVersion(data);
  else if (isForeign && data.kind !== "map") return close();
  else if (isForeign) versions = [runsVersion(data)];
  preview();
}
watch(["data", "following"], followRun);
watch(["online"], () => state.online && train());
