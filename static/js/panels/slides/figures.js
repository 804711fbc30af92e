/** Which figures the screen holds, what each is called, and which step it shows. */
import { runSummary } from "../../state/runs.js";
import { state, viewedStep } from "../../state/store.js";
import { datasetTitle } from "../../state/titles.js";
import { all } from "../../ui/dom.js";
import { isShown } from "../../ui/panel.js";
import { schedule } from "../../ui/render.js";
import { isTraced, PICTURES } from "./tracing.js";

const UNITS = "main :is(.board, .card, .panel, [data-part], figure)";
const HEADINGS = "h2, .name, figcaption:not(:has(h2, .name)), .says b, .range";
const CONTENTS = `${PICTURES}, table`;
const TWIN_ALONE = "[data-network=twin], [data-networks=twin]";
const MOST_OF_IT = 0.7; // of a box's area, past which a part of it is not worth a file of its own

/**
 * @typedef {object} Figure
 * @property {HTMLElement} element
 * @property {string} title of the card or scene that it is in
 * @property {string} [name] its own, if it is only a part of that
 * @property {string} [file] what to call its files, in place of title and name
 * @property {string} [caption] for one that does not show the run on screen, what it shows
 */

/** @type {(element: Element | null) => boolean} */
const isInSight = (element) => !element || (isTraced(element) && isInSight(element.parentElement));

/** @type {(root: HTMLElement, selector: string) => HTMLElement[]} */
const inSight = (root, selector) => all(root, selector).filter((each) => isShown(each) && isInSight(each));

/** Where nested boxes hold the same pictures, only the outermost is listed. @returns {Figure[]} */
export function figuresOnScreen() {
  /** @type {Figure[]} */
  const found = [];
  for (const element of inSight(document.body, UNITS)) {
    const pictures = inSight(element, CONTENTS);
    const around = found.findLast((figure) => figure.element.contains(element))?.element;
    const isSame = around && inSight(around, CONTENTS).length === pictures.length;
    if (!pictures.length || (isSame && area(element) > MOST_OF_IT * area(around))) continue;
    const isWhole = element.matches(".board, .card");
    const isOwn = (/** @type {Element} */ each) => each.closest("figure")?.contains(element) ?? true;
    const headings = inSight(element, HEADINGS);
    const heading = headings.find(isOwn)?.textContent ?? headings.map((each) => each.textContent).join(" | ");
    const label = pictures.find((picture) => picture.ariaLabel)?.ariaLabel?.split(":")[0];
    const captions = pictures.map((picture) =>
      picture.closest("[data-caption]")?.getAttribute("data-caption"),
    );
    found.push({
      element,
      title: titleOf(element),
      name: isWhole
        ? undefined
        : (heading.trim() || label || (pictures[0].matches("table") ? "Table" : "Figure")).replace(
            /[.,;]$/,
            "",
          ),
      caption: captions.every(Boolean) ? (captions[0] ?? undefined) : undefined,
    });
  }
  return found;
}

/** @param {HTMLElement} element */
const area = ({ offsetWidth, offsetHeight }) => offsetWidth * offsetHeight;

/** @param {HTMLElement} element */
const titleOf = (element) =>
  element.closest(".scene")?.querySelector("h1")?.textContent ?? element.closest("section")?.ariaLabel ?? "";

/** The boxes that say which step this one's pictures are of. @param {HTMLElement} element */
const stepHolders = (element) =>
  all(element, CONTENTS)
    .filter((picture) => isShown(picture) && !picture.closest("[data-caption]"))
    .flatMap((picture) => /** @type {HTMLElement | null} */ (picture.closest("[data-step]")) ?? []);

/** One step, unless a run plays on while its panels are out of step. @param {Figure} figure */
export function stepsOf({ element, caption }) {
  const held = stepHolders(element).flatMap(({ dataset }) => (dataset.step ? Number(dataset.step) : []));
  return caption ? [] : [...new Set(held.length ? held : [viewedStep()])].sort((a, b) => a - b);
}

/** The settings of what it shows. The run's dropout is no part of a figure of the twin alone. @param {Figure} figure */
export async function captionOf({ element, caption }) {
  const { run } = state;
  if (caption || !run) return caption ?? "";
  if (!inSight(element, CONTENTS).every((each) => each.closest(TWIN_ALONE))) return runSummary(run);
  const { dataset, hidden, seed } = run.settings;
  return [await datasetTitle(dataset), hidden.join("-"), run.names.twin.short, `seed ${seed}`].join(" · ");
}

/** The legends of its panels that it does not show itself. @param {Figure} figure */
export function legendsOf({ element }) {
  const panels = new Set(inSight(element, PICTURES).flatMap((picture) => picture.closest(".panel") ?? []));
  const isForIt = (/** @type {Element} */ legend) => {
    const part = legend.closest(".parts > *");
    return !part || (part.contains(element) && !element.contains(legend));
  };
  return [...panels]
    .flatMap((panel) => all(panel, ".legend, .key").filter(isForIt))
    .filter((legend) => legend.textContent && !(element.contains(legend) && isShown(legend)));
}

/** Resolves once all that was out of date has been drawn. */
const drawn = () => new Promise((draw) => schedule({ draw: () => draw(null), urgency: -1000, plots: true }));

/** New words can change the room that a figure has, and then it is drawn once more. */
export const settled = () => drawn().then(drawn);

/**
 * Waits until `element` shows the viewed step.
 * @param {HTMLElement} element
 * @param {AbortSignal} signal
 * @returns {Promise<string>} what a panel gives as its reason for having nothing to show, if one does
 */
export async function caughtUp(element, signal) {
  for (;;) {
    await drawn();
    signal.throwIfAborted();
    const step = viewedStep();
    if (state.picture?.step !== step || state.results?.step !== step) continue;
    const behind = stepHolders(element).filter(({ dataset }) => dataset.step !== String(step));
    const problem = behind.map((holder) => holder.querySelector(".problem")?.textContent).find(Boolean);
    if (problem || !behind.length) return problem ?? "";
  }
}
