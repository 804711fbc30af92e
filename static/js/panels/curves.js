/** Loss or error against steps, for every network, with dropout off. */
import { rewindTo } from "../actions.js";
import { choice, one } from "../dom.js";
import { decimal, errorName } from "../format.js";
import { telling } from "../notice.js";
import { draws } from "../panel.js";
import { labelSize, plot } from "../plot.js";
import { twinsBest } from "../results.js";
import { state, update, viewedStep } from "../store.js";
import { color } from "../theme.js";

/** @import { Change } from "../types.js" */

const MAX_POINTS = 1000;
const MASKED = "masked batch";

/** @typedef {{name: string, x: number[], y: number[], line: {color: string}}} Curve */

/** @param {HTMLElement} root */
export function mount(root) {
  const figure = one(root, ".plot");
  const markMeasure = choice(one(root, ".choice"), (measure) => update({ measure }));
  const batch = /** @type {HTMLInputElement} */ (one(root, "[name=batch]"));
  batch.addEventListener("change", () => update({ showBatchLoss: batch.checked }));
  draws(
    root,
    ["measure", "showBatchLoss"],
    () => {
      markMeasure(state.measure);
      batch.checked = state.showBatchLoss;
      batch.disabled = state.measure !== "loss";
    },
    9,
  );

  let margin = { l: 0, r: 0, t: 0, b: 0 };
  figure.addEventListener(
    "click",
    telling(async (event) => {
      const box = figure.getBoundingClientRect();
      const along = (event.clientX - box.left - margin.l) / (box.width - margin.l - margin.r);
      if (along >= 0) await rewindTo(along * state.run?.settings.steps);
    }),
  );

  draws(
    figure,
    ["metrics", "measure", "showBatchLoss", "step", "run", "data"],
    () => {
      const { run, data, step, measure } = state;
      if (!run || !data) return;
      const em = labelSize(figure);
      const { steps } = run.settings;
      // The lesson keeps the ending to itself; the Lab shows it, veiled.
      const until = root.dataset.future === "hidden" ? viewedStep() : Number.POSITIVE_INFINITY;
      const networks = root.dataset.networks?.split(" ") ?? run.networks;
      const curves = curvesUntil(until, networks, em);
      const top = 1.08 * Math.max(0.01, ...curves.map(highest));
      margin = { l: 3.9 * em, r: 7.5 * em, t: 0.5 * em, b: 2.7 * em };
      const lineHeight = (1.15 * em * top) / (figure.clientHeight - margin.t - margin.b);
      const changes = run.changes.filter((change) => changeText(change));
      const shapes = changes.map((change) =>
        upright(change.step, { color: color("muted"), width: 1, dash: "dot" }),
      );
      if (step !== null && until > step)
        shapes.push(veil(step, steps), upright(step, { color: color("ink"), width: 1.5 }));
      const yTitle = measure === "loss" ? "loss" : errorName(data).split(" ")[0];
      const layout = {
        margin,
        shapes,
        hovermode: "x unified",
        xaxis: {
          range: [0, steps],
          title: { text: "step", standoff: 0 },
          showgrid: false,
          showline: true,
          nticks: 5,
          tickformat: steps < 1e5 ? ",d" : "~s",
          hoverformat: ",d",
        },
        yaxis: {
          range: [0, top],
          title: { text: yTitle },
          nticks: 5,
          tickformat: measure === "loss" ? "" : ".0%",
          hoverformat: measure === "loss" ? ".3f" : ".1%",
        },
      };
      const traces = [
        ...curves,
        endLabels(curves, lineHeight, top),
        changeLabels(changes, top, lineHeight),
        bestPoint(networks.includes("twin") ? until : 0, em),
      ];
      const latest = curves.map((curve) => `${curve.name} ${decimal(curve.y.at(-1) ?? 0)}`).join(", ");
      plot(figure, traces, layout, { label: `Curves of ${measure}: ${latest}` });
      figure.dataset.points = String(state.metrics.step.length);
    },
    2,
  );
}

/**
 * @param {number} until
 * @param {string[]} networks
 * @param {number} em
 * @returns {Curve[]}
 */
function curvesUntil(until, networks, em) {
  const { metrics, measure, showBatchLoss, run } = state;
  const length = metrics.step.findLastIndex((step) => step <= until) + 1;
  const stride = Math.ceil(length / MAX_POINTS);
  /** @param {number[]} values */
  const thin = (values) => values.slice(0, length).filter((_, i) => i % stride === 0 || i === length - 1);
  /** @type {(network: string, series: string, word: string, line: object) => Curve} */
  const curve = (network, series, word, line) => ({
    name:
      networks.length === 1
        ? word
        : `${network === "dropout" && run?.settings.mistake ? "mistake" : network} ${word}`,
    x: thin(metrics.step),
    y: thin(metrics.networks[network]?.[series] ?? []),
    line: { color: color(network), ...line },
    ...{ mode: "lines", opacity: series === "batch_loss" ? 0.45 : 1 },
  });
  const masked = showBatchLoss && measure === "loss" && networks.includes("dropout");
  return [
    ...(masked ? [{ ...curve("dropout", "batch_loss", "", { width: em / 14 }), name: MASKED }] : []),
    ...networks.map((name) => curve(name, `train_${measure}`, "train", { width: em / 9, dash: "dot" })),
    ...networks.map((name) => curve(name, `test_${measure}`, "test", { width: em / 5.5 })),
  ];
}

/** How high the axis must reach. The masked loss's rare spikes may leave it, or they would flatten all else. */
function highest(/** @type {Curve} */ { name, y }) {
  const sorted = y.toSorted((a, b) => a - b);
  return sorted[Math.floor((name === MASKED ? 0.95 : 1) * (y.length - 1))] ?? 0;
}

/**
 * Each curve's name at its tip, pushed apart where names would overlap.
 * @param {Curve[]} curves
 * @param {number} lineHeight
 * @param {number} top
 */
function endLabels(curves, lineHeight, top) {
  const tips = curves
    .filter((curve) => curve.y.length)
    .map((curve) => ({ curve, y: curve.y[curve.y.length - 1] }))
    .sort((a, b) => a.y - b.y);
  for (const [i, tip] of tips.entries())
    tip.y = Math.max(tip.y, i ? tips[i - 1].y + lineHeight : lineHeight / 2);
  for (const [i, tip] of tips.entries()) tip.y = Math.min(tip.y, top - (tips.length - 1 - i) * lineHeight);
  return {
    ...note(
      tips.map(({ curve }) => curve.x[curve.x.length - 1]),
      tips.map(({ y }) => y),
    ),
    text: tips.map(({ curve: { name } }) =>
      name.endsWith("test") ? `\u2002<b>${name}</b>` : `\u2002${name}`,
    ),
    textfont: { color: tips.map(({ curve }) => curve.line.color) },
  };
}

/** @type {(x: number[], y: number[]) => object} */
const note = (x, y) => ({
  mode: "text",
  x,
  y,
  textposition: "middle right",
  hoverinfo: "skip",
  cliponaxis: false,
});

/** @param {Change} change */
function changeText({ keep, input_keep, learning_rate }) {
  const named = Object.entries({ keep, "input keep": input_keep, "learning rate": learning_rate });
  return named.flatMap(([name, value]) => (value ? `${name} ${value}` : [])).join(", ");
}

/**
 * Names the latest three changes; every change has its line.
 * @param {Change[]} changes
 * @param {number} top
 * @param {number} lineHeight
 */
function changeLabels(changes, top, lineHeight) {
  const latest = changes.slice(-3);
  return {
    ...note(
      latest.map((change) => change.step),
      latest.map((_, i) => top - (i + 0.5) * lineHeight),
    ),
    text: latest.map((change) => `${changeText(change)}\u00a0`),
    textposition: latest.map((change) =>
      change.step > state.run?.settings.steps / 3 ? "middle left" : "middle right",
    ),
    textfont: { color: color("muted") },
  };
}

/**
 * @param {number} until
 * @param {number} em
 */
function bestPoint(until, em) {
  const best = twinsBest(until);
  if (!best) return note([], []);
  return {
    ...note([best.step], [best[state.measure]]),
    name: "twin's best",
    mode: "markers",
    marker: { symbol: "star", size: em, color: color("twin"), line: { width: 1, color: color("surface") } },
  };
}

/** @type {(x: number, line: object) => object} */
const upright = (x, line) => ({ type: "line", x0: x, x1: x, yref: "paper", y0: 0, y1: 1, line });

/** @type {(x0: number, x1: number) => object} */
const veil = (x0, x1) => ({
  ...upright(x0, { width: 0 }),
  type: "rect",
  x1,
  fillcolor: color("surface"),
  opacity: 0.65,
});
