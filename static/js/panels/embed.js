/** The code that puts this scene, or one of this run's panels, in another site's page. */
import { state } from "../state/store.js";
import { all, make, one } from "../ui/dom.js";
import { copy, on } from "../ui/notice.js";
import { writes } from "../ui/panel.js";

/** @param {HTMLElement} root */
export function mount(root) {
  const what = /** @type {HTMLSelectElement | null} */ (root.querySelector("select"));
  const code = /** @type {HTMLTextAreaElement} */ (one(root, "textarea"));
  for (const card of what ? all(document, "main .card") : []) {
    const value = one(card, "[data-panel]").dataset.panel;
    what?.append(make("option", { value, selected: value === state.panel }, card.ariaLabel ?? ""));
  }
  const redraw = writes(root, ["run", "tick", "scene"], () => {
    const address = new URL(location.href);
    address.searchParams.delete("run"); // it is stored in this browser alone
    address.hash = what?.value ? `embed=${what.value}` : "embed";
    const frame = make("iframe", { src: address.href, title: document.title, width: "100%", height: "640" });
    frame.setAttribute("loading", "lazy");
    frame.setAttribute("style", "border:0");
    const text = frame.outerHTML;
    if (code.value !== text) code.value = text;
  });
  if (what) on(what, "change", redraw);
  on(one(root, "button"), "click", async () => {
    code.select();
    await copy(code.value, "Copied. Paste it into your page’s HTML.");
  });
}
