/** Where this tab is in the lesson. It outlasts a reload, and a visit to another page. */
import { recall, remember } from "../../state/remembered.js";
import { state } from "../../state/store.js";
import { notify } from "../../ui/notice.js";
import { versions } from "./edits.js";

const blank = () => ({
  /** The scene last on screen, and how it was shown. */
  scene: /** @type {string | null} */ (null),
  view: /** @type {Record<string, any> | null} */ (null),
  guesses: /** @type {Record<string, number | undefined>} */ ({}),
  /** The guesses that make the score. Going back to guess again does not change them. */
  scored: /** @type {Record<string, number | undefined>} */ ({}),
  revealed: /** @type {Record<string, boolean>} */ ({}),
  revealedOnce: /** @type {Record<string, boolean>} */ ({}),
  /** The versions of the questions that the guesses are for. */
  versions: Object.fromEntries(versions),
});

export const progress = { ...blank(), ...recall("lesson", {}) };

/** @param {boolean} isArranged whether the store's view is this scene's yet */
export function saveProgress(isArranged) {
  const { scene, revealed, step, replaying, mode, measure, showBatchLoss, shared } = state;
  if (!scene) return;
  if (isArranged) progress.view = { step, replaying, mode, measure, showBatchLoss, shared };
  else if (scene !== progress.scene || revealed !== progress.revealed[scene]) progress.view = null;
  progress.scene = scene;
  progress.revealed[scene] = revealed;
  if (revealed) progress.revealedOnce[scene] = true;
  remember("lesson", progress);
}

/**
 * @param {string} scene
 * @param {number | undefined} option
 * @param {boolean} scores
 */
export function saveGuess(scene, option, scores) {
  progress.guesses[scene] = option;
  if (scores) progress.scored[scene] = option;
  remember("lesson", progress);
}

/** Makes a scene an open question again. Its first guess still scores. @param {string} scene */
export function forgetAnswer(scene) {
  progress.revealed[scene] = false;
  saveGuess(scene, undefined, false);
}

export const forgetProgress = () => remember("lesson", Object.assign(progress, blank()));

/** A guess is the number of an option, so it is void once its question has been edited. */
export function forgetEditedQuestions() {
  for (const [scene, version] of versions) {
    if ((progress.versions[scene] ?? version) === version) continue;
    if (scene === progress.scene && progress.guesses[scene] !== undefined)
      notify("This question has been edited. Please answer it again.");
    saveGuess(scene, undefined, true);
    delete progress.revealedOnce[scene];
  }
  remember("lesson", Object.assign(progress, { versions: Object.fromEntries(versions) }));
}
