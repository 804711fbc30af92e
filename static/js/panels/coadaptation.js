/** Whether neurons depend on each other, pair by pair, and how their values are spread. */

import { state } from "../state/store.js";
import { Analysis, part, say } from "../ui/analysis.js";
import { figuresOf, inWords, points, significant } from "../ui/charts.js";
import { one, write } from "../ui/dom.js";
import { count, percent } from "../ui/format.js";
import { labelSize, plot } from "../ui/plot.js";
import { color, tint } from "../ui/theme.js";

/** @import { Coadaptation } from "api" */

const FULL_COLOUR = 0.98; // the quantile of the pairs at which the colour stops deepening
const NAMED = 6; // up to so many neurons, each has its name on the axes

/** @param {number} share */
const inPoints = (share) => `${points(share)} ${points(share) === "1" ? "point" : "points"}`;

/** @param {HTMLElement} root */
export function mount(root) {
  /** @type {Analysis<Coadaptation>} */
  const analysis = new Analysis(root, () => ["coadaptation"]);
  const [pairs, activations] = [part(root, "pairs"), part(root, "activations")];
  analysis.shows(pairs, (answer) => {
    say(pairs, answer.finding);
    drawPairs(pairs, answer);
  });
  analysis.shows(activations, (answer) => drawActivations(activations, answer));
}

/** @type {(box: HTMLElement, answer: Coadaptation) => void} */
function drawPairs(box, { neurons, networks }) {
  const sizes = Object.values(networks)
    .flatMap(({ pairs }) => pairs.flat().map(Math.abs))
    .sort((a, b) => a - b);
  const deepest = sizes[Math.floor(FULL_COLOUR * sizes.length)] || sizes.at(-1) || 0.01;
  const total = state.run?.settings.hidden.reduce((sum, width) => sum + width) ?? 0;
  const among = neurons.length < total ? ` (${neurons.length} of the ${count(total)} are shown)` : "";
  write(
    one(box, ".key"),
    `Each cell is a pair of neurons${among}. Its colour is their dependence: how much the harm of losing one changes when the other is gone too. Full colour is ${points(deepest)} percentage points of test error.`,
  );
  const layers = neurons.map((id) => id.split(":")[0]);
  const names = [...new Set(layers)];
  const line = { color: color("line"), width: 1 };
  const end = neurons.length - 0.5;
  const shapes = names.slice(1).flatMap((name) => {
    const at = layers.indexOf(name) - 0.5;
    return [
      { type: "line", x0: at, x1: at, y0: -0.5, y1: end, line },
      { type: "line", y0: at, y1: at, x0: -0.5, x1: end, line },
    ];
  });
  const middles = names.map((name) => (layers.indexOf(name) + layers.lastIndexOf(name)) / 2);
  const areNamed = neurons.length <= NAMED;
  const axis = {
    tickvals: areNamed ? [...neurons.keys()] : middles,
    ticktext: areNamed ? neurons : names,
    ticks: "",
    showgrid: false,
    showline: true,
    mirror: true,
    constrain: "domain",
  };
  for (const [network, figure] of figuresOf(box, Object.keys(networks))) {
    const { pairs, dependence } = networks[network];
    const map = one(figure, ".plot");
    const em = labelSize(map);
    write(one(figure, ".was"), "mean dependence");
    write(one(figure, ".value"), inPoints(dependence));
    const trace = {
      type: "heatmap",
      z: pairs.map((row) => row.map(Math.abs)),
      text: pairs.map((row, a) =>
        row.map((change, b) =>
          a === b
            ? neurons[a]
            : `Without ${neurons[a]}, losing ${neurons[b]}<br>does ${inPoints(Math.abs(change))} ${change < 0 ? "less" : "more"} harm`,
        ),
      ),
      hoverinfo: "text",
      zmin: 0,
      zmax: deepest,
      colorscale: [0, 1].map((share) => [share, tint(network, share)]),
      showscale: false,
    };
    const layout = {
      shapes,
      margin: { l: (areNamed ? 2.2 : 1.3) * em, r: 2, t: 2, b: 2.7 * em },
      xaxis: { ...axis, title: { text: areNamed ? "neuron" : "neurons, by hidden layer", standoff: 0 } },
      yaxis: { ...axis, range: [end, -0.5], scaleanchor: "x", constraintoward: "top" },
    };
    plot(map, [trace], layout, {
      label: `Pairs of neurons ${inWords(network)}: mean dependence ${inPoints(dependence)}`,
    });
  }
}

/** @type {(box: HTMLElement, answer: Coadaptation) => void} */
function drawActivations(box, { bins, networks, sparsity }) {
  say(box, sparsity);
  const top = Math.max(0.01, ...Object.values(networks).flatMap(({ histogram }) => histogram));
  const x = bins.slice(1).map((edge, i) => (edge + bins[i]) / 2);
  for (const [network, figure] of figuresOf(box, Object.keys(networks))) {
    const { histogram, silent } = networks[network];
    const chart = one(figure, ".plot");
    const em = labelSize(chart);
    write(one(figure, ".value"), `${percent(silent, 0)} silent`);
    const layout = {
      bargap: 0.08,
      margin: { l: 2.8 * em, b: 2.7 * em },
      xaxis: { title: { text: "neuron’s value", standoff: 0 }, showline: true, nticks: 6 },
      yaxis: { range: [0, 1.05 * top], tickformat: ".1~%", nticks: 4 },
    };
    const trace = { type: "bar", x, y: histogram, marker: { color: color(network) }, hoverinfo: "y" };
    const label = `Values of neurons ${inWords(network)}: ${percent(silent, 0)} silent, the commonest other about ${significant(x[histogram.indexOf(Math.max(...histogram))], 2)}`;
    plot(chart, [trace], layout, { label });
  }
}
