/** One network's answers, drawn in the form that suits the data. The server's half is app/views/sketch.py. */
import * as confusion from "./sketches/confusion.js";
import * as curve from "./sketches/curve.js";
import * as images from "./sketches/images.js";
import * as map from "./sketches/map.js";
import * as scatter from "./sketches/scatter.js";

/** @import { Data } from "./types.js" */

/**
 * @typedef {object} SketchOptions
 * @property {string} network whose colour to use: dropout, twin or correct
 * @property {string} label the text alternative
 * @property {boolean} [bare] a thumbnail: no points, axes or words
 */

const KINDS = { map, curve, images, confusion, scatter };

/**
 * Draws into a `.sketch` element. A kind's `draw` finds the box empty the first time, and as it left it after.
 * @param {HTMLElement} box
 * @param {Data} data
 * @param {any} sketch
 * @param {SketchOptions} options
 */
export function drawSketch(box, data, sketch, options) {
  if (box.dataset.kind !== data.kind) {
    for (const figure of box.querySelectorAll(".js-plotly-plot"))
      Plotly.purge(/** @type {HTMLElement} */ (figure));
    box.replaceChildren();
    box.dataset.kind = data.kind;
  }
  KINDS[data.kind].draw(box, data, sketch, options);
}
