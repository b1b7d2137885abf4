// The ways into a round.

/** @import { Format, Medium, Ticket, TicketRequest } from "../shared/protocol.js" */

import { ApiError, api } from "../shared/api.js";
import { chime } from "../shared/chime.js";
import { go } from "../shared/navigation.js";
import { thisBrowser, thisTab } from "../shared/storage.js";
import { FORMATS } from "../shared/words.js";
import { player, refreshPlayer } from "./player.js";
import { isSolo, needsSoundCheck, surplusTickets } from "./state.js";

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

/** @returns {Medium} */
export function favouriteMedium() {
  return thisBrowser.get("medium", /** @type {string} */ ("text")) === "voice" ? "voice" : "text";
}

/** @param {Medium} medium */
export function rememberMedium(medium) {
  thisBrowser.set("medium", medium);
}

/** The ticket with which this tab accepted an invite, while it waits for the inviter. It looks just like the inviter's own. */
export function joinedTicket() {
  return thisTab.get("joined", /** @type {string | null} */ (null));
}

/** The agent that this tab's last practice asked for by name. */
export function chosenOpponent() {
  return thisTab.get("opponent", /** @type {string | null} */ (null));
}

/**
 * Takes the tickets, and goes to the round if one is matched at once, or else to the waiting screen.
 * Voice has its sound check first, at which the player may turn back.
 * @param {readonly TicketRequest[]} requests @param {AbortSignal} signal the calling screen's
 * @param {{isChecked?: boolean}} [options] `isChecked` where the player has just been heard
 */
export async function play(requests, signal, { isChecked = false } = {}) {
  /** @type {Ticket[]} */
  const taken = [];
  if (!isChecked && needsSoundCheck(requests, player.me) && !(await passesSoundCheck(requests, signal))) return;
  try {
    for (const request of requests) {
      if (!signal.aborted && !taken.at(-1)?.round) taken.push(await api("POST", "tickets", request));
    }
  } catch (error) {
    // The home page has the wording to agree to.
    if (error instanceof ApiError && (error.code === "consent_needed" || error.status === 401)) return go("/");
    throw error;
  }
  thisTab.set("joined", typeof requests[0]?.invite === "string" && !taken[0]?.round ? (taken[0]?.id ?? null) : null);
  const surplus = surplusTickets(await refreshPlayer(), taken);
  if (surplus.length) await withdraw(surplus);

  const last = taken.at(-1);
  if (signal.aborted || !last) return;
  if (last.kind === "practice") thisTab.set("opponent", requests[0].agent ?? null);
  if (last.round) await (isSolo(last) ? go(`/rounds/${last.round}`) : enterMatch(last.round));
  else if (location.pathname !== "/play") await go("/play");
}

/** @param {readonly TicketRequest[]} requests @param {AbortSignal} signal */
async function passesSoundCheck(requests, signal) {
  const { soundCheck } = await import("../voice/check.js").catch(() => Promise.reject(new Error("The sound check could not be loaded. Reload the page.")));
  return !signal.aborted && soundCheck(requests, signal);
}

/** @param {readonly string[]} tickets their ids */
export async function withdraw(tickets) {
  for (const id of tickets) {
    if (id === joinedTicket()) thisTab.set("joined", null);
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
  thisTab.set("joined", null);
  return go(`/rounds/${round}`);
}
