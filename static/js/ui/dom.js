/**
 * The element that the markup promises.
 * @template {Element} [T=HTMLElement]
 * @param {ParentNode} root
 * @param {string} selector
 * @returns {T}
 */
export function one(root, selector) {
  const found = root.querySelector(selector);
  if (!found) throw new Error(`The page has no ${selector}`);
  return /** @type {T} */ (found);
}

/**
 * @template {Element} [T=HTMLElement]
 * @param {ParentNode} root
 * @param {string} selector
 * @returns {T[]}
 */
export const all = (root, selector) => /** @type {T[]} */ ([...root.querySelectorAll(selector)]);

/**
 * A new element. Strings among the children stay text.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * A new SVG element.
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * Sets text, and disturbs the page as little as it can: replacing a node has the browser match styles again.
 * @param {Element} element
 * @param {string} text
 */
export function write(element, text) {
  const { firstChild, lastChild, textContent } = element;
  if (textContent === text) return;
  if (text && firstChild instanceof Text && firstChild === lastChild) firstChild.data = text;
  else element.textContent = text;
}

/**
 * Wires a `.choice` group of buttons, each with a `value`.
 * @param {HTMLElement} group
 * @param {(value: any) => void} choose
 * @returns {(value: string | null) => void} marks the chosen one
 */
export function choice(group, choose) {
  const buttons = /** @type {HTMLButtonElement[]} */ (all(group, "button"));
  for (const button of buttons) button.addEventListener("click", () => choose(button.value));
  return (value) => {
    for (const button of buttons) button.setAttribute("aria-pressed", String(button.value === value));
  };
}

/**
 * Calls `react` whenever a dialog opens or closes. Safari sends a dialog `toggle` events only from version 26.
 * @param {HTMLDialogElement} dialog
 * @param {(open: boolean) => unknown} react
 */
export const whenToggled = (dialog, react) =>
  new MutationObserver(() => react(dialog.open)).observe(dialog, { attributeFilter: ["open"] });
