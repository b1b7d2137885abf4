import assert from "node:assert/strict";
import { test } from "node:test";

import { outcomeTag } from "../../frontend/static/js/record/state.js";
import { chartOf, featured, gathered, passageOf, pickRows, rowsAbout, runsOf, seriesAbout, subjectsOf, tallyOf } from "../../frontend/static/js/traits/state.js";
import { callOf, recordOf } from "../../frontend/static/js/traits/wording.js";

const score = (trait, value, contribution) => ({ trait, name: trait, score: value, source_name: "measured proxy", contribution });
const on = (about, p_human, more) => ({ judge: "N", about, state: "given", p_human, human: p_human >= 0.5, confidence: 80, ...more });
const waiting = (about, more) => ({ judge: "W", about, state: "waiting", waiting_for: "worker", ...more });

test("a chart keeps its series apart, leads with what they share and what weighed most, and names what has no score", () => {
  const judge = { name: "Judge", scores: [score("light", 3, 0.1), score("heavy", 1, -2), score("unheard", null), score("rated", null)] };
  const { rows, unmeasured } = chartOf([judge, { name: "You", scores: [{ ...score("rated", 5), source_name: "players' ratings" }] }]);
  assert.deepEqual([rows.map(({ trait }) => trait), unmeasured], [["rated", "heavy", "light"], ["unheard"]]);
  assert.deepEqual(rows[0].marks, [
    { series: 0, score: null, source: "not measured" },
    { series: 1, score: 5, source: "players' ratings" },
  ]);
});

test("a passage counts code points, and a long one is cut between words", () => {
  assert.deepEqual(passageOf({ text: "😀😀 um ok", start: 3, end: 5 }), { before: "😀😀 ", words: "um", after: " ok" });
  const { before, after } = passageOf({ text: `${"lengthy ".repeat(20)}um${" sentence".repeat(20)}`, start: 160, end: 162 });
  assert.match(`${before}|${after}`, /^…(lengthy ){5}\|( sentence){5}…$/);
});

test("a record says where it was measured, and a delay says why", () => {
  assert.equal(recordOf({ right: 0.914, from: "site" }), "Right 91% of the time on this site");
  assert.match(recordOf({ right: 0.8, from: "scorecard" }), /held-out data$/);
  assert.equal(recordOf(null), "No record yet");
  const waits = ["outage", "cap", "paused", null].map((delay) => callOf(waiting("A", { delay })));
  [/out of reach/, /daily cap/, /paused/, /its turn/].forEach((cause, at) => assert.match(waits[at], cause));
});

test("judges are marked against the truth, and counted once none is about to speak", () => {
  const [verdicts, truth] = [[on("you", 0.1), on("partner", 0.9), on("partner", 0.2)], { partner: "machine" }];
  assert.deepEqual(subjectsOf(verdicts), ["partner", "you"]);
  assert.deepEqual(rowsAbout(verdicts, "partner", truth).map(({ right }) => right), [false, true]);
  assert.deepEqual(rowsAbout(verdicts, "you", truth).map(({ right }) => right), [null]);
  const tally = (delay) => tallyOf(rowsAbout([...verdicts, waiting("partner", { delay })], "partner", truth));
  assert.deepEqual([tally(null), tally("cap")], [null, "1 of 2 right"]);
});

test("between two witnesses a judge picks only once it has judged both", () => {
  const row = (...verdicts) => pickRows(verdicts, { A: "machine", B: "human" }).map(({ call, right }) => [call, right]);
  assert.deepEqual(row(on("A", 0.05), on("B", 0.36)), [["Picked B: 36% human, against 5%", true]]);
  assert.deepEqual(row(on("A", 0.05), on("B", 0.05)), [["Could not tell them apart", null]]);
  assert.deepEqual(row(on("A", 0.9), on("B", null, { state: "abstained" })), [["A: Human, 80% sure · B: Would not judge", null]]);
  assert.deepEqual(row(on("A", 0.9), waiting("B", { judge: "N" })), [["Waiting for its turn in the queue", null]]);
});

test("a toss-up is neither right, wrong nor fooled, unless a person gave it", () => {
  const [close, sure] = [on("A", 0.54, { confidence: 54 }), on("A", 0.45, { confidence: 55 })];
  const rows = rowsAbout([close, sure], "A", { A: "machine" });
  assert.deepEqual([rows.map(({ call }) => call), tallyOf(rows)], [["Can't tell, leans human", "Machine, 55% sure"], "1 of 1 right"]);
  const tags = [[close], [close, sure], [{ ...close, judge_kind: "human" }]].map((verdicts) => outcomeTag(verdicts).text);
  assert.deepEqual(tags, ["Toss-up", "Caught", "Passed for human"]);
  const [{ call, right }] = pickRows([on("A", 0.5), on("B", 0.52)], { B: "human" });
  assert.deepEqual([call, right], ["Can't tell, leans B", null]);
});

test("a judge that does no better than chance says so, and comes last", () => {
  const verdicts = [on("A", 0.9, { judge: "Coin", record: { right: 0.5 } }), on("A", 0.9, { record: { right: 0.51 } })];
  assert.deepEqual(rowsAbout(verdicts, "A", {}).map(({ judge }) => judge), ["N", "Coin"]);
  assert.match(recordOf(verdicts[0].record), /^No better than chance/);
});

test("a passage is shown once, with each mark that fits", () => {
  const mark = (text, start, end, weight) => ({ text, audio: null, start, end, weight });
  const groups = gathered([mark("um ok lol", 6, 9, 3), mark("other", 0, 5, 2), mark("um ok lol", 0, 9, -1), mark("um ok lol", 0, 2, -1)]);
  assert.deepEqual(groups.map(({ length }) => length), [3, 1]);
  assert.equal(runsOf(groups[0]).map(({ words, weight }) => (weight ? `[${words}]` : words)).join(""), "[um] ok [lol]");
  assert.equal(gathered([[0, 2], [1, 2], [2, 3]].map(([start, end]) => ({ text: null, audio: "/a", start, end }))).length, 2);
});

test("the headline judge's highlights lead, if it has any", () => {
  const verdicts = [on("A", 0.1, { slug: "style", highlights: [{}] }), on("A", 0.1, { slug: "traits", traits: [{}], highlights: [{}] })];
  assert.deepEqual(["style", "svm"].map((slug) => featured(verdicts, "A", slug).slug), ["style", "traits"]);
});

test("players' ratings are series of their own, about one witness", () => {
  const trait = { trait: "fillers", name: "Fillers" };
  const sheet = { traits: [trait], given: [{ ...trait, about: "A", value: 2 }], others: [{ ...trait, about: "A", mean: 3.5, count: 2 }] };
  const verdicts = [on("A", 0.1, { judge: "Plain", highlights: [{}] }), on("A", 0.1, { traits: [score("fillers", 1)], highlights: [{}] })];
  const series = seriesAbout(verdicts, sheet, "A").map(({ name, scores }) => [name, scores[0].score, scores[0].source_name]);
  assert.deepEqual(series, [["N", 1, "measured proxy"], ["You", 2, "players' ratings"], ["Other players", 3.5, "players' ratings, 2 votes"]]);
  assert.deepEqual([seriesAbout(verdicts, sheet, "B"), featured(verdicts, "A").judge], [[], "N"]);
});
