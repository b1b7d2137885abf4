// What every page knows of the player's tickets and rounds.

/** @import { Me, Medium, Ticket, TicketRequest } from "../shared/protocol.js" */

/** @param {Me} me */
export function queued(me) {
  return me.tickets.filter((ticket) => ticket.state !== "matched");
}

/** Such a round starts at once, and nobody waits on the player in it. @param {{kind: string}} round or its ticket */
export function isSolo({ kind }) {
  return kind === "practice" || kind === "prove";
}

/** @param {readonly TicketRequest[]} requests @param {Medium} [medium] @returns {TicketRequest[]} */
export function inMedium(requests, medium) {
  return requests.map((request) => (medium === "voice" ? { ...request, medium } : request));
}

/** Someone who is waiting for a voice round has had their check. @param {readonly TicketRequest[]} requests @param {Me | null} me */
export function needsSoundCheck(requests, me) {
  return requests.some(({ medium }) => medium === "voice") && !(me && queued(me).some(({ medium }) => medium === "voice"));
}

/**
 * A match withdraws a player's other tickets, but not one that was still on its way to the server.
 * @param {Me} me @param {readonly {id: string}[]} taken the tickets of one click
 */
export function surplusTickets(me, taken) {
  const ours = me.tickets.filter((ticket) => taken.some(({ id }) => id === ticket.id));
  return ours.some((ticket) => ticket.round) ? ours.filter((ticket) => !ticket.round).map(({ id }) => id) : [];
}

/**
 * The round that this tab should go to by itself: one that it waited for, and has not opened yet.
 * @param {Me} me
 * @param {{awaited: readonly string[], opened: readonly string[], onWaitingScreen: boolean}} tab
 */
export function roundToEnter(me, { awaited, opened, onWaitingScreen }) {
  /** @param {Ticket} ticket */
  const isDue = ({ id, kind, round }) =>
    round !== null && !isSolo({ kind }) && !opened.includes(round) && (onWaitingScreen || awaited.includes(id));
  return me.tickets.find(isDue)?.round ?? null;
}

/**
 * The reminder across the top of a page.
 * @param {Me} me @param {string} path the page's own
 * @returns {{text: string, link: string, href: string} | null}
 */
export function reminder(me, path) {
  if (path === "/play") return null;
  const real = me.rounds.find((round) => !isSolo(round));
  if (real) {
    const href = `/rounds/${real.id}`;
    return href === path ? null : { text: "Your round is on.", link: "Go to it", href };
  }
  const tickets = queued(me);
  if (tickets.length) {
    const forFriend = tickets.every((ticket) => ticket.kind === "invite");
    return { text: forFriend ? "Waiting for your friend." : "You are still in the queue.", link: "See the queue", href: "/play" };
  }
  const solo = me.rounds.at(0);
  if (!solo || path.startsWith("/rounds/")) return null;
  const text = solo.kind === "practice" ? "Your practice round is still open." : "The questioner is waiting for you.";
  return { text, link: "Go back to it", href: `/rounds/${solo.id}` };
}
