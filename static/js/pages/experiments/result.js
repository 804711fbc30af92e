/** One experiment on screen: its figure, progress, conclusion and files. */
import { saveFigure } from "../../panels/slides/sheet.js";
import { apiUrl } from "../../state/api.js";
import { all, make, one, write } from "../../ui/dom.js";
import { drawFigure } from "../../ui/experiment.js";
import { percent } from "../../ui/format.js";
import { once } from "../../ui/notice.js";
import { draws } from "../../ui/panel.js";

/** @import { Experiment, Kind } from "api" */

const KEY = "Each small mark is one repeat. Large marks are means, with 95% intervals.";
const HINT = "Each small mark is one repeat; click it for more. Large marks are means, with 95% intervals.";

/**
 * @param {HTMLElement} root
 * @returns {(kind: Kind, experiment: Experiment | null, isExample: boolean) => void}
 */
export function resultCard(root) {
  const [figure, picked] = [one(root, ".plot"), one(root, ".picked")];
  let shown = /** @type {Experiment | null} */ (null);
  let listening = false;

  const redraw = draws(figure, [], () => {
    if (!shown) return;
    drawFigure(figure, shown.result);
    if (!listening) /** @type {any} */ (figure).on("plotly_click", pick);
    listening = true;
  });

  /** @param {{points: {text: string, customdata?: (string | null)[]}[]}} click */
  function pick({ points: [{ text, customdata }] }) {
    if (!customdata) return write(picked, HINT);
    const [link, whyNot] = customdata;
    const about = text.replaceAll("<br>", " · ").replaceAll(/<\/?b>/g, "");
    const open = link ? make("a", { href: link }, "Open it as a live run") : (whyNot ?? "");
    picked.replaceChildren(`${about}. `, open);
  }

  for (const button of /** @type {HTMLButtonElement[]} */ (all(root, ".files button"))) {
    once(button, "click", () => {
      const [title, setup] = ["h2", ".setup"].map((part) => one(root, part).textContent ?? "");
      return saveFigure(
        {
          element: figure,
          title,
          file: `experiment-${shown?.name}`,
          caption: `${setup.replace(/\.$/, "")}. ${KEY}`,
        },
        button.value,
      );
    });
  }

  return (kind, experiment, isExample) => {
    if (experiment?.id !== shown?.id) write(picked, kind.own_settings ? "" : HINT);
    shown = experiment;
    root.dataset.status = experiment?.status ?? (kind.own_settings ? "none" : "loading");
    root.dataset.name = kind.name;
    write(one(root, "h2"), kind.question);
    write(one(root, ".tag"), isExample && experiment ? "Example" : "");
    write(one(root, ".setup"), experiment?.setup ?? "");
    if (!experiment) return;
    for (const link of /** @type {HTMLAnchorElement[]} */ (all(root, "[data-file]"))) {
      link.href = apiUrl(`experiments/${experiment.id}/${link.dataset.file}`).href;
    }
    /** @type {HTMLProgressElement} */ (one(root, "progress")).value = experiment.progress;
    write(one(root, ".running b"), percent(experiment.progress, 0));
    one(root, ".cancel").hidden = !experiment.editable;
    const stopped = `Stopped at ${percent(experiment.progress, 0)}. Nothing is concluded from part of an experiment.`;
    const sentences = ["cancelled", "failed"].includes(experiment.status)
      ? [stopped]
      : experiment.result.conclusion;
    one(root, ".conclusion").replaceChildren(...sentences.map((sentence) => make("p", {}, sentence)));
    redraw();
  };
}
