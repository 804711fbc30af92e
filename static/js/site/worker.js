/** The static site's stand-in for a server. All tabs share one, and it outlasts a move from page to page. */
import { oneAtATime, sleep } from "../state/pace.js";
import { DATA, DATABASE, download, startPython } from "./python.js";
import { openStorage } from "./storage.js";

/** @import { Build } from "./python.js" */
/**
 * @typedef {object} Status
 * @property {"loading" | "ready" | "failed" | "replaced"} phase replaced: another worker has taken the stored runs
 * @property {number} [share] of the download
 * @property {string} [trouble]
 */

const SAVE_EVERY_MS = 1000;
const SAVE_SHARE = 0.05; // of the time, at most, goes on saving progress
const NOT_KEPT =
  "This browser will not store your runs, so they end with this tab. Download any that you need.";

/** @type {Set<MessagePort>} */
const pages = new Set();
/** @type {Status} */
let status = { phase: "loading", share: 0 };

/** @param {Status} next */
function announce(next) {
  if (status.phase === "replaced" || status.phase === "failed") return;
  status = next;
  for (const page of pages) page.postMessage({ status });
  if (status.phase === "replaced" || status.phase === "failed") close(); // a reload gets a new worker
}

/** @param {unknown} error */
function fail(error) {
  console.error(error);
  announce({
    phase: "failed",
    trouble: String(error)
      .split("\n")
      .findLast((line) => /^\S*(Error|Refusal)/.test(line)),
  });
}

/** @param {Build} build */
async function start(build) {
  // An embedded figure starts afresh each time, and leaves nothing behind.
  const opening =
    self.name === "embedded"
      ? undefined
      : openStorage(`dropout-lab ${new URL(".", location.href).pathname}`, () =>
          announce({ phase: "replaced" }),
        );
  const opened = opening?.catch(() => null);
  const { pyodide, host } = await startPython(build, (share, trouble) => {
    if (trouble || status.trouble || share - (status.share ?? 0) > 0.01 || share === 1)
      announce({ phase: "loading", share, trouble });
  });
  const storage = await opened;
  if (storage?.stored.length) pyodide.FS.writeFile(DATABASE, storage.stored);

  let [isSaved, cost] = [true, 0];
  /** @type {Promise<void>} */
  let saving = Promise.resolve();
  function save() {
    saving = saving.then(async () => {
      if (isSaved || !storage) return;
      const started = performance.now();
      isSaved = true;
      const trouble = await storage.save(pyodide.FS.readFile(DATABASE)).catch(() => NOT_KEPT);
      cost = performance.now() - started;
      if (status.phase === "ready" && trouble !== status.trouble)
        announce({ phase: "ready", trouble: trouble || undefined });
    });
    return saving;
  }
  const saveSoon = oneAtATime(() => sleep(Math.max(SAVE_EVERY_MS, cost / SAVE_SHARE)).then(save));

  await host.open(DATA, () => {
    isSaved = false;
    saveSoon();
  });
  announce({ phase: "ready", trouble: storage === null ? NOT_KEPT : undefined });
  return { pyodide, host, save };
}

/** @param {Build} build */
export function serve(build) {
  /** Python starts when a page says so, as it would slow the drawing of the recording. */
  let begin = () => {};
  const started = new Promise((resolve) => {
    begin = () => resolve(build);
  }).then(start);
  started.catch(fail);
  addEventListener("error", ({ error }) => error?.pyodide_fatal_error && fail(error));

  /** @type {(page: MessagePort, id: number, request: any) => Promise<void>} */
  async function answer(page, id, { method, address, type, body }) {
    const { pyodide, host, save } = await started;
    if (address.endsWith("/report"))
      pyodide.FS.writeFile(`${DATA}/plotly.js`, new Uint8Array(await download(build.plotly)));
    const content = pyodide.toPy(new Uint8Array(body));
    const answered = await host.request(method, address, type, content);
    const [code, headers, bytes] = answered.toJs({ dict_converter: Object.fromEntries });
    for (const proxy of [answered, content]) proxy.destroy();
    // What the user did is stored before it is shown.
    if (method !== "GET" && address !== "/api/stage") await host.hurry(save());
    page.postMessage({ id, answer: { code, headers, bytes } }, [bytes.buffer]);
  }

  /** @param {MessagePort} page */
  function attend(page) {
    /** For each open socket, the Python function that takes its messages. @type {Map<number, any>} */
    const sockets = new Map();
    /** @type {(id: number, address: string) => Promise<void>} */
    async function connect(id, address) {
      const { host } = await started;
      const deliver = (/** @type {any} */ message) =>
        page.postMessage({ id, heard: message.toJs?.() ?? message });
      sockets.set(id, host.connect(address, deliver));
    }
    /** @type {(id: number, text?: string) => Promise<void>} */
    async function say(id, text) {
      await started;
      sockets.get(id)?.(text);
      if (text) return;
      sockets.get(id)?.destroy();
      sockets.delete(id);
    }
    page.onmessage = ({ data: { id, request, socket, text, present, begins } }) => {
      if (begins) return begin();
      if (present === undefined)
        return (request ? answer(page, id, request) : socket ? connect(id, socket) : say(id, text)).catch(
          fail,
        );
      pages[present ? "add" : "delete"](page);
      if (present) page.postMessage({ status });
    };
  }
  if ("onconnect" in self)
    addEventListener("connect", (event) => attend(/** @type {MessageEvent} */ (event).ports[0]));
  else attend(/** @type {any} */ (self));
}
