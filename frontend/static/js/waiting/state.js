/** @import { Me, Ticket } from "../shared/protocol.js" */

import { isSolo, queued } from "../lobby/state.js";
import { FORMATS, FORMAT_NAMES } from "../shared/words.js";

const WORDS = {
  searching: ["Looking for a partner", "We pair you with another player first. Only then is it settled who talks to a machine."],
  alone: ["Nobody else is here yet", "A real round takes two players, and tabs of one browser count as one. Play alone, warm up or invite a friend: you keep your place, in a hidden tab too."],
  busy: ["A partner is here", "Every agent is in another round. Yours starts as soon as there is room."],
  speech: ["Getting ready to speak", "The site's speech models are not ready yet. You keep your place, and your round starts once they are."],
  voiceless: ["The agents have lost their voice", "The site's speech models could not start, so no voice round can. You keep your place, or you can stop waiting and play by text."],
  friend: ["Waiting for your friend", "Send them your link, and come straight back: it lapses after a minute away from this site. If you two have just played, they need only press Play again."],
  host: ["Your friend has stepped away", "You are in. The round starts as soon as they are back on this site, so give them a nudge."],
  lapsed: ["This invite is over", "Your friend did not come back in time. Ask them for a new link, or find a partner here."],
  elsewhere: ["You are in another round", "It began just as you joined this queue. Your place here is kept until you have finished it."],
  playing: ["Your round is on", "The clock is running."],
  idle: ["You are not in the queue", "A place in the queue, or an invite link, lapses after a minute away from this site. You can take a new one here."],
  offline: ["Reconnecting", "The site is out of reach. We keep trying, and your place is kept for a minute."],
};

/** @param {Me} me @param {boolean} offline @param {string | null} [joined] the id of the ticket with which this tab accepted an invite */
export function waitingScreen(me, offline, joined = null) {
  const tickets = queued(me);
  const inQueue = tickets.filter((ticket) => ticket.kind === "public");
  const invite = tickets.findLast((ticket) => ticket.invite && ticket.id !== joined) ?? null;
  const round = me.rounds.find((each) => !isSolo(each))?.id ?? null;
  const mood = moodOf(tickets, inQueue, round !== null, joined);
  const medium = tickets.length ? ((inQueue.at(-1) ?? tickets.at(-1))?.medium ?? "text") : null;
  const taken = inQueue.filter((ticket) => (ticket.medium ?? "text") === medium).map(({ format }) => format);
  const [headline, explanation] = WORDS[offline ? "offline" : mood];
  return {
    mood,
    headline,
    explanation,
    tickets,
    invite,
    round,
    medium,
    otherFormats: inQueue.length ? FORMATS.filter((format) => !taken.includes(format)) : [],
  };
}

/** @param {Ticket} ticket */
export function ticketName({ format, kind, medium }) {
  return [FORMAT_NAMES[format], medium === "voice" && "voice", kind === "invite" && kind].filter(Boolean).join(" ");
}

/** Whether a link to this host would work on no other device. @param {string} hostname */
export function isLoopback(hostname) {
  return ["localhost", "[::1]"].includes(hostname) || /^127(\.\d+){3}$/.test(hostname);
}

/** @param {Ticket[]} tickets @param {Ticket[]} inQueue @param {boolean} playing @param {string | null} joined @returns {keyof typeof WORDS} */
function moodOf(tickets, inQueue, playing, joined) {
  if (tickets.some((ticket) => ticket.note === "in_round")) return "elsewhere";
  if (playing) return "playing";
  if (!tickets.length) return joined ? "lapsed" : "idle";
  if (tickets.some((ticket) => ticket.note === "voice_loading")) return "speech";
  if (tickets.some((ticket) => ticket.note === "voice_failed")) return "voiceless";
  if (tickets.some((ticket) => ticket.note === "agents_busy")) return "busy";
  if (!inQueue.length) return tickets.every((ticket) => ticket.id === joined) ? "host" : "friend";
  return inQueue.some((ticket) => ticket.state === "alone") ? "alone" : "searching";
}
