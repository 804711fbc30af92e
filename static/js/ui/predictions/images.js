/** For images: what the first hidden neurons look for, and test images that the network gets wrong. */
import { all, make, one, write } from "../dom.js";
import { count } from "../format.js";
import { labelSize } from "../plot.js";
import { rgb } from "../theme.js";

/** @import { PlotOptions } from "../predictions.js" */
/** @import { Data } from "api" */

/**
 * @typedef {object} Images see app/views/predictions.py
 * @property {number} tested
 * @property {number} wrong
 * @property {number} places the most images that are sent
 * @property {string[]} images
 * @property {number[]} true
 * @property {number[]} answers
 * @property {string[]} [features]
 * @property {number} [neurons]
 */

const SHADES = 17;
const GAP = 3;
const LINE = 1.35; // the height of a line of small print, in labels

/**
 * @param {HTMLElement} box
 * @param {Data} data
 * @param {Images} packed
 * @param {PlotOptions} options
 */
export function draw(box, data, packed, { label, bare }) {
  if (!box.firstChild)
    box.append(make("div", { className: "images", role: "img" }, ...["features", "wrong"].map(shelf)));
  const [features, wrong] = all(box, ".images > div");
  const line = bare ? 0 : LINE * labelSize(box);
  const isBrief = data.classes.every((name) => name.length <= 2);
  const { clientWidth: width, clientHeight: height } = box;
  one(box, ".images").ariaLabel =
    `${label}. It gets ${count(packed.wrong)} of ${count(packed.tested)} wrong.`;
  one(box, ".images").classList.toggle("bare", Boolean(bare));

  const least = bare ? Math.min(width / 3, height / 2) - GAP : (isBrief ? 1.7 : 3) * line;
  features.hidden = !packed.features || Boolean(bare);
  let room = height - line;
  if (packed.features && !features.hidden) {
    const share = Math.min(0.52 * (room - line), room - 3.5 * line);
    const fit = arrange(packed.features.length, width, share, 1.6 * line, 0);
    const shown = packed.features.slice(0, fit.places);
    write(one(features, "p"), `Features: ${shown.length} of ${count(packed.neurons ?? 0)}`);
    const tiles = fill(features, data, shown, fit, weightColors());
    for (const [i, tile] of tiles.entries()) tile.title = `The weights from each pixel to hidden neuron ${i}`;
    room -= line + fit.height + GAP;
  }

  const fit = arrange(packed.places, width, room, least, line);
  write(one(wrong, "p"), `Wrong: ${count(packed.wrong)} of ${count(packed.tested)}`);
  const tiles = fill(wrong, data, packed.images.slice(0, fit.places), fit, blend("ghost", "ink", SHADES));
  for (const [i, tile] of tiles.entries()) {
    const [truth, answer] = [data.classes[packed.true[i]], data.classes[packed.answers[i]]];
    write(one(tile, "span"), isBrief ? `${truth}→` : "");
    write(one(tile, "b"), answer);
    tile.title = `${truth}, taken for ${answer}`;
  }
}

/** @param {string} className */
const shelf = (className) => make("div", { className }, make("p"), make("div", { className: "squares" }));

/**
 * Full rows of square tiles: as many of `wanted` as fit in columns at least `least` wide, and then the largest.
 * @param {number} wanted
 * @param {number} width
 * @param {number} height
 * @param {number} least
 * @param {number} caption the height that each needs under it
 */
function arrange(wanted, width, height, least, caption) {
  const widest = Math.max(1, Math.floor((width + GAP) / (least + GAP)));
  const fits = Array.from({ length: widest }, (_, i) => {
    const across = (width + GAP) / (i + 1) - GAP;
    const fitting = Math.floor((height + GAP) / (0.8 * across + caption + GAP));
    const rows = Math.max(1, Math.min(Math.floor(wanted / (i + 1)), fitting));
    const side = Math.floor(Math.min(across, (height + GAP) / rows - caption - GAP));
    const places = Math.min(wanted, rows * (i + 1));
    return { columns: i + 1, side, places, height: rows * (side + caption + GAP) - GAP };
  });
  return fits.reduce((best, fit) => (fit.places > best.places ? fit : best));
}

/**
 * @param {HTMLElement} holder
 * @param {Data} data
 * @param {string[]} pictures
 * @param {{columns: number, side: number}} fit
 * @param {number[][]} colors one for each shade
 */
function fill(holder, { image }, pictures, { columns, side }, colors) {
  const grid = one(holder, ".squares");
  const [height, width] = image ?? [1, 1];
  grid.style.cssText = `--columns: ${columns}; --side: ${side}px; gap: ${GAP}px`;
  while (grid.children.length > pictures.length) grid.lastChild?.remove();
  while (grid.children.length < pictures.length) {
    grid.append(make("div", {}, make("canvas"), make("small", {}, make("span"), make("b"))));
  }
  const pixels = new ImageData(width, height);
  for (const [i, canvas] of /** @type {HTMLCanvasElement[]} */ (all(grid, "canvas")).entries()) {
    if (canvas.width !== width) Object.assign(canvas, { width, height });
    for (let at = 0; at < width * height; at++)
      pixels.data.set(colors[Number.parseInt(pictures[i][at], SHADES)], 4 * at);
    canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  }
  return /** @type {HTMLElement[]} */ ([...grid.children]);
}

/**
 * Opaque colours in even steps, both ends included.
 * @param {string} from
 * @param {string} to
 * @param {number} length
 */
function blend(from, to, length) {
  const [start, end] = [rgb(from), rgb(to)];
  return Array.from({ length }, (_, k) => [
    ...start.map((c, i) => c + ((end[i] - c) * k) / (length - 1)),
    255,
  ]);
}

/** Negative to positive, in the colours of the network's edges. */
function weightColors() {
  const half = (SHADES + 1) / 2;
  return [...blend("negative", "ghost", half), ...blend("ghost", "positive", half).slice(1)];
}
