/**
 * Keyboard shortcuts that give way to an open dialog, and to whatever has the focus.
 * Only the keys that move back and forth repeat while held.
 * @param {Record<string, () => unknown>} actions by `KeyboardEvent.key`
 */
export function shortcuts(actions) {
  document.addEventListener("keydown", (event) => {
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!action || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.querySelector("dialog[open]") || belongsToFocus(event)) return;
    event.preventDefault();
    if (!event.repeat || /^(Arrow|Page)/.test(event.key)) action();
  });
}

/** @param {KeyboardEvent} event */
function belongsToFocus({ key, shiftKey, target }) {
  const isIn = (/** @type {string} */ selector) => Boolean(/** @type {Element} */ (target).closest(selector));
  if (key.startsWith("Page")) return false; // a presentation remote sends these
  if (isIn("select, textarea, input:not([type=range], [type=checkbox])")) return true;
  if (key === " ") return isIn("button, summary, [type=checkbox]");
  if (key === "Home" || key === "End") return isIn("[type=range]");
  return key.startsWith("Arrow") && isIn(shiftKey ? "[type=range]" : "[type=range]:not([name=step])");
}

// A control that was worked by mouse or finger lets go of the focus, or Space would press it again.
let byPointer = false;
addEventListener(
  "pointerdown",
  () => {
    byPointer = true;
  },
  true,
);
addEventListener(
  "keydown",
  () => {
    byPointer = false;
  },
  true,
);
const WORKED = { click: "button, [type=checkbox], [type=range]", change: "select, [type=range]" };
for (const [type, controls] of Object.entries(WORKED)) {
  addEventListener(type, ({ target }) => {
    const control = /** @type {Element} */ (target).closest(controls);
    if (byPointer && control instanceof HTMLElement && !control.closest("dialog")) control.blur();
  });
}
