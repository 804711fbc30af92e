/** Thinned networks that training visited, their average, and the full network that stands in for it. */
import { rewindTo } from "../actions.js";
import { band, drawOutcome, errorAxis, legendAbove, significant } from "../analysis/charts.js";
import { drawDisagreement } from "../analysis/disagreement.js";
import { part, Study, say } from "../analysis/study.js";
import { all, make, one, write } from "../dom.js";
import { count, errorName, percent } from "../format.js";
import { telling } from "../notice.js";
import { facts, share } from "../panel.js";
import { labelSize, plot } from "../plot.js";
import { isPlaying, state, update } from "../store.js";
import { color, isProjector } from "../theme.js";

/** @import { Data } from "../types.js" */

/**
 * See app/analysis/ensemble.py.
 * @typedef {object} Ensemble
 * @property {number} step
 * @property {number} count
 * @property {boolean} exact
 * @property {number} examples
 * @property {number} full_error
 * @property {number} ensemble_error
 * @property {number} agreement
 * @property {number | null} geometric_error
 * @property {number | null} geometric_gap
 * @property {Record<"count" | "mean" | "low" | "high", number[]>} curve
 * @property {Record<"steps" | "masks" | "distinct" | "neurons", number>} visited
 * @property {{step: number, masks: string[], error: number, sketch: any}[]} gallery
 * @property {Record<string, any>} sketches
 * @property {number[]} disagreement
 */

const THIN_CURVES = 24;
const MASK_CELLS = 24; // of each layer, under a tile
const ROUNDING = 1e-4; // float32 sums differ by less than this

/** @param {HTMLElement} root */
export function mount(root) {
  const [gallery, average, curve] = ["gallery", "average", "curve"].map((name) => part(root, name));
  const tiles = /** @type {HTMLButtonElement[]} */ (all(gallery, ".tile"));
  /** @type {Study<Ensemble>} */
  const study = new Study(
    root,
    ({ step }) => {
      // Choosing a tile views its step. The gallery stays put meanwhile, or the tile would move under the finger.
      const { galleryStep } = state.shared;
      const stays = !isPlaying() && step <= galleryStep && step > galleryStep - tiles.length;
      return [
        "ensemble",
        {
          step: stays ? galleryStep : step,
          gallery: state.data?.kind === "curve" ? THIN_CURVES : tiles.length,
        },
      ];
    },
    ["data"],
  );
  for (const tile of tiles) {
    tile.addEventListener(
      "click",
      telling(async () => {
        share({ galleryStep: study.latest?.answer.step });
        update({ example: 0, mode: "train" });
        await rewindTo(Number(tile.value));
        // On a projector the Lab's main picture is hidden while a panel is open.
        if (isProjector()) update({ panel: null });
        else document.querySelector("#network")?.scrollIntoView({ block: "center" });
      }),
    );
  }
  study.shows(root, publish);
  study.shows(gallery, (answer, data) => drawGallery(gallery, tiles, answer, data));
  study.shows(average, (answer, data) => drawAverage(average, answer, data));
  study.shows(curve, (answer, data) => drawCurve(curve, answer, data));
}

/** @param {Ensemble} ensemble */
function publish({ visited, curve, ...ensemble }) {
  facts({
    visited: count(visited.distinct),
    droppable: count(visited.neurons),
    sub_networks: powerOfTwo(visited.neurons),
    averaged: count(ensemble.count),
    agreement: percent(ensemble.agreement),
    single_error: percent(curve.mean[0]),
    ensemble_error: percent(ensemble.ensemble_error),
    full_error: percent(ensemble.full_error),
  });
}

/** @param {number} exponent */
const raised = (exponent) => [...String(exponent)].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)]).join("");

/** 2^n, and its size in the usual notation. @param {number} n */
function powerOfTwo(n) {
  if (n <= 30) return `2${raised(n)} = ${count(2 ** n)}`;
  const digits = n * Math.log10(2);
  return `2${raised(n)} ≈ ${(10 ** (digits % 1)).toFixed(1)} × 10${raised(Math.floor(digits))}`;
}

/** @type {(box: HTMLElement, tiles: HTMLButtonElement[], ensemble: Ensemble, data: Data) => void} */
function drawGallery(box, tiles, { gallery, visited, step }, data) {
  const within = visited.steps < step ? ` in its first ${count(visited.steps)} steps` : "";
  say(
    box,
    `Training visited ${count(visited.distinct)} thinned ${visited.distinct > 1 ? "networks" : "network"}${within},`,
    `out of ${powerOfTwo(visited.neurons)}.`,
  );
  one(box, ".wrong").hidden = data.kind !== "images";
  const shown = gallery.slice(-tiles.length);
  for (const [i, tile] of tiles.entries()) {
    const network = shown[i];
    tile.hidden = !network;
    if (!network) continue;
    Object.assign(tile, { value: network.step, ariaPressed: String(network.step === state.picture?.step) });
    write(one(tile, ".name"), count(network.step));
    tile.ariaLabel = `View step ${count(network.step)}: test ${errorName(data)} ${percent(network.error)}`;
    const layers = network.masks.filter((mask, layer) => layer > 0 || mask.includes("0"));
    const cells = (/** @type {string} */ mask) =>
      [...mask.slice(0, MASK_CELLS)].map((bit) => make("i", { className: bit === "1" ? "kept" : "" }));
    one(tile, ".mask").replaceChildren(...layers.map((mask) => make("span", {}, ...cells(mask))));
    drawOutcome(tile, data, network, "dropout", true);
  }
}

/** @type {(box: HTMLElement, ensemble: Ensemble, data: Data) => void} */
function drawAverage(box, ensemble, data) {
  const { exact, sketches, geometric_gap: gap, geometric_error, agreement } = ensemble;
  const figure = (/** @type {string} */ name) => one(box, `[data-mean=${name}]`);
  const [many, agreed] = [count(ensemble.count), percent(agreement)];
  const close = data.classes.length ? "agree" : "are close";
  let detail = "";
  if (exact && gap !== null) {
    detail =
      gap < ROUNDING
        ? "The geometric mean is the full network exactly."
        : `The geometric mean is off by at most ${significant(gap, 2)}.`;
  }
  say(
    box,
    `Mean and full network ${close} on ${agreed} of ${count(ensemble.examples)} test examples.`,
    detail,
  );
  figure("geometric").hidden = !detail;
  for (const unit of all(box, ".unit")) write(unit, data.classes.length ? "error" : "unexplained");
  write(one(figure("arithmetic"), ".name"), `Mean of ${exact ? "all " : ""}${many}`);
  drawOutcome(
    figure("arithmetic"),
    data,
    { sketch: sketches.arithmetic, error: ensemble.ensemble_error },
    "dropout",
  );
  if (detail)
    drawOutcome(
      figure("geometric"),
      data,
      { sketch: sketches.geometric, error: geometric_error ?? 0 },
      "dropout",
    );
  drawOutcome(figure("full"), data, { sketch: sketches.full, error: ensemble.full_error }, "dropout");
  drawDisagreement(figure("spread"), ensemble, data);
}

/** @type {(box: HTMLElement, ensemble: Ensemble, data: Data) => void} */
function drawCurve(box, { curve, full_error }, data) {
  const figure = one(box, ".plot");
  const em = labelSize(figure);
  const most = curve.count[curve.count.length - 1];
  const [alone, together] = [curve.mean[0], curve.mean[curve.mean.length - 1]].map((error) => percent(error));
  const words = `${alone} alone, ${together} for ${count(most)} together,`;
  say(box, words, `${percent(full_error)} for the full network.`);
  const traces = [
    { ...band(curve.count, curve.low, curve.high, "dropout"), showlegend: false },
    {
      name: "thinned",
      x: curve.count,
      y: curve.mean,
      mode: "lines+markers",
      line: { color: color("dropout"), width: em / 6 },
      cliponaxis: false,
    },
    {
      name: "full",
      x: [1, most],
      y: [full_error, full_error],
      mode: "lines",
      line: { color: color("ink"), width: em / 9, dash: "dash" },
    },
  ];
  const layout = {
    ...legendAbove,
    xaxis: {
      type: "log",
      range: [0, Math.log10(most) || 1],
      tickvals: [1, 10, 100, 1000],
      title: { text: "networks averaged" },
      showline: true,
    },
    yaxis: errorAxis(data, [full_error, ...curve.high, ...curve.mean]),
  };
  plot(figure, traces, layout, {
    label: `Error against networks averaged: ${words} ${percent(full_error)} for the full network`,
  });
}
