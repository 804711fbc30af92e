/** What the marks on the maps mean. */
import { make } from "../../ui/dom.js";
import { count, shortenAll } from "../../ui/format.js";
import { classColor } from "../../ui/theme.js";

/** @import { Data } from "api" */

const MARKS = ["●", "■", "◆", "▲", "▼", "★"]; // CLASS_SYMBOLS, as text

/** @param {number} label */
function classMark(label) {
  const mark = make("i", { ariaHidden: "true" }, MARKS[label]);
  mark.style.color = `var(--${classColor(label)})`;
  return mark;
}

/** @type {(data: Data, title: string) => HTMLElement[]} */
export function legend(data, title) {
  const { kind, classes, features, target, flipped, train_examples, test_examples, points } = data;
  const [train, test] = [count(train_examples), count(test_examples)];
  if (kind !== "map" && kind !== "curve") {
    const wrong = flipped ? ` (${count(flipped)} mislabelled)` : "";
    return [make("span", {}, `${title}: ${train} to train on${wrong}, ${test} to test`)];
  }
  const shown = points.y.length < train_examples ? `${count(points.y.length)} of ${train}` : train;
  const [across, up] = shortenAll(kind === "map" ? data.axes : [features[0], target]);
  const ring = () => make("i", { className: "ring" });
  return [
    make("span", { className: "total extra" }, `${title}: ${shown} points`),
    ...shortenAll(classes).map((name, k) => make("span", {}, classMark(k), name)),
    ...(flipped ? [make("span", {}, ring(), `${count(flipped)} wrong labels`)] : []),
    make("span", { className: "shown" }, make("i", { className: "sight" }), "point now in the network"),
    make(
      "span",
      { className: kind === "map" && !data.units.length ? "total extra" : "total" },
      `→ ${across}`,
      make("i", {}, `↑ ${up}`),
    ),
  ];
}
