/** Each scene's facts and right answer, and their places in its words. */
import { ApiError, get } from "../../state/api.js";
import { cached } from "../../state/pace.js";
import { all, write } from "../../ui/dom.js";
import { matchesPage } from "./edits.js";

/** @import { SceneAnswer } from "api" */

/** @type {Map<string | undefined, SceneAnswer>} */
export const answers = new Map();
/** The mistakes in scenes' files that show only once the facts are known. @type {Map<string | undefined, string>} */
export const faults = new Map();

const load = cached(async (name) => {
  try {
    const answer = await get(`lesson/${name}`);
    if (matchesPage({ scene: name, version: answer.version })) answers.set(name, answer);
  } catch (error) {
    if (!(error instanceof ApiError && error.field === "scene")) throw error;
    faults.set(name, error.message);
  }
});

/** Only a scene with something to work out, or a right answer, has to ask. @param {HTMLElement} scene */
export const needsAnswer = (scene) => "computed" in scene.dataset || "scored" in scene.dataset;

/** @param {HTMLElement} scene */
export const loadAnswer = async (scene) => needsAnswer(scene) && load(scene.dataset.scene ?? "");

/** Whether anything in it waits to be revealed. @param {HTMLElement} scene */
export const reveals = (scene) => "reveals" in scene.dataset && !faults.has(scene.dataset.scene);

/**
 * @param {HTMLElement} words
 * @param {string | undefined} name of the scene that they are from
 */
export function fillFacts(words, name) {
  const answer = answers.get(name);
  for (const blank of all(words, "[data-fact]")) {
    const fact = blank.dataset.fact ?? "";
    write(blank, answer?.facts[fact] ?? (answer || faults.has(name) ? `{{${fact}}}` : "…"));
  }
  for (const text of all(words, "[data-if]")) text.hidden = !answer?.conditions[text.dataset.if ?? ""];
}
