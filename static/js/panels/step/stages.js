/** The stages of one training step: what each says, and what it writes on the network picture. */

import { significant } from "../../ui/charts.js";
import { count, decimal, percent, shorten } from "../../ui/format.js";
import { underMethod } from "./relatives.js";
import { causesOfMoving, coinAgainstKeep, dividedBy, keepRule, nameOf, printedCoin } from "./words.js";

/** @import { Block, Connection, Data, LayerSteps as Layer, Walkthrough, Working } from "api" */

/**
 * @typedef {object} Stage
 * @property {"coins" | "forward" | "loss" | "backward" | "update"} phase
 * @property {number | null} layer the one it is about, if not all of them; 0 is the input
 * @property {string} headline
 * @property {string} detail
 * @property {string} [key] what the arithmetic is of
 * @property {(layer: Layer, unit: number) => string} [label] beside a neuron
 * @property {(layer: Layer, unit: number) => string} [sum] a neuron's arithmetic
 * @property {(layer: Layer, weight: Connection, stays: boolean) => string} [ofWeight] DropConnect's, in place of `sum`
 * @property {"value" | "arriving" | "moved"} [size] what neurons are shaded by, and picked by to show their arithmetic
 * @property {[string, string][]} [rows] arithmetic that belongs to no neuron
 * @property {string[]} [outputs] beside the outputs, in place of their names
 * @property {Block[]} [blocks] the whole working, which takes the place of `sum` and `rows`
 */

/**
 * @param {Walkthrough} walk
 * @param {Data} data
 * @returns {Stage[]}
 */
export function stagesOf(walk, data) {
  const stages = walk.working ? workedStages(walk, walk.working, data) : briefStages(walk, data);
  return stages.map((stage) => underMethod(walk, stage));
}

/** @type {(walk: Walkthrough, data: Data) => Stage[]} */
function briefStages(walk, data) {
  const layers = [...walk.layers.keys()].filter((layer) => layer > 0 || walk.layers[0].keep < 1);
  const back = layers.filter((layer) => layer > 0).reverse();
  return [
    coins(walk),
    ...layers.map((layer) => forward(walk, layer)),
    loss(walk, data),
    ...back.map((layer) => backward(walk, layer)),
    update(walk),
  ];
}

/**
 * With the working, no number may come from nowhere: the inputs, the outputs and each layer's update get a stage.
 * @type {(walk: Walkthrough, working: Working, data: Data) => Stage[]}
 */
function workedStages(walk, working, data) {
  const hidden = [...walk.layers.keys()].slice(1);
  const forwards = [
    inputs(walk, data),
    ...hidden.map((layer) => forward(walk, layer)),
    outputSums(walk, data),
  ];
  const backwards = [outputGradient(walk, data), ...hidden.map((layer) => backward(walk, layer)).reverse()];
  const updates = [...hidden, walk.layers.length].map((layer) => ({
    ...update(walk),
    layer,
    headline: `The weights into ${nameOf(walk, layer)} move.`,
  }));
  /** @type {(stages: Stage[], pass: "forward" | "backward" | "update") => Stage[]} */
  const worked = (stages, pass) =>
    stages.map((stage) => ({ ...stage, blocks: working.layers[stage.layer ?? 0][pass] }));
  return [
    coins(walk),
    ...worked(forwards, "forward"),
    { ...loss(walk, data), blocks: working.loss },
    ...worked(backwards, "backward"),
    ...worked(updates, "update"),
  ];
}

/** @param {Layer} layer */
const dropped = (layer) => layer.mask.filter((stays) => !stays).length;

/** What the gate does to a neuron, in print. @type {(walk: Walkthrough, layer: Layer, unit: number) => string} */
const gate = (walk, { mask, keep }, unit) => (mask[unit] ? dividedBy(walk, keep) : "× 0");

/** @type {(walk: Walkthrough) => Stage} */
function coins(walk) {
  const flipping = walk.layers.filter((layer) => layer.keep < 1);
  const [lost, all] = [flipping.map(dropped), flipping.map((layer) => layer.mask.length)].map((counts) =>
    count(counts.reduce((a, b) => a + b, 0)),
  );
  return {
    phase: "coins",
    key: "Its random number, compared with keep",
    layer: null,
    headline: flipping.length ? "Every neuron flips a coin." : "No coins: keep is 1.",
    detail: flipping.length
      ? `It stays if its random number is under ${keepRule(walk)}. Dropped: ${lost} of ${all}.`
      : "Every neuron stays.",
    label: (layer, unit) => (layer.keep < 1 ? printedCoin(layer.coin[unit], layer.keep) : ""),
    sum: ({ coin, keep }, unit) => (keep < 1 ? coinAgainstKeep(coin[unit], keep) : "no coin"),
    size: "value",
  };
}

/** @type {(walk: Walkthrough, layer: number) => Stage} */
function forward(walk, index) {
  const survivors =
    walk.mistake === "no_scaling" ? "are not scaled up, which is the mistake" : "are divided by keep";
  return {
    phase: "forward",
    key: "Its value, what dropout does to it, and what it sends",
    layer: index,
    headline: `Forward through ${nameOf(walk, index)}.`,
    detail:
      walk.layers[index].keep < 1
        ? `Dropped neurons send 0. Survivors ${survivors}.`
        : "Keep is 1 here, so every value passes unchanged.",
    label: (layer, unit) => `${decimal(layer.value[unit], 2)} → ${decimal(layer.sent[unit], 2)}`,
    sum: (layer, unit) =>
      `${significant(layer.value[unit])} ${gate(walk, layer, unit)} = ${significant(layer.sent[unit])}`,
    size: "value",
  };
}

/** @type {(walk: Walkthrough, data: Data) => Stage} */
function inputs(walk, data) {
  const standardised = data.units.length ? "A table’s numbers are standardised first. " : "";
  const stage = forward(walk, 0);
  const drops = walk.layers[0].keep < 1;
  return {
    ...stage,
    headline: "The example goes in.",
    detail: standardised + (drops ? stage.detail : "No input is dropped."),
    label: drops ? stage.label : (layer, unit) => significant(layer.value[unit], 4),
  };
}

/** @type {(walk: Walkthrough, data: Data) => Stage} */
const outputSums = ({ layers, output_sums }, { classes }) => ({
  phase: "forward",
  layer: layers.length,
  headline: "Forward to the output.",
  detail: `${classes.length ? "Each class gets a sum" : "The sum is the answer"}. Outputs are never dropped.`,
  outputs: output_sums.map((sum) => decimal(sum)),
});

/** @type {(walk: Walkthrough, data: Data) => Stage} */
const outputGradient = ({ layers, output_gradient, target }, { classes }) => ({
  phase: "backward",
  layer: layers.length,
  headline: "Backward from the loss.",
  detail: classes.length
    ? `The target is 1 for the label, ${shorten(classes[target])}, and 0 for any other class.`
    : "The gradient says how the loss changes with the output.",
  outputs: output_gradient.map((gradient) => significant(gradient, 2)),
});

/** @type {(walk: Walkthrough, data: Data) => Stage} */
function loss({ layers, prediction, target, loss, batch_loss, batch_size }, { classes, target_scale }) {
  const [given, wanted] = [prediction[classes.length ? target : 0], target].map((number) =>
    significant(number),
  );
  const sum = classes.length ? `−ln ${given}` : `(${given} − ${target < 0 ? `(${wanted})` : wanted})²`;
  const units = target_scale === 1 ? "" : ", in standardised units";
  return {
    phase: "loss",
    key: classes.length ? "The cross-entropy loss" : "The squared error",
    layer: layers.length,
    headline: "The thinned network is scored.",
    detail: classes.length
      ? `This example is labelled ${shorten(classes[target])}, and the network gives that ${percent(prediction[target])}.`
      : `It answers ${given} where the target is ${wanted}${units}.`,
    rows: [
      ["This example", `${sum} = ${significant(loss)}`],
      [`Mean of ${count(batch_size)} in the batch`, significant(batch_loss)],
    ],
  };
}

/** @type {(walk: Walkthrough, layer: number) => Stage} */
function backward(walk, index) {
  const { mask, gradient, weight_gradient } = walk.layers[index];
  const skipped = walk.mistake === "no_backward_mask";
  const reached = (/** @type {number[]} */ numbers) =>
    numbers.filter((number, unit) => number && !mask[unit]).length;
  let detail = `The same mask again: dropped neurons get no gradient${reached(weight_gradient) ? " from this example" : ""}.`;
  if (skipped)
    detail = `The mistake skips the mask. Dropped neurons with a gradient: ${count(reached(gradient ?? []))}.`;
  else if (!dropped(walk.layers[index])) detail = "The same mask again. It dropped no neuron here.";
  return {
    phase: "backward",
    key: "The gradient that arrives, what dropout does to it, and what gets through",
    layer: index,
    headline: `Backward through ${nameOf(walk, index)}.`,
    detail,
    label: (layer, unit) => significant(layer.gradient?.[unit] ?? 0, 2),
    sum: (layer, unit) =>
      `${significant(layer.arriving?.[unit] ?? 0)} ${skipped ? "× 1" : gate(walk, layer, unit)} = ${significant(layer.gradient?.[unit] ?? 0)}`,
    size: "arriving",
  };
}

/** @type {(walk: Walkthrough) => Stage} */
function update(walk) {
  const causes = causesOfMoving(walk);
  const still = walk.layers.some(dropped)
    ? "Those of dropped neurons stay exactly where they were."
    : "No neuron was dropped.";
  return {
    phase: "update",
    key: "The largest among its weights. Bolder neurons moved more.",
    layer: null,
    headline: "The weights move.",
    detail: causes ? `Even those of dropped neurons move, because ${causes}.` : still,
    label: (layer, unit) => significant(layer.moved[unit], 2),
    sum: (layer, unit) =>
      `gradient ${significant(layer.weight_gradient[unit], 2)}, move ${significant(layer.moved[unit], 2)}`,
    size: "moved",
  };
}
