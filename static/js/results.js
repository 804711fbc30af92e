/** What the numbers on screen say. */
import { count, errorName, percent } from "./format.js";
import { state } from "./store.js";
/** @import { Data, Portrait } from "./types.js" */

/**
 * The point of the twin's lowest test loss, up to a step.
 * @param {number} until
 */
export function twinsBest(until) {
  const { step, networks } = state.metrics;
  const losses = networks.twin?.test_loss.filter((_, i) => step[i] <= until) ?? [];
  const at = losses.indexOf(Math.min(...losses));
  return at < 0 ? null : { step: step[at], loss: losses[at], error: networks.twin.test_error[at] };
}

/**
 * −1 if the first error is clearly lower, 1 if clearly higher, and 0 if the test set is too small to tell:
 * they are within two standard errors, taking the errors as independent, which is the cautious way.
 * @param {number} a
 * @param {number} b
 * @param {Data} data
 */
export function compare(a, b, data) {
  const variance = (/** @type {number} */ e) =>
    (data.classes.length ? e * (1 - e) : 2 * e * e) / data.test_examples;
  return Math.abs(a - b) > 2 * Math.sqrt(variance(a) + variance(b)) ? Math.sign(a - b) : 0;
}

/**
 * @param {Portrait} portrait
 * @param {Data} data
 * @param {boolean} finished
 * @returns {[headline: string, detail: string]}
 */
export function verdict({ step, networks }, data, finished) {
  if (!step) return ["Nothing learned yet.", "The networks start from the same weights."];
  if (state.tick?.status === "diverged" && step === state.tick.step) {
    return ["No result.", "Training broke down, so these errors say nothing about dropout."];
  }
  const own = networks.dropout.scores.test_error;
  const rival = (networks.correct ?? networks.twin).scores.test_error;
  const yet = finished ? "" : " so far";
  const headlines = networks.correct
    ? [`The mistake does better${yet}.`, `No clear damage${yet}.`, `The mistake hurts${yet}.`]
    : [`Dropout helps${yet}.`, `No clear difference${yet}.`, `Dropout hurts${yet}.`];
  const against = networks.correct ? "done right" : "for its twin";
  let detail = `Test ${errorName(data)} is ${percent(own)}, against ${percent(rival)} ${against}.`;
  const best = twinsBest(step);
  if (!networks.correct && best && compare(best.error, rival, data) < 0) {
    detail += ` Stopped at step ${count(best.step)} (★), the twin had ${percent(best.error)}.`;
  }
  return [headlines[compare(own, rival, data) + 1], detail];
}
