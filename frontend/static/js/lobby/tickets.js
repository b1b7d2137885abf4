// The ways into a round.

/** @import { Format, Ticket, TicketRequest } from "../shared/protocol.js" */

import { ApiError, api } from "../shared/api.js";
import { chime } from "../shared/chime.js";
import { go } from "../shared/navigation.js";
import { thisBrowser } from "../shared/storage.js";
import { FORMATS } from "../shared/words.js";
import { refreshPlayer } from "./player.js";

/** @type {string | null} */
let chimedFor = null;

/** @returns {Format[]} */
export function favouriteFormats() {
  const saved = thisBrowser.get("formats", /** @type {string[]} */ ([]));
  const known = FORMATS.filter((format) => saved.includes(format));
  return known.length ? known : ["two_party"];
}

/** @param {readonly string[]} formats */
export function rememberFormats(formats) {
  thisBrowser.set("formats", formats);
}

/**
 * Takes the tickets, and goes to the round if one is matched at once, or else to the waiting screen.
 * @param {readonly TicketRequest[]} requests @param {AbortSignal} signal the calling screen's
 */
export async function play(requests, signal) {
  try {
    for (const request of requests) {
      const ticket = /** @type {Ticket} */ (await api("POST", "tickets", request));
      if (signal.aborted) return;
      if (ticket.round) return await (ticket.kind === "practice" ? go(`/rounds/${ticket.round}`) : enterMatch(ticket.round));
    }
  } catch (error) {
    // The home page has the wording to agree to.
    if (error instanceof ApiError && (error.code === "consent_needed" || error.status === 401)) return go("/");
    throw error;
  }
  await refreshPlayer();
  if (!signal.aborted && location.pathname !== "/play") await go("/play");
}

/** @param {readonly string[]} tickets their ids */
export async function withdraw(tickets) {
  for (const id of tickets) {
    await api("DELETE", `tickets/${id}`).catch((error) => error.status === 404 || Promise.reject(error));
  }
  await refreshPlayer();
}

/** @param {string} round */
export function chimeFor(round) {
  if (chimedFor !== round) chime();
  chimedFor = round;
}

/** @param {string} round */
export function enterMatch(round) {
  chimeFor(round);
  return go(`/rounds/${round}`);
}
