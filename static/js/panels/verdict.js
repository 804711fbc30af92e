/** One sentence on what the numbers say. */
import { one, write } from "../dom.js";
import { draws } from "../panel.js";
import { verdict } from "../results.js";
import { state } from "../store.js";

/** @param {HTMLElement} root */
export function mount(root) {
  draws(
    root,
    ["portrait", "data", "metrics", "run"],
    () => {
      const { portrait, data, run } = state;
      if (!portrait || !data) return;
      const [headline, detail] = verdict(portrait, data, portrait.step >= run?.settings.steps);
      write(one(root, "b"), headline);
      write(one(root, "span"), detail);
    },
    4,
  );
}
