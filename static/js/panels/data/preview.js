/** What was understood of an upload, and the choices that change it. */
import { get, send } from "../../state/api.js";
import { setTitle } from "../../state/titles.js";
import { deleteWithUndo, emptyTrash } from "../../state/trash.js";
import { all, choice, make, one, write } from "../../ui/dom.js";
import { count } from "../../ui/format.js";
import { notify, once } from "../../ui/notice.js";
import { mountFileChoices } from "./file.js";

/** @import { ColumnPreview, Preview } from "api" */

const figure = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 5 }).format;

/**
 * @param {number} number
 * @param {string} noun
 */
export const several = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

/**
 * @param {HTMLElement} root
 * @param {{train: (id: string) => Promise<unknown>, leave: () => void, list: () => void}} actions
 * @returns {(upload: Preview) => void} shows an upload
 */
export function mountPreview(root, { train, leave, list }) {
  const name = /** @type {HTMLInputElement} */ (one(root, "[name=name]"));
  const target = /** @type {HTMLSelectElement} */ (one(root, "[name=target]"));
  const problem = one(root, ".problem");
  const choose = /** @type {HTMLAnchorElement} */ (one(root, ".choose"));
  /** @type {Preview} */
  let shown;
  /** Steps take their turn, so that a run starts on the reading that was asked for last. */
  let queue = Promise.resolve();

  /** @param {() => Promise<unknown>} step */
  function inTurn(step) {
    queue = queue.then(async () => {
      write(problem, "");
      await step().catch((error) => {
        show(shown);
        write(problem, error.message);
      });
    });
    return queue;
  }

  /** @param {() => object} change */
  const revise = (change) =>
    inTurn(async () => {
      await emptyTrash(); // a copy may need the room
      const { id } = shown;
      show(await send("PATCH", `datasets/${id}`, change()));
      if (shown.id !== id)
        notify(
          `Earlier runs still need this data unchanged, so your change is saved as a copy: ${shown.name}.`,
        );
    });
  const showFile = mountFileChoices(one(root, ".file"), (change) => revise(() => change));
  const markTask = choice(one(root, ".choice"), (task) => revise(() => ({ task })));

  /** @param {Preview} upload */
  function show(upload) {
    const focused = root.querySelector("tbody :focus")?.getAttribute("name");
    shown = upload;
    setTitle(upload.id, upload.name);
    if (document.activeElement !== name) name.value = upload.name;
    choose.href = `experiments?${new URLSearchParams({ name: "choose", dataset: upload.id, start: "1" })}`;
    showFile(upload.file);
    write(one(root, ".guess"), upload.guess ?? "");
    const usable = upload.columns.filter(({ kind }) => kind !== "unusable");
    target.replaceChildren(...usable.map((column) => new Option(column.name, column.name)));
    target.value = upload.target;
    markTask(upload.task);
    write(problem, "");
    write(one(root, ".summary"), summary(upload));
    one(root, ".classes").replaceChildren(...targetFacts(upload));
    one(root, "tbody").replaceChildren(...upload.columns.map(row));
    one(root, ".notes").replaceChildren(...upload.notes.map((note) => make("li", {}, note)));
    all(root, "tbody [name]")
      .find((control) => control.getAttribute("name") === focused)
      ?.focus();
  }

  /** @param {ColumnPreview} column */
  function row({ name: value, kind, other_kind, gives_away, examples, missing }) {
    const [isTarget, checked] = [value === shown.target, shown.features.includes(value)];
    const box = document.createElement("input");
    Object.assign(box, { type: "checkbox", name: `use ${value}`, checked });
    box.disabled = isTarget || kind === "unusable";
    box.addEventListener("change", () =>
      revise(() => ({
        features: shown.features.filter((each) => each !== value).concat(box.checked ? [value] : []),
      })),
    );
    const readAs = other_kind ? kindChoice(value, kind) : kind;
    const warning = gives_away ? make("b", {}, "⚠ predicts the target by itself") : "";
    const gaps = checked ? shown.filled[value] : missing;
    const fate = checked ? " filled" : isTarget ? " left out" : "";
    return make(
      "tr",
      { className: isTarget ? "target" : checked ? "" : "ignored" },
      make("td", {}, make("label", {}, box, make("span", {}, value))),
      make(
        "td",
        {},
        ...(checked ? [readAs, " ", warning] : [isTarget ? "target" : `ignored: ${shown.ignored[value]}`]),
      ),
      make("td", { className: "values" }, examples.join(" · ")),
      make("td", {}, missing && gaps > 0 ? count(gaps) + fate : ""),
    );
  }

  /**
   * @param {string} column
   * @param {string} kind
   */
  function kindChoice(column, kind) {
    const options = ["number", "category"].map((each) => new Option(each, each, false, each === kind));
    const select = document.createElement("select");
    Object.assign(select, { name: `kind ${column}`, ariaLabel: `Read ${column} as` }).append(...options);
    select.addEventListener("change", () => revise(() => ({ kinds: { [column]: select.value } })));
    return select;
  }

  async function remove() {
    const path = `datasets/${shown.id}`;
    // With runs of one's own on it the server refuses, and that is better heard at once.
    if ((await get(path)).own_runs) await send("DELETE", path);
    else deleteWithUndo(path, shown.name, list);
    leave();
  }

  name.addEventListener("change", () => {
    name.value = name.value.trim() || shown.name;
    const change = { name: name.value };
    revise(() => change);
  });
  target.addEventListener("change", () => {
    const change = { target: target.value };
    revise(() => change);
  });
  choose.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    inTurn(async () => location.assign(choose.href));
  });
  once(one(root, ".train"), "click", () => inTurn(() => train(shown.id)));
  once(one(root, ".delete"), "click", () => inTurn(remove));
  one(root, ".back").addEventListener("click", () => inTurn(async () => leave()));
  return show;
}

/** @param {Preview} upload */
function summary({ rows, train_rows, test_rows, features, inputs, missing }) {
  const split = `${count(rows)} rows: ${count(train_rows)} to train on, ${count(test_rows)} to test.`;
  const encoded = `${several(features.length, "feature")}, ${several(inputs, "input")}.`;
  return `${split} ${encoded} ${missing ? `${several(missing, "missing cell")} filled from the training rows.` : ""}`;
}

/** @param {Preview} upload */
function targetFacts({ classes, target_range: range }) {
  const facts = range ? { lowest: range.min, mean: range.mean, highest: range.max } : classes;
  return Object.entries(facts).map(([name, value]) =>
    make("li", {}, make("span", {}, name), make("b", {}, range ? figure(value) : count(value))),
  );
}
