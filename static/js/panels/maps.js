/** Each network's answers and test error, side by side. */
import { all, make, one, write } from "../dom.js";
import { count, errorName, networkName, percent, shorten } from "../format.js";
import { draws } from "../panel.js";
import { drawSketch } from "../sketch.js";
import { state } from "../store.js";
import { classColor } from "../theme.js";

/** @import { Data } from "../types.js" */

const MARKS = ["●", "■", "◆", "▲", "▼", "★"]; // CLASS_SYMBOLS, as text

/** @param {HTMLElement} root */
export function mount(root) {
  const only = root.dataset.networks?.split(" ");
  const figures = all(root, "[data-network]");
  const row = one(root, ".row");
  draws(
    row,
    ["portrait", "data"],
    () => {
      const { portrait, data, run } = state;
      if (!portrait || !data) return;
      const names = Object.keys(portrait.networks).filter((name) => only?.includes(name) ?? true);
      for (const figure of figures) figure.hidden = !names.includes(figure.dataset.network ?? "");
      for (const network of names) {
        const { scores, sketch } = portrait.networks[network];
        const [figure, name] = [
          one(root, `[data-network=${network}]`),
          root.dataset.title ?? networkName(network, run),
        ];
        const [error, measure] = [percent(scores.test_error), `test ${errorName(data)}`];
        write(one(figure, "h2"), name);
        write(one(figure, ".error b"), error);
        write(one(figure, ".error span"), data.classes.length ? measure : "unexplained");
        const label = `${name}: ${error} ${measure} after step ${count(portrait.step)}`;
        drawSketch(one(figure, ".sketch"), data, sketch, { network, label });
      }
      root.dataset.step = String(portrait.step);
    },
    3,
  );
  draws(root, ["data"], () => state.data && one(root, ".legend").replaceChildren(...legend(state.data)));
}

/** @param {Data} data */
function legend({ kind, classes, flipped, train_examples, test_examples, points }) {
  const [train, test] = [count(train_examples), count(test_examples)];
  if (kind !== "map" && kind !== "curve") {
    const wrong = flipped ? ` (${count(flipped)} mislabelled)` : "";
    return [make("span", {}, `${train} training examples${wrong}, ${test} for testing`)];
  }
  const shown = points.y.length < train_examples ? `${count(points.y.length)} of ${train}` : train;
  const marks = classes.map((name, k) => {
    const mark = make("i", { ariaHidden: "true" }, MARKS[k]);
    mark.style.color = `var(--${classColor(k)})`;
    return make("span", {}, mark, shorten(name));
  });
  const rings = flipped
    ? [make("span", {}, make("i", { className: "ring" }), `${count(flipped)} flipped labels`)]
    : [];
  return [make("span", { className: "total" }, `${shown} training points`), ...marks, ...rings];
}
