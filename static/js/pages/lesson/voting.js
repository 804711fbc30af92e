/** A student's votes. What the server has counted is what the page shows, once nothing is on its way. */
import { ApiError, get, send } from "../../state/api.js";
import { oneAtATime } from "../../state/pace.js";
import { state, update, watch } from "../../state/store.js";
import { notify } from "../../ui/notice.js";
import { matchesPage, versions } from "./edits.js";
import { progress, saveGuess } from "./progress.js";

/** @import { Tally } from "api" */

/** The votes that are not yet counted, by scene. @type {Map<string, {option: number, round?: number}>} */
const unsent = new Map();
let hasPoll = () => false;

/** One request at a time, so that an earlier tap never overtakes a later one. */
const exchange = oneAtATime(async () => {
  let counted = /** @type {Tally | null} */ (null);
  while (unsent.size) {
    const [[scene, vote]] = unsent;
    const body = { ...vote, version: versions.get(scene) };
    counted = await send("PUT", `votes/${scene}`, body, {}, { essential: true }).catch((error) => {
      if (!(error instanceof ApiError)) throw error;
      notify(error.message);
      return null;
    });
    if (unsent.get(scene) === vote) unsent.delete(scene);
  }
  if (!state.following || !hasPoll()) return;
  if (counted?.scene === state.scene) adopt(counted);
  else adopt(await get(`votes/${state.scene}`, {}, { essential: true }).catch(() => null));
});

/** @param {Tally | null} tally */
function adopt(tally) {
  if (!tally || unsent.has(tally.scene) || !state.following || !matchesPage(tally)) return;
  const { scene, option, round, open } = tally;
  if (option !== null) saveGuess(scene, option, true);
  else if (open) saveGuess(scene, undefined, round === 1);
  update({ tally });
}

/** @param {number} option */
export function vote(option) {
  const { scene, tally } = state;
  const known = tally?.scene === scene ? tally : null;
  if (!scene || known?.open === false) return;
  unsent.set(scene, { option, round: known?.round });
  exchange();
}

/** A student on their own sees the answer at once. So only a first guess counts, if the class is being asked too. */
export async function voteFromApart(/** @type {number} */ option) {
  const { scene } = state;
  if (!scene || scene in progress.revealedOnce) return;
  const { page, view } = await get("stage");
  if (page !== "lesson" || view.scene !== scene || view.revealed) return;
  unsent.set(scene, { option });
  exchange();
}

/** What a follower is told of their vote, before the reveal. @param {Tally | null} tally */
export function ownStatus(tally) {
  if (unsent.has(state.scene ?? "")) return "Sending your vote…";
  if (tally?.open === false) return "Voting has closed.";
  if (tally && tally.option !== null) return "Your vote is counted. You can still change it.";
  return tally && tally.round > 1 ? `Round ${tally.round}: vote again.` : "Tap an answer to vote.";
}

/** @param {() => boolean} sceneHasPoll */
export function startVoting(sceneHasPoll) {
  hasPoll = sceneHasPoll;
  watch(["scene", "revealed", "asked", "following", "online"], () => state.online && exchange());
  exchange();
}
