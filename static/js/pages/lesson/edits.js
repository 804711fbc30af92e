/** A lecturer may edit the lesson's files while pages are open. Those pages then reload. */
import { recall, remember } from "../../state/remembered.js";
import { all } from "../../ui/dom.js";

/** The version of each scene's question, as this page has it. */
export const versions = new Map(
  all(document, "[data-version]").map(({ dataset }) => [dataset.scene ?? "", dataset.version]),
);

/**
 * Reloads once for each new edition of the whole lesson that the presenter's window shows.
 * @param {string | undefined} own
 * @param {string | undefined} presenters
 */
export function keepUpWith(own, presenters) {
  if (!presenters || recall("edition", "") === presenters) return;
  remember("edition", presenters);
  if (own !== presenters) location.reload();
}

/**
 * Whether the server numbers a scene's options as this page does. If not, the page reloads, but only once.
 * @param {{scene: string, version: string}} heard
 */
export function matchesPage({ scene, version }) {
  const [matches, key] = [(versions.get(scene) ?? version) === version, `reloaded for ${scene}`];
  if (!matches && recall(key, "") !== version) location.reload();
  remember(key, matches ? null : version);
  return matches;
}
