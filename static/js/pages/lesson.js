/** The lesson page: moving between scenes. */
import { goTo, playOrPause } from "../state/actions.js";
import { startRewind } from "../state/rewind.js";
import { addressFollows, follow, stopFollowing, tellEvenIfHidden, windowName } from "../state/stage.js";
import { state, update, watch } from "../state/store.js";
import { isSite } from "../state/transport.js";
import { all, one, write } from "../ui/dom.js";
import { shortcuts } from "../ui/keys.js";
import { once, reportingErrors } from "../ui/notice.js";
import { share, writes } from "../ui/panel.js";
import { startShell } from "../ui/shell.js";
import { loadAnswer, reveals } from "./lesson/answers.js";
import { keepUpWith, matchesPage } from "./lesson/edits.js";
import { fetchFigures } from "./lesson/figures.js";
import {
  forgetAnswer,
  forgetEditedQuestions,
  forgetProgress,
  progress,
  saveGuess,
  saveProgress,
} from "./lesson/progress.js";
import { arrange, fill, hasItsRun } from "./lesson/scene.js";
import { showScore } from "./lesson/score.js";
import { startVoting, vote, voteFromApart } from "./lesson/voting.js";

/** @import { Move } from "../state/lectern.js" */

const scenes = all(document, ".scene");
const links = /** @type {HTMLAnchorElement[]} */ (all(document, ".pager a"));
const [back, next] = /** @type {HTMLButtonElement[]} */ (all(document, ".pager button"));
const { edition } = one(document, ".pager").dataset;

/** @param {string | null | undefined} name */
const named = (name) => scenes.find((scene) => scene.dataset.scene === name);
/** @param {string} path */
const sceneAt = (path) =>
  named(decodeURIComponent(path.match(/\/lesson\/([^/]+)(\/|\/index\.html)?$/)?.[1] ?? ""));
const position = () => scenes.findIndex((scene) => scene.dataset.scene === state.scene);
const current = () => scenes[position()];
const hash = () => (document.documentElement.matches(".embedded") ? location.hash : "");
const address = () =>
  new URL(`lesson/${state.scene}${state.following ? "?follow" : ""}${hash()}`, document.baseURI);
const isRacing = () => state.revealed && Boolean(state.shared.racing);
const canReveal = () => !state.revealed && reveals(current());
const leadsAClass = () => Boolean(state.session?.classroom && state.session.presenter);
const options = () => (current() ? all(current(), ".option").length : 0);

/**
 * @param {HTMLElement | undefined} scene
 * @param {boolean} isMove false if the browser is at its address already
 * @param {boolean} isReturn whether to find it as it was left
 */
function show(scene, isMove = true, isReturn = !isMove) {
  if (!scene) return;
  const name = scene.dataset.scene ?? "";
  const resumed = !isMove && name === progress.scene ? progress.view : null;
  // A rehearsal must not leave answers open for the class. Only a learner's own guess keeps one so.
  const isSolved = progress.guesses[name] !== undefined && !leadsAClass();
  if (progress.revealed[name] && !isReturn && !isSolved) forgetAnswer(name);
  update({ replaying: false, scene: name, revealed: reveals(scene) && progress.revealed[name] === true });
  if (state.following) stopFollowing();
  history[isMove ? "pushState" : "replaceState"](null, "", address());
  if (isMove) one(scene, "h1").focus({ preventScroll: true });
  reportingErrors(arrange)(scene, resumed);
}

/** The bare address goes on from where this tab was. */
const showAddress = () => show(sceneAt(location.pathname) ?? named(progress.scene) ?? scenes[0], false);

/** @param {boolean} revealed */
function reveal(revealed) {
  if (!revealed) forgetAnswer(state.scene ?? "");
  update({ revealed });
  reportingErrors(arrange)(current());
}

/** A follower's guess is a vote, and waits for the presenter to reveal the answer. @param {number} option */
function guess(option) {
  if (state.revealed || option >= options()) return;
  const name = state.scene ?? "";
  saveGuess(name, option, progress.revealedOnce[name] !== true);
  if (state.following) {
    vote(option);
    return redraw();
  }
  if (!state.session?.presenter) reportingErrors(voteFromApart)(option);
  reveal(true);
}

function onward() {
  if (canReveal()) reveal(true);
  else if (isRacing()) goTo(Number.POSITIVE_INFINITY);
  else show(scenes[position() + 1]);
}

const backward = () => (state.revealed ? reveal(false) : show(scenes[position() - 1], true, true));

/** @param {() => unknown} action */
const inOwnScene = (action) => () => current() && !state.following && action();

/** The words' facts come first, then the figures. */
async function load() {
  const scene = current();
  if (!scene) return;
  await reportingErrors(scene.matches(".ending") ? showScore : loadAnswer)(scene);
  redraw();
  await fetchFigures(scene);
  redraw();
}

/**
 * What the presenter view, or a change to the votes, has this window do.
 * On a slow line a button gets pressed twice, so a move names the scene that it is meant for.
 * @type {Record<Move["move"], (name: string | null) => unknown>}
 */
const MOVES = {
  forward: (name) => (name ?? state.scene) === state.scene && onward(),
  reveal: (name) => (name ?? state.scene) === state.scene && canReveal() && reveal(true),
  back: backward,
  open: (name) => show(named(name)),
  hide(name) {
    forgetAnswer(name ?? "");
    if (name === state.scene && state.revealed) reveal(false);
  },
  afresh() {
    forgetProgress();
    reveal(false);
    load();
  },
};

/** A browser takes a few seconds to train a scene's run, so it does the next one's while this is read. */
function prepareAhead() {
  const prepare = async () => {
    for (const scene of scenes.slice(position(), position() + 2))
      if (!scene.matches(".ending")) await loadAnswer(scene).catch(() => {});
  };
  watch(["scene"], prepare);
  prepare();
}

async function present() {
  const [{ listen }, { startLecture }] = await Promise.all([
    import("../state/lectern.js"),
    import("./lesson/lecture.js"),
  ]);
  startLecture();
  listen(windowName, (news) => {
    if (!news) return;
    const tally = state.session?.classroom && news.tally && matchesPage(news.tally) ? news.tally : null;
    if (JSON.stringify(tally) !== JSON.stringify(state.tally)) update({ tally });
    for (const { move, scene } of news.moves) {
      tellEvenIfHidden();
      MOVES[move](scene);
    }
  });
  // What later scenes need is made now, once for everyone, so that no scene keeps the class waiting.
  // A refusal here is left to the scene itself, which asks again.
  await load();
  await fetchFigures(document.body);
  for (const scene of scenes) await loadAnswer(scene).catch(() => {});
}

watch(
  ["stage"],
  () => state.following && keepUpWith(edition, /** @type {any} */ (state.stage)?.view.edition),
);
watch(["scene"], () => {
  if (!current()) return;
  for (const [i, scene] of scenes.entries()) {
    scene.hidden = scene !== current();
    links[i].ariaCurrent = scene.hidden ? null : "step";
  }
  const [dots, dot] = [one(document, ".pager ol"), links[position()]];
  dots.scrollLeft = dot.offsetLeft - dots.offsetLeft - dots.clientWidth / 2;
  document.title = `${one(current(), "h1").textContent} · Dropout Lab`;
  scrollTo(0, 0);
  if (state.following) history.replaceState(null, "", address());
});
watch(["following"], () => {
  if (current()) history.replaceState(null, "", address());
  else if (!state.following) showAddress();
});
watch(["scene", "online"], load);
watch(["step"], () => state.step === null && isRacing() && !state.following && share({ racing: false }));
watch(
  ["scene", "revealed", "step", "replaying", "mode", "measure", "showBatchLoss", "shared"],
  () => current() && saveProgress(hasItsRun(current())),
);

const redraw = writes(
  document.body,
  ["scene", "revealed", "shared", "run", "results", "picture", "data", "tally", "following"],
  () => {
    const [scene, at] = [current(), position()];
    if (!scene) return;
    const isEnding = scene.matches(".ending");
    if (!isEnding) fill(scene, progress.guesses[state.scene ?? ""]);
    const length = all(document, ".scene:not(.ending)").length;
    write(one(document, ".pager .place"), isEnding ? "" : `${at + 1} of ${length}`);
    back.disabled = at === 0 && !state.revealed;
    next.disabled = at === scenes.length - 1 && !canReveal() && !isRacing();
    write(one(next, "span"), isRacing() ? "Finish" : canReveal() ? "Reveal" : "Next");
  },
);
document.addEventListener("load", redraw, true); // of Plotly, or of a picture that takes room from the words
document.fonts.addEventListener("loadingdone", redraw);

for (const [i, scene] of scenes.entries()) {
  links[i].title = `${scene.matches(".ending") ? "" : `${i + 1}. `}${one(scene, "h1").textContent}`;
  const afterChapter = links.slice(i).find((later) => !later.matches(".optional"));
  for (const skip of all(scene, ".skip")) Object.assign(skip, { href: afterChapter, hidden: !afterChapter });
  for (const [option, button] of all(scene, ".option").entries()) {
    button.addEventListener("click", ({ detail: clicks }) => {
      guess(option);
      if (!clicks) next.focus({ preventScroll: true }); // the key was pressed on a button that is now disabled
    });
  }
}
one(document, "main").addEventListener("click", (event) => {
  const link = /** @type {Element} */ (event.target).closest("a");
  const scene = link?.origin === location.origin && sceneAt(link.pathname);
  if (!scene || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  show(scene);
});
document.querySelector("#start-again")?.addEventListener("click", () => {
  forgetProgress();
  show(scenes[0]);
});
back.addEventListener("click", inOwnScene(backward));
once(next, "click", inOwnScene(onward)); // or a double click would reveal the next scene
addEventListener("popstate", () => (addressFollows() ? follow() : showAddress()));
shortcuts({
  ArrowRight: inOwnScene(onward),
  PageDown: inOwnScene(onward),
  ArrowLeft: inOwnScene(backward),
  PageUp: inOwnScene(backward),
  " ": inOwnScene(() => current().querySelector("[data-panel=controls]") && playOrPause()),
  ...Object.fromEntries([...Array(9).keys()].map((option) => [option + 1, () => guess(option)])),
});

update({ edition });
forgetEditedQuestions();
startRewind();
await startShell();
if (!state.following) showAddress();
if (isSite) prepareAhead();
else if (state.session?.presenter) present();
else startVoting(() => options() > 0);
