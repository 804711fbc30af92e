/** The presenter's connection to the server: what is on stage, the votes as they come, and another window's moves. */
import { socketUrl } from "./api.js";
import { backoff } from "./pace.js";

/** @import { Shown, Tally } from "api" */

/** @typedef {{move: "forward" | "reveal" | "back" | "open" | "hide" | "afresh", scene: string | null}} Move */
/** @typedef {{stage: Required<Shown>, movable: boolean, tally: Tally | null, moves: Move[]}} News */

const SILENCE_MS = 6000;
const NOT_A_PRESENTER = 4403; // any more: this phone has been signed out

/**
 * Listens for as long as the page is open.
 * @param {string | null} window this one's name, if it takes moves
 * @param {(news: News | null) => void} receive gets null when the connection is lost
 */
export async function listen(window, receive) {
  for (let tries = 0; ; await backoff(tries++)) {
    const socket = new WebSocket(socketUrl("lectern", { window }));
    await new Promise((lost) => {
      let silence = setTimeout(lost, SILENCE_MS);
      socket.onclose = ({ code }) => (code === NOT_A_PRESENTER ? location.reload() : lost(null));
      socket.onmessage = ({ data }) => {
        clearTimeout(silence);
        [silence, tries] = [setTimeout(lost, SILENCE_MS), 0];
        receive(JSON.parse(data));
      };
    });
    Object.assign(socket, { onmessage: null, onclose: null }).close();
    receive(null);
  }
}
