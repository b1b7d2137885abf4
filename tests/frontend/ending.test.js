import assert from "node:assert/strict";
import { test } from "node:test";

import { outcomeOf, ratingNote, replayOf, verdictRows } from "../../frontend/static/js/ending/state.js";

const TWO = { format: "two_party", role: "judge", kind: "public" };
const THREE = { ...TWO, format: "three_party" };
const A_IS_HUMAN = { truth: { A: "human", B: "machine" }, agent: "ELIZA", rated: true };
const other = (more) => ({ judge: "N-gram judge", judge_kind: "machine", about: "partner", state: "given", reason: null, ...more });

test("a two-party judge is told the truth, and whether they were right", () => {
  const told = (partner, correct) => outcomeOf(TWO, { truth: { partner }, correct, agent: partner === "machine" ? "ELIZA" : null }, "verdict", null);
  assert.deepEqual([told("machine", true).won, told("machine", false).won], [true, false]);
  assert.match(told("machine", false).truth, /a machine: ELIZA/);
  assert.match(told("human", false).headline, /real person/);
  assert.deepEqual(told("human", true).cards, [{ kind: "human", label: "Human", seat: null }]);
});

test("a three-party judge sees both cards", () => {
  const { truth, cards } = outcomeOf(THREE, { truth: { A: "machine", B: "human" }, agent: "ELIZA", correct: true }, "verdict", null);
  assert.equal(truth, "B was the person. A was ELIZA.");
  assert.deepEqual(cards.map((card) => card.label), ["A: ELIZA", "B: Human"]);
});

test("a witness wins by the person's verdict, and not by the AI judge's", () => {
  const witness = { ...THREE, role: "witness" };
  const judged = (human) => ({ verdicts: [other({ about: "you", human: !human }), other({ judge_kind: "human", about: "you", human })] });
  assert.equal(outcomeOf(witness, A_IS_HUMAN, "judged", judged(true)).won, true);
  assert.match(outcomeOf(witness, A_IS_HUMAN, "judged", judged(false)).truth, /picked it/);
  assert.equal(outcomeOf(witness, A_IS_HUMAN, "judged", null).headline, "The verdict is in");
});

test("each ending without a reveal has its own words, and an unknown one has some", () => {
  const outcomes = ["left", "no_verdict", "judge_left", "new_reason"].map((reason) => outcomeOf(TWO, null, reason, null));
  assert.equal(new Set(outcomes.map((outcome) => outcome.headline)).size, 4);
  assert.ok(outcomes.every(({ cards }) => cards[0].kind === "unknown"));
});

test("an unrated round says why", () => {
  assert.match(ratingNote({ rated: true }, null), /^Rated/);
  assert.match(ratingNote({ rated: false }, { rated: false, unrated_because: "same_address" }), /one address/);
  assert.equal(ratingNote({ rated: false }, { rated: false, unrated_because: "new_reason" }), "Unrated");
});

test("a verdict that has not come says what it waits for", () => {
  const verdicts = [
    other({ state: "waiting", waiting_for: "partner" }),
    other({ state: "waiting", waiting_for: "worker" }),
    other({ state: "waiting", waiting_for: "partner", judge: "partner", judge_kind: "human", about: "you" }),
  ];
  const rows = verdictRows({ verdict: null, verdicts }, { truth: { partner: "human" } });
  assert.match(rows[0].text, /the other player/);
  assert.match(rows[1].text, /its turn/);
  assert.match(rows[2].text, /making up their mind/);
  assert.ok(rows.every((row) => row.right === null));
});

test("verdicts are marked against the truth, with your own first", () => {
  const verdict = { pick: "B", confidence: 80, reason: "typos", correct: false };
  const verdicts = ["A", "B", "you"].map((about) => other({ about, human: true, confidence: 60 }));
  const rows = verdictRows({ verdict, verdicts }, A_IS_HUMAN);
  assert.deepEqual(rows.map((row) => row.right), [false, true, false, true]);
  assert.deepEqual([rows[0].text, rows[0].reason], ["Picked B as the person, 80% sure.", "typos"]);
});

test("playing again asks for the same kind of round", () => {
  const both = ["two_party", "three_party"];
  assert.deepEqual(replayOf("r", THREE, both), [{ format: "two_party" }, { format: "three_party" }]);
  assert.deepEqual(replayOf("r", THREE, ["two_party"]), [{ format: "three_party" }]);
  assert.deepEqual(replayOf("r", { ...TWO, kind: "practice" }, both), [{ format: "two_party", practice: true }]);
  assert.deepEqual(replayOf("r", { ...THREE, kind: "invite", role: "witness" }, both), [{ again: "r" }]);
});

test("an AI judge that doubts both witnesses still picks one", () => {
  const on = (about, p_human) => ({ judge: "N", judge_kind: "machine", about, state: "given", human: false, p_human, reason: "Odd." });
  const rows = verdictRows({ verdict: null, verdicts: [on("A", 0.36), on("B", 0.05)] }, A_IS_HUMAN);
  assert.deepEqual(rows.map(({ text, right }) => [text, right]), [["Picked A as the person: 36% human, against 5% for B.", true]]);
});
