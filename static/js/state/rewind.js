/** Keeps `state.picture` and `state.results` on the viewed step: from the live frames, or fetched. */

import { notify } from "../ui/notice.js";
import { drawAtOnce } from "../ui/render.js";
import { get } from "./api.js";
import { oneAtATime } from "./pace.js";
import { isPlaying, state, update, watch } from "./store.js";

/** @import { Picture } from "api" */

// A mask that changes faster than three times a second cannot be read, and flashes.
const wantsLessMotion = matchMedia("(prefers-reduced-motion: reduce)");
const pictureRest = () => (wantsLessMotion.matches ? 2000 : 340);
const REPLAY_TICK_MS = 80;
const FLAT_OUT = 2000; // steps a second, in the replay of a run that has no speed limit

let shownAt = 0;
let held = 0;
const untilNextPicture = () =>
  isPlaying() && state.picture ? shownAt + pictureRest() - performance.now() : 0;

/** @param {Picture} picture */
function showPicture(picture) {
  shownAt = performance.now();
  update({ picture });
  if (!isPlaying()) drawAtOnce();
}

function sync() {
  const { step, example, live } = state;
  clearTimeout(held);
  if (step === null && live.results) update({ results: live.results });
  if (step !== null || example) fetchView();
  else if (live.picture && live.picture !== state.picture) {
    if (untilNextPicture() > 0) held = setTimeout(sync, untilNextPicture());
    else showPicture(live.picture);
  }
}

const fetchView = oneAtATime(async () => {
  const { run, example, picture, results } = state;
  const step = state.step ?? state.live.picture?.step;
  if (!run || step === undefined || (state.step === null && !example)) return;
  const needsPicture = (picture?.step !== step || picture.example !== example) && untilNextPicture() <= 0;
  const needsResults = state.step !== null && results?.step !== step;
  if (!needsPicture && !needsResults) return;
  const include = needsPicture ? (needsResults ? null : "picture") : "portrait";
  try {
    const view = await get(`runs/${run.id}/view`, { step, example, include }, { essential: true });
    if (state.run?.id !== run.id || (state.step === null && !state.example)) return;
    if (view.portrait && state.step !== null) update({ results: view.portrait });
    if (view.picture) showPicture(view.picture);
  } catch (error) {
    if (state.run?.id !== run.id) return;
    notify(/** @type {Error} */ (error).message);
    update({ example: 0, replaying: false });
  }
});

/** Moves the viewed step forward at the run's speed, until it reaches the latest. */
function replay() {
  let [position, then] = [state.step ?? 0, performance.now()];
  const timer = setInterval(() => {
    if (!state.replaying || state.step === null || state.following) return clearInterval(timer);
    if (Math.floor(position) !== state.step) position = state.step;
    const speed = state.shared.replaySpeed ?? state.run?.settings.speed ?? FLAT_OUT;
    position += (speed * (performance.now() - then)) / 1000;
    then = performance.now();
    update(
      position < (state.tick?.step ?? 0) ? { step: Math.floor(position) } : { step: null, replaying: false },
    );
  }, REPLAY_TICK_MS);
}

export function startRewind() {
  watch(["live", "step", "example", "replaying", "tick"], sync);
  watch(["replaying"], () => state.replaying && replay());
}
