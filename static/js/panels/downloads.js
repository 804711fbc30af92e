/** Downloads of a run's numbers, and code that repeats it. Figures are in slides.js. */
import { holdAt } from "../state/actions.js";
import { apiUrl, get } from "../state/api.js";
import { state, until } from "../state/store.js";
import { all, make, one, whenToggled, write } from "../ui/dom.js";
import { count } from "../ui/format.js";
import { copy, on, reportingErrors } from "../ui/notice.js";

const MASK_NUMBERS = 1_000_000; // the masks offered are the latest that fit a student's limit, in app/quotas.py

/** @param {HTMLElement} root */
export function mount(root) {
  const dialog = /** @type {HTMLDialogElement} */ (root.closest("dialog"));

  async function fill() {
    if (state.picture) await holdAt(state.picture.step);
    await until(
      ["picture", "results"],
      () => state.following || state.results?.step === state.picture?.step,
      3000,
    );
    const { run, picture } = state;
    if (!run || !picture) return;
    const { step, example } = picture;
    const steps = Math.max(1, Math.min(10_000, Math.floor(MASK_NUMBERS / run.mask_numbers)));
    const first = Math.max(1, step + 1 - steps);
    const url = (/** @type {string} */ path, query = {}) => apiUrl(`runs/${run.id}/${path}`, query).href;
    /** @type {(text: string, href: string) => HTMLElement} */
    const link = (text, href) => make("a", { className: "button", href, download: "" }, text);
    const masks = ["csv", "npz", "json"].map((format) =>
      link(format.toUpperCase(), url("masks", { first, last: step, format })),
    );
    one(root, ".numbers").replaceChildren(
      ...(step
        ? [
            row(`Masks, steps ${count(first)} to ${count(step)}`, masks),
            row("Curves of the whole run", [link("CSV", url("metrics", { format: "csv" }))]),
            row(`Weights after step ${count(step)}`, [link("NPZ", url("weights", { step }))]),
          ]
        : []),
      row("The whole run, to open elsewhere", [link("Export", url("export"))]),
    );
    const needed = new URLSearchParams(run.query);
    const recipe = Object.entries({ ...run.initial_settings, changes: run.changes });
    const body = JSON.stringify(Object.fromEntries(recipe.filter(([name]) => needed.has(name))));
    const again = `curl ${apiUrl("runs")} -H 'Content-Type: application/json' -d '${body}'`;
    const mask = `curl '${url("mask", { step: step || null, example: example || null })}'`;
    write(one(root, ".curl pre"), `# This mask\n${mask}\n# The same run again\n${again}`);
    write(one(root, ".pytorch pre"), await get(`runs/${run.id}/pytorch`, { step: step || null }));
  }

  for (const block of all(root, ".code")) {
    on(one(block, "button"), "click", async () => {
      const code = one(block, "pre");
      getSelection()?.selectAllChildren(code);
      await copy(code.textContent ?? "");
    });
  }
  whenToggled(dialog, () => dialog.open && reportingErrors(fill)());
  reportingErrors(fill)();
}

/** @type {(name: string, buttons: HTMLElement[]) => HTMLElement} */
const row = (name, buttons) => make("li", {}, make("span", {}, name), ...buttons);
