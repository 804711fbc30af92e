/** The thinned network of the viewed step, with the full one beside it on request. */
import { restart, viewedSettings } from "../state/actions.js";
import { shownPicture, state, update } from "../state/store.js";
import { all, choice, make, one, write } from "../ui/dom.js";
import { count, decimal, layerName } from "../ui/format.js";
import { noiseSummary } from "../ui/network/noise.js";
import { tooltip } from "../ui/network/tooltip.js";
import { NetworkView } from "../ui/network/view.js";
import { on } from "../ui/notice.js";
import { draws } from "../ui/panel.js";
import { labelSize } from "../ui/plot.js";

/** @import { Picture } from "api" */

const NARROW_PX = 450;
const KEYS = {
  bernoulli: ["✕", "dropped for this step"],
  gaussian: ["●", "negative multiplier"],
  dropconnect: ["✕", "weight dropped"],
};

/** @param {HTMLElement} root */
export function mount(root) {
  const showTip = tooltip(one(root, ".tip"));
  const isTest = () => state.mode === "test";
  const [main, beside] = [one(root, ".main"), one(root, ".beside")];
  /** @type {NetworkView} */
  const thinned = new NetworkView(main, { point: (neuron) => showTip(thinned, neuron, isTest) });
  /** @type {NetworkView} */
  const full = new NetworkView(beside, { point: (neuron) => showTip(full, neuron, () => true) });

  const markMode = choice(one(root, ".choice"), (mode) => update({ mode }));
  const showFull = /** @type {HTMLInputElement} */ (one(root, "[name=full]"));
  showFull.addEventListener("change", () => update({ showFull: showFull.checked }));
  const example = /** @type {HTMLInputElement} */ (one(root, "[name=example]"));
  example.addEventListener(
    "input",
    () => example.validity.valid && update({ example: example.valueAsNumber }),
  );

  draws(
    root,
    ["showFull", "mode", "run", "example"],
    () => {
      markMode(state.mode);
      const [sign, meaning] = KEYS[state.run?.settings.method ?? "bernoulli"];
      write(one(root, ".legend .crossed"), sign);
      one(root, ".legend .sized").hidden = state.run?.settings.method !== "gaussian";
      one(root, ".legend .shaded").hidden = state.run?.settings.method === "gaussian";
      write(one(root, ".legend .meaning"), meaning);
      showFull.checked = state.showFull;
      showFull.disabled = isTest();
      beside.hidden = !state.showFull || isTest();
      const perExample = root.classList.toggle("per-example", state.run?.settings.mask_per === "example");
      one(root, ".example").hidden = !perExample || isTest();
      example.max = String((state.run?.settings.batch_size ?? 1) - 1);
      if (document.activeElement !== example) example.valueAsNumber = state.example;
    },
    9,
  );

  const layers = one(root, ".layers");
  draws(
    main,
    ["picture", "probe", "data", "mode"],
    () => {
      const [picture, { data, probe }] = [shownPicture(), state];
      if (!picture || !data) return;
      // Sizes are read first: after a change, each reading would have the page laid out again.
      const [isNarrow, left, em] = [main.clientWidth < NARROW_PX, main.offsetLeft, labelSize(layers)];
      thinned.draw(picture, data, { full: isTest() });
      write(one(root, "h2"), probe?.title ?? title(picture, isNarrow));
      write(one(root, ".passing"), probe?.note ?? "");
      placeLayerButtons(layers, thinned.columns, picture, left, em);
      one(root, ".depth button").toggleAttribute("disabled", picture.layers.length === 3);
    },
    5,
  );
  const drawBeside = () => {
    const picture = shownPicture();
    if (picture && state.data) full.draw(picture, state.data, { full: true });
  };
  draws(beside, ["picture", "probe", "data"], drawBeside, 4);

  on(root, "click", async ({ target }) => {
    const { layer, by } = /** @type {HTMLElement} */ (target).closest("button")?.dataset ?? {};
    if (by) await reshape(layer ? Number(layer) : null, Number(by));
  });
}

/** @type {(picture: Picture, isNarrow: boolean) => string} */
function title(picture, isNarrow) {
  const { step, example, layers } = picture;
  const settings = state.run?.settings;
  if (state.mode === "test") {
    return settings?.mistake === "dropout_at_test"
      ? "What test time should be (this run keeps masks on)"
      : "Test time: nothing is dropped or scaled";
  }
  if (!step) return "Before the first step";
  const which = `Step ${count(step)}${settings?.mask_per === "example" ? `, example ${example}` : ""}`;
  const coins = layers.flatMap(({ mask, keep }, layer) => (layer > 0 || keep < 1 ? [...(mask ?? "")] : []));
  const dropped = coins.filter((coin) => coin === "0").length;
  const what = noiseSummary(picture) || `${count(dropped)} of ${count(coins.length)} neurons dropped`;
  const isLong = isNarrow && settings?.mask_per === "example";
  return `${which}: ${isLong ? what.replace(/neurons |weights /, "") : what}`;
}

/**
 * Names each layer, with minus and plus on the hidden ones.
 * @param {HTMLElement} row
 * @param {NetworkView["columns"]} columns
 * @param {Picture} picture
 * @param {number} left where the picture starts
 * @param {number} em the size of the row's type
 */
function placeLayerButtons(row, columns, { layers }, left, em) {
  if (row.children.length !== columns.length) {
    row.replaceChildren(
      ...columns.map((_, layer) => {
        const name = make("span", {}, layerName(layer, columns.length));
        if (layer === 0 || layer === columns.length - 1) return make("div", { className: "end" }, name);
        const [fewer, more] = [-1, 1].map((by) => {
          const ariaLabel = `${by < 0 ? "Fewer" : "More"} neurons in hidden layer ${layer}`;
          const button = make(
            "button",
            { className: "mini edits extra", ariaLabel, title: ariaLabel },
            by < 0 ? "−" : "+",
          );
          Object.assign(button.dataset, { layer, by });
          return button;
        });
        return make("div", {}, fewer, name, more);
      }),
    );
  }
  const room = (columns[2].x - columns[1].x) / em;
  const byLayer = new Set(layers.slice(1, -1).map((layer) => layer.keep)).size > 1;
  row.classList.toggle("tight", room < 8.6);
  row.classList.toggle("cramped", room < 3.5);
  row.classList.toggle("by-layer", byLayer);
  for (const [layer, label] of all(row, "div").entries()) {
    label.style.left = `${left + columns[layer].x}px`;
    if (label.className === "end") continue;
    const keep = `${room < 4.5 ? "" : "keep "}${decimal(layers[layer].keep)}`;
    const name = byLayer ? keep : layerName(layer, columns.length);
    write(one(label, "span"), name);
    one(label, "button").toggleAttribute("disabled", columns[layer].units === 1);
  }
}

/**
 * Starts a run with one neuron more or fewer in a layer or, for no layer, with one layer more or fewer.
 * @param {number | null} layer
 * @param {number} by
 */
async function reshape(layer, by) {
  const { hidden, keep, rival } = viewedSettings();
  /** @param {number[]} list */
  const resized = (list) => (by > 0 ? [...list, list[list.length - 1]] : list.slice(0, -1));
  /** @param {number | number[]} [keeps] */
  const refitted = (keeps) => (Array.isArray(keeps) ? resized(keeps) : keeps);
  const twin = rival && { ...rival, keep: refitted(rival.keep) };
  if (layer === null) await restart({ hidden: resized(hidden), keep: refitted(keep), rival: twin });
  else await restart({ hidden: hidden.with(layer - 1, hidden[layer - 1] + by) });
}
