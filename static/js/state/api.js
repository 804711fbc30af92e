/**
 * Calls to the REST API. Paths are relative to `api/` under the page's base, so a proxy's sub-path works.
 * A request that is safe to repeat is repeated here until the server answers. An action is sent only once,
 * because a lost answer does not mean that it was not done.
 */
import { backoff } from "./pace.js";
import { transport } from "./transport.js";

const BUSY = [429, 500, 503];
const TRIES_WHILE_BUSY = 7;
const CONNECTIONS_PER_HOST = 6;
const PROBE_MS = 2000;
const UNANSWERED = "The server did not answer, so that may not have been done.";

export class ApiError extends Error {
  /**
   * @param {string} message
   * @param {number} status 0 if the server was not reached
   * @param {string | null} field
   */
  constructor(message, status, field = null) {
    super(message);
    this.status = status;
    this.field = field;
  }
}

/**
 * @param {string} path
 * @param {Record<string, any>} query null and undefined are left out; a list repeats its name
 */
export function apiUrl(path, query = {}) {
  const url = new URL(`api/${path}`, document.baseURI);
  for (const [name, value] of Object.entries(query)) {
    for (const item of [value ?? []].flat()) url.searchParams.append(name, item);
  }
  return url;
}

/** @type {typeof apiUrl} */
export function socketUrl(path, query) {
  const url = apiUrl(path, query);
  url.protocol = url.protocol.replace("http", "ws");
  return url;
}

/** Sends `change` when `isUnreachable` may have changed. */
export const reachability = new EventTarget();
/** The requests whose last try got no answer. @type {Set<URL>} */
const unanswered = new Set();
export const isUnreachable = () => unanswered.size > 0;

/** The tries and pauses under way. @type {Set<AbortController>} */
const underWay = new Set();

/** Tries everything again at once, now that the server is known to be back. */
export function retryNow() {
  for (const each of underWay) each.abort();
}

/** @type {Promise<unknown>} */
let clearing = Promise.resolve();

/**
 * After a silent cut, the browser's open connections may all be dead, and a request sent on one hangs for
 * minutes. Each is given a small request, and giving that up closes it.
 */
export function dropDeadConnections() {
  const probe = () =>
    transport.fetch(apiUrl("session"), { cache: "no-store", signal: AbortSignal.timeout(PROBE_MS) });
  retryNow();
  clearing = Promise.allSettled(Array.from({ length: CONNECTIONS_PER_HOST }, probe));
}

/**
 * @typedef {object} Options
 * @property {AbortSignal} [signal] gives the request up
 * @property {boolean} [repeatable] sending it twice does no harm, as is always so for GET and PUT
 * @property {boolean} [essential] the page is of no use without it, so it is repeated for as long as the server is busy
 */

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body] a file goes as it is, anything else as JSON
 * @param {Record<string, any>} [query]
 * @param {Options} [options]
 * @returns {Promise<any>}
 */
export function send(method, path, body, query, options = {}) {
  const url = apiUrl(path, query);
  const isFile = body instanceof Blob;
  /** @type {RequestInit} */
  const request = {
    method,
    body: isFile ? body : JSON.stringify(body),
    headers: body ? { "Content-Type": isFile ? "application/octet-stream" : "application/json" } : {},
  };
  const isRepeatable = options.repeatable || method === "GET" || method === "PUT";
  return isRepeatable ? untilAnswered(url, request, options) : exchange(url, request);
}

/**
 * @param {string} path
 * @param {Record<string, any>} [query]
 * @param {Options} [options]
 */
export const get = (path, query, options) => send("GET", path, undefined, query, options);

/**
 * An example run or experiment, which everyone shares. The first to ask makes it, so it is safe to ask again.
 * @param {string} path
 * @param {Options} [options]
 */
export const getOrMake = (path, options) =>
  send("POST", path, undefined, {}, { ...options, repeatable: true });

/** @type {(url: URL, request: RequestInit, options: Options) => Promise<any>} */
async function untilAnswered(url, request, { signal, essential }) {
  let turn = new AbortController();
  signal?.addEventListener("abort", () => turn.abort());
  const noteAnswered = (/** @type {boolean} */ answered) => {
    unanswered[answered ? "delete" : "add"](url);
    reachability.dispatchEvent(new Event("change"));
  };
  try {
    for (let [tries, busy] = [0, 0]; ; tries++) {
      signal?.throwIfAborted();
      turn = new AbortController();
      underWay.add(turn);
      try {
        return await exchange(url, { ...request, signal: turn.signal });
      } catch (error) {
        if (turn.signal.aborted) continue;
        const { status } = /** @type {ApiError} */ (error);
        if (status && !(BUSY.includes(status) && (essential || ++busy < TRIES_WHILE_BUSY))) throw error;
        noteAnswered(status !== 0);
        await backoff(tries, turn.signal);
      } finally {
        underWay.delete(turn);
      }
    }
  } finally {
    noteAnswered(true);
  }
}

/** @type {(url: URL, request: RequestInit) => Promise<any>} */
async function exchange(url, request) {
  const lost = () => Promise.reject(new ApiError(UNANSWERED, 0));
  await clearing;
  const response = await transport.fetch(url, request).catch(lost);
  const isJson = response.status !== 204 && response.headers.get("Content-Type")?.includes("json");
  const answer = await (isJson ? response.json() : response.text()).catch(lost);
  if (response.ok) return answer;
  if (!isJson && [502, 503, 504].includes(response.status)) return lost(); // a proxy, with no server behind it
  throw new ApiError(
    answer.detail ?? `The server answered ${response.status}.`,
    response.status,
    answer.field,
  );
}
