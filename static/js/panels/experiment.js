/** The figure of the experiment named by `data-name`, on default settings. Everyone shares one result. */
import { getOrMake } from "../state/api.js";
import { follower } from "../state/experiment.js";
import { one, write } from "../ui/dom.js";
import { drawFigure } from "../ui/experiment.js";
import { draws } from "../ui/panel.js";
/** @import { Experiment } from "api" */

/** @param {HTMLElement} root */
export function mount(root) {
  const [figure, progress] = [one(root, ".plot"), /** @type {HTMLProgressElement} */ (one(root, "progress"))];
  let shown = /** @type {Experiment | null} */ (null);
  const redraw = draws(figure, [], () => shown && drawFigure(figure, shown.result));
  const follow = follower(
    (experiment) => {
      shown = experiment;
      root.dataset.caption = experiment.setup;
      root.dataset.status = experiment.status;
      progress.value = experiment.progress;
      progress.hidden = experiment.status !== "running";
      redraw();
    },
    (message) => write(one(root, ".problem"), message),
  );
  follow(() => getOrMake(`experiments/examples/${root.dataset.name}`));
}
