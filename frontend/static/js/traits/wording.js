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
  if (state === "given") return `${human ? "Human" : "Machine"}, ${confidence}% sure`;
  return state === "waiting" ? `Waiting for ${waitOf(verdict)}` : state === "abstained" ? "Would not judge" : "Gave no verdict";
}

/** @param {JudgeRecord | null | undefined} record */
export function recordOf(record) {
  return record ? `Right ${percent(record.right)} of the time ${record.from === "site" ? "on this site" : "on held-out data"}` : "No record yet";
}

/** @param {JudgeRecord} record */
export function basisOf({ verdicts }) {
  return `Its record rests on ${counted(verdicts, "verdict")}, with people and machines weighed equally.`;
}

/** @param {number} weight positive towards a person */
export function leaning(weight) {
  return weight > 0 ? "human" : "machine";
}
