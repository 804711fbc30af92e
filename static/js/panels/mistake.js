/** Break it on purpose: a classic bug's one wrong line, and the damage that it does. */
import { restart, startRun } from "../actions.js";
import { drawOutcome, figuresOf } from "../analysis/charts.js";
import { part, say } from "../analysis/study.js";
import { get } from "../api.js";
import { choice, one, write } from "../dom.js";
import { telling } from "../notice.js";
import { draws, facts, share } from "../panel.js";
import { verdict } from "../results.js";
import { state } from "../store.js";

/**
 * See app/analysis/mistakes.py.
 * @typedef {{number: number, code: string}} Line
 * @typedef {{name: string, summary: string, function: string, right: Line, wrong: Line}} Mistake
 */

export const mount = telling(async (/** @type {HTMLElement} */ root) => {
  /** @type {Mistake[]} */
  const mistakes = await get("mistakes");
  const chosen = () => state.shared.mistake ?? state.run?.settings.mistake ?? mistakes[0].name;
  const mark = choice(one(root, ".choice"), (mistake) => share({ mistake }));
  one(root, ".preset").addEventListener(
    "click",
    telling(() => startRun({ preset: chosen() })),
  );
  one(root, ".own").addEventListener(
    "click",
    telling(() => restart({ mistake: chosen() })),
  );
  one(root, ".mend").addEventListener(
    "click",
    telling(() => restart({ mistake: null })),
  );

  const [code, damage] = [part(root, "code"), part(root, "damage")];
  draws(root, ["shared", "run"], () => {
    const mistake = mistakes.find(({ name }) => name === chosen()) ?? mistakes[0];
    mark(mistake.name);
    write(one(code, ".summary"), mistake.summary);
    for (const side of /** @type {const} */ (["right", "wrong"])) {
      write(one(code, `.${side} .function`), mistake.function);
      write(one(code, `.${side} mark`), mistake[side].code);
      write(one(code, `.${side} .where`), `core/mistakes.py, line ${mistake[side].number}`);
    }
    const isRunning = state.run?.settings.mistake === mistake.name;
    one(damage, ".offer").hidden = isRunning;
    one(damage, ".outcome").hidden = !isRunning;
  });

  draws(one(damage, ".outcome"), ["portrait", "data"], () => {
    const { portrait, data, run, tick, step } = state;
    if (!portrait?.networks.correct || !data || !run) return;
    const [headline, detail] = verdict(portrait, data, step === null && tick?.status === "finished");
    const harmless =
      run.settings.mistake === "swapped_keep" && [run.settings.keep].flat().every((keep) => keep === 0.5);
    say(damage, headline, harmless ? `${detail} At keep 0.5, keep and drop are the same number.` : detail);
    for (const [network, figure] of figuresOf(damage, ["dropout", "correct"])) {
      const { sketch, scores } = portrait.networks[network];
      drawOutcome(figure, data, { sketch, error: scores.test_error }, network);
    }
    facts({ mistake_verdict: `${headline} ${detail}` });
    root.dataset.step = String(portrait.step);
  });
});
