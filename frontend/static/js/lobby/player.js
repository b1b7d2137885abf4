// The player's one socket. While it is open their tickets count as present, in a hidden tab too.

/** @import { Me, PlayerFrame } from "../shared/protocol.js" */

import { api } from "../shared/api.js";
import { LastingSocket } from "../shared/socket.js";

/** @typedef {PlayerFrame | {type: "connected" | "disconnected"}} News */

/** @type {{me: Me | null, offline: boolean}} */
export const player = { me: null, offline: false };

/** @type {Set<(news: News) => void>} */
const listeners = new Set();
/** @type {LastingSocket | null} */
let socket = null;

export function connectPlayer() {
  socket ??= new LastingSocket({
    path: () => "/ws/v1/me",
    probe: "me",
    onFrame: tell,
    onStatus(online) {
      player.offline = !online;
      tell({ type: online ? "connected" : "disconnected" });
    },
  });
}

/** @param {AbortSignal} signal @param {(news: News) => void} listener */
export function onPlayerNews(signal, listener) {
  listeners.add(listener);
  signal.addEventListener("abort", () => listeners.delete(listener));
}

/** After a change of our own, so that the next screen does not wait for the push. */
export async function refreshPlayer() {
  const before = player.me;
  const me = /** @type {Me} */ (await api("GET", "me"));
  // A push that came meanwhile may be the newer of the two.
  if (player.me === before) tell({ ...me, type: "me" });
  return me;
}

/** @param {News} news */
function tell(news) {
  if (news.type === "me") player.me = news;
  for (const listener of [...listeners]) listener(news);
}
