/** Whether neurons depend on each other, pair by pair, and how their values are spread. */
import { figuresOf, inWords, points, significant } from "../analysis/charts.js";
import { part, Study, say } from "../analysis/study.js";
import { one, write } from "../dom.js";
import { count, networkName, percent } from "../format.js";
import { facts } from "../panel.js";
import { labelSize, plot } from "../plot.js";
import { state } from "../store.js";
import { color, tint } from "../theme.js";

/**
 * See app/analysis/coadaptation.py.
 * @typedef {{pairs: number[][], dependence: number, mean_cost: number, histogram: number[], silent: number}} Neurons
 * @typedef {{step: number, neurons: string[], bins: number[], networks: Record<string, Neurons>}} Coadaptation
 */

const CLEARLY = 1.5; // times as much
const FULL_COLOUR = 0.98; // the quantile of the pairs at which the colour stops deepening

/** @param {number} share */
const inPoints = (share) => `${points(share)} ${points(share) === "1" ? "point" : "points"}`;

/** @param {HTMLElement} root */
export function mount(root) {
  /** @type {Study<Coadaptation>} */
  const study = new Study(root, () => ["coadaptation"]);
  const [pairs, activations] = [part(root, "pairs"), part(root, "activations")];
  study.shows(pairs, (answer) => {
    conclude(pairs, answer.networks);
    drawPairs(pairs, answer);
  });
  study.shows(activations, (answer) => drawActivations(activations, answer));
}

/** @type {(box: HTMLElement, networks: Record<string, Neurons>) => void} */
function conclude(box, { dropout, twin }) {
  const [less, more] = [
    CLEARLY * dropout.dependence < twin.dependence,
    dropout.dependence > CLEARLY * twin.dependence,
  ];
  const headline =
    less || more
      ? `${networkName("dropout", state.run)}, neurons depend on each other ${less ? "less" : "more"} than in the twin.`
      : "No clear difference.";
  const [own, twins] = [dropout, twin].map(({ dependence, mean_cost }) => dependence / mean_cost);
  const reverses = less ? own > twins : more && own < twins;
  const lead = reverses
    ? "Yet relative to one neuron’s cost it is the other way round"
    : "Relative to one neuron’s cost";
  say(
    box,
    headline,
    Number.isFinite(own + twins) ? `${lead}: ${percent(own, 0)} against ${percent(twins, 0)}.` : "",
  );
  facts({
    dependence_verdict: headline,
    dependence_dropout: points(dropout.dependence),
    dependence_twin: points(twin.dependence),
  });
}

/** @type {(box: HTMLElement, answer: Coadaptation) => void} */
function drawPairs(box, { neurons, networks }) {
  const sizes = Object.values(networks)
    .flatMap(({ pairs }) => pairs.flat().map(Math.abs))
    .sort((a, b) => a - b);
  const deepest = sizes[Math.floor(FULL_COLOUR * sizes.length)] || sizes.at(-1) || 0.01;
  const total = state.run?.settings.hidden.reduce(
    (/** @type {number} */ sum, /** @type {number} */ width) => sum + width,
  );
  const among = neurons.length < total ? `, among ${neurons.length} of the ${count(total)} neurons` : "";
  write(
    one(box, ".key"),
    `A cell is a pair${among}: how much losing one changes the cost of losing the other. Full colour is ${inPoints(deepest)} of error.`,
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
  const tickvals = names.map((name) => (layers.indexOf(name) + layers.lastIndexOf(name)) / 2);
  const axis = {
    tickvals,
    ticktext: names,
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
    write(one(figure, ".value"), inPoints(dependence));
    const trace = {
      type: "heatmap",
      z: pairs.map((row) => row.map(Math.abs)),
      text: pairs.map((row, a) =>
        row.map((change, b) =>
          a === b
            ? neurons[a]
            : `Without ${neurons[a]}, losing ${neurons[b]}<br>costs ${inPoints(Math.abs(change))} ${change < 0 ? "less" : "more"}`,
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
      margin: { l: 1.3 * em, r: 2, t: 2, b: 2.7 * em },
      xaxis: { ...axis, title: { text: "neurons, by hidden layer", standoff: 0 } },
      yaxis: { ...axis, range: [end, -0.5], scaleanchor: "x", constraintoward: "top" },
    };
    plot(map, [trace], layout, {
      label: `Pairs of neurons ${inWords(network)}: mean dependence ${inPoints(dependence)}`,
    });
  }
}

/** @type {(box: HTMLElement, answer: Coadaptation) => void} */
function drawActivations(box, { bins, networks }) {
  const [own, twins] = [networks.dropout.silent, networks.twin.silent];
  const headline =
    Math.abs(own - twins) < 0.05
      ? "About equally sparse."
      : `Sparser ${inWords(own > twins ? "dropout" : "twin")}.`;
  say(box, headline, "Silent is about 0. Bars show the rest; the end bars take outliers.");
  facts({ silent_dropout: percent(own, 0), silent_twin: percent(twins, 0) });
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
      xaxis: { title: { text: "neuron's value", standoff: 0 }, showline: true, nticks: 6 },
      yaxis: { range: [0, 1.05 * top], tickformat: ".1~%", nticks: 4 },
    };
    const trace = { type: "bar", x, y: histogram, marker: { color: color(network) }, hoverinfo: "y" };
    const label = `Values of neurons ${inWords(network)}: ${percent(silent, 0)} silent, the commonest other about ${significant(x[histogram.indexOf(Math.max(...histogram))], 2)}`;
    plot(chart, [trace], layout, { label });
  }
}
