/** Where the stages of a step differ under Gaussian dropout and DropConnect. */
import { significant } from "../../ui/charts.js";
import { count, decimal } from "../../ui/format.js";
import { times } from "../../ui/network/noise.js";
import { causesOfMoving, coinAgainstKeep, dividedBy, keepRule, nameOf } from "./words.js";

/** @import { LayerSteps as Layer, Walkthrough } from "api" */
/** @import { Stage } from "./stages.js" */

/** @typedef {(walk: Walkthrough, stage: Stage) => Partial<Stage>} Difference */

/** As a factor: in brackets if negative. @param {number} value */
const factor = (value) => (value < 0 ? `(${significant(value)})` : significant(value));
/** @param {Walkthrough} walk */
const skips = (walk) => walk.mistake === "no_backward_mask";
/** @type {(walk: Walkthrough, stage: Stage) => boolean} */
const isThinned = (walk, { layer }) => walk.layers[layer ?? 0]?.keep < 1;

/** @type {Partial<Record<Stage["phase"], Difference>>} */
const GAUSSIAN = {
  coins: (walk) => ({
    key: "1 + spread × a random number from the bell curve",
    headline: "Every neuron draws a multiplier.",
    detail: `None is dropped. Multipliers average 1, with a spread of ${
      walk.mistake === "swapped_keep"
        ? "√(keep ÷ (1 − keep)), which is the mistake"
        : "√((1\u00a0−\u00a0keep)\u00a0÷\u00a0keep)"
    }.`,
    label: (layer, unit) => (layer.keep < 1 ? times(layer.gate[unit]) : ""),
    sum: ({ keep, coin, gate }, unit) =>
      `1 + ${significant(Math.sqrt((1 - keep) / keep))} × ${factor(coin[unit])} = ${significant(gate[unit])}`,
  }),
  forward: (walk, stage) => ({
    ...(isThinned(walk, stage) && {
      detail: "Each value is multiplied by its neuron’s multiplier.",
    }),
    sum: ({ value, gate, sent }, unit) =>
      `${significant(value[unit])} × ${factor(gate[unit])} = ${significant(sent[unit])}`,
  }),
  backward: (walk, stage) => ({
    detail: !isThinned(walk, stage)
      ? "Keep is 1 here, so every gradient passes unchanged."
      : skips(walk)
        ? "The mistake skips the multipliers, so every gradient passes unchanged."
        : "The same multipliers again: each gradient is multiplied as its value was.",
    sum: ({ arriving, gate, gradient }, unit) =>
      `${significant(arriving?.[unit] ?? 0)} × ${skips(walk) ? 1 : factor(gate[unit])} = ${significant(gradient?.[unit] ?? 0)}`,
  }),
  update: () => ({ detail: "No neuron was dropped, so any of them can learn." }),
};

/** @param {Layer} layer */
const kept = ({ connections }) => connections?.kept.reduce((a, b) => a + b) ?? 0;
/** @param {Layer} layer */
const all = ({ connections, mask }) => (connections?.each ?? 0) * mask.length;

/** @type {Partial<Record<Stage["phase"], Difference>>} */
const DROPCONNECT = {
  coins(walk) {
    const flipping = walk.layers.filter((layer) => layer.keep < 1);
    const [stayed, flipped] = [kept, all].map((of) => flipping.reduce((sum, layer) => sum + of(layer), 0));
    return {
      headline: "Every weight flips a coin.",
      detail: `It stays if its random number is under ${keepRule(walk)}. Dropped: ${count(flipped - stayed)} of ${count(flipped)}.`,
      label: undefined,
      ofWeight: ({ keep }, { coin }) => coinAgainstKeep(coin, keep),
    };
  },
  forward(walk, stage) {
    // The working is of the sums into a layer, and the brief arithmetic of the weights out of it.
    const from = walk.layers[(stage.layer ?? 0) - (stage.blocks ? 1 : 0)];
    const survivors =
      walk.mistake === "no_scaling" ? "are not scaled up, which is the mistake" : "are divided by keep";
    if (!from) return { detail: "No input is dropped: the coins are on the weights.", label: undefined };
    return {
      key: "The weight, what DropConnect does to it, and what is used",
      ...(!stage.blocks && { headline: `Forward from ${nameOf(walk, stage.layer ?? 0)}.` }),
      detail:
        from.keep < 1
          ? `Dropped weights count as 0. Survivors ${survivors}.`
          : "Keep is 1 here, so every weight is used as it is.",
      label: (layer, unit) => decimal(layer.value[unit], 2),
      ofWeight: ({ keep }, { weight, used }, stays) =>
        `${significant(weight)} ${stays ? dividedBy(walk, keep) : "× 0"} = ${significant(used)}`,
    };
  },
  backward(walk, stage) {
    const others = walk.dropped_moved_by.includes("other_examples") ? " from this example" : "";
    return {
      key: "The gradient at a weight, what DropConnect does to it, and what gets through",
      detail: !isThinned(walk, stage)
        ? "Keep is 1 here, so every weight out has a gradient."
        : skips(walk)
          ? "The mistake skips the mask, so dropped weights get a gradient and pass one back."
          : `The same mask again: dropped weights get no gradient${others}, and pass none back.`,
      ofWeight: ({ keep }, { arriving, gradient }, stays) =>
        `${significant(arriving)} ${skips(walk) ? "× 1" : stays ? dividedBy(walk, keep) : "× 0"} = ${significant(gradient)}`,
    };
  },
  update(walk) {
    const still = walk.layers.some((layer) => kept(layer) < all(layer))
      ? "Dropped ones stay exactly where they were."
      : "No weight was dropped.";
    return {
      key: "Two of its weights. Bolder neurons moved more.",
      detail: walk.dropped_moved_by.length
        ? `Even dropped ones move, because ${causesOfMoving(walk)}.`
        : still,
      ofWeight: (_, { weight_gradient, moved }) =>
        `gradient ${significant(weight_gradient, 2)}, move ${significant(moved, 2)}`,
    };
  },
};

/** Dropout's stage, as the run's method has it. @type {(walk: Walkthrough, stage: Stage) => Stage} */
export function underMethod(walk, stage) {
  const differences = { gaussian: GAUSSIAN, dropconnect: DROPCONNECT }[walk.method];
  const isOutput = stage.layer === walk.layers.length && stage.phase !== "update";
  if (isOutput || walk.layers.every(({ keep }) => keep === 1)) return stage;
  return { ...stage, ...differences?.[stage.phase]?.(walk, stage) };
}
