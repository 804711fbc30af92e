/** Shows one scene: its run at its step, its question, and its sentences filled in. */
import { goTo, openRun } from "../../state/actions.js";
import { getOrMake } from "../../state/api.js";
import { cached } from "../../state/pace.js";
import { state, update, viewedStep } from "../../state/store.js";
import { all, one, write } from "../../ui/dom.js";
import { answers, faults, fillFacts, needsAnswer, reveals } from "./answers.js";
import { barsKey, roundsOf, showVotes, turnout } from "./bars.js";
import { canDraw } from "./figures.js";
import { ownStatus } from "./voting.js";

/** @import { Run } from "api" */

const SMALLER = [0.93, 0.86, 0.8, 0.73, 0.67];
const PLAIN_VIEW = { mode: "train", measure: "loss", showBatchLoss: false };

/** The finished run of a preset, which everyone shares. @type {(preset: string) => Promise<Run>} */
const example = cached((preset) => getOrMake(`examples/${preset}`, { essential: true }));

/** For a moment after a change of scene, the store holds the run of the scene before. @param {HTMLElement} scene */
export const hasItsRun = (scene) => state.run?.preset === scene.dataset.preset;

/**
 * The view that a scene asks for, before or after its answer.
 * @param {HTMLElement} scene
 * @returns {Record<string, any>}
 */
function askedView(scene) {
  const views = [scene.dataset.view, state.revealed ? scene.dataset.revealedView : "{}"];
  const { speed, ...view } = Object.assign({}, PLAIN_VIEW, ...views.map((json) => JSON.parse(json ?? "")));
  // A race is judged at its finish. From then on the answer stays, wherever the timeline is dragged.
  const racing = Boolean(view.replaying && scene.querySelector("[data-future=hidden]"));
  return { ...view, shared: { replaySpeed: speed, racing } };
}

/**
 * Opens the scene's run and sets the store for it.
 * @param {HTMLElement} scene
 * @param {Record<string, any> | null} [resumed] a view to come back to
 */
export async function arrange(scene, resumed) {
  const { revealed } = state;
  const run = await example(scene.dataset.preset ?? "");
  if (state.scene !== scene.dataset.scene || state.revealed !== revealed || state.following) return;
  if (run.id !== state.run?.id) openRun(run);
  const { step, replaying, ...view } = resumed ?? askedView(scene);
  goTo(step ?? Number.POSITIVE_INFINITY, replaying);
  update(view);
}

/** The scene whose figure has reached the step of its question. @type {HTMLElement | null} */
let arrived = null;

/** A later step, left over from another scene, would give the answer away. @param {HTMLElement} scene */
function canShowFigure(scene) {
  const { results, picture, data, revealed } = state;
  if (arrived !== scene || revealed) arrived = null;
  if (!hasItsRun(scene) || !results || !picture || !data) return false;
  if (!revealed && Math.max(results.step, picture.step) <= viewedStep()) arrived = scene;
  return revealed || arrived === scene;
}

/**
 * @param {HTMLElement} scene
 * @param {number} [guess]
 */
export function fill(scene, guess) {
  const { revealed, shared } = state;
  const name = scene.dataset.scene;
  const answer = answers.get(name);
  const known =
    revealed && hasItsRun(scene) && !shared.racing && (answer !== undefined || !needsAnswer(scene));
  const waiting = !canShowFigure(scene) || !canDraw(scene);
  const livePanel = `.figure:not(${revealed ? ".before" : ".revealed"}) .panel:not([data-still])`;
  scene.classList.toggle("is-revealed", revealed);
  scene.classList.toggle("waiting", waiting && scene.querySelector(".panel:not([data-still])") !== null);
  scene.classList.toggle("is-loading", waiting && scene.querySelector(livePanel) !== null);
  if (faults.has(name)) write(one(scene, ".fault"), faults.get(name) ?? "");
  fillFacts(scene, name);
  one(scene, ".answer").hidden = !known;
  one(scene, ".pending").hidden = known || !reveals(scene);
  write(
    one(scene, ".pending"),
    shared.racing ? "The answer comes when training ends." : "Waiting for the answer…",
  );
  fillQuestion(scene, guess, known ? (answer?.right ?? null) : null);
  fit(scene);
}

/**
 * The class sees how many have answered, and what they answered only after the reveal.
 * @param {HTMLElement} scene
 * @param {number | undefined} guess
 * @param {number | null} right null until it may be shown
 */
function fillQuestion(scene, guess, right) {
  const { revealed, following, session } = state;
  const isInClass = following || session?.presenter;
  const tally = isInClass && state.tally?.scene === scene.dataset.scene ? state.tally : null;
  const rounds = revealed ? roundsOf(tally) : [];
  const beforeReveal = following ? ownStatus(tally) : tally?.present ? turnout(tally) : "";
  showVotes(scene, rounds, rounds.length ? barsKey(rounds) : revealed ? "" : beforeReveal);
  for (const again of all(scene, "[name=again]")) again.hidden = !tally?.answered;

  for (const [i, option] of /** @type {HTMLButtonElement[]} */ (all(scene, ".option")).entries()) {
    const [isChosen, isRight] = [i === guess, i === right];
    option.disabled = revealed || (following && tally?.open === false);
    option.hidden = revealed && !isChosen && !isRight && !rounds.length && "scored" in scene.dataset;
    option.ariaPressed = String(isChosen);
    option.dataset.verdict = isRight ? "right" : isChosen && right !== null ? "wrong" : "";
    const tick = isChosen || rounds.length ? "✓" : "✓ right";
    write(one(option, ".mark"), `${isChosen ? "your guess" : ""} ${isRight ? tick : ""}`.trim());
  }
}

/**
 * Nobody can scroll a projector. Where the words do not fit, the opening ones and then the suggestion give way to the
 * answer, and then the type shrinks.
 * @param {HTMLElement} scene
 */
function fit(scene) {
  const words = one(scene, ".words");
  const hasAnswer = state.revealed && one(scene, ".answer").hasChildNodes();
  const excess = () => words.scrollHeight - words.clientHeight;
  words.style.removeProperty("--fit");
  for (const part of all(scene, ".idea, .try")) part.hidden = hasAnswer && (part.hidden || excess() > 0);
  for (const size of SMALLER) if (excess() > 1) words.style.setProperty("--fit", String(size));
}
