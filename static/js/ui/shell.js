/** What every page has: the header's buttons, dialogs, panels and the state of the connection. */
import { get, isUnreachable, reachability } from "../state/api.js";
import { joinClass } from "../state/stage.js";
import { state, update } from "../state/store.js";
import { startClassBar } from "./class-bar.js";
import { all, one, write } from "./dom.js";
import { count } from "./format.js";
import { shortcuts } from "./keys.js";
import { mountPanels, writes } from "./panel.js";
import { isProjector, lookChanged, setProjector, toggleTheme } from "./theme.js";

/** @param {string} id */
export const openDialog = (id) => /** @type {HTMLDialogElement} */ (one(document, `#${id}`)).showModal();

export async function startShell() {
  const toggleProjector = () => setProjector(!isProjector());
  one(document, "#theme").addEventListener("click", toggleTheme);
  for (const button of all(document, ".projector-switch")) button.addEventListener("click", toggleProjector);
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || setProjector(false));
  shortcuts({
    f: toggleProjector,
    d: toggleTheme,
    s: () => document.querySelector("[data-panel=slides]")?.closest("dialog")?.showModal(),
    "?": () => openDialog("keys"),
    Escape: () => setProjector(false),
  });

  document.addEventListener("click", ({ target }) => {
    const opener = /** @type {HTMLElement} */ (target).closest("[data-opens]");
    if (opener instanceof HTMLElement) openDialog(opener.dataset.opens ?? "");
  });
  for (const dialog of /** @type {HTMLDialogElement[]} */ (all(document, "dialog"))) {
    dialog.addEventListener("pointerdown", ({ target }) => target === dialog && dialog.close());
  }

  const redraw = writes(document.body, ["online", "tick", "session", "picture", "data", "step"], () => {
    const { online, tick, session } = state;
    const viewers = online && session?.classroom && session.presenter ? tick?.viewers : undefined;
    write(one(document, "#watching"), viewers === undefined ? "" : `${count(viewers)} watching`);
    document.body.classList.toggle("between-runs", !state.picture || !state.data);
    document.body.classList.toggle("behind", state.step !== null && state.step !== state.picture?.step);
    document.documentElement.classList.toggle("offline", !online || isUnreachable());
  });
  reachability.addEventListener("change", redraw);

  document.fonts.ready.then(lookChanged);
  mountPanels();
  update({ session: await get("session", {}, { essential: true }) });
  startClassBar();
  await joinClass();
}
