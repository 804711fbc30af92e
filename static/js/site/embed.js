/** One scene or panel alone, for another site's iframe: `#embed` after a scene's address, `#embed=NAME` after a run's. */
import { update } from "../state/store.js";
import { all, make, one } from "../ui/dom.js";

export const embedded = location.hash.match(/^#embed(?:=([\w-]+))?$/);

export function startEmbed() {
  if (!embedded) return;
  document.documentElement.classList.add("embedded");
  one(document, "base").setAttribute("target", "_blank");
  const whole = new URL(location.pathname + location.search, location.href).href;
  document.body.append(make("a", { className: "embedded-from", href: whole }, "Open in Dropout Lab"));
  if (document.body.dataset.page === "lesson") keepScene();
  else keepPanel(embedded[1]);
}

/** Removes the other scenes before the lesson's script runs, which then sees a lesson of one scene. */
function keepScene() {
  const name = decodeURIComponent(location.pathname.match(/\/lesson\/([^/]+)/)?.[1] ?? "");
  const [scenes, links] = [all(document, ".scene"), all(document, ".pager li")];
  const kept = scenes.find((scene) => scene.dataset.scene === name) ?? scenes[0];
  for (const [i, scene] of scenes.entries())
    if (scene !== kept) for (const each of [scene, links[i]]) each.remove();
}

/** @param {string | undefined} name without one, the first screen's figures stay */
function keepPanel(name) {
  const card = document.querySelector(`main [data-panel="${name}"]`)?.closest(".card");
  if (!(card instanceof HTMLElement)) return;
  document.documentElement.classList.add("one-panel");
  card.classList.add("shown-alone");
  addEventListener("DOMContentLoaded", () => update({ panel: card.dataset.tab ?? null }));
}
