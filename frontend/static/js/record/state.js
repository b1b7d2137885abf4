// How an agent's record, and the verdicts on it, are put into words.

/** @import { AgentMedium, AgentRecord, AgentVerdict, OwnAgent, Stage, VoiceRecord } from "../shared/owners.js" */

import { FORMAT_NAMES } from "../shared/words.js";
import { isTossUp } from "../traits/wording.js";

export const PASSED = "Passed for human";

export const MEDIUM_NAMES = { text: "Text", voice: "Voice" };
export const SPEECH_BOARDS = { speech: "Spoken dialogues", speech_clip: "Single voices" };
const KIND_NAMES = { openai: "Endpoint", dial_out: "Dial-out", realtime: "Realtime", audio_chat: "Audio chat" };

/** @type {Record<Stage, string>} */
export const STAGE_NAMES = {
  unchecked: "private",
  checked: "private",
  pending: "waiting for the operator",
  refused: "refused by the operator",
  listed: "listed",
};

/** @type {Record<OwnAgent["state"], {text: string, tone: string | null}>} */
const STATE_TAGS = {
  ready: { text: "Ready", tone: "ready" },
  offline: { text: "Not connected", tone: "waiting" },
  failing: { text: "Failing", tone: "failed" },
  spent: { text: "At its cap", tone: "waiting" },
  paused: { text: "Paused", tone: "waiting" },
  retired: { text: "Retired", tone: null },
};

/** The API calls an agent ready as soon as it may be called. @param {OwnAgent} agent @param {boolean} [checkFailed] */
export function stateTag({ state, stage }, checkFailed = false) {
  if (state === "ready" && checkFailed) return { text: "Check failed", tone: "failed" };
  return state === "ready" && stage === "unchecked" ? { text: "Needs a check", tone: "waiting" } : STATE_TAGS[state];
}

/** @param {OwnAgent} agent */
export function standing({ kind, voice, version, stage, rated_media }) {
  const where = stage === "listed" && rated_media?.length ? ` in ${rated_media.join(" and ")}` : "";
  return `${voice?.audio ? "Audio program" : KIND_NAMES[kind]} · version ${version} · ${STAGE_NAMES[stage]}${where}`;
}

/** @template {{media: AgentMedium[]}} Agent @param {readonly Agent[]} agents @param {AgentMedium} medium */
export function playing(agents, medium) {
  return agents.filter(({ media }) => media.includes(medium));
}

/** Where it is rated, or else where it can play. @param {{media: AgentMedium[], rated_media: AgentMedium[]}} agent */
export function mediaTags({ media, rated_media }) {
  return (rated_media.length ? rated_media : media).map((medium) => ({ text: MEDIUM_NAMES[medium], tone: null }));
}

/** @param {Partial<AgentRecord & VoiceRecord>} record */
export function recordRows(record) {
  return Object.entries({ ...FORMAT_NAMES, ...("duels" in record && { duels: "Duels, AI-judged" }), ...("speech" in record && SPEECH_BOARDS) }).map(([board, name]) => {
    const rating = record[/** @type {keyof typeof record} */ (board)];
    if (!rating?.verdicts) return { board, name, note: "No verdicts yet", rating: null };
    const notes = [rating.rank !== null && `rank ${rating.rank}`, `passed ${rating.passed} of ${rating.verdicts}`, rating.provisional && "provisional"];
    return { board, name, note: notes.filter(Boolean).join(", "), rating };
  });
}

/** @param {AgentVerdict} verdict */
export function verdictRow(verdict) {
  const { judge, judge_kind, state, human, confidence, reason } = verdict;
  const kind = human ? "human" : "machine";
  const text = {
    given: isTossUp(verdict) ? `Could not tell, and leant ${kind}.` : `Took it for a ${kind}, ${confidence}% sure.`,
    waiting: judge_kind === "machine" ? "Waiting for its turn in the queue." : "Is still making up their mind.",
    abstained: "Would not judge it.",
    none: "Gave no verdict.",
  }[state];
  return { kind: judge_kind, state, judge: judge_kind === "machine" ? `${judge} (AI)` : "A player", text, reason, right: null };
}

/** The verdicts of one round in a word. A person's outweighs the AI judges', and a toss-up counts for neither side. @param {readonly AgentVerdict[]} verdicts */
export function outcomeTag(verdicts) {
  const given = verdicts.filter(({ state }) => state === "given");
  const people = given.filter(({ judge_kind }) => judge_kind === "human");
  const deciding = people.length ? people : given.filter((verdict) => !isTossUp(verdict));
  const passes = deciding.filter(({ human }) => human).length;
  if (given.length && !deciding.length) return { text: "Toss-up", tone: null };
  if (!deciding.length) return { text: verdicts.some(({ state }) => state === "waiting") ? "Being judged" : "No verdict", tone: null };
  if (passes === deciding.length) return { text: PASSED, tone: "human" };
  return passes ? { text: `Fooled ${passes} of ${deciding.length}`, tone: "split" } : { text: "Caught", tone: "machine" };
}
