// How an AI judge's verdict is put into words.

/** @import { OtherVerdict } from "../shared/protocol.js" */
/** @import { JudgeRecord } from "../shared/traits.js" */

import { counted, percent } from "../shared/words.js";

/** @type {Record<string, string | undefined>} */
const DELAYS = {
  outage: "its model, which is out of reach for now",
  cap: "tomorrow, as it has reached its daily cap",
  paused: "the operator, who has paused it",
};

// Under this, in percent, an AI judge's verdict is a toss-up.
export const LEAST_SURE = 55;

/** A person's verdict is never one: they chose it. @param {{judge_kind: string, state: string, confidence: number | null}} verdict */
export function isTossUp({ judge_kind, state, confidence }) {
  return judge_kind !== "human" && state === "given" && (confidence ?? 100) < LEAST_SURE;
}

/** By the figure as it is shown. @param {JudgeRecord | null | undefined} record */
export function isGuessing(record) {
  return Boolean(record && Math.round(record.right * 100) <= 50);
}

/** @param {string} about */
export function whom(about) {
  return about === "you" ? "you" : about === "partner" ? "your partner" : `witness ${about}`;
}

/** Finishes "Waiting for". @param {OtherVerdict} verdict */
export function waitOf({ waiting_for, delay }) {
  return waiting_for === "partner" ? "the round to end for the other player" : (DELAYS[delay ?? ""] ?? "its turn in the queue");
}

/** @param {OtherVerdict} verdict */
export function callOf(verdict) {
  const { state, human, confidence } = verdict;
  if (isTossUp(verdict)) return `Can't tell, leans ${human ? "human" : "machine"}`;
  if (state === "given") return `${human ? "Human" : "Machine"}, ${confidence}% sure`;
  return state === "waiting" ? `Waiting for ${waitOf(verdict)}` : state === "abstained" ? "Would not judge" : "Gave no verdict";
}

/** @param {JudgeRecord | null | undefined} record */
export function recordOf(record) {
  if (!record) return "No record yet";
  const [right, where] = [percent(record.right), record.from === "site" ? "on this site" : "on held-out data"];
  return isGuessing(record) ? `No better than chance: right ${right} ${where}` : `Right ${right} of the time ${where}`;
}

/** @param {JudgeRecord} record */
export function basisOf({ verdicts }) {
  return `Its record rests on ${counted(verdicts, "verdict")}, with people and machines weighed equally.`;
}

/** @param {number} weight positive towards a person */
export function leaning(weight) {
  return weight > 0 ? "human" : "machine";
}
