// What an owner's report says of their agent's traits. The shapes are those of docs/owners-api.md.

/** @import { AgentVerdict } from "../shared/owners.js" */
/** @import { Highlight, Series, Trait } from "../shared/traits.js" */

import { counted } from "../shared/words.js";
import { isTossUp } from "../traits/wording.js";

/**
 * @typedef {{mean: number, count: number, low: number | null, high: number | null}} Mean
 * @typedef {"site" | "training" | "too_few"} Origin
 * @typedef {Trait & {source_name: string, people: Mean | null}} Sourced
 * @typedef {{name: string, judge: string | null, judge_version: string | null, people: Origin}} Named
 * @typedef {Named & {rounds: {version: number, count: number}[], traits: (Sourced & {versions: (Mean & {version: number})[]})[]}} Rater
 * @typedef {Highlight & {caption: string | null, round: string, kind: string, day: string}} Moment
 * @typedef {Sourced & {agent: Mean, cost: number | null, within_noise: boolean | null, advice: string, moments: Moment[]}} ToMend
 * @typedef {Named & {traits: ToMend[]}} Mend
 * @typedef {{state: "found" | "none_found" | "not_measured", rounds: number, turns: number, caution: string, moments: Moment[]}} Mismatch
 * @typedef {{version: number, raters: Rater[], mend: Mend | null, mismatch: Mismatch | null}} MediumTraits
 * @typedef {{versions: number[], fewest_people: number, text: MediumTraits | null, voice: MediumTraits | null}} TraitReport
 * @typedef {{name: string, unit: string, means: (Mean | null)[]}} Column
 */

const PEOPLE = { site: "People on this site", training: "People in its training data" };

/** The version itself, people, and then earlier versions. `means` follow the rater's traits. @param {Rater} rater @param {number} version @returns {Column[]} */
export function columnsOf({ rounds, traits, people }, version) {
  const of = (/** @type {number} */ number) => ({
    name: `Version ${number}`,
    unit: "round",
    means: traits.map(({ versions }) => versions.find((mean) => mean.version === number) ?? null),
  });
  const crowd = people === "too_few" ? [] : [{ name: PEOPLE[people], unit: "person", means: traits.map((trait) => trait.people) }];
  return [of(version), ...crowd, ...rounds.filter((each) => each.version !== version).map((each) => of(each.version))];
}

/** @param {Rater} rater @param {number} version @returns {Series[]} */
export function seriesOf(rater, version) {
  return columnsOf(rater, version).map(({ name, means }, at) => ({
    name,
    scores: rater.traits
      .map(({ trait, name, low, high, source_name }, row) => ({ trait, name, low, high, source_name, score: means[row]?.mean ?? null }))
      .filter(({ score }) => at === 0 || score !== null),
  }));
}

/** @param {Mean} mean @param {string} unit */
export function basisOf({ count, low, high }, unit) {
  const many = unit === "person" ? `${count.toLocaleString("en")} people` : counted(count, unit);
  return low === null || high === null ? many : `${low.toFixed(1)} to ${high.toFixed(1)}, ${many}`;
}

/** Two versions of one judge are told apart, since their scales differ. @param {Named} rater @param {readonly Named[]} all */
export function raterName({ name, judge, judge_version }, all) {
  return all.filter((other) => other.judge === judge).length > 1 ? `${name} ${judge_version}` : name;
}

/** @param {Origin} origin @param {number} fewest */
export function peopleNote(origin, fewest) {
  if (origin === "site") return null;
  const few = `Scores exist for fewer than ${fewest} people who played here lately`;
  return origin === "training" ? `${few}, so the people shown are from the judge's training data, and were not playing this game.` : `${few}, too few to show beside your agent.`;
}

/** @param {ToMend} trait @param {Origin} origin */
export function gapOf({ agent, people, within_noise, source_name }, origin) {
  const own = `${agent.mean.toFixed(1)} of 5 in ${counted(agent.count, "round")} (${source_name})`;
  if (!people) return `${own}. There are too few people to compare with.`;
  return `${own}, against ${people.mean.toFixed(1)} for people ${origin === "site" ? "on this site" : "in the training data"}.${within_noise ? " So far that gap is within noise." : ""}`;
}

/** @param {Mismatch} mismatch */
export function mismatchOf({ state, rounds, turns }) {
  if (state === "not_measured") return "Not measured.";
  return state === "found" ? `Found in ${counted(turns, "turn")}, over ${counted(rounds, "round")}.` : `None found in ${counted(rounds, "round")}.`;
}

/** Several AI judges' verdicts on a round, in a line. @param {readonly AgentVerdict[]} verdicts */
export function benchTally(verdicts) {
  const [given, waiting] = ["given", "waiting"].map((wanted) => verdicts.filter(({ state }) => state === wanted));
  const silent = verdicts.length - given.length - waiting.length;
  const sure = given.filter((verdict) => !isTossUp(verdict));
  const unsure = given.length - sure.length;
  const parts = [sure.length && `${sure.filter(({ human }) => human).length} of ${sure.length} took it for a human`, unsure && `${unsure} could not tell`, waiting.length && `${waiting.length} still to judge`, silent && `${silent} gave no verdict`];
  return `AI judges: ${parts.filter(Boolean).join(", ")}`;
}
