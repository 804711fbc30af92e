/** The figure again as tables, with the method and the command. */
import { make, one, write } from "../../ui/dom.js";
import { percent } from "../../ui/format.js";

/** @import { Measured, Point, Illustrated } from "api" */

/** @type {Record<string, string>} */
const VERDICTS = { lower: "clearly lower", higher: "clearly higher", unclear: "no clear difference" };

const error = (/** @type {number} */ value) => percent(value, 2).replace("-", "−");
const points = (/** @type {number} */ value) =>
  percent(Math.abs(value), 2)
    .replace(/\d/, `${value < 0 ? "−" : "+"}$&`)
    .replace("over −", "under −")
    .replace("%", "");

/**
 * @param {HTMLElement} root
 * @param {Illustrated} result
 */
export function showNumbers(root, result) {
  const unchanged = JSON.stringify([result.command, result.conditions]);
  if (shown.get(root) === unchanged) return; // rebuilding would take the focus off a link
  shown.set(root, unchanged);
  write(one(root, ".metric"), result.metric);
  write(one(root, ".pairing"), result.name === "choose" ? "row by row" : "seed by seed");
  const score = result.judged_by ?? "test_error";
  const balanced = score === "test_error" && result.conditions.some((each) => each.balanced_error != null);
  one(root, ".balanced").hidden = !balanced;
  one(root, ".conditions tbody").replaceChildren(
    ...result.conditions.map((each) =>
      row(
        each.label,
        ...interval(each, error),
        ...(balanced ? [each.balanced_error == null ? "–" : error(each.balanced_error)] : []),
        make("div", { className: "seeds" }, ...each.points.map((point) => seed(point, point[score]))),
      ),
    ),
  );
  one(root, ".differences tbody").replaceChildren(
    ...result.differences.map((each) =>
      row(
        each.condition,
        each.baseline,
        ...interval(each, points),
        VERDICTS[each.verdict ?? ""] ?? "too little data to tell",
      ),
    ),
  );
  one(root, ".notes").replaceChildren(...result.notes.map((note) => make("li", {}, note)));
  write(one(root, "pre"), result.command);
}

/** @type {WeakMap<HTMLElement, string>} */
const shown = new WeakMap();

/**
 * @param {string} name
 * @param {(string | Node)[]} cells
 */
const row = (name, ...cells) =>
  make("tr", {}, make("th", { scope: "row" }, name), ...cells.map((cell) => make("td", {}, cell)));

/**
 * @param {Pick<Measured, "mean" | "low" | "high">} interval
 * @param {(value: number) => string} print
 */
const interval = ({ mean, low, high }, print) => [
  mean === null ? "–" : print(mean),
  low === null || high === null ? "–" : `${print(low)} to ${print(high)}`,
];

/** @type {(point: Point, score?: number | null) => HTMLElement} */
function seed({ seed, link, no_run }, score) {
  const text = score == null ? "diverged" : error(score);
  const title = `Seed ${seed}. ${no_run ?? "Open it as a live run."}`;
  return link ? make("a", { href: link, title }, text) : make("span", { title }, text);
}
