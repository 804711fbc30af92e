/** Ties the maps to the network picture: its example is marked, and a place pointed at is sent through it. */
import { get } from "../../state/api.js";
import { oneAtATime } from "../../state/pace.js";
import { isPlaying, state, update, watch } from "../../state/store.js";
import { all, one } from "../../ui/dom.js";
import { isShown, share, writes } from "../../ui/panel.js";
import { movedByKey, pixelsBetween, placeUnder, put } from "./frame.js";

const REACH = 22; // pixels from a pinned place within which a click lets it go
const REST_MS = 60;
const PINNED_REST_MS = 1000; // while the run plays; a whole class may be asking

/** Where the mouse or the keyboard's cursor is. @type {number[] | null} */
let hovered = null;
/** A click or tap pins a place, which followers see too. @type {() => number[] | null} */
const pinned = () => state.shared.pinned ?? null;

const hasPicture = () => all(document, "[data-panel=network]").some(isShown);
const isActive = () => state.data?.kind === "map" && !state.editing && hasPicture();
const wanted = () => ((hovered ?? pinned()) && isActive() ? (hovered ?? pinned()) : null);

let loaded = "";
const load = oneAtATime(
  async () => {
    const [{ run, picture }, place] = [state, wanted()];
    if (!run || !picture || !place) return;
    const query = { x: place[0], y: place[1], step: picture.step, example: picture.example };
    const key = JSON.stringify([run.id, query]);
    if (key === loaded) return;
    loaded = key;
    const probe = await get(`runs/${run.id}/probe`, query).catch(() => null);
    if (state.run?.id === run.id && wanted()) update({ probe });
  },
  () => (!hovered && isPlaying() ? PINNED_REST_MS : REST_MS),
);

function sync() {
  if (wanted() && state.picture && state.online) return load();
  loaded = "";
  update({ probe: null });
}
watch(["picture", "shared", "editing", "data", "online", "scene"], sync);

/** @param {HTMLElement} root the maps' panel */
export function mountPointing(root) {
  const frames = all(root, ".frame");
  const unpin = one(root, "[name=unpin]");
  unpin.addEventListener("click", () => share({ pinned: null }));
  const redraw = writes(root, ["picture", "probe", "data", "editing", "shared", "results"], () => {
    const { picture, probe } = state;
    const data = isActive() ? state.data : null;
    const isDrawn = data && picture && !probe && picture.index < data.points.y.length;
    const example = isDrawn ? data.points.x.map((axis) => axis[picture.index]) : null;
    for (const frame of frames) {
      put(one(frame, ".example"), data, frame.closest("[data-network=dropout]") ? example : null);
      put(one(frame, ".pointed"), data, wanted());
      frame.classList.toggle("live", Boolean(data) || state.editing);
      frame.tabIndex = data || state.editing ? 0 : -1;
    }
    unpin.hidden = !data || !pinned();
    root.classList.toggle("marks-example", Boolean(data) && unpin.hidden);
  });

  /** @param {number[] | null} place */
  function hover(place) {
    hovered = place;
    sync();
    redraw();
  }
  for (const frame of frames) {
    const under = (/** @type {MouseEvent} */ event) =>
      state.data && isActive() ? placeUnder(frame, state.data, event) : null;
    /** @param {number[] | null} place */
    const pin = (place) => {
      const [before, { data }] = [pinned(), state];
      if (!place || !data) return;
      share({ pinned: before && pixelsBetween(frame, data, before, place) <= REACH ? null : place });
    };
    frame.addEventListener("pointermove", (event) => event.pointerType === "mouse" && hover(under(event)));
    frame.addEventListener("pointerleave", () => hover(null));
    frame.addEventListener("blur", () => hover(null));
    frame.addEventListener("click", (event) => pin(under(event)));
    frame.addEventListener("keydown", (event) => {
      if (!state.data || !isActive()) return;
      const moved = movedByKey(state.data, hovered, event.key);
      if (moved) hover(moved);
      else if (event.key === "Enter") pin(hovered);
      else if (event.key === "Escape") share({ pinned: null });
      else return;
      event.preventDefault();
    });
    frame.addEventListener("mousedown", (event) => event.preventDefault()); // no focus, so the arrow keys still step
  }
}
