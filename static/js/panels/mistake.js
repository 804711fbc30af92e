/** Break it on purpose: a classic bug's one wrong line, and the damage that it does. */
import { restart, startRun } from "../state/actions.js";
import { get } from "../state/api.js";
import { oneAtATime } from "../state/pace.js";
import { state, watch } from "../state/store.js";
import { part, say } from "../ui/analysis.js";
import { drawOutcome, figuresOf } from "../ui/charts.js";
import { choice, one, write } from "../ui/dom.js";
import { notify, once, reportingErrors } from "../ui/notice.js";
import { draws, share } from "../ui/panel.js";

/** @import { Mistake } from "api" */

/** @param {HTMLElement} root */
export function mount(root) {
  /** Those of the run's method. @type {Mistake[]} */
  let mistakes = [];
  let loaded = "";
  /** @type {() => void} */
  let redraw;
  const load = oneAtATime(
    reportingErrors(async () => {
      const method = state.run?.settings.method ?? "bernoulli";
      if (method === loaded) return;
      mistakes = await get("mistakes", { method });
      loaded = method;
      redraw ??= show(root, () => mistakes);
      redraw();
    }),
  );
  watch(["online", "run"], load);
  load();
}

/** @type {(root: HTMLElement, mistakes: () => Mistake[]) => () => void} */
function show(root, mistakes) {
  const chosen = () =>
    state.shared.mistake ?? state.run?.settings.mistake ?? mistakes().find(({ refusal }) => !refusal)?.name;
  const described = () => mistakes().find(({ name }) => name === chosen()) ?? mistakes()[0];
  const mark = choice(one(root, ".choice"), (mistake) => share({ mistake }));
  once(one(root, ".preset"), "click", () => startRun(described().example));
  once(one(root, ".own"), "click", () => restart({ mistake: chosen() }));
  once(one(root, ".mend"), "click", async () => {
    const mistake = chosen();
    await restart({ mistake: null });
    share({ mistake }); // a new run clears the choice
    notify("Mended: the run starts again, with the right line.");
  });

  const [code, damage] = [part(root, "code"), part(root, "damage")];
  const redraw = draws(root, ["shared", "run"], () => {
    const mistake = described();
    mark(mistake.name);
    write(one(code, ".gate"), mistake.gate.code.replace("return ", "").replaceAll("self.", ""));
    write(one(code, ".rule span"), mistake.rule);
    write(one(code, ".rule .torch"), mistake.rule_in_pytorch);
    write(one(damage, ".refusal"), mistake.refusal ?? "");
    one(damage, ".own").toggleAttribute("disabled", Boolean(mistake.refusal));
    write(one(code, ".summary"), mistake.summary);
    for (const side of /** @type {const} */ (["right", "wrong"])) {
      write(one(code, `.${side} .function`), mistake.function);
      write(one(code, `.${side} mark`), mistake[side].code);
      write(one(code, `.${side} .pytorch code`), mistake.pytorch[side]);
      write(one(code, `.${side} .where`), `${mistake[side].file}, line ${mistake[side].number}`);
    }
    const isRunning = state.run?.settings.mistake === mistake.name;
    one(damage, ".masks-on").hidden = mistake.name !== "dropout_at_test";
    one(damage, ".offer").hidden = isRunning;
    one(damage, ".outcome").hidden = !isRunning;
  });

  draws(one(damage, ".outcome"), ["results", "data"], () => {
    const { results, data } = state;
    one(damage, ".outcome").classList.toggle("waiting", !results?.networks.correct);
    if (!results?.networks.correct || !data) return;
    say(damage, results.verdict);
    for (const [network, figure] of figuresOf(damage, ["dropout", "correct"])) {
      const { sketch, scores } = results.networks[network];
      drawOutcome(figure, data, { sketch, error: scores.test_error }, network);
    }
    root.dataset.step = String(results.step);
  });
  return redraw;
}
