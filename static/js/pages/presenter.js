/** The presenter view: notes, the next scene, the time and the votes. It moves the window that the class sees. */
import { send } from "../state/api.js";
import { listen } from "../state/lectern.js";
import { recall, remember } from "../state/remembered.js";
import { state, update } from "../state/store.js";
import { all, one, write } from "../ui/dom.js";
import { shortcuts } from "../ui/keys.js";
import { on, once, reportingErrors } from "../ui/notice.js";
import { startShell } from "../ui/shell.js";
import { answers, faults, fillFacts, loadAnswer, reveals } from "./lesson/answers.js";
import { roundsOf, showVotes, turnout } from "./lesson/bars.js";
import { keepUpWith, matchesPage } from "./lesson/edits.js";
import { startLecture } from "./lesson/lecture.js";

/** @import { News } from "../state/lectern.js" */

const ELSEWHERE = {
  lab: "The class sees the Lab.",
  experiments: "The class sees an experiment.",
  lesson: "No window is showing the lesson.",
};

const cues = all(document, ".cue");
const [back, forward] = /** @type {HTMLButtonElement[]} */ (all(document, ".remote button"));
const list = /** @type {HTMLSelectElement} */ (one(document, "#remote-scene"));
/** @param {string | null} name */
const named = (name) => cues.find((cue) => cue.dataset.scene === name);
let latest = /** @type {News | null} */ (null);
let shown = /** @type {HTMLElement | undefined} */ (undefined);
let started = recall("started", Date.now());

const canReveal = () => Boolean(latest?.movable && !latest.stage.view.revealed && shown && reveals(shown));

/** @param {HTMLElement} cue */
function fill(cue) {
  const name = cue.dataset.scene;
  for (const words of all(cue, ".now, .notes")) fillFacts(words, name);
  for (const words of all(cue, ".upcoming")) fillFacts(words, words.dataset.of);
  if (faults.has(name)) write(one(cue, ".fault"), faults.get(name) ?? "");
  for (const [i, option] of all(cue, ".option").entries()) {
    option.dataset.verdict = i === answers.get(name)?.right ? "right" : "";
    write(one(option, ".mark"), option.dataset.verdict ? "✓" : "");
  }
}

/** @param {HTMLElement} cue */
function turnTo(cue) {
  shown = cue;
  for (const each of cues) each.hidden = each !== cue;
  list.value = cue.dataset.scene ?? "";
  scrollTo(0, 0);
  for (const each of cues.slice(cues.indexOf(cue)).slice(0, 2))
    reportingErrors(loadAnswer)(each).then(() => fill(cue));
}

/** @param {News | null} news */
function receive(news) {
  latest = news ?? latest;
  update({ online: news !== null });
  if (news) keepUpWith(one(document, ".times").dataset.edition, /** @type {any} */ (news.stage.view).edition);
  draw();
}

/** Shows the class's scene or, while no window leads the lesson, the one that was turned to. */
function draw() {
  if (!latest || !cues.length) return;
  const { stage, tally, movable } = latest;
  const { scene, revealed, shared } = /** @type {Record<string, any>} */ (movable ? stage.view : {});
  const away = Object.assign(one(document, ".away"), { hidden: movable });
  write(
    away,
    `${ELSEWHERE[stage.page]} Until you open Lesson on the projector, Back and Next change only this page.`,
  );
  const cue = named(scene) ?? shown ?? cues[0];
  if (cue !== shown) turnTo(cue);

  const label = revealed && shared?.racing ? "Finish" : canReveal() ? "Reveal" : "Next";
  write(one(forward, "span"), label);
  back.disabled = cue === cues[0] && !revealed;
  forward.disabled = cue === cues.at(-1) && label === "Next";
  const hasVotes = state.session?.classroom && tally && tally.scene === cue.dataset.scene;
  const votes = hasVotes && matchesPage(tally) ? tally : null;
  // A new round has its own bars from the start, or those of the last would pass for them.
  const rounds = votes?.counts && roundsOf(votes).length ? [...(votes.earlier ?? []), votes.counts] : [];
  const key = rounds.length > 1 ? `. The pale bars are round ${rounds.length - 1}.` : "";
  showVotes(cue, rounds, votes ? turnout(votes) + key : "");
  for (const again of all(cue, "[name=again]")) again.hidden = !votes?.answered;
  showTime();
}

/** @param {number} seconds */
const inMinutes = (seconds) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

function showTime() {
  const elapsed = (Date.now() - started) / 1000;
  const [starts, ends] = [shown?.dataset.starts, shown?.dataset.ends].map((minutes) => 60 * Number(minutes));
  const plan = one(document, ".plan");
  write(one(document, ".elapsed"), inMinutes(elapsed));
  write(plan, ends > starts ? `plan ${inMinutes(starts)}–${inMinutes(ends)}` : "");
  plan.classList.toggle("late", elapsed > ends);
  write(one(document, ".clock"), new Date().toLocaleTimeString([], { timeStyle: "short" }));
}

/** @param {number} time */
function startTimer(time) {
  started = time;
  remember("started", time);
  showTime();
}

const move = reportingErrors((/** @type {string} */ move, /** @type {string | null} */ scene = null) => {
  if (latest?.movable) return send("POST", "lectern/moves", { move, scene });
  const turn = move === "back" ? -1 : 1;
  const cue = move === "open" ? named(scene) : shown && cues[cues.indexOf(shown) + turn];
  if (cue) turnTo(cue);
  return draw();
});
const onward = () => move(canReveal() ? "reveal" : "forward", shown?.dataset.scene);
on(back, "click", () => move("back"));
once(forward, "click", onward);
on(list, "change", () => move("open", list.value));
on(one(document, "#restart-timer"), "click", () => startTimer(Date.now()));
shortcuts({
  ArrowRight: onward,
  PageDown: onward,
  ArrowLeft: () => move("back"),
  PageUp: () => move("back"),
});

startTimer(started);
setInterval(showTime, 250);
startLecture();
listen(null, receive);
await startShell();
