/** What only the presenter does with votes, and letting their phone in. */
import { send } from "../../state/api.js";
import { all, one } from "../../ui/dom.js";
import { notify, on, once } from "../../ui/notice.js";

export function startLecture() {
  for (const button of all(document, "[name=again]")) {
    const { scene } = /** @type {HTMLElement} */ (button.closest("[data-scene]")).dataset;
    once(button, "click", () => send("POST", `votes/${scene}/rounds`));
  }
  const dialog = one(document, "#lecture");
  const form = dialog.querySelector(".pair");
  if (!(form instanceof HTMLFormElement)) return;

  once(form, "submit", async () => {
    await send("POST", "presenters", { code: form.code.value });
    form.reset();
    notify("That phone is now a presenter.");
  });
  once(one(dialog, ".unpair"), "click", async () => {
    await send("DELETE", "presenters");
    notify("No phone that was let in by a code is a presenter any more.");
  });
  const askFirst = (/** @type {boolean} */ asking) => {
    one(dialog, ".offer").hidden = asking;
    one(dialog, ".confirm").hidden = !asking;
    one(dialog, asking ? ".keep" : ".afresh").focus();
  };
  once(one(dialog, ".afresh"), "click", () => askFirst(true));
  on(one(dialog, ".keep"), "click", () => askFirst(false));
  once(one(dialog, ".delete"), "click", async () => {
    await send("DELETE", "votes");
    askFirst(false);
    notify("The votes are deleted, and every question is open again.");
  });
}
