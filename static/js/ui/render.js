/** The one render loop. It draws what is out of date, the most urgent first, and leaves time for input. */

/** Once drawing has taken this long, the browser gets to paint, and the less urgent jobs wait a frame. */
const FRAME_BUDGET_MS = 10;
/**
 * Jobs this urgent never wait, so the words, the network and the maps change in the same frame.
 * Any other job gains one in urgency for each frame that it waits.
 */
const NEVER_WAITS = 3;

/** @typedef {{draw: () => void, urgency: number, plots: boolean}} Job */
/** Each waiting job, and its urgency by now. @type {Map<Job, number>} */
const waiting = new Map();
let requested = false;
let msSincePaint = 0;

// Plotly is large, so the page connects, fetches and writes its words while that loads.
const ready = () => [...waiting].filter(([job]) => !job.plots || "Plotly" in window);
document.addEventListener("load", request, true);

/** @param {Job} job */
export function schedule(job) {
  if (!waiting.has(job)) waiting.set(job, job.urgency);
  request();
}

/** For a step that the user is waiting to see. The most urgent jobs are drawn now, ready for the next frame. */
export const drawAtOnce = () => void setTimeout(() => drawWaiting(0));

function request() {
  if (!requested && ready().length) {
    requested = true;
    requestAnimationFrame(frame);
  }
}

function frame() {
  requested = false;
  try {
    drawWaiting(FRAME_BUDGET_MS);
  } finally {
    msSincePaint = 0;
    for (const [job, urgency] of ready()) waiting.set(job, urgency + 1);
    request();
  }
}

/** @param {number} budget in milliseconds, after which only the most urgent jobs are drawn */
function drawWaiting(budget) {
  for (const [job, urgency] of ready().sort(([, a], [, b]) => b - a)) {
    if (urgency < NEVER_WAITS && msSincePaint >= budget) return;
    const start = performance.now();
    waiting.delete(job);
    job.draw();
    msSincePaint += performance.now() - start;
  }
}
