/** How others get to see this page. */
import { apiUrl } from "../api.js";
import { one, write } from "../dom.js";
import { count } from "../format.js";
import { draws } from "../panel.js";
import { state } from "../store.js";

/** @param {HTMLElement} root */
export function mount(root) {
  const link = /** @type {HTMLInputElement} */ (one(root, "input"));
  link.addEventListener("focus", () => link.select());
  draws(root, ["session", "tick"], () => {
    const { session, tick } = state;
    const address = session?.classroom && session.join_url;
    one(root, ".join").hidden = !address;
    one(root, ".alone").hidden = Boolean(address);
    if (link.value !== location.href) link.value = location.href;
    if (!address) return;
    /** @type {HTMLImageElement} */ (one(root, "img")).src ||= apiUrl("join.svg").href;
    write(one(root, ".address"), address.replace(/^http:\/\/|\/$/g, ""));
    write(one(root, ".count"), session.presenter && tick ? `${count(tick.viewers ?? 0)} watching` : "");
  });
}
