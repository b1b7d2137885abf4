/** @import { Me, Ticket } from "../shared/protocol.js" */

import { queued } from "../lobby/state.js";
import { FORMATS, FORMAT_NAMES } from "../shared/words.js";

const WORDS = {
  searching: ["Looking for a partner", "We pair you with another player first. Only then is it settled who talks to a machine."],
  alone: ["Nobody else is here yet", "A real round takes two players. Invite a friend or warm up: you keep your place, in a hidden tab too."],
  busy: ["A partner is here", "Every agent is in another round. Yours starts as soon as there is room."],
  friend: ["Waiting for your friend", "Send them your link, and come straight back: it lapses after a minute away from this site."],
  playing: ["Your round is on", "The clock is running."],
  idle: ["You are not in the queue", "A place in the queue, or an invite link, lapses after a minute away from this site. You can take a new one here."],
  offline: ["Reconnecting", "The site is out of reach. We keep trying, and your place is kept for a minute."],
};

/** @param {Me} me @param {boolean} offline */
export function waitingScreen(me, offline) {
  const tickets = queued(me);
  const inQueue = tickets.filter((ticket) => ticket.kind === "public");
  const invite = tickets.findLast((ticket) => ticket.invite) ?? null;
  const round = me.rounds.find(({ kind }) => kind !== "practice")?.id ?? null;
  const mood = moodOf(tickets, inQueue, round !== null);
  const [headline, explanation] = WORDS[offline ? "offline" : mood];
  return {
    mood,
    headline,
    explanation,
    tickets,
    invite,
    round,
    otherFormats: inQueue.length ? FORMATS.filter((format) => !inQueue.some((ticket) => ticket.format === format)) : [],
  };
}

/** @param {Ticket} ticket */
export function ticketName({ format, kind }) {
  return kind === "invite" ? `${FORMAT_NAMES[format]} invite` : FORMAT_NAMES[format];
}

/** Whether a link to this host would work on no other device. @param {string} hostname */
export function isLoopback(hostname) {
  return ["localhost", "[::1]"].includes(hostname) || /^127(\.\d+){3}$/.test(hostname);
}

/** @param {Ticket[]} tickets @param {Ticket[]} inQueue @param {boolean} playing @returns {keyof typeof WORDS} */
function moodOf(tickets, inQueue, playing) {
  if (playing) return "playing";
  if (!tickets.length) return "idle";
  if (tickets.some((ticket) => ticket.note === "agents_busy")) return "busy";
  if (!inQueue.length) return "friend";
  return inQueue.some((ticket) => ticket.state === "alone") ? "alone" : "searching";
}
