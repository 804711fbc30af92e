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

/** For something that the user is waiting to see: it is drawn now, and so is ready for the next frame. */
export const drawAtOnce = () => void setTimeout(drawWaiting);

function request() {
  if (!requested && ready().length) {
    requested = true;
    requestAnimationFrame(frame);
  }
}

function frame() {
  requested = false;
  try {
    drawWaiting();
  } finally {
    msSincePaint = 0;
    for (const [job, urgency] of ready()) waiting.set(job, urgency + 1);
    request();
  }
}

function drawWaiting() {
  for (const [job, urgency] of ready().sort(([, a], [, b]) => b - a)) {
    if (urgency < NEVER_WAITS && msSincePaint > FRAME_BUDGET_MS) return;
    const start = performance.now();
    waiting.delete(job);
    job.draw();
    msSincePaint += performance.now() - start;
  }
}
