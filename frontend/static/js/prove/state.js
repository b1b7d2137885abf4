// "Prove you're human": its ticket, and what its table and its ending say.

/** @import { Medium, OtherVerdict, TicketRequest } from "../shared/protocol.js" */

import { isDue } from "../traits/state.js";
import { isTossUp } from "../traits/wording.js";

/**
 * @typedef {object} Finding
 * @property {"human" | "machine" | "unknown"} kind
 * @property {string} headline
 * @property {string | null} reason
 * @property {string | null} comfort
 * @property {OtherVerdict | null} verdict the one that it rests on
 */

const SECOND_PERSON = new Map(Object.entries({ they: "you", They: "You", their: "your", Their: "Your", themselves: "yourself" }));

/** @type {Record<string, [string, string] | undefined>} */
const UNJUDGED = {
  left: ["You walked out", "A very human thing to do. There is no verdict."],
  silence: ["The questioner stopped waiting", "You gave no answer, so there is no verdict. Come back when you have a minute."],
  time_up: ["Time ran out", "You gave no answer, so there is no verdict."],
};

/** @type {Record<string, string | undefined>} */
const CUT_SHORT = {
  silence: "You went quiet, so it judged what it had.",
  time_up: "Time ran out, so it judged what it had.",
};

/** @param {{format?: string}} thing a ticket, a request for one, or a round */
export function isProving({ format }) {
  return format === "prove";
}

/** @param {Medium} [medium] */
export function provingTicket(medium = "text") {
  return /** @type {TicketRequest} */ ({ format: /** @type {string} */ ("prove"), medium });
}

/** @param {string} endedBy @returns {Finding} */
export function unjudged(endedBy) {
  const [headline, reason] = UNJUDGED[endedBy] ?? ["The questioning is over", "There is no verdict."];
  return { kind: "unknown", headline, reason, comfort: null, verdict: null };
}

/** @param {string} endedBy */
export function endingNote(endedBy) {
  return CUT_SHORT[endedBy] ?? null;
}

/**
 * Strongest first, and addressed to the player. In a built-in judge's reason "they" is always the witness.
 * @param {readonly OtherVerdict[]} verdicts @param {readonly string[]} order the built-in judges' slugs, strongest first
 */
export function forThePlayer(verdicts, order) {
  const builtIn = order.flatMap((slug) => verdicts.filter((verdict) => verdict.slug === slug));
  const addressed = builtIn.map((verdict) => ({ ...verdict, reason: verdict.reason?.replace(/"[^"]*"|\w+/g, (word) => SECOND_PERSON.get(word) ?? word) ?? null }));
  return [...addressed, ...verdicts.filter((verdict) => !builtIn.includes(verdict))];
}

/**
 * The default judge has the word, and the next in the list where it abstains, fails or is delayed.
 * @param {readonly OtherVerdict[] | null} verdicts strongest first, or null until they have been fetched
 * @param {boolean} isPatient whether a judge that is next in the queue is still waited for
 * @returns {Finding}
 */
export function findingOf(verdicts, isPatient) {
  const ranked = verdicts ?? [];
  const verdict = ranked.find((each) => each.state === "given" || (isPatient && isDue(each)));
  if (verdict?.state === "given") return given(verdict);
  const open = { kind: /** @type {const} */ ("unknown"), comfort: null, verdict: null };
  if (!verdicts || ranked.some(isDue)) return { ...open, headline: "It is weighing your answers", reason: null };
  if (ranked.some(({ state }) => state === "waiting")) {
    return { ...open, headline: "The verdict is delayed", reason: "It will appear here when a judge is free. Your profile links to this page." };
  }
  const reason = ranked.find(({ state }) => state === "abstained")?.reason ?? "No judge on this site could give a verdict.";
  return { ...open, headline: "It can't tell", reason };
}

/** @param {OtherVerdict} verdict @returns {Finding} */
function given(verdict) {
  const { human, confidence, reason } = verdict;
  if (isTossUp(verdict)) return { kind: "unknown", headline: `It can't tell, but leans ${human ? "human" : "machine"}`, reason, comfort: null, verdict };
  if (human) return { kind: "human", headline: `It thinks you're human, ${confidence}%`, reason, comfort: null, verdict };
  const comfort = "Don't take it to heart: real people get this too. It is a game, and no evidence about a real person.";
  return { kind: "machine", headline: `It suspects a machine, ${confidence}%`, reason, comfort, verdict };
}
