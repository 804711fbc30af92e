/**
 * The Experiments page. Its address holds `id` for a result, or `name` with `run` or `dataset` to preselect;
 * `start` then starts it too.
 */
import { get, getOrMake, send } from "../state/api.js";
import { follower } from "../state/experiment.js";
import { oneAtATime, sleep } from "../state/pace.js";
import { startedAt } from "../state/runs.js";
import { state, watch } from "../state/store.js";
import { deleteWithUndo, isDeleted } from "../state/trash.js";
import { choice, make, one, write } from "../ui/dom.js";
import { notify, on, once } from "../ui/notice.js";
import { share } from "../ui/panel.js";
import { startShell } from "../ui/shell.js";
import { showNumbers } from "./experiments/numbers.js";
import { requestForm } from "./experiments/request.js";
import { resultCard } from "./experiments/result.js";

/** @import { Experiment, Kind, Listed, Run } from "api" */

const LIST_POLL_MS = 2000;

const address = new URL(location.href);
const [card, numbers, kept] = ["#result", "#numbers", "#history"].map((id) => one(document, id));
/** @type {[Kind[], void]} */
const [kinds] = await Promise.all([get("experiments/catalog"), startShell()]);
const kindNamed = (/** @type {string | null} */ name) => kinds.find((each) => each.name === name) ?? kinds[0];

/** The experiment that the tabs and the form are turned to. @type {Kind | null} */
let kind = null;
/** The result on screen, unless that is an example. @type {string | null} */
let chosenId = null;

const showResult = resultCard(card);
const tabs = one(document, ".kinds");
tabs.replaceChildren(
  ...kinds.map(({ name, title }) => make("button", { className: "quiet", value: name }, title)),
);
const markTab = choice(tabs, showExample);
const form = await requestForm(one(document, "#request"), address.searchParams, (experiment) => {
  open(experiment.id, async () => experiment);
  card.scrollIntoView({ block: "nearest" });
});

const follow = follower(
  (experiment) => {
    const ended = card.dataset.status === "running" && experiment.status !== "running";
    show(kindNamed(experiment.name), experiment);
    if (ended) list();
  },
  (message) => write(one(card, ".problem"), message),
);

/**
 * @param {Kind} next
 * @param {Experiment | null} experiment
 */
function show(next, experiment) {
  if (next !== kind) form.turn(next);
  kind = next;
  markTab(kind.name);
  showResult(kind, experiment, chosenId === null);
  numbers.hidden = !experiment;
  if (experiment) showNumbers(numbers, experiment.result);
}

/** @param {string} name */
function showExample(name) {
  const next = kindNamed(name);
  choose(null, next.name);
  show(next, null);
  follow(next.own_settings ? null : () => getOrMake(`experiments/examples/${next.name}`));
}

/**
 * @param {string} id
 * @param {() => Promise<Experiment>} ask
 */
function open(id, ask = () => get(`experiments/${encodeURIComponent(id)}`)) {
  choose(id, null);
  return follow(ask);
}

/**
 * @param {string | null} id
 * @param {string | null} name
 */
function choose(id, name) {
  chosenId = id;
  for (const [key, value] of Object.entries({ id, name })) {
    if (value) address.searchParams.set(key, value);
    else address.searchParams.delete(key);
  }
  history.replaceState(null, "", address);
  write(one(card, ".problem"), "");
  list();
  if (!state.following) share({ experiment: { id, name } });
}

let listed = "";
const list = oneAtATime(async () => {
  /** @type {Listed[] | null} */
  const stored = await get("experiments").catch(() => null);
  if (!stored) return;
  const own = stored.filter(({ id }) => !isDeleted(`experiments/${id}`));
  if (own.some((each) => each.status === "running")) listSoon();
  if (listed === JSON.stringify([own, chosenId])) return;
  listed = JSON.stringify([own, chosenId]);
  one(kept, "ul").replaceChildren(...own.map(row));
  one(kept, ".empty").hidden = own.length > 0;
});
const listSoon = oneAtATime(() => sleep(LIST_POLL_MS).then(list));

/** @param {Listed} experiment */
function row({ id, name, status, setup, created }) {
  const title = `${kindNamed(name).title}${status === "finished" ? "" : `, ${status}`}`;
  const note = (/** @type {string} */ text) => make("span", { className: "note" }, text);
  const about = [make("b", {}, title), note(setup), note(startedAt(/** @type {Run} */ ({ created })))];
  const remove = make("button", { className: "mini", ariaLabel: `Delete ${title}`, title: "Delete" }, "×");
  once(remove, "click", () => {
    const wasShown = id === chosenId;
    deleteWithUndo(`experiments/${id}`, `the experiment ${kindNamed(name).title}`, () =>
      wasShown ? open(id) : list(),
    );
    if (wasShown) showExample(name);
    else list();
  });
  return make(
    "li",
    { ariaCurrent: String(id === chosenId) },
    make("button", { className: "quiet open", onclick: () => open(id) }, ...about),
    remove,
  );
}

on(one(card, ".cancel"), "click", () => send("POST", `experiments/${chosenId}/cancel`));

/** The address forgets `start` first, so that neither a reload nor Back starts it again. */
async function startAsAsked() {
  const asked = kindNamed(address.searchParams.get("name"));
  address.searchParams.delete("start");
  choose(null, asked.name);
  show(asked, null);
  const refusal = await form.start();
  if (refusal) write(one(card, ".problem"), refusal);
}

function showPresenters() {
  const shown = state.following && state.shared.experiment;
  if (shown?.id && shown.id !== chosenId) open(shown.id);
  else if (shown?.name && (chosenId || shown.name !== kind?.name)) showExample(shown.name);
}
watch(["shared"], showPresenters);

const linked = address.searchParams.get("id");
if (!linked && address.searchParams.has("start")) await startAsAsked();
else if (state.following && state.shared.experiment) showPresenters();
else if (linked) await open(linked);
if (!kind && !(chosenId && chosenId !== linked)) {
  const problem = one(card, ".problem").textContent;
  showExample(address.searchParams.get("name") ?? "");
  if (problem) notify(problem);
}
