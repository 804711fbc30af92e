/** The figure of the experiment named by `data-name`, on default settings. Everyone shares one result. */
import { send } from "../api.js";
import { one, write } from "../dom.js";
import { drawFigure } from "../experiment/figure.js";
import { follower } from "../experiment/follow.js";
import { percent } from "../format.js";
import { draws, facts } from "../panel.js";
/** @import { Experiment } from "../experiment/types.js" */

/** @param {HTMLElement} root */
export function mount(root) {
  const [figure, progress] = [one(root, ".plot"), /** @type {HTMLProgressElement} */ (one(root, "progress"))];
  let shown = /** @type {Experiment | null} */ (null);
  const redraw = draws(figure, [], () => shown && drawFigure(figure, shown.result));
  const follow = follower(
    (experiment) => {
      shown = experiment;
      root.dataset.status = experiment.status;
      progress.value = experiment.progress;
      progress.hidden = experiment.status !== "running";
      if (experiment.status === "finished") facts(factsOf(experiment));
      redraw();
    },
    (message) => write(one(root, ".problem"), message),
  );
  follow(() => send("POST", `experiments/examples/${root.dataset.name}`));
}

/**
 * Such as `bagging_conclusion`, the mean `bagging_a_bag_of_10`, and the verdict `bagging_dropout_vs_a_bag_of_10`.
 * @param {Experiment} experiment
 */
function factsOf({ name, result }) {
  const key = (/** @type {string} */ label) => `${name} ${label}`.toLowerCase().replaceAll(/\W/g, "_");
  return Object.fromEntries([
    [key("conclusion"), result.conclusion[0]],
    ...result.conditions.map(({ label, mean }) => [key(label), mean === null ? "–" : percent(mean)]),
    ...result.differences.map((each) => [
      key(`${each.condition} vs ${each.baseline}`),
      each.verdict ?? "unclear",
    ]),
  ]);
}
