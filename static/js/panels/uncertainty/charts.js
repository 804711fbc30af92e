/** The reliability diagram, and where each network's loss comes from. */
import { state } from "../../state/store.js";
import { legendAbove } from "../../ui/charts.js";
import { one } from "../../ui/dom.js";
import { plotText } from "../../ui/format.js";
import { labelSize, plot } from "../../ui/plot.js";
import { color } from "../../ui/theme.js";

/** @import { Data, Finding, Reliability, Uncertainty } from "api" */

export const NETWORKS = /** @type {const} */ (["full", "monte_carlo", "twin"]);
/** @typedef {typeof NETWORKS[number]} Network */

/** @param {Network} network */
export const nameOf = (network) =>
  ({ full: "Full network", monte_carlo: "Monte Carlo", twin: `Twin: ${state.run?.names.twin.short ?? ""}` })[
    network
  ];

/**
 * A network's line, in the colours that Ensemble gives the full network and the mean.
 * @param {Network} network
 * @param {number} em
 */
export const styleOf = (network, em) => ({
  name: plotText(nameOf(network)),
  mode: "lines",
  line: {
    color: color({ full: "ink", monte_carlo: "dropout", twin: "twin" }[network]),
    width: em / (network === "monte_carlo" ? 5 : 8),
    dash: network === "full" ? "dash" : "solid",
  },
});

/**
 * Draws a part's figure under a legend. Its finding is the text alternative.
 * @type {(box: HTMLElement, title: string, finding: Finding, traces: object[], layout: object) => void}
 */
export function present(box, title, finding, traces, layout) {
  const label = `${title}: ${finding.headline} ${finding.detail}`;
  plot(one(box, ".plot"), traces, { ...legendAbove, hovermode: "closest", ...layout }, { label });
}

/** @type {(box: HTMLElement, answer: Uncertainty, data: Data) => void} */
export function drawReliability(box, answer, data) {
  const em = labelSize(one(box, ".plot"));
  /** @type {(style: object, points: Reliability) => object} */
  const curve = (style, { claimed, observed, examples }) => ({
    ...style,
    mode: "lines+markers",
    x: claimed,
    y: observed,
    customdata: examples,
    marker: {
      size: examples.map((n) => em * (answer.band ? 0.5 : 0.3 + 1.2 * Math.sqrt(n / answer.examples))),
    },
    hovertemplate: "%{x:.0%} claimed, %{y:.0%} found, of %{customdata:,} examples<extra></extra>",
    cliponaxis: false,
  });
  const curves = NETWORKS.flatMap((name) => {
    const { reliability } = answer[name];
    return reliability ? [curve(styleOf(name, em), reliability)] : [];
  });
  if (answer.band) {
    const { line } = styleOf("monte_carlo", em);
    const style = { name: "widened by the training errors", line: { ...line, width: em / 8, dash: "dot" } };
    curves.push(curve(style, answer.band.reliability_with_noise));
  }
  const least = answer.band ? 0 : Math.floor(10 / data.classes.length) / 10; // no class is chosen with less
  const diagonal = {
    name: "calibrated",
    mode: "lines",
    x: [least, 1],
    y: [least, 1],
    line: { color: color("line"), width: em / 5 },
    hoverinfo: "skip",
  };
  const [across, up] = answer.band
    ? ["share that the band claims", "share it holds"]
    : ["confidence (a larger dot is more examples)", "share right"];
  const lowest = Math.min(least, ...NETWORKS.flatMap((name) => answer[name].reliability?.observed ?? []));
  /** @type {(text: string, low: number) => object} */
  const axis = (text, low) => ({
    title: { text },
    range: [low, 1.01],
    tickformat: ".0%",
    nticks: 7,
    automargin: true,
  });
  present(box, "Reliability diagram", answer.finding, [diagonal, ...curves], {
    annotations: ["too sure", "too unsure"].map((text, above) => ({
      text,
      xref: "paper",
      yref: "paper",
      x: above ? 0.02 : 0.98,
      y: above ? 0.98 : 0.02,
      showarrow: false,
      font: { color: color("muted") },
    })),
    xaxis: axis(across, least),
    yaxis: axis(up, Math.max(0, lowest - 0.03)),
  });
}

/** @type {(box: HTMLElement, answer: Uncertainty) => void} */
export function drawLosses(box, answer) {
  const em = labelSize(one(box, ".plot"));
  const traces = NETWORKS.map((name) => ({
    ...styleOf(name, em),
    x: answer.worst,
    y: answer[name].loss_of_worst,
    hovertemplate: "The worst %{x:,} give %{y:.3g}<extra></extra>",
  }));
  present(box, "Test loss, added up from the worst example", answer.loss_finding, traces, {
    xaxis: { type: "log", tickvals: [1, 10, 100, 1000], title: { text: "test examples, worst first" } },
    yaxis: { rangemode: "tozero", nticks: 6, title: { text: "loss so far" }, automargin: true },
  });
}
