/** A decision map. The regions change ten times a second and are painted; the points over them stay put. */

import { state } from "../../state/store.js";
import { one } from "../dom.js";
import { plotText, shortenAll } from "../format.js";
import { bareLayout, labelSize, plot } from "../plot.js";
import { CLASS_SYMBOLS, classColor, color, exportScale, rgb } from "../theme.js";
import { inputAxis, inputText, inputValue } from "../units.js";
import { enlarge, pixelsOf } from "./field.js";

/** @import { PlotOptions } from "../predictions.js" */
/** @import { Data } from "api" */

const LEVELS_PER_ASINH = 8; // as in app/views/predictions.py
const SHADES = 128;

/** What each figure's points were last drawn for. @type {WeakMap<Element, unknown[]>} */
const drawnFor = new WeakMap();

/**
 * @param {HTMLElement} box
 * @param {Data} data
 * @param {{unit: number, margins: string[]} | null} packed null for points that nothing has been trained on
 * @param {PlotOptions} options
 */
export function draw(box, data, packed, { label, bare }) {
  const canvas = /** @type {HTMLCanvasElement} */ (one(box, "canvas"));
  const figure = one(box, ".plot");
  if (packed)
    paint(
      canvas,
      packed.margins.map((text) => unpack(text, packed.unit)),
    );
  else canvas.getContext("2d")?.clearRect(0, 0, canvas.width, canvas.height);
  Object.assign(figure, { role: "img", ariaLabel: label });
  const inputs = [data, state.look, canvas.clientWidth, canvas.clientHeight];
  if (bare || drawnFor.get(figure)?.every((input, i) => input === inputs[i])) return;
  drawnFor.set(figure, inputs);
  const isTable = data.units.length > 0; // generated points have no units worth reading
  const layout = bareLayout(data.extent[0], data.extent[1]);
  const axes = isTable && { xaxis: axisInside(data, 0), yaxis: axisInside(data, 1), hovermode: "closest" };
  plot(figure, points(figure, data), { ...layout, ...axes }, { label, hover: isTable });
}

/** Its numbers lie on the map, which fills the figure. @type {(data: Data, input: number) => object} */
const axisInside = (data, input) => ({
  ...inputAxis(data, input),
  nticks: 7,
  showgrid: false,
  ticks: "inside",
  ticklabelposition: "inside",
  tickfont: { color: color("ink") },
});

/** What each training point says under the pointer. @param {Data} data */
function hoverTexts(data) {
  const [classes, names] = [
    data.classes,
    [0, 1].map((axis) => data.units[axis]?.column ?? data.axes[axis]),
  ].map((each) => shortenAll(each, 24));
  return data.points.y.map((k, i) => {
    const values = names.map((name, input) => `${name} ${inputText(data, input, data.points.x[input][i])}`);
    return [classes[k], ...values].map(plotText).join("<br>");
  });
}

/** Undoes `_margins` in app/views/predictions.py. @type {(text: string, unit: number) => number[]} */
function unpack(text, unit) {
  const levels = new Int16Array(Math.round(Math.sqrt(text.length))); // of the row below
  let rise = 0;
  return Array.from(text, (letter, i) => {
    const code = letter.charCodeAt(0) - "#".charCodeAt(0);
    rise += code % 2 ? -(code + 1) / 2 : code / 2;
    levels[i % levels.length] += rise;
    return unit * Math.sinh((levels[i % levels.length] + 0.5) / LEVELS_PER_ASINH);
  });
}

/** Each class's shades from unsure to sure, with a pixel's four bytes as one number. @param {number} classes */
function palette(classes) {
  const [surface, bytes] = [rgb("surface"), new Uint8ClampedArray(4 * SHADES * classes).fill(255)];
  for (let k = 0; k < classes; k++) {
    const full = rgb(classColor(k));
    for (let shade = 0; shade < SHADES; shade++) {
      const depth = 0.08 + (0.36 * (shade + 0.5)) / SHADES;
      for (let c = 0; c < 3; c++)
        bytes[4 * (k * SHADES + shade) + c] = surface[c] + depth * (full[c] - surface[c]);
    }
  }
  return new Uint32Array(bytes.buffer);
}

/**
 * Each pixel takes the winning class's colour, deeper as the network is surer, with a line where classes tie.
 * @param {HTMLCanvasElement} canvas
 * @param {number[][]} margins
 */
function paint(canvas, margins) {
  const pixels = pixelsOf(canvas);
  const { width, height, data } = pixels;
  const fields = margins.map((grid) => enlarge(grid, pixels));
  const [shades, wholePixels] = [palette(Math.max(2, fields.length)), new Uint32Array(data.buffer)];
  const ink = rgb("ink");
  const lineWidth = 1.1 * Math.max(1, (exportScale() ?? 1) / 1.5); // in the canvas's pixels
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++, i++) {
      let best = 0;
      for (let k = 1; k < fields.length; k++) if (fields[k][i] > fields[best][i]) best = k;
      const field = fields[best];
      const winner = fields.length > 1 ? best : Number(field[i] > 0); // of two classes, only the second is sent
      const margin = Math.abs(field[i]);
      wholePixels[i] = shades[winner * SHADES + Math.floor((SHADES * margin) / (margin + 1.5))];
      const across = field[x ? i - 1 : i + 1] - field[i];
      const down = field[y ? i - width : i + width] - field[i];
      const reach = lineWidth * Math.sqrt(across * across + down * down); // the margin at the line's edge
      if (margin > reach) continue;
      const line = 0.7 * (1 - margin / (reach + 1e-12));
      for (let c = 0; c < 3; c++) data[4 * i + c] += line * (ink[c] - data[4 * i + c]);
    }
  }
  canvas.getContext("2d")?.putImageData(pixels, 0, 0);
}

/**
 * @param {HTMLElement} figure
 * @param {Data} data
 */
function points(figure, data) {
  const { y, flipped } = data.points;
  const x = data.points.x.map((values, input) => values.map((value) => inputValue(data, input, value)));
  const room = Math.sqrt((figure.clientWidth * figure.clientHeight) / Math.max(y.length, 120));
  const size = Math.max(4, Math.min(0.38 * room, 0.8 * labelSize(figure)));
  /** @param {number[]} values */
  const ofFlipped = (values) => values.filter((_, i) => flipped[i]);
  const marker = {
    size,
    color: y.map((k) => color(classColor(k))),
    symbol: y.map((k) => CLASS_SYMBOLS[k]),
    line: { width: 0.7, color: color("surface") },
  };
  const ring = { size: 1.75 * size, symbol: "circle-open", color: color("ink"), line: { width: 1 } };
  const tested = data.test_points ?? { x: [[], []], y: [] };
  const hollow = {
    size,
    color: color("surface"),
    symbol: tested.y.map((k) => CLASS_SYMBOLS[k]),
    line: { width: size / 5, color: tested.y.map((k) => color(classColor(k))) },
  };
  return [
    {
      name: "training points",
      mode: "markers",
      x: x[0],
      y: x[1],
      marker,
      text: hoverTexts(data),
      hoverinfo: "text",
    },
    {
      name: "flipped labels",
      mode: "markers",
      x: ofFlipped(x[0]),
      y: ofFlipped(x[1]),
      marker: ring,
      hoverinfo: "skip",
    },
    {
      name: "test points",
      mode: "markers",
      x: tested.x[0],
      y: tested.x[1],
      marker: hollow,
      hoverinfo: "skip",
    },
  ];
}
