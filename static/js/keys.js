/**
 * Keyboard shortcuts that give way to whatever has the focus.
 * @param {Record<string, () => unknown>} actions by `KeyboardEvent.key`
 */
export function shortcuts(actions) {
  document.addEventListener("keydown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!action || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.closest("dialog, select, textarea, input:not([type=range], [type=checkbox])")) return;
    if (event.key === " " && target.closest("button, summary, [type=checkbox]")) return;
    if (event.key.startsWith("Arrow") && target.closest("[type=range]")) return;
    event.preventDefault();
    action();
  });
}
