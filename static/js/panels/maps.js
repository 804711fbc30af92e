/** Each network's answers and test error, side by side. */

import { state } from "../state/store.js";
import { datasetTitle, watchTitles } from "../state/titles.js";
import { all, one, write } from "../ui/dom.js";
import { count, errorName, networkName, percent, shorten } from "../ui/format.js";
import { draws } from "../ui/panel.js";
import { drawPredictions } from "../ui/predictions.js";
import { canTrain } from "./maps/editing.js";
import { mountEditor } from "./maps/editor.js";
import { legend } from "./maps/legend.js";
import { mountPointing } from "./maps/pointing.js";

const SHORT_NAME = "Without dropout".length;

/** @param {HTMLElement} root */
export function mount(root) {
  const only = root.dataset.networks?.split(" ");
  const figures = all(root, "[data-network]");
  draws(
    one(root, ".row"),
    ["results", "data", "draft"],
    () => {
      const { draft, run } = state;
      const [data, results] = [draft ?? state.data, draft ? null : state.results];
      document.body.classList.toggle("untrained", Boolean(draft) && !canTrain());
      if (!data || !run || !(results || state.editing)) return;
      const names = run.networks.filter((name) => only?.includes(name) ?? true);
      for (const figure of figures) figure.hidden = !names.some((name) => name === figure.dataset.network);
      const titles = names.map((name) => root.dataset.title ?? networkName(name, run));
      const longest = titles.reduce((a, b) => (b.length > a.length ? b : a), "");
      one(root, ".row").classList.toggle("long-names", longest.length > SHORT_NAME);
      const labels = names.map((network, i) => {
        const outcome = results?.networks[network];
        const figure = one(root, `[data-network=${network}]`);
        const name = titles[i];
        const [error, measure] = [
          outcome ? percent(outcome.scores.test_error) : "…",
          `test ${errorName(data)}`,
        ];
        write(one(figure, "h2 span"), name);
        one(figure, "h2").dataset.longest = longest;
        one(figure, ".error").classList.toggle("hint", !outcome);
        write(one(figure, ".error b"), error);
        write(one(figure, ".error span"), data.classes.length ? measure : "unexplained");
        return `${name}: ${results ? `${error} ${measure} after step ${count(results.step)}` : "not trained yet"}`;
      });
      // The figures come after all the words, so that the page is laid out once and each has its final size.
      for (const [i, network] of names.entries()) {
        const box = one(root, `[data-network=${network}] .predictions`);
        drawPredictions(box, data, results?.networks[network]?.sketch ?? null, { network, label: labels[i] });
      }
      if (draft) root.dataset.caption = "Edited points, not yet trained on";
      else delete root.dataset.caption;
      root.dataset.step = results ? String(results.step) : "";
    },
    3,
  );
  const redrawLegend = draws(root, ["data"], async () => {
    const { data, run } = state;
    if (!data) return;
    const title = shorten(await datasetTitle(run?.settings.dataset ?? ""), 20);
    if (data !== state.data) return;
    one(root, ".legend").replaceChildren(...legend(data, title));
    write(one(root, ".about"), data.note ?? "");
  });
  watchTitles(redrawLegend);
  mountPointing(root);
  if (root.dataset.editable) mountEditor(root);
}
