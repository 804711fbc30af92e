/** A small map of every neuron, and the choice of engineered inputs. */
import { restart } from "../state/actions.js";
import { state } from "../state/store.js";
import { Analysis } from "../ui/analysis.js";
import { all, make, one, write } from "../ui/dom.js";
import { networkName } from "../ui/format.js";
import { notify, on } from "../ui/notice.js";
import { writes } from "../ui/panel.js";
import { paintStrength } from "../ui/predictions/field.js";

/** @import { InputMap, LayerMaps, NeuronMaps } from "api" */

const ZERO = 8; // of the 17 shades in app/views/predictions.py

/** @param {HTMLElement} root */
export function mount(root) {
  /** @type {Analysis<NeuronMaps>} */
  const analysis = new Analysis(root, () => ["neurons"]);
  const inputs = one(root, ".inputs .tiles");
  const boxes = () => /** @type {HTMLInputElement[]} */ (all(inputs, "input"));

  analysis.shows(
    root,
    (answer, data) => {
      write(one(root, ".of-data"), answer.inputs[0].feature ? "" : (data.note ?? ""));
      drawInputs(inputs, answer.inputs);
      const hint = answer.inputs[0].feature
        ? "Tick the inputs that the networks get, and they train again."
        : "";
      write(one(root, ".inputs small"), hint);
      for (const figure of all(root, "[data-network]"))
        figure.hidden = !answer.networks[figure.dataset.network ?? ""];
      for (const [network, layers] of Object.entries(answer.networks)) {
        const figure = one(root, `[data-network=${network}]`);
        write(one(figure, "figcaption"), networkName(network, state.run));
        drawLayers(one(figure, ".layers"), layers, network);
      }
    },
    ["following"],
  );

  writes(root, ["data"], () => {
    if (state.data) one(root, ".answer").hidden = state.data.kind !== "map";
  });

  on(inputs, "change", async ({ target }) => {
    const box = /** @type {HTMLInputElement} */ (target);
    const chosen = boxes().filter(({ checked }) => checked);
    if (!chosen.length) {
      box.checked = true;
      return notify("A network needs at least one input. Tick another first.");
    }
    inputs.dataset.waiting = String(Number(inputs.dataset.waiting ?? 0) + 1);
    try {
      await restart({ features: chosen.map(({ value }) => value).join(",") });
    } catch (error) {
      box.checked = !box.checked;
      throw error;
    } finally {
      inputs.dataset.waiting = String(Number(inputs.dataset.waiting) - 1);
    }
  });
}

/**
 * Gives `box` so many children, and keeps those that it has.
 * @type {(box: HTMLElement, length: number, child: () => HTMLElement) => HTMLElement[]}
 */
function resized(box, length, child) {
  while (box.children.length > length) box.lastElementChild?.remove();
  while (box.children.length < length) box.append(child());
  return /** @type {HTMLElement[]} */ ([...box.children]);
}

/** @type {(canvas: HTMLElement, shades: string, color: string) => void} */
function paint(canvas, shades, color) {
  const values = [...shades].map((shade) => Number.parseInt(shade, 2 * ZERO + 1) / ZERO - 1);
  paintStrength(/** @type {HTMLCanvasElement} */ (canvas), values, color);
}

/** @type {(box: HTMLElement, inputs: InputMap[]) => void} */
function drawInputs(box, inputs) {
  const template = /** @type {HTMLTemplateElement} */ (box.nextElementSibling);
  const tile = () => /** @type {HTMLElement} */ (one(template.content, "label").cloneNode(true));
  for (const [i, label] of resized(box, inputs.length, tile).entries()) {
    const { name, map, feature, used } = inputs[i];
    const tick = /** @type {HTMLInputElement} */ (one(label, "input"));
    Object.assign(tick, { value: feature, hidden: !feature, disabled: !feature || state.following });
    if (!Number(box.dataset.waiting)) tick.checked = used; // a tick that is on its way to the server stays
    write(one(label, "b"), name.replace(/^sensor /, ""));
    label.title = name;
    paint(one(label, "canvas"), map, "positive");
  }
}

/** @type {(box: HTMLElement, layers: LayerMaps[], network: string) => void} */
function drawLayers(box, layers, network) {
  const row = () =>
    make("div", {}, make("p", { className: "note" }), make("div", { className: "tiles", role: "img" }));
  const tiles = resized(box, layers.length, row).map((layer, i) => {
    const label = `Hidden layer ${i + 1}: ${layers[i].note}`;
    write(one(layer, "p"), label);
    one(layer, ".tiles").ariaLabel = label;
    return resized(one(layer, ".tiles"), layers[i].maps.length, () => make("canvas"));
  });
  for (const [i, { maps }] of layers.entries())
    for (const [unit, map] of maps.entries()) paint(tiles[i][unit], map, network);
}
