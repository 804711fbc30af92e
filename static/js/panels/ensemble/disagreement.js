/** Where thinned networks disagree, in the form that suits the data. */

import { band } from "../../ui/charts.js";
import { one, write } from "../../ui/dom.js";
import { percent } from "../../ui/format.js";
import { bareLayout, labelSize, plot } from "../../ui/plot.js";
import { curveFrame } from "../../ui/predictions/curve.js";
import { paintStrength } from "../../ui/predictions/field.js";
import { prepare } from "../../ui/predictions.js";
import { color } from "../../ui/theme.js";
import { thinned } from "./words.js";
/** @import { Data, Ensemble } from "api" */

/** @type {(figure: HTMLElement, ensemble: Ensemble, data: Data) => void} */
export function drawDisagreement(figure, ensemble, data) {
  const box = one(figure, ".predictions");
  prepare(box, data);
  const draw = data.kind === "map" ? asMap : data.kind === "curve" ? asCurves : asHistogram;
  write(one(figure, ".unit"), draw(one(box, ".plot"), ensemble, data));
}

/** Each of these returns its key, in words. @typedef {(figure: HTMLElement, ensemble: Ensemble, data: Data) => string} Form */

/** @type {Form} */
function asMap(figure, { disagreement }, data) {
  const canvas = /** @type {HTMLCanvasElement} */ (figure.previousElementSibling);
  paintStrength(
    canvas,
    disagreement.map((outvoted) => Math.min(1, 2 * outvoted)),
    "dropout",
  );
  const split = disagreement.filter((outvoted) => outvoted >= 0.25).length / disagreement.length;
  const label = `Disagreement: a quarter or more of the networks are outvoted on ${percent(split, 0)} of the map`;
  const marker = { color: color("ink"), size: labelSize(figure) / 5, opacity: 0.6 };
  const points = { mode: "markers", x: data.points.x[0], y: data.points.x[1], marker };
  plot(figure, [points], bareLayout(data.extent[0], data.extent[1]), { label, hover: false });
  return "bolder is more";
}

/** @type {Form} */
function asCurves(figure, { disagreement, gallery, sketches }, data) {
  const em = labelSize(figure);
  const mean = /** @type {number[]} */ (sketches.arithmetic.y);
  const { x, layout } = curveFrame(data, mean.length);
  const [low, high] = [-2, 2].map((times) => mean.map((y, i) => y + times * disagreement[i]));
  const line = { color: color("dropout"), width: 1 };
  const thin = gallery.map(({ sketch }) => ({
    name: "thinned",
    mode: "lines",
    x,
    y: sketch.y,
    line,
    opacity: 0.4,
  }));
  const points = {
    mode: "markers",
    x: data.points.x[0],
    y: data.points.y,
    marker: { color: color("ink"), size: 0.35 * em },
  };
  const label = `Disagreement: ${gallery.length} ${thinned()} networks as thin curves, in a band of two standard deviations`;
  plot(figure, [band(x, low, high, "dropout"), ...thin, points], layout, { label, hover: false });
  return "band: ± 2 s.d.";
}

/** @type {Form} */
function asHistogram(figure, { disagreement }, { classes, target_scale }) {
  const em = labelSize(figure);
  const x = classes.length ? disagreement : disagreement.map((spread) => spread * target_scale);
  const title = classes.length ? "share outvoted" : "spread of answers";
  const layout = {
    margin: { l: 2.8 * em, b: 2.8 * em },
    bargap: 0.08,
    xaxis: {
      title: { text: title, standoff: 0 },
      tickformat: classes.length ? ".0%" : "",
      nticks: 4,
      rangemode: "nonnegative",
    },
    yaxis: { nticks: 4 },
  };
  const bins = { start: 0, size: Math.max(...x) / 11.99 || 0.05 };
  const trace = { type: "histogram", x, xbins: bins, marker: { color: color("dropout") }, hoverinfo: "y" };
  plot(figure, [trace], layout, { label: `Disagreement: a histogram of test examples by ${title}` });
  return "test examples";
}
