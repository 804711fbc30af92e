/** The page's one live connection. It fills the store, and reconnects when it is lost. */
import { dropDeadConnections, get, retryNow, socketUrl } from "./api.js";
import { backoff } from "./pace.js";
import { state, update } from "./store.js";
import { transport } from "./transport.js";

/** @import { Metrics, State } from "./store.js" */
/** @import { Curves, Run } from "api" */

const SILENCE_MS = 6000;
const RUN_IS_GONE = 4404;

/** @type {WebSocket | null} */
let socket = null;

/**
 * @param {string} id a run's, or "current" to follow the presenter
 * @param {number} tries how many sockets in a row have been lost
 * @param {number} patience how long this one may be silent, in milliseconds
 */
export function connect(id, tries = 0, patience = SILENCE_MS) {
  socket?.close();
  const own = new transport.WebSocket(socketUrl(`runs/${id}/live`, { packed: 1, heartbeat: 1 }));
  socket = own;
  own.binaryType = "arraybuffer";

  const reconnect = async (/** @type {number} */ nextPatience) => {
    if (socket !== own) return;
    clearTimeout(silence);
    Object.assign(own, { onmessage: null, onclose: null }).close();
    update({ online: false });
    await backoff(tries);
    if (socket === own) connect(id, tries + 1, nextPatience);
  };
  // Wi-Fi can vanish without closing the socket. It may only be slow, so the next socket gets more time.
  const awaitHeartbeat = () => setTimeout(reconnect, patience, Math.min(1.5 * patience, 3 * SILENCE_MS));
  let silence = awaitHeartbeat();

  own.onmessage = async ({ data }) => {
    clearTimeout(silence);
    const frame = await unpack(data);
    if (socket !== own || !own.onmessage) return;
    if (patience > SILENCE_MS) dropDeadConnections();
    else if (!state.online) retryNow();
    [tries, patience] = [0, SILENCE_MS];
    receive(frame);
    // The server sends nothing more until this answer, so a slow or hidden page never falls behind.
    await new Promise(requestAnimationFrame);
    if (own.readyState !== WebSocket.OPEN) return;
    own.send('{"ack":true}');
    silence = awaitHeartbeat();
  };
  own.onclose = ({ code }) => {
    clearTimeout(silence);
    if (code !== RUN_IS_GONE || id === "current") reconnect(patience);
    else if (socket === own) showDeleted();
  };
}

function showDeleted() {
  const message = "This run has been deleted. Press Restart to train it again.";
  update({ online: true });
  if (state.run) adopt({ ...state.run, step: state.tick?.step ?? 0, status: "failed", message });
}

/**
 * A message is a row of parts, each a 4-byte length and then gzipped JSON.
 * @param {ArrayBuffer} message
 * @returns {Promise<Record<string, any>>}
 */
async function unpack(message) {
  const parts = [];
  for (let at = 0; at < message.byteLength; ) {
    const length = new DataView(message).getUint32(at, true);
    const zipped = /** @type {ReadableStream} */ (new Response(message.slice(at + 4, at + 4 + length)).body);
    parts.push(new Response(zipped.pipeThrough(new DecompressionStream("gzip"))).json());
    at += 4 + length;
  }
  return Object.assign({}, ...(await Promise.all(parts)));
}

/** @param {Record<string, any>} frame */
export function receive({ run, tick, picture, portrait: results, metrics, stage, asked }) {
  if (run) adopt(run);
  if (stage) update({ stage, asked }); // first, or the latest step would be shown before the presenter's
  /** @type {Partial<State>} */
  const patch = { online: true };
  if (tick) patch.tick = tick;
  if (metrics) patch.metrics = extended(state.metrics, metrics);
  if (picture || results) {
    patch.live = { picture: picture ?? state.live.picture, results: results ?? state.live.results };
  }
  update(patch);
  if (!state.data) loadData();
}

/**
 * Takes in a run's description. If it is another run, nothing of the last one stays in the store.
 * @param {Run} run
 */
export function adopt(run) {
  const tick = { ...state.tick, step: run.step, status: run.status };
  if (run.id === state.run?.id) return update({ run, tick });
  const view = { step: null, replaying: false, example: 0, picture: null, results: null, shared: {} };
  update({ run, tick, data: null, live: {}, metrics: { step: [], networks: {} }, ...view });
  loadData();
}

let loadingFor = "";
async function loadData() {
  const id = state.run?.id;
  if (!id || loadingFor === id) return;
  loadingFor = id;
  const data = await get(`runs/${id}/data`).catch(() => null); // the next frame asks again
  if (loadingFor === id) loadingFor = "";
  if (state.run?.id === id) update({ data });
}

/**
 * @param {Metrics} old
 * @param {Record<string, any>} news the points from index `from` on
 * @returns {Metrics}
 */
function extended(old, { from, step, ...networks }) {
  for (const [name, series] of Object.entries(networks)) {
    for (const key of Object.keys(series)) {
      const known = old.networks[name]?.[/** @type {keyof Curves} */ (key)] ?? [];
      series[key] = known.slice(0, from).concat(series[key]);
    }
  }
  return { step: old.step.slice(0, from).concat(step), networks };
}
