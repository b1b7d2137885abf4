// What every page knows of the player's tickets and rounds.

/** @import { Me, Ticket } from "../shared/protocol.js" */

/** @param {Me} me */
export function queued(me) {
  return me.tickets.filter((ticket) => ticket.state !== "matched");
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
    round !== null && kind !== "practice" && !opened.includes(round) && (onWaitingScreen || awaited.includes(id));
  return me.tickets.find(isDue)?.round ?? null;
}

/**
 * The reminder across the top of a page.
 * @param {Me} me @param {string} path the page's own
 * @returns {{text: string, link: string, href: string} | null}
 */
export function reminder(me, path) {
  if (path === "/play") return null;
  const real = me.rounds.find((round) => round.kind !== "practice");
  if (real) {
    const href = `/rounds/${real.id}`;
    return href === path ? null : { text: "Your round is on.", link: "Go to it", href };
  }
  const tickets = queued(me);
  if (tickets.length) {
    const forFriend = tickets.every((ticket) => ticket.kind === "invite");
    return { text: forFriend ? "Waiting for your friend." : "You are still in the queue.", link: "See the queue", href: "/play" };
  }
  const practice = me.rounds.at(0);
  if (!practice || path.startsWith("/rounds/")) return null;
  return { text: "Your practice round is still open.", link: "Go back to it", href: `/rounds/${practice.id}` };
}
