/** The figures in a scene's sentences: those that its panels publish, and these, from the run on screen. */
import { count, decimal, percent } from "../format.js";
import { compare, twinsBest } from "../results.js";
import { state } from "../store.js";

/** @import { Data, Picture, Portrait } from "../types.js" */

/** @typedef {Record<string, string | number>} Facts */

const RECENT_BATCHES = 50;

/** @param {string | number | undefined} fact as printed: "1,200", "5.1%" or "−0.3" */
const number = (fact) => Number.parseFloat(String(fact).replaceAll(",", "").replace("−", "-"));

/** @returns {Facts} */
export function currentFacts() {
  const { run, data, picture, portrait, facts } = state;
  if (!run || !data || !picture || !portrait) return facts;
  const { keep, hidden } = run.settings;
  return {
    ...facts,
    keep: decimal(keep),
    drop: decimal(1 - keep),
    neurons: hidden.reduce((/** @type {number} */ sum, /** @type {number} */ units) => sum + units),
    examples: count(data.train_examples),
    flipped: count(data.flipped),
    dropout_damage: number(facts.quarter_dropout) - number(facts.intact_dropout),
    twin_damage: number(facts.quarter_twin) - number(facts.intact_twin),
    ...ofMasks(picture),
    ...ofScores(portrait, data),
  };
}

/** @param {Picture} picture */
function ofMasks({ strip }) {
  const masks = strip?.layers.slice(1).flat() ?? [];
  if (!masks.length) return { layer_masks: 0, exactly_half: 0, fewest_kept: 0, most_kept: 0 };
  const kept = masks.map((mask) => mask.replaceAll("0", "").length);
  return {
    layer_masks: masks.length,
    exactly_half: kept.filter((units, i) => 2 * units === masks[i].length).length,
    fewest_kept: Math.min(...kept),
    most_kept: Math.max(...kept),
  };
}

/**
 * @param {Portrait} portrait
 * @param {Data} data
 */
function ofScores({ step, networks }, data) {
  const [own, twin] = [networks.dropout.scores, networks.twin.scores];
  const best = twinsBest(step);
  const { metrics } = state;
  const batches =
    metrics.networks.dropout?.batch_loss.filter((_, i) => metrics.step[i] <= step).slice(-RECENT_BATCHES) ??
    [];
  const errors = Object.entries(networks).flatMap(([name, { scores }]) => [
    [`${name}_error`, percent(scores.test_error)],
    [`${name}_train_error`, percent(scores.train_error)],
  ]);
  return {
    ...Object.fromEntries(errors),
    step: count(step),
    train_loss: own.train_loss.toFixed(2),
    test_loss: own.test_loss.toFixed(2),
    batch_loss: (batches.reduce((sum, loss) => sum + loss, 0) / batches.length).toFixed(2),
    race: compare(own.test_error, twin.test_error, data),
    ...(best && {
      best_step: count(best.step),
      best_error: percent(best.error),
      twin_rise: compare(twin.test_error, best.error, data),
    }),
  };
}

/**
 * Tests a condition such as "race < 0", "train_loss >= test_loss" or, for a word, "verdict is lower".
 * @param {string} condition
 * @param {Facts} facts
 * @returns {boolean | null} null until both sides are known
 */
export function holds(condition, facts) {
  if (condition.includes(" and ")) return condition.split(" and ").every((part) => holds(part, facts));
  const [left, relation, right] = condition.split(" ");
  if (relation === "is") return facts[left] === right;
  const [a, b] = [left, right].map((side) => number(facts[side] ?? side));
  if (Number.isNaN(a) || Number.isNaN(b)) return null;
  return relation.includes(a < b ? "<" : a > b ? ">" : "=");
}
