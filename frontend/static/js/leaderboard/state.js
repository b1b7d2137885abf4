/** @import { Board, JudgeRating, WitnessRating } from "../shared/protocol.js" */

import { FORMAT_NAMES, counted } from "../shared/words.js";

/**
 * @typedef {object} Row
 * @property {number | null} rank
 * @property {string} name
 * @property {"you" | "machine" | "reference" | null} mark
 * @property {string} count
 * @property {number} rate
 * @property {number} low
 * @property {number} high
 * @property {boolean} provisional
 */

/** The agents, under the rate of real people, which is the mark to reach. @param {Board} board @returns {Row[]} */
export function agentRows({ agents, people }) {
  const rows = agents.map((agent) => witnessRow(agent, agent.rank, agent.name));
  return people?.verdicts ? [{ ...witnessRow(people, null, "Real people"), mark: "reference" }, ...rows] : rows;
}

/** The top judges, and you below them if you rank lower. @param {Board} board @returns {Row[]} */
export function judgeRows({ judges, you }) {
  const isListed = judges.some((judge) => judge.you);
  return (you && !isListed ? [...judges, { ...you, you: true }] : judges).map(judgeRow);
}

/** @param {Board} board */
export function summary({ format, verdicts }) {
  const name = FORMAT_NAMES[format].toLowerCase();
  return verdicts ? `From ${counted(verdicts, `rated ${name} verdict`)}.` : `No rated ${name} verdicts yet.`;
}

/** @param {WitnessRating} rating @param {number | null} rank @param {string} name @returns {Row} */
function witnessRow({ passed, verdicts, pass_rate, low, high, provisional }, rank, name) {
  return { rank, name, mark: null, count: `passed ${passed} of ${verdicts}`, rate: pass_rate, low, high, provisional };
}

/** @param {JudgeRating} rating @returns {Row} */
function judgeRow({ rank, name, kind, you, correct, verdicts, accuracy, low, high, provisional }) {
  const mark = you ? "you" : kind === "machine" ? "machine" : null;
  return { rank, name, mark, count: `right in ${correct} of ${verdicts}`, rate: accuracy, low, high, provisional };
}
