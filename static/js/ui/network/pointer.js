/** Choosing a neuron by mouse, finger or keyboard. */
import { make } from "../dom.js";
import { centre, neuronAt } from "./layout.js";

/** @import { NetworkView } from "./view.js" */

/** @typedef {[layer: number, unit: number]} Neuron */

/** @type {Record<string, number[]>} */
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Pointer {
  /**
   * @param {NetworkView} view
   * @param {{point?: (neuron: Neuron | null) => void, pick?: (neuron: Neuron) => void}} handlers
   */
  constructor(view, handlers) {
    const { element } = view;
    this.view = view;
    this.handlers = handlers;
    /** @type {Neuron | null} */
    this.neuron = null;
    this.ring = make("div", { className: "neuron-ring", hidden: true });
    Object.assign(element, { tabIndex: 0, role: "application" });
    element.setAttribute("aria-description", "Arrow keys move between neurons.");
    element.addEventListener("pointermove", (event) => this.point(this.under(event)));
    element.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && this.point(null));
    element.addEventListener("blur", () => this.point(null));
    element.addEventListener("click", (event) => {
      this.point(this.under(event));
      if (this.neuron) handlers.pick?.(this.neuron);
    });
    element.addEventListener("keydown", (event) => this.press(event));
  }

  /** @param {MouseEvent} event */
  under(event) {
    const box = this.view.element.getBoundingClientRect();
    return neuronAt(this.view.columns, event.clientX - box.left, event.clientY - box.top);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { columns, element } = this.view;
    const move = MOVES[event.key];
    // After a click the arrows stay with the page, where a presentation remote needs them.
    if (!columns.length || !element.matches(":focus-visible") || (!this.neuron && !move)) return;
    if (move) {
      const [from, at] = this.neuron ?? [1 - move[0], -move[1]];
      const layer = Math.max(0, Math.min(columns.length - 1, from + move[0]));
      this.point([layer, Math.max(0, Math.min(columns[layer].units - 1, at + move[1]))]);
    } else if (event.key === "Escape") this.point(null);
    else if (this.neuron && ["Enter", " "].includes(event.key)) this.handlers.pick?.(this.neuron);
    else return;
    event.preventDefault();
  }

  /** @param {Neuron | null} neuron */
  point(neuron) {
    if (String(neuron) === String(this.neuron)) return;
    this.neuron = neuron;
    this.refresh();
    this.handlers.point?.(neuron);
  }

  /** Puts the ring where the neuron now is. */
  refresh() {
    const { columns, element } = this.view;
    const column = this.neuron && columns[this.neuron[0]];
    if (this.neuron && !(column && this.neuron[1] < column.units)) return this.point(null);
    this.ring.hidden = !column;
    element.style.cursor = column && this.handlers.pick ? "pointer" : "";
    if (!column || !this.neuron) return;
    const { x, y } = centre(column, this.neuron[1]);
    this.ring.style.cssText = `left:${x}px;top:${y}px;width:${column.size + 8}px`;
    element.append(this.ring);
  }
}
