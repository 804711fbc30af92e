/** Shows one scene: its run at its step, its question, and its sentences filled in. */
import { goTo, openRun } from "../actions.js";
import { send } from "../api.js";
import { all, one, write } from "../dom.js";
import { share } from "../panel.js";
import { state, update } from "../store.js";
import { currentFacts, holds } from "./facts.js";

/** @import { Run } from "../types.js" */

const PLAIN_VIEW = { mode: "train", measure: "loss", showBatchLoss: false, shared: {} };

/** @type {Map<string, Promise<Run>>} */
const examples = new Map();

/** The finished run of a preset, which everyone shares. @param {string} preset */
export function example(preset) {
  const run = examples.get(preset) ?? send("POST", `examples/${preset}`);
  examples.set(preset, run);
  run.catch(() => examples.delete(preset));
  return run;
}

/**
 * Sets the store as the scene asks, before or after its answer.
 * @param {HTMLElement} scene
 */
export async function arrange(scene) {
  const run = await example(scene.dataset.preset ?? "");
  if (state.scene !== scene.dataset.scene || state.following) return;
  if (run.id !== state.run?.id) openRun(run);
  const views = [scene.dataset.view, state.revealed ? scene.dataset.revealedView : "{}"];
  const { step, replaying, speed, ...view } = Object.assign(
    {},
    PLAIN_VIEW,
    ...views.map((json) => JSON.parse(json ?? "")),
  );
  update(view);
  share({ replaySpeed: speed });
  goTo(step ?? Number.POSITIVE_INFINITY, replaying);
}

/**
 * @param {HTMLElement} scene
 * @param {number} [guess]
 */
export function fill(scene, guess) {
  const { revealed, run, portrait, tick } = state;
  // For a moment after a change of scene, the store still holds the run of the scene before.
  const hasItsRun = run?.preset === scene.dataset.preset && Boolean(portrait && state.data);
  const facts = hasItsRun ? currentFacts() : {};
  // A race is judged at the finish.
  const underWay = Boolean(scene.querySelector("[data-future=hidden]")) && portrait?.step !== tick?.step;
  scene.classList.toggle("is-revealed", revealed);
  scene.classList.toggle("waiting", !hasItsRun);
  for (const blank of all(scene, "[data-fact]")) write(blank, String(facts[blank.dataset.fact ?? ""] ?? "…"));
  for (const text of all(scene, "[data-if]")) text.hidden = underWay || !holds(text.dataset.if ?? "", facts);
  const known = all(scene, ".answer [data-fact]").every((blank) => (blank.dataset.fact ?? "") in facts);
  one(scene, ".answer").hidden = !known;
  one(scene, ".pending").hidden = known;

  // A verdict, once given, stays while the viewer explores.
  const options = /** @type {HTMLButtonElement[]} */ (all(scene, ".question button"));
  if (revealed && hasItsRun && !underWay && !scene.dataset.right) {
    const right = options.find((option) => holds(option.dataset.rightIf ?? "", facts));
    if (right) scene.dataset.right = right.value;
  }
  for (const option of options) {
    const chosen = Number(option.value) === guess;
    const right = revealed && option.value === scene.dataset.right;
    option.disabled = revealed;
    option.hidden = revealed && !chosen && !right;
    option.dataset.verdict = right ? "right" : chosen && revealed && scene.dataset.right ? "wrong" : "";
    write(one(option, ".mark"), right ? "✓ right" : chosen ? "your guess" : "");
  }

  // The opening words give way to the answer only where both do not fit.
  const [words, idea] = [one(scene, ".words"), one(scene, ".idea")];
  idea.hidden = revealed && (idea.hidden || words.scrollHeight > words.clientHeight);
}
