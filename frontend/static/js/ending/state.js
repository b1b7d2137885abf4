// What the page says once the round is over for its viewer.

/** @import { Format, OtherVerdict, Result, Revealed, Started, TicketRequest } from "../shared/protocol.js" */
/** @import { Line } from "../round/state.js" */

import { percent } from "../shared/words.js";
import { waitOf, whom } from "../traits/wording.js";

/**
 * @typedef {{kind: string, label: string | null, seat: string | null}} Card
 * @typedef {{headline: string, truth: string, won: boolean, cards: Card[]}} Outcome
 * @typedef {{kind: string, state: string, judge: string, text: string, reason: string | null, right: boolean | null}} VerdictRow
 */

/** @type {Record<string, [string, string] | undefined>} */
const UNREVEALED = {
  left: ["You left the round", "No verdict, no reveal. That one stays a mystery."],
  no_verdict: ["Time ran out", "No verdict was given, so there is no reveal."],
  judge_left: ["The judge left", "They gave no verdict, so there is nothing to reveal."],
};

/** @type {Record<string, string | undefined>} */
const UNRATED = {
  practice: "practice stays off the leaderboard",
  invite: "private rounds stay off the leaderboard",
  same_address: "both players were at one address",
  repeat_pair: "you two have been paired too often",
  no_exchange: "no messages were exchanged",
  void: "the round was voided",
};

/**
 * @param {Started} started @param {Revealed | null} revealed @param {string} endedBy
 * @param {Result | null} result null until it has been fetched
 * @returns {Outcome}
 */
export function outcomeOf(started, revealed, endedBy, result) {
  if (!revealed) {
    const [headline, truth] = UNREVEALED[endedBy] ?? ["The round is over", "There is no reveal."];
    return { headline, truth, won: false, cards: [{ kind: "unknown", label: null, seat: null }] };
  }
  const agent = revealed.agent ?? "a machine";
  const isWitness = started.role === "witness";
  const cards = Object.entries(revealed.truth).map(([speaker, kind]) => {
    const name = kind === "machine" ? (revealed.agent ?? "Machine") : isWitness ? "You" : "Human";
    return speaker === "partner" ? { kind, label: name, seat: null } : { kind, label: `${speaker}: ${name}`, seat: speaker };
  });
  if (isWitness) {
    const believed = result?.verdicts.find((verdict) => verdict.judge_kind === "human")?.human ?? revealed.correct;
    const headline = believed === undefined ? "The verdict is in" : believed ? "They believed you!" : "Out-humaned!";
    const pick = believed === undefined ? "" : ` The judge picked ${believed ? "you" : "it"} as the person.`;
    return { headline, truth: `You were up against ${agent}.${pick}`, won: believed === true, cards };
  }
  const won = revealed.correct === true;
  if (started.format === "three_party") {
    const [person, machine] = revealed.truth.A === "human" ? ["A", "B"] : ["B", "A"];
    return { headline: won ? "You called it!" : "Fooled!", truth: `${person} was the person. ${machine} was ${agent}.`, won, cards };
  }
  if (revealed.truth.partner === "human") {
    return { headline: won ? "You called it!" : "Ouch, that was a real person!", truth: "You were talking to another player.", won, cards };
  }
  const truth = `You were talking to a machine${revealed.agent ? `: ${revealed.agent}` : ""}.`;
  return { headline: won ? "You called it!" : "Fooled!", truth, won, cards };
}

/** @param {Revealed} revealed @param {Result | null} result */
export function ratingNote(revealed, result) {
  if ((result ?? revealed).rated) return "Rated: it counts on the leaderboard";
  const why = UNRATED[result?.unrated_because ?? ""];
  return why ? `Unrated: ${why}` : "Unrated";
}

/** Your own verdict, then everyone else's. @param {Result} result @param {Revealed} revealed @returns {VerdictRow[]} */
export function verdictRows({ verdict, verdicts }, { truth }) {
  const picks = verdicts.flatMap((onA) => {
    const onB = onA.about === "A" && verdicts.find(({ judge, about }) => judge === onA.judge && about === "B");
    return onB && onA.p_human != null && onB.p_human != null && onA.p_human !== onB.p_human ? [[onA, onB]] : [];
  });
  const singles = verdicts.filter((other) => !picks.flat().includes(other)).map((other) => ({
    kind: other.judge_kind,
    state: other.state,
    judge: other.judge_kind === "machine" ? `${other.judge} (AI)` : other.judge === "judge" ? "The judge" : "Your partner",
    text: sentenceFor(other),
    reason: other.reason,
    right: other.state === "given" ? other.human === (other.about === "you" || truth[other.about] === "human") : null,
  }));
  const others = [...picks.map((pair) => pickRow(pair, truth)), ...singles];
  if (!verdict) return others;
  const call = verdict.pick ? `Picked ${verdict.pick} as the person` : `Said ${verdict.human ? "human" : "machine"}`;
  const text = `${call}, ${verdict.confidence}% sure.`;
  return [{ kind: "human", state: "given", judge: "You", text, reason: verdict.reason, right: verdict.correct }, ...others];
}

/** A turn's caption may be made after the round's socket has closed. @param {readonly Line[]} lines @param {Result} result */
export function withCaptions(lines, { transcript = [] }) {
  return lines.map((line) => (line.audio && line.text === "" ? { ...line, text: transcript.find(({ audio }) => audio === line.audio)?.text ?? "" } : line));
}

/**
 * The tickets behind the button to play again.
 * @param {string} id the round's @param {Started} started @param {readonly Format[]} favourites
 * @param {string | null} [opponent] the agent, if practice had asked for it
 * @returns {TicketRequest[]}
 */
export function replayOf(id, { kind, format }, favourites, opponent = null) {
  if (kind === "practice") return [opponent ? { format, agent: opponent } : { format, practice: true }];
  if (kind === "invite") return [{ again: id }];
  return (favourites.includes(format) ? favourites : [format]).map((wanted) => ({ format: wanted }));
}

/** An AI judge reads each witness alone, and so picks the one that it found more human. @param {OtherVerdict[]} pair @param {Revealed["truth"]} truth @returns {VerdictRow} */
function pickRow(pair, truth) {
  const [picked, other] = pair.toSorted((one, two) => (two.p_human ?? 0) - (one.p_human ?? 0));
  const odds = `${percent(picked.p_human ?? 0)} human, against ${percent(other.p_human ?? 0)} for ${other.about}`;
  return {
    kind: "machine",
    state: "given",
    judge: `${picked.judge} (AI)`,
    text: `Picked ${picked.about} as the person: ${odds}.`,
    reason: pair.flatMap(({ about, reason }) => (reason ? [`${about}: ${reason}`] : [])).join(" ") || null,
    right: truth[picked.about] === "human",
  };
}

/** @param {OtherVerdict} verdict */
function sentenceFor(verdict) {
  const { judge_kind, about, state, human, confidence } = verdict;
  if (state === "given") return `Took ${whom(about)} for a ${human ? "human" : "machine"}, ${confidence}% sure.`;
  if (state === "abstained") return `Would not judge ${whom(about)}.`;
  if (state === "none") return `Gave no verdict on ${whom(about)}.`;
  if (judge_kind === "human") return "Is still making up their mind about you.";
  return `Waiting for ${waitOf(verdict)}, to judge ${whom(about)}.`;
}
