/** One image, drawn or from the test set, and the thinned networks' votes as it turns. */
import { state } from "../../state/store.js";
import { Analysis, say } from "../../ui/analysis.js";
import { one, write } from "../../ui/dom.js";
import { decimal, plotText, shortenAll } from "../../ui/format.js";
import { on } from "../../ui/notice.js";
import { share, writes } from "../../ui/panel.js";
import { labelSize, plot } from "../../ui/plot.js";
import { color } from "../../ui/theme.js";
import { NETWORKS, styleOf } from "./charts.js";
import { startPad } from "./pad.js";

/** @import { Data, Rotation, Turn } from "api" */

const strokes = () => /** @type {string[]} */ (state.shared.strokes ?? []);
const example = () => state.shared.rotatedExample ?? 0;
const degrees = () => state.shared.degrees ?? 0;

/** @param {HTMLElement} box */
export function mountImage(box) {
  const slider = /** @type {HTMLInputElement} */ (one(box, "input"));
  const clear = /** @type {HTMLButtonElement} */ (one(box, ".clear"));
  const showStrokes = startPad(one(box, ".pad"), strokes, (drawn) => share({ strokes: drawn, degrees: 0 }));
  on(slider, "input", () => share({ degrees: slider.valueAsNumber }));
  on(clear, "click", () => share({ strokes: [] }));
  on(one(box, ".other"), "click", () =>
    share({ strokes: [], rotatedExample: (example() + 1) % (state.data?.test_examples ?? 1) }),
  );
  writes(box, ["shared"], () => {
    showStrokes();
    slider.value = degrees();
    write(one(box, "output"), `${decimal(degrees())}°`);
    clear.disabled = !strokes().length;
  });

  /** @type {Analysis<Rotation>} */
  const analysis = new Analysis(
    box,
    () => ["uncertainty/image", strokes().length ? { strokes: strokes() } : { example: example() }],
    ["shared"],
  );
  analysis.shows(one(box, ".bench"), (rotation, data) => draw(box, rotation, data), ["shared"]);
}

/** @type {(box: HTMLElement, rotation: Rotation, data: Data) => void} */
function draw(box, rotation, data) {
  const turn = rotation.turns.find((each) => each.degrees === degrees());
  if (!turn) return;
  const names = shortenAll(data.classes, 10);
  const seen = rotation.label === null ? "What the network sees" : `A test “${names[rotation.label]}”`;
  say(box, turn.finding);
  write(one(box, ".seen"), seen);
  drawPixels(one(box, ".pixels"), turn, data, `${seen}, turned by ${turn.degrees} degrees`);
  drawVotes(one(box, ".votes"), turn, rotation.count, names.map(plotText));
  drawAngles(one(box, ".angles"), rotation, names.map(plotText));
}

/** @type {(figure: HTMLElement, turn: Turn, data: Data, label: string) => void} */
function drawPixels(figure, { pixels }, { image }, label) {
  const [height, width] = image ?? [1, 1];
  const z = Array.from({ length: height }, (_, row) => pixels.slice(row * width, (row + 1) * width));
  const colorscale = [color("ghost"), color("ink")].map((shade, end) => [end, shade]);
  const layout = {
    margin: { l: 0, r: 0, t: 0, b: 0 },
    xaxis: { visible: false },
    yaxis: { visible: false, autorange: "reversed" },
  };
  plot(figure, [{ type: "heatmap", z, zmin: 0, zmax: 1, colorscale, showscale: false }], layout, {
    label,
    hover: false,
  });
}

/** @type {(figure: HTMLElement, turn: Turn, count: number, names: string[]) => void} */
function drawVotes(figure, { votes, finding }, count, names) {
  const em = labelSize(figure);
  const bars = {
    type: "bar",
    x: names,
    y: votes,
    text: votes.map((n) => (n ? String(n) : "")),
    textposition: "outside",
    cliponaxis: false,
    marker: { color: color("dropout") },
  };
  const layout = {
    margin: { t: 1.3 * em, b: 1.6 * em },
    xaxis: {
      type: "category",
      dtick: 1,
      automargin: true,
      showline: true,
      tickfont: { color: color("ink") },
    },
    yaxis: { range: [0, count], nticks: 3 },
  };
  plot(figure, [bars], layout, { label: `Votes: ${finding.headline}`, hover: false });
}

/** @type {(figure: HTMLElement, rotation: Rotation, names: string[]) => void} */
function drawAngles(figure, { turns }, names) {
  const em = labelSize(figure);
  const traces = NETWORKS.map((name) => ({
    ...styleOf(name, em),
    x: turns.map((turn) => turn.degrees),
    y: turns.map((turn) => turn.answers[name].confidence),
    text: turns.map((turn) => names[turn.answers[name].choice]),
    hovertemplate: "%{y:.0%} sure of “%{text}”<extra></extra>",
    cliponaxis: false,
  }));
  const now = { type: "line", yref: "paper", x0: degrees(), x1: degrees(), y0: 0, y1: 1 };
  const layout = {
    margin: { b: 1.6 * em },
    shapes: [{ ...now, layer: "below", line: { color: color("line"), width: em / 3 } }],
    xaxis: { dtick: 90, ticksuffix: "°", range: [-185, 185], ticklabelstandoff: em / 3 },
    yaxis: {
      range: [0, 1.02],
      tickvals: [0.5, 1],
      tickformat: ".0%",
      title: { text: "sure" },
      automargin: true,
    },
  };
  plot(figure, traces, layout, { label: "How sure each network is of its answer, against the angle" });
}
