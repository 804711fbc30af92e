/** The tools that edit a map's points, by mouse, finger or keyboard. */
import { state, watch } from "../../state/store.js";
import { all, choice, one, write } from "../../ui/dom.js";
import { shortenAll } from "../../ui/format.js";
import { on } from "../../ui/notice.js";
import { writes } from "../../ui/panel.js";
import * as editing from "./editing.js";
import { entries, MOST_EDITS, nextIsTest, pointsOf, rewritten } from "./edits.js";
import { movedByKey, pixelsBetween, placeUnder, put } from "./frame.js";

/** @import { Point } from "./edits.js" */

const REACH = 22; // pixels from a point within which a press means that point
const DRAG = 6; // pixels, past which a press is a drag
const SPACING = 18; // pixels between the points of a stroke

/** @type {Record<string, string>} */
const HINTS = {
  add: "Click or tap to add a point, and both networks train again.",
  move: "Click or tap a point, then its new place.",
  flip: "Click or tap a point to give it the next class.",
  remove: "Click or tap a point to remove it.",
};

/** @param {HTMLElement} root the maps' panel */
export function mountEditor(root) {
  const [bar, frames] = [one(root, ".editor"), all(root, ".frame")];
  let tool = "0"; // a class's number adds points of that class
  /** The point that Move has picked up. @type {Point | null} */
  let held = null;
  /** The keyboard's. @type {number[] | null} */
  let cursor = null;
  const data = () => editing.latest().data;

  /** @type {(frame: HTMLElement, edits: string | null, place: number[], reach?: number) => Point | null} */
  function nearest(frame, edits, place, reach = REACH) {
    const away = (/** @type {Point} */ point) => pixelsBetween(frame, data(), point.place, place);
    const near = pointsOf(data(), edits).filter((point) => away(point) <= reach);
    return near.sort((a, b) => away(a) - away(b))[0] ?? null;
  }

  /** The edits after the tool is used at a place. @type {(frame: HTMLElement, edits: string | null, place: number[]) => string | null} */
  function used(frame, edits, place) {
    const point = nearest(frame, edits, place);
    if (tool === "move") return held ? rewritten(edits, held, { ...held, place }) : edits;
    if (tool === "remove") return point ? rewritten(edits, point, null) : edits;
    if (tool === "flip")
      return point
        ? rewritten(edits, point, { ...point, label: (point.label + 1) % data().classes.length })
        : edits;
    if (nearest(frame, edits, place, 0)) return edits; // a double click adds one
    const label = Number(tool);
    const isTest = editing.isDrawing() && nextIsTest(pointsOf(data(), edits), label);
    return rewritten(edits, null, { place, label, isTest });
  }

  /** @type {(frame: HTMLElement, place: number[]) => void} */
  function press(frame, place) {
    const { edits } = editing.latest();
    const pickedUp = tool === "move" && !held ? nearest(frame, edits, place) : null;
    editing.commit(used(frame, edits, place));
    held = pickedUp;
    refresh();
  }

  /** A finger never drags, so that it can always scroll the page: its tap arrives as a click. @param {HTMLElement} frame */
  function listen(frame) {
    /** @type {{from: number[], last: number[] | null, edits: string | null} | null} */
    let drag = null;
    let wasDrag = false;
    frame.addEventListener("pointerdown", (event) => {
      wasDrag = false;
      if (!state.editing || event.pointerType !== "mouse" || event.button || tool === "flip") return;
      drag = { from: placeUnder(frame, data(), event), last: null, edits: editing.latest().edits };
      frame.setPointerCapture(event.pointerId);
    });
    frame.addEventListener("pointermove", (event) => {
      if (!drag || !state.editing) return;
      const place = placeUnder(frame, data(), event);
      const far = (/** @type {number[]} */ from) => pixelsBetween(frame, data(), from, place);
      if (!wasDrag && far(drag.from) < DRAG) return;
      if (!wasDrag && tool === "move") held = nearest(frame, drag.edits, drag.from);
      else if (!wasDrag) drag.edits = used(frame, drag.edits, drag.from);
      wasDrag = true;
      if (tool === "move") drag.edits = used(frame, editing.latest().edits, place);
      else if (tool === "remove" || far(drag.last ?? drag.from) >= SPACING) {
        if (entries(drag.edits).length < MOST_EDITS) drag.edits = used(frame, drag.edits, place);
        drag.last = place;
      }
      editing.preview(drag.edits);
    });
    frame.addEventListener("lostpointercapture", () => {
      if (drag && wasDrag && state.editing) {
        held = null;
        editing.commit(drag.edits);
      }
      drag = null;
    });
    on(
      frame,
      "click",
      (event) => state.editing && !wasDrag && press(frame, placeUnder(frame, data(), event)),
    );
    on(frame, "keydown", (event) => {
      if (!state.editing) return;
      const moved = movedByKey(data(), cursor, event.key);
      if (moved) cursor = moved;
      else if (cursor && ["Enter", " "].includes(event.key)) press(frame, cursor);
      else return;
      event.preventDefault();
      refresh();
    });
    frame.addEventListener("blur", () => {
      cursor = null;
      refresh();
    });
  }
  for (const frame of frames) listen(frame);

  const markTool = choice(one(bar, ".choice"), (value) => {
    [tool, held] = [value, null];
    refresh();
  });
  /** @type {Record<string, () => unknown>} */
  const actions = {
    edit: editing.startEditing,
    undo: editing.undo,
    original: () => editing.commit(null),
    empty: editing.startDrawing,
    done: editing.stopEditing,
  };
  /** @param {string} name */
  const button = (name) => /** @type {HTMLButtonElement} */ (one(root, `[name=${name}]`));
  for (const [name, action] of Object.entries(actions))
    on(button(name), "click", () => {
      held = null;
      return action();
    });
  document.addEventListener("keydown", ({ key, ctrlKey, metaKey, shiftKey, target }) => {
    if (!state.editing || /** @type {Element} */ (target).closest("dialog, input")) return;
    if (key === "Escape") button("done").click();
    if (key === "z" && (ctrlKey || metaKey) && !shiftKey) button("undo").click();
  });

  const refresh = writes(root, ["editing", "draft", "data"], () => {
    const shown = state.editing ? data() : null;
    button("edit").hidden = state.editing || (state.data !== null && state.data.kind !== "map");
    for (const frame of frames) {
      put(one(frame, ".held"), shown, held?.place ?? null);
      put(one(frame, ".cursor"), shown, frame === document.activeElement ? cursor : null);
    }
    if (!shown) return;
    const names = shortenAll(shown.classes, 10);
    if (Number(tool) >= names.length) tool = "0";
    for (const [k, adds] of all(bar, ".adds").entries()) {
      adds.hidden = k >= names.length;
      write(one(adds, "span"), `Add ${names[k] ?? ""}`);
    }
    markTool(tool);
    const { edits } = editing.latest();
    button("undo").disabled = !editing.canUndo();
    button("original").hidden = editing.isDrawing();
    button("original").disabled = !edits;
    button("empty").disabled = editing.isDrawing() && !edits;
    write(one(bar, ".hint"), hint(tool, held));
  });

  function toggle() {
    const hadFocus = root.contains(document.activeElement);
    document.body.classList.toggle("editing-points", state.editing);
    bar.hidden = !state.editing;
    button("edit").hidden = state.editing;
    held = null;
    if (state.editing) root.scrollIntoView({ block: "nearest", behavior: "instant" });
    if (hadFocus) (state.editing ? frames[0] : button("edit")).focus({ preventScroll: true });
  }
  watch(["editing"], toggle);
  if (state.editing) toggle();
  editing.resumeDrawing();
}

/** @type {(tool: string, held: Point | null) => string} */
function hint(tool, held) {
  if (held) return "Now choose its new place.";
  if (!editing.canTrain())
    return "Training starts once two classes have four points each. Hollow points are test data.";
  const canDrag = tool !== "flip" && matchMedia("(pointer: fine)").matches;
  return `${HINTS[tool] ?? HINTS.add}${canDrag ? " Or drag." : ""}`;
}
