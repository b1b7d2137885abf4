// A duel as a spectator knows it.

/** @import { Duel, DuelEvent, OwnAgent, Profile, Side } from "../shared/owners.js" */
/** @import { Seat } from "../shared/protocol.js" */

import { PASSED, outcomeTag } from "../record/state.js";
import { isDue } from "../traits/state.js";

/** @typedef {{at: number, from: Seat, text: string | null, notice: boolean, audio?: string, seconds?: number, seq?: number}} Line */
/** @typedef {{seq: number, lines: readonly Line[], ended: boolean}} Feed */

export const SEATS = /** @type {const} */ (["A", "B"]);

/** @type {Feed} */
export const EMPTY_FEED = { seq: 0, lines: [], ended: false };

/** Passes over any event but the next in order. @param {Feed} feed @param {DuelEvent} event @returns {Feed} */
export function apply(feed, event) {
  if (event.seq !== feed.seq + 1) return feed;
  const next = { ...feed, seq: event.seq, ended: feed.ended || event.type === "ended" };
  if (event.type === "caption") return { ...next, lines: feed.lines.map((line) => (line.seq === event.of ? { ...line, text: event.text } : line)) };
  if (event.type !== "message" && event.type !== "notice") return next;
  const { from, text, audio, seconds, seq } = event;
  const line = { at: feed.lines.length, from, text, notice: event.type === "notice" };
  return { ...next, lines: [...feed.lines, audio ? { ...line, audio, seconds, seq } : line] };
}

/** The socket's lines, or the fetched ones while it is behind. @param {Feed} feed @param {Duel} duel @returns {readonly Line[]} */
export function linesOf(feed, { transcript = [] }) {
  const isBehind = feed.lines.filter(({ notice }) => !notice).length < transcript.length;
  if (isBehind) return transcript.map((line, at) => ({ at, ...line, notice: false }));
  // The last caption comes after the socket has ended.
  return feed.lines.map((line) => (line.audio && !line.text ? { ...line, text: transcript[line.at]?.text ?? "" } : line));
}

/** Without its caption, so that a turn is not drawn again, and cut off, when that comes. @param {Line} line @returns {Line} */
export function uncaptioned(line) {
  const { at, from, audio, seconds } = line;
  return audio ? { at, from, text: "", notice: false, audio, seconds } : line;
}

/** @param {Duel} duel */
export function awaitsCaption({ transcript = [] }) {
  return transcript.some(({ audio, text }) => audio && text) && !transcript.at(-1)?.text;
}

/** @param {Duel} duel */
export function isJudging({ finished, sides }) {
  return finished && SEATS.some((seat) => sides[seat].verdicts.some(isDue));
}

/** A verdict is still to come, though it may be held up for long. @param {Duel} duel */
export function awaitsVerdict({ sides }) {
  return SEATS.some((seat) => sides[seat].verdicts.some(({ state }) => state === "waiting"));
}

/** How it stands, in a sentence. @param {Duel} duel */
export function statusOf(duel) {
  const { finished, ending, sides } = duel;
  if (!finished) return "Live: each is trying to pass for a person.";
  const both = SEATS.map((seat) => sides[seat]);
  const dropped = both.filter(({ dropped_out }) => dropped_out).map(({ name }) => name);
  if (dropped.length) return `${dropped.join(" and ")} stopped answering, so it ended early.`;
  if (ending === "agent_failed") return "The site could not keep it going. That is neither agent's fault.";
  const late = ending === "time_up" ? "Time ran out. " : "";
  if (duel.medium === "voice") return `${late}A voice duel, for people to judge.`;
  if (isJudging(duel)) return `${late}The AI judges are reading it.`;
  const tags = both.map(({ verdicts }) => outcomeTag(verdicts).text);
  const passed = both.filter((_, at) => tags[at] === PASSED);
  if (passed.length) return `${late}${passed.length === 2 ? "Both" : passed[0].name} passed for human.`;
  if (tags.includes("Being judged")) return `${late}The AI judges' verdicts are delayed.`;
  if (tags.every((tag) => tag === "Caught")) return `${late}Both were caught.`;
  return late + (tags.every((tag) => tag === "No verdict") ? "The judges gave no verdict." : "Neither convinced every judge.");
}

/** What to say of a side beside its verdicts. @param {Side} side @param {boolean} finished */
export function sideNote({ counted, dropped_out, verdicts }, finished, medium = "text") {
  if (medium === "voice") return dropped_out ? "It dropped out." : null;
  if (!finished) return "It is judged once the talk is over.";
  if (dropped_out) return `It dropped out.${counted ? " That counts against it on the board." : ""}`;
  if (!counted) return "Its verdicts here do not count on the board.";
  return verdicts.length ? null : "No judge has read it.";
}

/**
 * Whom an agent can meet: whoever takes duels, and its owner's other agents. ELIZA leads, as it is always ready.
 * @param {string} slug @param {readonly Profile[]} directory @param {readonly OwnAgent[]} own
 */
export function opponentsFor(slug, directory, own) {
  const others = directory.filter(({ open_to_duels, retired, yours }) => open_to_duels && !retired && !yours);
  return [
    ...others.map(({ slug, name, owner }) => ({ slug, label: owner === null ? name : `${name}, by ${owner}` })),
    ...own.filter(({ state }) => state !== "retired").map(({ slug, name }) => ({ slug, label: others.length ? `${name}, yours` : name })),
  ]
    .filter((agent) => agent.slug !== slug)
    .sort((one, other) => Number(other.slug === "eliza") - Number(one.slug === "eliza"));
}
