/** Shows one scene: its run at its step, its question, and its sentences filled in. */
import { goTo, openRun } from "../actions.js";
import { send } from "../api.js";
import { all, one, write } from "../dom.js";
import { share } from "../panel.js";
import { state, update } from "../store.js";
import { currentFacts, holds } from "./facts.js";
/** @import { Run } from "../types.js" */

/** The answer of someone who asked to be shown. */
export const NO_GUESS = -1;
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
  const views = [scene.dataset.view, state.answer === null ? "{}" : scene.dataset.revealedView];
  const { step, replaying, speed, ...view } = Object.assign(
    {},
    PLAIN_VIEW,
    ...views.map((json) => JSON.parse(json ?? "")),
  );
  update(view);
  share({ replaySpeed: speed });
  goTo(step ?? Number.POSITIVE_INFINITY, replaying);
}

/** @param {HTMLElement} scene */
export function fill(scene) {
  const facts = currentFacts();
  const revealed = state.answer !== null;
  scene.classList.toggle("is-revealed", revealed);
  for (const blank of all(scene, "[data-fact]")) write(blank, String(facts[blank.dataset.fact ?? ""] ?? "…"));
  for (const text of all(scene, "[data-if]")) text.hidden = !holds(text.dataset.if ?? "", facts);

  // A race is judged at the finish, and a verdict once given stays while the viewer explores.
  const options = /** @type {HTMLButtonElement[]} */ (all(scene, ".question button"));
  const underWay = scene.querySelector("[data-future=hidden]") && state.portrait?.step !== state.tick?.step;
  if (revealed && !underWay && !scene.dataset.right) {
    const right = options.find((option) => holds(option.dataset.rightIf ?? "", facts));
    if (right) scene.dataset.right = right.value;
  }
  for (const option of options) {
    const [chosen, right] = [
      Number(option.value) === state.answer,
      revealed && option.value === scene.dataset.right,
    ];
    option.disabled = revealed || state.following;
    option.hidden = revealed && !chosen && !right;
    option.dataset.verdict = right ? "right" : chosen && scene.dataset.right ? "wrong" : "";
    write(one(option, ".mark"), right ? "✓ right" : chosen ? "your guess" : "");
  }
}
