// What a trait chart, a list of highlights and the AI judges' panel show.

/** @import { OtherVerdict, Truth } from "../shared/protocol.js" */
/** @import { Highlight, Series, Sheet, Trait } from "../shared/traits.js" */

import { counted, percent } from "../shared/words.js";
import { LEAST_SURE, callOf, isGuessing, isTossUp } from "./wording.js";

/**
 * @typedef {{series: number, score: number | null, source: string}} Mark
 * @typedef {Trait & {marks: Mark[], pull: number}} ChartRow
 * @typedef {{judge: string, state: string, call: string, kind: string, right: boolean | null, isClose: boolean, cases: OtherVerdict[]}} JudgeRow
 */

const PLAYERS = "players' ratings";
const CONTEXT_CHARS = 48;

/**
 * A row for each trait that has a score. Those that most series share come first, then those that weighed most.
 * @param {readonly Series[]} series @returns {{rows: ChartRow[], unmeasured: string[]}}
 */
export function chartOf(series) {
  /** @type {Map<string, ChartRow>} */
  const rows = new Map();
  series.forEach(({ scores }, at) => {
    for (const { trait, name, low, high, score, source_name, contribution } of scores) {
      const row = rows.get(trait) ?? { trait, name, low, high, marks: [], pull: 0 };
      row.marks.push({ series: at, score, source: score === null ? "not measured" : source_name });
      row.pull ||= contribution ?? 0;
      rows.set(trait, row);
    }
  });
  const scored = (/** @type {ChartRow} */ { marks }) => marks.filter(({ score }) => score !== null).length;
  const all = [...rows.values()];
  return {
    rows: all.filter(scored).sort((one, two) => two.marks.length - one.marks.length || Math.abs(two.pull) - Math.abs(one.pull)),
    unmeasured: all.filter((row) => !scored(row)).map(({ name }) => name),
  };
}

/** The end of the scale that a score is near, in words. @param {Trait} trait @param {number} score */
export function poleOf({ low, high }, score) {
  return (score >= 3.5 ? high : score <= 2.5 ? low : null) ?? null;
}

/** The marked words, with a little of the message on each side. @param {Pick<Highlight, "text" | "start" | "end">} highlight */
export function passageOf({ text, start, end }) {
  const chars = [...(text ?? "")];
  const [before, words, after] = [chars.slice(Math.max(0, start - CONTEXT_CHARS), start), chars.slice(start, end), chars.slice(end, end + CONTEXT_CHARS)].map((run) => run.join(""));
  return {
    before: start > CONTEXT_CHARS ? `…${before.replace(/^\S*\s/, "")}` : before,
    words,
    after: end + CONTEXT_CHARS < chars.length ? `${after.replace(/\s\S*$/, "")}…` : after,
  };
}

/**
 * Those that would show the same passage, or play the same moment, are gathered under the weightiest.
 * @param {readonly Highlight[]} highlights the weightiest first @returns {Highlight[][]}
 */
export function gathered(highlights) {
  /** @type {Highlight[][]} */
  const groups = [];
  for (const highlight of highlights) {
    const { text, audio, start, end } = highlight;
    const reach = audio ? 0 : CONTEXT_CHARS;
    const group = groups.find(([first]) => first.text === text && first.audio === audio && start < first.end + reach && first.start < end + reach);
    if (group) group.push(highlight);
    else groups.push([highlight]);
  }
  return groups;
}

/**
 * One passage in runs, where a marked run has its weight. Of marks that overlap, the weightier is kept.
 * @param {readonly Highlight[]} group @returns {{words: string, weight: number | null}[]}
 */
export function runsOf(group) {
  /** @type {Highlight[]} */
  const marks = [];
  for (const each of group) if (marks.every(({ start, end }) => each.end <= start || end <= each.start)) marks.push(each);
  marks.sort((one, two) => one.start - two.start);
  const chars = [...(group[0].text ?? "")];
  const runs = marks.flatMap((mark, at) => {
    const { words, after } = passageOf(mark);
    return [{ words, weight: mark.weight }, { words: marks[at + 1] ? chars.slice(mark.end, marks[at + 1].start).join("") : after, weight: null }];
  });
  return [{ words: passageOf(marks[0]).before, weight: null }, ...runs];
}

/** Whom the AI judges spoke of, with the viewer last. @param {readonly OtherVerdict[]} verdicts */
export function subjectsOf(verdicts) {
  return [...new Set(verdicts.map(({ about }) => about))].sort((one, two) => Number(one === "you") - Number(two === "you") || one.localeCompare(two));
}

/** @param {readonly OtherVerdict[]} verdicts @param {string} about @param {Truth} truth @returns {JudgeRow[]} */
export function rowsAbout(verdicts, about, truth) {
  return byStanding(verdicts).filter((verdict) => verdict.about === about).map((verdict) => rowOf(verdict, truth[about]));
}

/**
 * Where one of A and B is the person. A judge reads each alone, and so picks the one that it found more human.
 * @param {readonly OtherVerdict[]} verdicts @param {Truth} truth @returns {JudgeRow[]}
 */
export function pickRows(verdicts, truth) {
  const nameOf = (/** @type {OtherVerdict} */ { slug, judge }) => slug ?? judge;
  return [...new Set(byStanding(verdicts).map(nameOf))].map((name) => {
    const cases = verdicts.filter((verdict) => nameOf(verdict) === name);
    const open = cases.find(({ state }) => state === "waiting") ?? cases.find(({ state }) => state !== "given");
    if (open || cases.length < 2) {
      const row = { ...rowOf(open ?? cases[0], undefined), isClose: false, cases };
      const isSplit = row.state !== "waiting" && cases.some(({ state }) => state !== row.state);
      return isSplit ? { ...row, call: cases.map((each) => `${each.about}: ${callOf(each)}`).join(" · ") } : row;
    }
    const [picked, other] = cases.toSorted((one, two) => (two.p_human ?? 0) - (one.p_human ?? 0));
    const [high, low] = [picked.p_human ?? 0, other.p_human ?? 0];
    // Its chance that the one it picked is the person, given that just one is.
    const isClose = high === low || (100 * high * (1 - low)) / (high * (1 - low) + low * (1 - high)) < LEAST_SURE;
    const odds = percent(high) === percent(low) ? ", by a hair" : `: ${percent(high)} human, against ${percent(low)}`;
    const call = high === low ? "Could not tell them apart" : isClose ? `Can't tell, leans ${picked.about}` : `Picked ${picked.about}${odds}`;
    return { judge: picked.judge, state: "given", call, kind: isClose ? "unknown" : "human", right: isClose ? null : truth[picked.about] === "human", isClose, cases };
  });
}

/** Nothing until all have spoken, so that it is read out once. @param {readonly JudgeRow[]} rows */
export function tallyOf(rows) {
  const marked = rows.filter(({ right }) => right !== null);
  if (!marked.length || rows.some(({ cases }) => cases.some(isDue))) return null;
  return `${marked.filter(({ right }) => right).length} of ${marked.length} right`;
}

/** It should come within moments. @param {Pick<OtherVerdict, "state" | "delay">} verdict */
export function isDue({ state, delay }) {
  return state === "waiting" && !delay;
}

/** Each source is a series of its own. @param {readonly OtherVerdict[]} verdicts @param {Sheet | null} sheet @param {string} about @returns {Series[]} */
export function seriesAbout(verdicts, sheet, about) {
  const judges = verdicts.filter((verdict) => verdict.about === about).map(({ judge, traits = [] }) => ({ name: judge, scores: traits }));
  const own = (sheet?.traits ?? []).flatMap((trait) => {
    const given = sheet?.given.find((rating) => rating.about === about && rating.trait === trait.trait);
    return given ? [{ ...trait, score: given.value, source_name: PLAYERS }] : [];
  });
  const others = (sheet?.others ?? [])
    .filter((mean) => mean.about === about)
    .map(({ mean, count, ...trait }) => ({ ...trait, score: mean, source_name: about === "you" ? PLAYERS : `${PLAYERS}, ${counted(count, "vote")}` }));
  const players = [{ name: "You", scores: own }, { name: about === "you" ? "The other player" : "Other players", scores: others }];
  return [...judges, ...players].filter(({ scores }) => scores.length);
}

/**
 * The verdict whose highlights go under the chart: the headline judge's if it has any, or else the chart's own judge's.
 * @param {readonly OtherVerdict[]} verdicts @param {string} about @param {string | null} [headliner] a judge's slug
 */
export function featured(verdicts, about, headliner = null) {
  const pointing = byStanding(verdicts).filter((verdict) => verdict.about === about && verdict.highlights?.length);
  return pointing.find(({ slug }) => headliner && slug === headliner) ?? pointing.find(({ traits }) => traits?.length) ?? pointing.at(0) ?? null;
}

/** Judges that do no better than chance come last. @param {readonly OtherVerdict[]} verdicts */
function byStanding(verdicts) {
  return verdicts.toSorted((one, two) => Number(isGuessing(one.record)) - Number(isGuessing(two.record)));
}

/** @param {OtherVerdict} verdict @param {string | undefined} truth @returns {JudgeRow} */
function rowOf(verdict, truth) {
  const { judge, state, human } = verdict;
  const isClose = isTossUp(verdict);
  const kind = state !== "given" || isClose ? "unknown" : human ? "human" : "machine";
  return { judge, state, call: callOf(verdict), kind, right: kind !== "unknown" && truth ? kind === truth : null, isClose, cases: [verdict] };
}
