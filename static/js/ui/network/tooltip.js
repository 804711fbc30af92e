/** A neuron's value in this step and, on 2-D data, the map of what it responds to. */

import { shownPicture, state } from "../../state/store.js";
import { one, write } from "../dom.js";
import { decimal, layerName } from "../format.js";
import { draws, loads } from "../panel.js";
import { paintStrength } from "../predictions/field.js";
import { inputText, targetText } from "../units.js";
import { centre } from "./layout.js";
import { noiseAt } from "./noise.js";
/** @import { Data, Layer, NeuronMap } from "api" */
/** @import { Neuron } from "./pointer.js" */
/** @import { NetworkView } from "./view.js" */

/**
 * @param {HTMLElement} tip
 * @returns {(view: NetworkView, neuron: Neuron | null, isFull: () => boolean) => void}
 */
export function tooltip(tip) {
  const response = one(tip, ".response");
  const canvas = /** @type {HTMLCanvasElement} */ (one(tip, "canvas"));
  /** @type {{view: NetworkView, neuron: Neuron, isFull: () => boolean} | null} */
  let target = null;

  /** @param {NeuronMap | null} map */
  function paint(map) {
    if (!map || String([map.layer, map.unit]) !== String(target?.neuron)) return;
    paintStrength(
      canvas,
      map.levels.map((level) => level / 31),
      "dropout",
    );
    write(
      one(tip, ".caption"),
      map.levels.some(Boolean) ? "Where it responds, with nothing dropped" : "It responds nowhere on the map",
    );
  }
  const reload = loads(
    response,
    () => ["neuron", { layer: target?.neuron[0], unit: target?.neuron[1] }],
    paint,
  );

  const redraw = draws(
    tip,
    ["picture", "probe", "mode"],
    () => {
      const [picture, { data }] = [shownPicture(), state];
      if (!target || !picture || !data) return;
      const [layer, unit] = target.neuron;
      const column = target.view.columns[layer];
      if (!column || picture.layers[layer]?.values[unit] === undefined) return;
      const isOutput = layer === picture.layers.length - 1;
      const own =
        layer === 0 ? data.features[unit] : isOutput ? (data.classes[unit] ?? data.target) : `neuron ${unit}`;
      write(one(tip, "b"), `${layerName(layer, picture.layers.length)}, ${own}`);
      const name = valueName(data, layer === 0 ? unit : null, isOutput);
      const noise = noiseAt(picture, layer, unit);
      write(one(tip, ".value"), account(picture.layers[layer], unit, target.isFull(), name, noise));
      const { x, y } = centre(column, unit);
      const [box, frame] = [target.view.element, /** @type {HTMLElement} */ (tip.offsetParent)];
      const [left, gap] = [box.offsetLeft + x, column.size / 2 + 12];
      const beside =
        left + gap + tip.offsetWidth < frame.clientWidth ? left + gap : left - gap - tip.offsetWidth;
      tip.style.left = `${Math.max(0, beside)}px`;
      tip.style.top = `${Math.max(0, Math.min(frame.clientHeight - tip.offsetHeight, y - tip.offsetHeight / 2))}px`;
    },
    5,
  );

  return (view, neuron, isFull) => {
    target = neuron && { view, neuron, isFull };
    tip.hidden = !neuron;
    response.hidden = state.data?.kind !== "map" || !state.picture?.step;
    canvas.getContext("2d")?.clearRect(0, 0, canvas.width, canvas.height);
    redraw();
    reload(true);
  };
}

/**
 * A table's inputs and a regression's answer are given in the file's units, then as the network has them.
 * @param {Data} data
 * @param {number | null} input
 * @param {boolean} isOutput
 * @returns {(value: number) => string}
 */
const valueName = (data, input, isOutput) => (value) => {
  if (data.units.length && input !== null) {
    const how = data.units[input].level === null ? "standardised" : "coded";
    return `Value ${inputText(data, input, value)}, ${how} as ${decimal(value)}`;
  }
  const rescaled = isOutput && !data.classes.length && (data.target_scale !== 1 || data.target_mean !== 0);
  return `Value ${rescaled ? `${targetText(data, value)}, standardised as ` : ""}${decimal(value)}`;
};

/**
 * @param {Layer} layer
 * @param {number} unit
 * @param {boolean} full
 * @param {(value: number) => string} name
 * @param {string} noise what a relative of dropout did to it
 */
function account({ keep, mask, values, sent, test_values }, unit, full, name, noise) {
  if (full) return `${name(test_values[unit])}, sent on unchanged`;
  const value = name(values[unit]);
  if (noise) return `${value}. ${noise}`;
  if (!mask || keep === 1) return value;
  return mask[unit] === "0" ? `${value}. Dropped: sends 0` : `${value}. Kept: sends ${decimal(sent[unit])}`;
}
