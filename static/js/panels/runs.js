/** Stored runs: reopen, rename, delete, and open one from a file. */
import { openRun, startRun } from "../actions.js";
import { get, send } from "../api.js";
import { datasetTitle } from "../data/title.js";
import { one } from "../dom.js";
import { count, keepAndDrop } from "../format.js";
import { telling } from "../notice.js";
import { state } from "../store.js";
/** @import { Run } from "../types.js" */

/** @param {HTMLElement} root */
export function mount(root) {
  const dialog = /** @type {HTMLDialogElement} */ (root.closest("dialog"));
  const template = /** @type {HTMLTemplateElement} */ (one(root, "template"));

  async function list() {
    /** @type {Run[]} */
    const runs = await get("runs");
    one(root, "ul").replaceChildren(...(await Promise.all(runs.map(row))));
    one(root, ".empty").hidden = runs.length > 0;
  }

  /** @param {Run} run */
  function open(run) {
    openRun(run);
    dialog.close();
  }

  /** @param {Run} run */
  async function row(run) {
    const item = /** @type {DocumentFragment} */ (template.content.cloneNode(true));
    const { dataset, hidden, keep, seed, mistake } = run.settings;
    const facts = [
      new Date(1000 * run.created).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }),
      await datasetTitle(dataset),
      hidden.join("-"),
      keepAndDrop(keep),
      `seed ${seed}`,
      mistake && `mistake: ${mistake}`,
    ];
    one(item, ".about").textContent =
      `${facts.filter(Boolean).join(" · ")} · step ${count(run.step)}, ${run.status}`;
    one(item, "li").ariaCurrent = String(run.id === state.run?.id);
    const name = /** @type {HTMLInputElement} */ (one(item, "input"));
    name.value = run.name ?? "";
    name.addEventListener(
      "change",
      telling(() => send("PATCH", `runs/${run.id}`, { name: name.value.trim() || null })),
    );
    one(item, ".open").addEventListener(
      "click",
      telling(async () => open(await get(`runs/${run.id}`))),
    );
    one(item, ".delete").addEventListener(
      "click",
      telling(async () => {
        if (name.value && !confirm(`Delete "${name.value}" for good?`)) return;
        if (run.id === state.run?.id) {
          const other = (await get("runs")).find((/** @type {Run} */ each) => each.id !== run.id);
          await (other ? openRun(other) : startRun({}));
        }
        await send("DELETE", `runs/${run.id}`);
        await list();
      }),
    );
    return item;
  }

  const file = /** @type {HTMLInputElement} */ (one(root, "[type=file]"));
  file.addEventListener(
    "change",
    telling(async () => {
      const chosen = file.files?.[0];
      if (chosen) open(await send("POST", "runs/import", chosen).finally(() => (file.value = "")));
    }),
  );
  dialog.addEventListener("toggle", () => dialog.open && telling(list)());
  telling(list)();
}
