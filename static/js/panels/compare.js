/** The choice of method, and of the rival that it is compared with. */
import { restart, viewedSettings } from "../state/actions.js";
import { get } from "../state/api.js";
import { all, one, whenToggled, write } from "../ui/dom.js";
import { settingText } from "../ui/format.js";
import { once } from "../ui/notice.js";

/** @import { Fields } from "../state/actions.js" */

const METHODS = ["bernoulli", "gaussian", "dropconnect"];

/**
 * The setting `rival` that an option stands for. A rival with dropout has the run's keeps, unless it states its own.
 * @param {string} option
 * @param {unknown} amount
 * @param {Fields} settings the run's
 * @returns {Fields}
 */
function rivalOf(option, amount, { keep, input_keep }) {
  const inputs = input_keep < 1 ? { input_keep } : {};
  if (option === "none") return {};
  if (option === "keep") return { keep: amount, ...inputs };
  return METHODS.includes(option) ? { method: option, keep, ...inputs } : { [option]: amount };
}

/** @param {HTMLElement} root */
export function mount(root) {
  const dialog = /** @type {HTMLDialogElement} */ (root.closest("dialog"));
  const [form, problem] = [one(root, "form"), one(root, ".problem")];
  const options = all(root, ".rival li").map((row) => {
    const [radio, amount] = /** @type {[HTMLInputElement, HTMLInputElement?]} */ (all(row, "input"));
    amount?.addEventListener("input", () => (radio.checked = true));
    return { name: radio.value, row, radio, amount };
  });
  const [none, mixture] = [options[0], options[options.length - 1]];
  const chosen = () => options.find(({ radio }) => radio.checked) ?? none;
  const method = () => /** @type {HTMLInputElement} */ (one(root, ".own :checked")).value;

  function fill() {
    const settings = viewedSettings();
    if (!settings.method) return;
    const rival = settings.rival ?? {};
    const isCurrent = (/** @type {{name: string}} */ { name }) =>
      name !== settings.method && settingText(rivalOf(name, rival[name], settings)) === settingText(rival);
    const { name, radio, amount } = options.find(isCurrent) ?? mixture;
    radio.checked = true;
    if (amount) amount.value = settingText(rival[name] ?? rival);
    /** @type {HTMLInputElement} */ (one(root, `.own [value=${settings.method}]`)).checked = true;
    refresh();
  }

  function refresh() {
    for (const { name, row } of options) row.hidden = name === method();
    if (chosen().row.hidden) none.radio.checked = true;
    for (const { radio, amount } of options)
      if (amount) Object.assign(amount, { required: radio.checked, ariaInvalid: null });
    write(problem, "");
  }

  form.addEventListener("input", refresh);
  once(form, "submit", async () => {
    const { name, amount } = chosen();
    const rival = name === mixture.name ? amount?.value : rivalOf(name, amount?.value, viewedSettings());
    try {
      await restart(await get("settings", { method: method(), rival: settingText(rival) }));
      dialog.close();
    } catch (error) {
      write(problem, /** @type {Error} */ (error).message);
      if (amount) Object.assign(amount, { ariaInvalid: "true" }).focus();
    }
  });
  whenToggled(dialog, fill);
  fill();
}
