/** Deleting with an undo. A thing is hidden at once, and the server is told a little later. */
import { notify } from "../ui/notice.js";
import { apiUrl } from "./api.js";
import { transport } from "./transport.js";

const UNDO_MS = 8000;

/** @type {{path: string, timer: number, restore: () => void} | null} */
let pending = null;
/** @type {Set<string>} */
const gone = new Set();

/** Lists leave out what this is true of. @param {string} path such as `runs/${id}` */
export const isDeleted = (path) => gone.has(path);

/**
 * @param {string} path
 * @param {string} name what the notice calls it
 * @param {() => void} restore shows it again, after an undo or a refusal
 */
export function deleteWithUndo(path, name, restore) {
  emptyTrash();
  gone.add(path);
  const own = { path, restore, timer: setTimeout(emptyTrash, UNDO_MS) };
  pending = own;
  const undo = () => {
    if (pending !== own) return notify("It is too late to undo that: it has been deleted.");
    clearTimeout(own.timer);
    pending = null;
    gone.delete(path);
    restore();
  };
  notify(`Deleted ${name}.`, { label: "Undo", action: undo, ms: UNDO_MS });
}

/** Deletes now. Await it before making something that may need the room. */
export async function emptyTrash() {
  if (!pending) return;
  const { path, timer, restore } = pending;
  clearTimeout(timer);
  pending = null;
  const answer = await transport.fetch(apiUrl(path), { method: "DELETE", keepalive: true }).catch(() => null);
  if (answer?.ok || answer?.status === 404) return;
  gone.delete(path);
  restore();
  const refusal = await answer?.json().catch(() => null);
  notify(`It was not deleted. ${refusal?.detail ?? "The Lab is not answering."}`);
}

addEventListener("pagehide", emptyTrash);
