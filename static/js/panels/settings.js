/** Every setting, in a form that the server draws from its table. */

import { change, restart, viewedSettings } from "../actions.js";
import { parseSetting } from "../address.js";
import { ApiError } from "../api.js";
import { datasetTitle } from "../data/title.js";
import { all, one, write } from "../dom.js";
import { keepAndDrop } from "../format.js";
import { state, watch } from "../store.js";
/** @import { Settings } from "../types.js" */

/** @param {HTMLElement} root */
export function mount(root) {
  const dialog = /** @type {HTMLDialogElement} */ (root.closest("dialog"));
  const form = /** @type {HTMLFormElement} */ (one(root, "form"));
  const fields = /** @type {HTMLInputElement[]} */ (all(form, "input, select"));
  const apply = /** @type {HTMLButtonElement} */ (one(form, "[value=change]"));
  const problem = one(root, ".problem");
  /** @type {Settings} */
  let shown = {};

  const text = (/** @type {string} */ name) => [shown[name] ?? ""].flat().join(", ");
  const edited = () => fields.filter((field) => field.value !== text(field.name));

  function fill() {
    shown = viewedSettings();
    for (const field of fields) field.value = text(field.name);
    datasetTitle(shown.dataset).then((title) => write(one(form, ".dataset"), title));
    for (const label of all(form, "[data-only-for]")) {
      label.hidden = !label.dataset.onlyFor?.split(" ").includes(shown.dataset);
    }
    write(problem, "");
    refresh();
  }

  function refresh() {
    apply.disabled = !edited().length || !edited().every((field) => "live" in field.dataset);
    for (const field of fields) field.ariaInvalid = null;
    for (const hint of all(form, "[data-drop]")) {
      const field = /** @type {HTMLInputElement} */ (one(form, `[name=${hint.dataset.drop}]`));
      const keep = parseSetting(field.name, field.value);
      write(hint, [keep].flat().every((k) => k > 0 && k <= 1) ? keepAndDrop(keep) : "from 0.01 to 1");
    }
  }

  form.addEventListener("input", refresh);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const settings = Object.fromEntries(
      edited().map(({ name, value }) => [name, parseSetting(name, value.trim())]),
    );
    try {
      await (event.submitter === apply
        ? change(settings)
        : restart({ ...shown, paused: false, ...settings }));
      dialog.close();
    } catch (error) {
      write(problem, /** @type {Error} */ (error).message);
      const wrong = error instanceof ApiError && fields.find((field) => field.name === error.field);
      if (wrong) Object.assign(wrong, { ariaInvalid: "true" }).focus();
    }
  });
  new ResizeObserver(() => dialog.open || fill()).observe(root);
  let id = state.run?.id;
  watch(["run", "step"], () => {
    if (id !== state.run?.id) dialog.close();
    id = state.run?.id;
    if (!dialog.open) fill();
  });
  fill();
}
