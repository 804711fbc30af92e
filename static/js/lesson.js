/** The lesson page: moving between scenes. */
import { playOrPause } from "./actions.js";
import { send } from "./api.js";
import { all, one, write } from "./dom.js";
import { shortcuts } from "./keys.js";
import { arrange, example, fill, NO_GUESS } from "./lesson/scene.js";
import { telling } from "./notice.js";
import { draws } from "./panel.js";
import { startRewind } from "./rewind.js";
import { startShell } from "./shell.js";
import { follow, startStage } from "./stage.js";
import { state, update, watch } from "./store.js";

const scenes = all(document, ".scene");
const links = /** @type {HTMLAnchorElement[]} */ (all(document, ".pager a"));
const [back, next] = /** @type {HTMLButtonElement[]} */ (all(document, ".pager button"));
/** The answers given so far, by scene. @type {Map<string | null, number>} */
const answers = new Map();

const position = () => scenes.findIndex((scene) => scene.dataset.scene === state.scene);
const address = () => new URL(`lesson/${state.scene}${state.following ? "?follow" : ""}`, document.baseURI);

/** @param {HTMLElement | undefined} scene */
function show(scene, remember = true) {
  if (!scene) return;
  const name = scene.dataset.scene ?? "";
  update({ following: false, replaying: false, scene: name, answer: answers.get(name) ?? null });
  history[remember ? "pushState" : "replaceState"](null, "", address());
  if (remember) one(scene, "h1").focus({ preventScroll: true });
  telling(arrange)(scene);
}

/** @param {number} option */
function answer(option) {
  const scene = scenes[position()];
  if (state.answer !== null || state.following || option >= all(scene, ".question button").length) return;
  answers.set(state.scene, option);
  update({ answer: option });
  telling(arrange)(scene);
}

const onward = () =>
  state.answer === null && !state.following ? answer(NO_GUESS) : show(scenes[position() + 1]);
const backward = () => show(scenes[position() - 1]);
const showAddress = () =>
  show(
    scenes.find((scene) => location.pathname.endsWith(`/lesson/${scene.dataset.scene}`)) ?? scenes[0],
    false,
  );

watch(["scene", "following"], () => {
  const at = position();
  if (at < 0) return;
  for (const [i, scene] of scenes.entries()) {
    scene.hidden = i !== at;
    links[i].ariaCurrent = i === at ? "step" : null;
  }
  document.title = `${one(scenes[at], "h1").textContent} · Dropout Lab`;
  if (state.following) history.replaceState(null, "", address());
  scrollTo(0, 0);
});

draws(
  document.body,
  ["scene", "answer", "following", "facts", "picture", "portrait", "data", "metrics"],
  () => {
    const at = position();
    if (at < 0) return;
    fill(scenes[at]);
    back.disabled = at === 0;
    next.disabled = at === scenes.length - 1 && state.answer !== null;
    write(one(next, "span"), state.answer === null ? "Reveal" : "Next");
  },
  8,
);

for (const [i, scene] of scenes.entries()) {
  links[i].title = `${i + 1}. ${one(scene, "h1").textContent}`;
  links[i].addEventListener("click", (event) => {
    event.preventDefault();
    show(scene);
  });
  for (const [option, button] of all(scene, ".question button").entries()) {
    button.addEventListener("click", () => {
      answer(option);
      next.focus({ preventScroll: true });
    });
  }
}
back.addEventListener("click", backward);
next.addEventListener("click", onward);
one(document, "#try").addEventListener("click", () => show(scenes[position()]));
one(document, "#return").addEventListener("click", follow);
addEventListener("popstate", showAddress);
shortcuts({
  ArrowRight: onward,
  PageDown: onward,
  ArrowLeft: backward,
  PageUp: backward,
  " ": () => !state.following && scenes[position()].querySelector("[data-panel=controls]") && playOrPause(),
  ...Object.fromEntries([0, 1, 2, 3].map((option) => [option + 1, () => answer(option)])),
});

startRewind();
startStage("lesson");
await startShell();
if (new URLSearchParams(location.search).has("follow") && !state.session?.presenter) follow();
else {
  showAddress();
  // What later scenes need is made now, once for everyone, so that no scene keeps the class waiting.
  // A failure here is left to the scene itself, which asks again.
  try {
    for (const scene of scenes) await example(scene.dataset.preset ?? "");
    for (const { dataset } of all(document, "[data-panel=experiment]"))
      await send("POST", `experiments/examples/${dataset.name}`);
  } catch {}
}
