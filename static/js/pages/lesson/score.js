/** The lesson's last page: one's own score or, for a class's presenter, how the class did. */
import { get } from "../../state/api.js";
import { state } from "../../state/store.js";
import { all, make, one, write } from "../../ui/dom.js";
import { percent } from "../../ui/format.js";
import { answers, fillFacts, loadAnswer } from "./answers.js";
import { bar, roundsOf, total } from "./bars.js";
import { matchesPage } from "./edits.js";
import { progress } from "./progress.js";

/** @import { Tally } from "api" */

/** @param {HTMLElement} ending */
export async function showScore(ending) {
  const { classroom, presenter } = state.session ?? {};
  const isClass = classroom && presenter;
  const tallies = /** @type {Tally[]} */ (classroom ? await get("votes") : []).filter(matchesPage);
  const questions = all(document, ".scene[data-scored]").map((scene) => {
    const name = scene.dataset.scene ?? "";
    const tally = tallies.find((each) => each.scene === name);
    const guess = tally?.option ?? progress.scored[name];
    const own = all(scene, ".option").map((_, option) => Number(option === guess));
    // The class's answer is that of its last round, and a question that is still open gives nothing away.
    const counts = isClass ? (!tally?.open && roundsOf(tally).at(-1)) || [] : own;
    return { scene, name, counts };
  });
  const answered = questions.filter(({ counts }) => total(counts));
  await Promise.all(answered.map(({ scene }) => loadAnswer(scene)));

  const results = answered.flatMap(({ scene, name, counts }) => {
    const right = answers.get(name)?.right ?? null;
    return right === null ? [] : [{ scene, name, right: counts[right], of: total(counts), option: right }];
  });
  const rows = results.map(({ scene, name, right, of, option }) => {
    const link = make("a", { href: `lesson/${name}` }, one(scene, "h1").textContent ?? "");
    const mark = isClass ? bar(right / of, percent(right / of, 0)) : right ? "✓ right" : "✕ wrong";
    fillFacts(scene, name);
    const words = all(scene, ".option .label")[option].cloneNode(true);
    const about = make("span", {}, link, isClass || right ? "" : make("small", {}, "The answer: ", words));
    return make("li", { className: right ? "right" : "" }, about, make("span", { className: "bars" }, mark));
  });
  one(ending, ".results").replaceChildren(...rows);

  const [right, of] = [total(results.map((each) => each.right)), total(results.map((each) => each.of))];
  const left = questions.length - answered.length;
  const rest = left && !isClass ? ` ${left} more ${left === 1 ? "is" : "are"} unanswered.` : "";
  const score = isClass ? `${percent(right / of, 0)} of the votes were right.` : `${right} of ${of} right.`;
  const none = isClass ? "No votes have been revealed." : "You have not answered a question yet.";
  write(one(ending, ".total"), of ? score + rest : none);
}
