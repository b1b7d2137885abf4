// A round as one viewer knows it: the server's numbered events, and their own commands that are on the way.

/** @import { Command, Question, RoundEvent } from "../prove/protocol.js" */
/** @import { Refusal, Revealed, Seat, Started, Typing } from "../shared/protocol.js" */

/**
 * @typedef {object} Line
 * @property {number | string} key
 * @property {string} from a speaker, or `notice`
 * @property {Seat | null} to
 * @property {string | null} text
 * @property {boolean} pending
 * @property {string} [audio] a spoken turn's, whose `text` is then its caption
 * @property {number} [seconds]
 *
 * @typedef {object} Round
 * @property {number} seq the last event applied
 * @property {Started | null} started
 * @property {readonly Line[]} lines
 * @property {readonly Command[]} outbox kept until its event arrives, which may be after its ack
 * @property {readonly string[]} acknowledged
 * @property {Readonly<Record<string, Typing | undefined>>} typing
 * @property {number | null} closesAt set once the verdict is open
 * @property {Question} [question] the questioner's latest
 * @property {Revealed | null} revealed
 * @property {string | null} endedBy
 */

/** The refusals that sending again can cure. */
export const PASSING = ["unavailable", "turn_lost"];

/** @param {readonly Command[]} [outbox] what was on the way before a reload @returns {Round} */
export function newRound(outbox = []) {
  return { seq: 0, started: null, lines: [], outbox, acknowledged: [], typing: {}, closesAt: null, revealed: null, endedBy: null };
}

/** Passes over any event but the next in order. @param {Round} round @param {RoundEvent} event @returns {Round} */
export function apply(round, event) {
  if (event.seq !== round.seq + 1) return round;
  const next = { ...round, seq: event.seq };
  switch (event.type) {
    case "started":
      return { ...next, started: event, typing: hinted({}, event.typing) };
    case "message": {
      const sound = event.audio ? { audio: event.audio, seconds: event.seconds } : {};
      return {
        ...next,
        lines: [...round.lines, { key: event.seq, from: event.from, to: event.to ?? null, text: event.text, pending: false, ...sound }],
        outbox: round.outbox.filter(({ id }) => id !== event.id),
        typing: hinted({ ...round.typing, [event.from]: undefined }, event.typing),
      };
    }
    case "caption":
      return { ...next, lines: round.lines.map((line) => (line.key === event.of ? { ...line, text: event.text } : line)) };
    case "notice":
      return { ...next, lines: [...round.lines, { key: event.seq, from: "notice", to: null, text: event.text, pending: false }], typing: {} };
    case "question":
      // A nudge puts the same question, whose time runs on.
      return round.question?.answer_by === event.answer_by ? next : { ...next, question: event };
    case "verdict_open":
      return { ...next, closesAt: Date.parse(event.closes_at) };
    case "revealed":
      return { ...next, revealed: event };
    case "ended":
      return { ...next, endedBy: event.reason, outbox: [] };
    default:
      return next;
  }
}

/** Whether the server has sent events that did not arrive. @param {{seq: number}} round @param {{seq?: number, latest?: number}} frame */
export function showsGap(round, { seq = 0, latest = 0 }) {
  return seq > round.seq + 1 || latest > round.seq;
}

/** A second verdict or leave, as from a double click, changes nothing. @param {Round} round @param {Command} command */
export function enqueue(round, command) {
  if (round.endedBy || (command.type !== "say" && command.type !== "speak" && isSending(round, command.type))) return round;
  return { ...round, outbox: [...round.outbox, command] };
}

/** Its speaker has finished, so it shows as on its way. @param {Round} round @param {string} id @returns {Round} */
export function completeTurn(round, id) {
  return { ...round, outbox: round.outbox.map((command) => (command.id === id ? { ...command, isWhole: true } : command)) };
}

/** @param {Round} round @param {string} id @returns {Round} */
export function withdraw(round, id) {
  return { ...round, outbox: round.outbox.filter((command) => command.id !== id) };
}

/** @param {Round} round @param {Command["type"]} type */
export function isSending(round, type) {
  return round.outbox.some((command) => command.type === type);
}

/** @param {Round} round @param {string} id @returns {Round} */
export function acknowledge(round, id) {
  return { ...round, acknowledged: [...round.acknowledged, id] };
}

/** @param {Round} round */
export function unacknowledged(round) {
  return round.outbox.filter(({ id }) => !round.acknowledged.includes(id));
}

/**
 * A command that was not stored in time, or a turn that was cut off, stays to be sent again. Any other is handed back.
 * @param {Round} round @param {Refusal} refusal
 * @returns {{round: Round, refused: Command | null}}
 */
export function refuse(round, { id, code }) {
  const refused = PASSING.includes(code) ? null : (round.outbox.find((command) => command.id === id) ?? null);
  return { round: { ...round, outbox: round.outbox.filter((command) => command !== refused) }, refused };
}

/** The lines of one witness's pane, with those still on the way last. @param {Round} round @param {string} speaker @returns {Line[]} */
export function linesWith(round, speaker) {
  const onTheWay = round.outbox.flatMap((command) => {
    if (command.type !== "say" && !(command.type === "speak" && command.isWhole)) return [];
    return [{ key: command.id, from: "you", to: command.to ?? null, text: command.type === "say" ? command.text : "Your turn is on its way…", pending: true }];
  });
  return [...round.lines, ...onTheWay].filter(({ from, to }) =>
    from === "you" ? to === null || to === speaker : from === speaker || from === "notice",
  );
}

/** @param {Round} round @param {string} speaker @param {number} now */
export function isTyping(round, speaker, now) {
  const hint = round.typing[speaker];
  return hint !== undefined && isTalking(round, now) && Date.parse(hint.from) <= now && now < Date.parse(hint.until);
}

/** @param {Round} round @param {number} now */
export function isTalking({ started, endedBy }, now) {
  return started !== null && !endedBy && now < Date.parse(started.ends_at);
}

/** @param {Round} round */
export function hasSpoken(round) {
  return isSending(round, "say") || round.lines.some((line) => line.from === "you");
}

/**
 * The time left to talk, and after that to decide.
 * @param {Round} round @param {Started} started @param {number} now
 */
export function clockAt({ closesAt, question, lines }, started, now) {
  if (started.questions) return answerClock(question, lines.at(-1)?.from === "you", now);
  const [startedAt, endsAt] = [Date.parse(started.at), Date.parse(started.ends_at)];
  const talking = now < endsAt;
  const [from, until] = talking ? [startedAt, endsAt] : [endsAt, closesAt ?? endsAt];
  const left = Math.min(Math.max(0, until - now), until - from);
  return {
    seconds: Math.ceil(left / 1000),
    fraction: left && left / (until - from),
    purpose: talking ? "to talk" : closesAt ? "to decide" : "time is up",
    urgent: left > 0 && left <= 15_000,
  };
}

/** It stands full between an answer and the next question. @param {Question | undefined} question @param {boolean} isAnswered @param {number} now */
function answerClock(question, isAnswered, now) {
  const [from, until] = question ? [Date.parse(question.at), Date.parse(question.answer_by)] : [0, 0];
  const left = isAnswered ? until - from : Math.min(Math.max(0, until - now), until - from);
  return { seconds: Math.round(left / 1000), fraction: question ? left / (until - from) : 1, purpose: "to answer", urgent: !isAnswered && left > 0 && left <= 15_000 };
}

/** @param {Round["typing"]} typing @param {Typing} [hint] */
function hinted(typing, hint) {
  return hint ? { ...typing, ...Object.fromEntries(hint.who.map((speaker) => [speaker, hint])) } : typing;
}
