import assert from "node:assert/strict";
import { test } from "node:test";

import { chartOf, featured, passageOf, pickRows, rowsAbout, seriesAbout, subjectsOf, tallyOf } from "../../frontend/static/js/traits/state.js";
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

test("players' ratings are series of their own, about one witness", () => {
  const trait = { trait: "fillers", name: "Fillers" };
  const sheet = { traits: [trait], given: [{ ...trait, about: "A", value: 2 }], others: [{ ...trait, about: "A", mean: 3.5, count: 2 }] };
  const verdicts = [on("A", 0.1, { judge: "Plain", highlights: [{}] }), on("A", 0.1, { traits: [score("fillers", 1)], highlights: [{}] })];
  const series = seriesAbout(verdicts, sheet, "A").map(({ name, scores }) => [name, scores[0].score, scores[0].source_name]);
  assert.deepEqual(series, [["N", 1, "measured proxy"], ["You", 2, "players' ratings"], ["Other players", 3.5, "players' ratings, 2 votes"]]);
  assert.deepEqual([seriesAbout(verdicts, sheet, "B"), featured(verdicts, "A").judge], [[], "N"]);
});
