/** Phrases that the stages of every method share. */
import { decimal } from "../../ui/format.js";

/** @import { Walkthrough } from "api" */

const KEEP_DECIMALS = 6;

/** @type {Record<string, string>} */
const CAUSES = {
  adam: "Adam remembers earlier gradients",
  momentum: "momentum carries earlier gradients",
  l2: "L2 shrinks every weight",
  l1: "L1 shrinks every weight",
  max_norm: "max-norm can shrink any weight",
  other_examples: "other examples in the batch had other masks",
  no_backward_mask: "the mistake gave them a gradient",
};

/** @param {Walkthrough} walk */
export const causesOfMoving = (walk) => walk.dropped_moved_by.map((cause) => CAUSES[cause]).join(", and ");

/** @type {(walk: Walkthrough, layer: number) => string} */
export const nameOf = (walk, layer) =>
  layer === 0 ? "the input" : layer < walk.layers.length ? `hidden layer ${layer}` : "the output";

/** What a coin is held against. @param {Walkthrough} walk */
export const keepRule = (walk) => (walk.mistake === "swapped_keep" ? "1 − keep (the mistake)" : "keep");

/** What the gate does to a survivor. @type {(walk: Walkthrough, keep: number) => string} */
export const dividedBy = ({ mistake }, keep) => (mistake === "no_scaling" ? "× 1" : `÷ ${decimal(keep)}`);

/**
 * Rounded down, to as many decimals as keep has, so that a coin is printed on its own side of keep.
 * @type {(coin: number, keep: number) => string}
 */
export function printedCoin(coin, keep) {
  const decimals = Math.max(2, decimal(keep, KEEP_DECIMALS).length - 2);
  return (Math.floor(10 ** decimals * coin) / 10 ** decimals).toFixed(decimals);
}

/** @type {(coin: number, keep: number) => string} */
export const coinAgainstKeep = (coin, keep) =>
  `${printedCoin(coin, keep)} ${coin < Math.fround(keep) ? "<" : "≥"} ${decimal(keep, KEEP_DECIMALS)}`;
