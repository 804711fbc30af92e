/** Knock the same neurons out of every network, and see which one minds. Training is not affected. */

import { state } from "../state/store.js";
import { Analysis, part, say } from "../ui/analysis.js";
import { band, drawOutcome, errorAxis, figuresOf, legendAbove } from "../ui/charts.js";
import { one, write } from "../ui/dom.js";
import { count, networkName, percent } from "../ui/format.js";
import { NetworkView } from "../ui/network/view.js";
import { draws, share } from "../ui/panel.js";
import { labelSize, plot } from "../ui/plot.js";
import { color } from "../ui/theme.js";

/** @import { Ablation, Data, Removed } from "api" */

/** @type {Record<string, string>} */
const SYMBOLS = { dropout: "circle", twin: "square", correct: "diamond" };

/** @returns {string[]} */
const removed = () => state.shared.removed ?? [];
/** @returns {number[]} */
const widths = () => state.run?.settings.hidden ?? [];
/** @param {number} width */
const quarterOf = (width) => Math.round(width / 4);

/** @param {HTMLElement} root */
export function mount(root) {
  /** @type {Analysis<Ablation>} */
  const analysis = new Analysis(root, () => ["ablation", { remove: removed().join() }], ["shared"]);
  const [pick, maps, curve] = ["pick", "maps", "curve"].map((name) => part(root, name));
  const view = new NetworkView(one(pick, ".plot"), {
    pick([layer, unit]) {
      if (layer === 0 || layer === view.columns.length - 1) return;
      const [id, before] = [`${layer}:${unit}`, removed()];
      share({ removed: before.includes(id) ? before.filter((each) => each !== id) : [...before, id] });
    },
  });
  const quarter = /** @type {HTMLButtonElement} */ (one(pick, ".quarter"));
  quarter.addEventListener("click", () => share({ removed: randomQuarter(widths()) }));
  one(pick, ".restore").addEventListener("click", () => share({ removed: [] }));
  draws(
    pick,
    ["picture", "data", "shared"],
    () => {
      const { picture, data } = state;
      quarter.disabled = widths().every((width) => !quarterOf(width));
      if (picture && data) view.draw(picture, data, { full: true, plain: true, removed: new Set(removed()) });
    },
    4,
  );
  analysis.shows(maps, (answer, data) => answer.removed && drawMaps(maps, answer.removed, data));
  analysis.shows(root, (_, data) => write(one(root, ".about-map"), data.note ?? ""));
  analysis.shows(curve, (answer, data) => drawCurve(curve, answer, data));
}

/** @type {(answer: Ablation, network: string) => number[]} */
const errorsOf = (answer, network) => answer[/** @type {"twin"} */ (network)];

/** @param {number[]} hidden */
function randomQuarter(hidden) {
  return hidden.flatMap((width, i) => {
    const units = Array.from({ length: width }, (_, unit) => unit);
    const draw = () => `${i + 1}:${units.splice(Math.floor(Math.random() * units.length), 1)}`;
    return Array.from({ length: quarterOf(width) }, draw);
  });
}

/** @type {(box: HTMLElement, removed: Removed, data: Data) => void} */
function drawMaps(box, { neurons, networks }, data) {
  for (const [network, figure] of figuresOf(box, Object.keys(networks))) {
    const outcome = networks[network];
    write(
      one(figure, ".was"),
      neurons.length ? `${percent(outcome.intact_error)} →` : data.classes.length ? "error" : "unexplained",
    );
    drawOutcome(figure, data, outcome, network);
  }
  write(
    one(box, ".chosen"),
    neurons.length ? `This choice: ${count(neurons.length)} removed` : "None removed",
  );
  box.dataset.removed = String(neurons.length);
}

/** @type {(box: HTMLElement, answer: Ablation, data: Data) => void} */
function drawCurve(box, answer, data) {
  const { fraction: x, low, high, finding } = answer;
  const figure = one(box, ".plot");
  const em = labelSize(figure);
  const networks = Object.keys(low);
  say(box, finding);
  write(
    one(box, ".draws"),
    `Lines are means of ${answer.draws} random choices, shaded from 10th to 90th percentile.`,
  );
  write(one(box, ".caveat"), answer.caveat);
  const bands = networks.map((network) => ({
    ...band(x, low[network], high[network], network),
    showlegend: false,
  }));
  const lines = networks.map((network) => ({
    name: networkName(network, state.run),
    x,
    y: errorsOf(answer, network),
    mode: "lines+markers",
    line: { color: color(network), width: em / 6 },
    marker: { symbol: SYMBOLS[network], size: 0.6 * em },
    hoverinfo: "y",
    cliponaxis: false,
  }));
  const layout = {
    ...legendAbove,
    hovermode: "x",
    xaxis: {
      range: [0, 1.04 * x[x.length - 1]],
      tickformat: ".0%",
      dtick: 0.25,
      title: { text: "hidden neurons removed" },
      showline: true,
    },
    yaxis: errorAxis(
      data,
      networks.flatMap((network) => [...high[network], ...errorsOf(answer, network)]),
    ),
  };
  plot(figure, [...bands, ...lines], layout, {
    label: `Error against share removed. ${finding.headline} ${finding.detail}`,
  });
}
