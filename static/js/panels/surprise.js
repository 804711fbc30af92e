/** Says, unasked, why a run's test loss is far above its twin's, and links to the evidence. */
import { get } from "../state/api.js";
import { oneAtATime, sleep } from "../state/pace.js";
import { isPlaying, state, update, watch } from "../state/store.js";
import { say } from "../ui/analysis.js";
import { one } from "../ui/dom.js";
import { count } from "../ui/format.js";
import { on } from "../ui/notice.js";
import { share, writes } from "../ui/panel.js";

/** @import { Surprise } from "api" */

const FIRST_ROUND_STEP = 1000;
// The answer takes long enough to delay a rewind, so it is asked for once the timeline has been left alone.
const REST_MS = 1000;

/**
 * The step to ask about, or 0. Viewers of a playing run each see other steps, so they ask about round ones
 * (1,000, 2,000 … 10,000, 20,000 …) and share the answer. A loss below the twin's needs no explaining.
 */
function stepToExplain() {
  const { results, run } = state;
  if (!run || !results) return 0;
  const { step, networks } = results;
  if (!(networks.dropout.scores.test_loss > networks.twin.scores.test_loss)) return 0;
  if (!isPlaying()) return step;
  return step < FIRST_ROUND_STEP ? 0 : step - (step % 10 ** (String(step).length - 1));
}

/** @param {HTMLElement} root */
export function mount(root) {
  const note = one(root, ".says");
  /** @type {{run?: string, step: number, finding: Surprise["finding"]}} */
  let known = { step: 0, finding: null };
  const redraw = writes(root, ["run", "results", "tick", "replaying"], () => {
    const { run, step, finding } = known;
    const shown = state.results?.step ?? 0;
    note.hidden = !finding || run !== state.run?.id || step > shown || !stepToExplain();
    root.dataset.step = String(step);
    if (finding)
      say(note, { ...finding, detail: finding.detail + (step < shown ? ` (At step ${count(step)}.)` : "") });
  });

  const isStale = () =>
    stepToExplain() > 0 && (known.run !== state.run?.id || known.step !== stepToExplain());
  const load = oneAtATime(async () => {
    const [run, step] = [state.run?.id, stepToExplain()];
    if (isStale()) await sleep(REST_MS);
    if (!isStale() || run !== state.run?.id || step !== stepToExplain()) return; // a move calls this again
    // Nobody asked for this, so nobody is told of a refusal.
    const answer = await get(`runs/${run}/surprise`, { step }).catch(() => null);
    known = { run, step, finding: answer?.finding ?? null };
    redraw();
  });
  watch(["run", "results", "tick", "replaying"], load);
  load();

  on(one(root, "button"), "click", () => {
    share({ uncertaintyView: "loss" });
    if (state.panel === "uncertainty")
      one(document, "[data-tab=uncertainty]").scrollIntoView({ block: "end" });
    else update({ panel: "uncertainty" });
  });
}
