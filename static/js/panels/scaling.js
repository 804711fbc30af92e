/** The scaling problem: on five numbers, over many draws, and in the run's own layers. */

import { get } from "../state/api.js";
import { oneAtATime } from "../state/pace.js";
import { state, watch } from "../state/store.js";
import { Analysis, part, say } from "../ui/analysis.js";
import { all, one, write } from "../ui/dom.js";
import { count, decimal, keepAndDrop, layerName } from "../ui/format.js";
import { notify } from "../ui/notice.js";
import { draws, share } from "../ui/panel.js";
import { labelSize, plot } from "../ui/plot.js";
import { color, tint } from "../ui/theme.js";

/** @import { LayerInputs, Scaling } from "api" */

const SCHEMES = /** @type {const} */ (["no_scaling", "inverted", "weight_scaling"]);
/** @type {Record<string, string>} */
const ON_METHOD = {
  gaussian: "This example is ordinary dropout, not this run’s Gaussian dropout.",
  dropconnect: "This example drops neurons. DropConnect does the same to each weight.",
};

/** @param {HTMLElement} root */
export function mount(root) {
  mountNumbers(root);
  draws(part(root, "draw"), ["run"], () => {
    const note = ON_METHOD[state.run?.settings.method ?? ""];
    Object.assign(one(root, ".method"), { hidden: !note, textContent: note ?? "" });
  });
  const layers = part(root, "layers");
  /** @type {Analysis<LayerInputs>} */ (new Analysis(layers, () => ["scaling"])).shows(layers, (answer) =>
    drawLayers(layers, answer),
  );
}

/** @param {HTMLElement} root */
function mountNumbers(root) {
  const [table, average] = [part(root, "draw"), part(root, "average")];
  const values = /** @type {HTMLInputElement[]} */ (all(table, "td input"));
  const [keep, drawn] = /** @type {HTMLInputElement[]} */ ([
    one(root, "[name=keep]"),
    one(root, "[name=draws]"),
  ]);
  const choose = (/** @type {object} */ query) => share({ scaling: { ...state.shared.scaling, ...query } });
  keep.addEventListener("input", () => choose({ keep: keep.valueAsNumber }));
  drawn.addEventListener("input", () => share({ scalingDrawn: drawn.valueAsNumber }));
  one(table, ".again").addEventListener("click", () =>
    choose({ seed: (state.shared.scaling?.seed ?? 1) + 1 }),
  );
  one(table, ".reset").addEventListener("click", () => {
    for (const input of [...values, keep]) input.blur(); // an input in use is never overwritten
    share({ scaling: null, scalingDrawn: null });
  });
  for (const input of values) {
    input.addEventListener("input", () => {
      if (values.every((each) => each.validity.valid))
        choose({ activations: values.map((each) => each.valueAsNumber) });
    });
    input.addEventListener("blur", () => {
      if (input.validity.valid) return;
      if (input.value || input.validity.badInput)
        notify(`A value must be a number from ${decimal(Number(input.min))} to ${input.max}.`);
      for (const redraw of redraws) redraw(); // puts back the value that the table is worked from
    });
  }

  /** @type {Scaling | null} */
  let answer = null;
  const point = (/** @type {Scaling} */ { running }) => state.shared.scalingDrawn ?? running.draws.length - 1;
  const redraws = [
    draws(table, ["shared"], () => answer && drawTable(table, answer, point(answer))),
    draws(average, ["shared"], () => answer && drawAverage(average, answer, point(answer))),
  ];
  let loaded = "";
  const load = oneAtATime(async () => {
    const query = state.shared.scaling ?? {};
    if (JSON.stringify(query) === loaded) return;
    try {
      answer = await get("scaling", query);
      loaded = JSON.stringify(query);
      for (const redraw of redraws) redraw();
    } catch (error) {
      say(table, { headline: "", detail: /** @type {Error} */ (error).message });
    }
  });
  watch(["shared", "online"], load);
  load();
}

/** @type {(box: HTMLElement, answer: Scaling, point: number) => void} */
function drawTable(box, { activations, keep, mask, one_draw, running }, point) {
  /** @type {(input: Element, value: number) => void} */
  const set = (input, value) => void (document.activeElement === input || Object.assign(input, { value }));
  for (const [i, input] of all(box, "td input").entries()) set(input, activations[i]);
  set(one(box, "[name=keep]"), keep);
  write(one(box, "output"), keepAndDrop(keep));
  const rows = {
    gate: mask.map((stays) => (stays ? `÷ ${decimal(keep)}` : "× 0")),
    sent: one_draw.map((value) => decimal(value)),
    mean: running.average[point].map((value) => decimal(value)),
  };
  for (const [name, texts] of Object.entries(rows)) {
    for (const [i, cell] of all(box, `.${name} td`).entries()) {
      write(cell, texts[i]);
      cell.classList.toggle("dropped", name !== "mean" && !mask[i]);
    }
  }
  write(one(box, ".mean th"), `Mean of ${count(running.draws[point])}`);
  const [h, scaled] = [decimal(activations[0]), decimal(activations[0] / keep)];
  say(box, {
    headline: `Expected value for ${h}:`,
    detail: `${decimal(keep)} × ${scaled} + ${decimal(1 - keep)} × 0 = ${h}`,
  });
}

/** @type {(box: HTMLElement, answer: Scaling, point: number) => void} */
function drawAverage(box, { activations, running }, point) {
  const figure = one(box, ".plot");
  const em = labelSize(figure);
  const [x, averages] = [running.draws.slice(0, point + 1), running.average.slice(0, point + 1)];
  const [most, drawn] = [running.draws[running.draws.length - 1], count(x[point])];
  Object.assign(one(box, "[name=draws]"), {
    max: running.draws.length - 1,
    value: point,
    ariaValueText: drawn,
  });
  const traces = activations.flatMap((h, i) => [
    {
      x: [1, most],
      y: [h, h],
      mode: "lines",
      line: { color: color("muted"), width: 1, dash: "dot" },
      hoverinfo: "skip",
    },
    {
      x,
      y: averages.map((row) => row[i]),
      mode: "lines",
      line: { color: color("dropout"), width: em / 7 },
      hovertemplate: "%{y:.3f} after %{x:,}<extra></extra>",
    },
    {
      x: [x[point]],
      y: [averages[point][i]],
      mode: "markers",
      marker: { color: color("dropout"), size: em / 2 },
      hoverinfo: "skip",
      cliponaxis: false,
    },
  ]);
  const everything = [0, ...activations, ...running.average.flat()];
  const [low, high] = [Math.min(...everything), Math.max(...everything)];
  const margin = 0.04 * (high - low) || 1;
  const layout = {
    xaxis: {
      type: "log",
      range: [0, Math.log10(most)],
      tickvals: [1, 100, 10_000],
      tickformat: ",d",
      title: { text: "draws averaged" },
      showline: true,
    },
    yaxis: {
      range: [low - margin, high + margin],
      tickvals: activations,
      ticklabelstandoff: 6,
      showgrid: false,
      title: { text: "mean sent" },
    },
  };
  const gap = Math.max(...activations.map((h, i) => Math.abs(h - averages[point][i])));
  const within = decimal(Math.ceil(1000 * gap) / 1000);
  const detail = `each mean is within ${within} of its value.`;
  say(box, { headline: `After ${drawn} ${point ? "draws" : "draw"}`, detail });
  plot(figure, traces, layout, { label: `Running average: after ${drawn} draws ${detail}` });
}

/** @type {(box: HTMLElement, answer: LayerInputs) => void} */
function drawLayers(box, answer) {
  say(box, answer.finding);
  for (const each of all(box, "figure, .legend")) each.hidden = !answer.inverted.train.length;
  if (!answer.inverted.train.length) return;
  const keeps = answer.layer_keeps;
  const dropping = keeps.findIndex((keep) => keep < 1);
  const layers = [...keeps.keys()].slice(Math.max(0, dropping)); // earlier ones are alike in every scheme
  const x = layers.map((layer) => layerName(layer + 1, keeps.length + 1));
  /** @type {(scheme: (typeof SCHEMES)[number], layer: number) => string} */
  const ratio = (scheme, layer) =>
    answer[scheme].train[layer]
      ? `${(answer[scheme].test[layer] / answer[scheme].train[layer]).toFixed(2)}×`
      : "";
  const top = Math.max(
    ...SCHEMES.flatMap((scheme) => layers.flatMap((l) => [answer[scheme].train[l], answer[scheme].test[l]])),
  );
  for (const scheme of SCHEMES) {
    const figure = one(box, `[data-scheme=${scheme}] .plot`);
    const [em, isLast] = [labelSize(figure), scheme === SCHEMES.at(-1)];
    /** @type {(name: "train" | "test", fill: string) => object} */
    const bars = (name, fill) => ({
      type: "bar",
      name,
      x,
      y: layers.map((l) => answer[scheme][name][l]),
      marker: { color: fill },
      hovertemplate: `${name} %{y:.3~r}<extra></extra>`,
    });
    const text = layers.map((layer) => ratio(scheme, layer));
    const test = {
      ...bars("test", color("ink")),
      text,
      textposition: "outside",
      cliponaxis: false,
      constraintext: "none",
    };
    const layout = {
      margin: { l: 0, r: 0, t: 1.3 * em, b: isLast ? 1.5 * em : 1 },
      bargap: 0.35,
      xaxis: { showticklabels: isLast, showline: true, tickangle: 0 },
      yaxis: { visible: false, range: [0, top || 1] },
    };
    const label = `${one(box, `[data-scheme=${scheme}] .name`).textContent}: test input over training input, ${text.join(", ")}`;
    plot(figure, [bars("train", tint("dropout", 0.75)), test], layout, { label });
  }
}
