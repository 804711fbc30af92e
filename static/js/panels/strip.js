/** The latest masks: a block for each layer that drops, a column for each step. */
import { rewindTo } from "../state/actions.js";
import { state } from "../state/store.js";
import { one, write } from "../ui/dom.js";
import { count } from "../ui/format.js";
import { on } from "../ui/notice.js";
import { draws } from "../ui/panel.js";
import { bareLayout, plot } from "../ui/plot.js";
import { color, tint } from "../ui/theme.js";

const COLUMNS = 40;
const GAP = 3;

/** @param {HTMLElement} root */
export function mount(root) {
  const figure = one(root, ".plot");
  /** The step of each column on screen. @type {(number | null)[]} */
  let steps = [];
  on(figure, "click", async (event) => {
    const box = figure.getBoundingClientRect();
    const step = steps[Math.floor(((event.clientX - box.left) / box.width) * steps.length)];
    if (step) await rewindTo(step);
  });

  draws(figure, ["picture"], () => {
    const { picture } = state;
    if (!picture) return;
    const { first, layers } = picture.strip ?? { first: 1, layers: [] };
    const method = state.run?.settings.method ?? "bernoulli";
    const isGaussian = method === "gaussian";
    const altered = isGaussian ? /[^3]/ : /0/; // a Gaussian gate comes in thirds
    const blocks = layers.filter((masks, layer) => layer > 0 || masks.some((mask) => altered.test(mask)));
    const rows = Math.max(1, ...blocks.map((masks) => masks[0].length));
    const block = Array.from({ length: (first > 1 ? layers[0].length : COLUMNS) + GAP }, (_, i) =>
      i < layers[0]?.length ? first + i : null,
    );
    steps = blocks.flatMap(() => block).slice(0, -GAP);
    const z = Array.from({ length: rows }, (_, unit) =>
      steps.map((step, i) => {
        const bit = step && blocks[Math.floor(i / block.length)][step - first][unit];
        if (bit && isGaussian) return (2 * Number(bit)) / 9;
        return bit ? Number(bit) + Number(bit === "1" && step === picture.step) : null;
      }),
    );
    const colorscale = [
      ...(isGaussian ? [[0, color("cross")]] : []),
      [isGaussian ? 1 / 9 : 0, color("ghost")],
      [0.5, tint("dropout", 0.6)],
      [1, color("ink")],
    ];
    const heatmap = {
      type: "heatmap",
      z,
      zmin: 0,
      zmax: 2,
      colorscale,
      showscale: false,
      xgap: Number(figure.clientWidth > 3.5 * steps.length),
    };
    const label = picture.strip
      ? `${isGaussian ? "Multipliers" : "Masks"} of steps ${count(first)} to ${count(picture.step)}`
      : "No masks yet";
    const layout = bareLayout([-0.5, steps.length - 0.5], [rows - 0.5, -0.5]);
    plot(figure, steps.length ? [heatmap] : [], layout, { label: `Recent masks: ${label}`, hover: false });
    const sizes =
      picture.noise?.kept?.map(([, all]) => all) ?? picture.layers.map(({ values }) => values.length);
    const cut = picture.layers.some(({ keep }, layer) => keep < 1 && sizes[layer] > rows);
    const what = method === "dropconnect" ? "weights" : "units";
    write(
      one(root, ".hint"),
      `A column per step; ${isGaussian ? "stronger is larger" : "colour means kept"}. Click to go back.`,
    );
    write(one(root, ".range"), picture.strip && cut ? `${label}, first ${rows} ${what}` : label);
  });
}
