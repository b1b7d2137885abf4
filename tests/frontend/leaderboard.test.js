import assert from "node:assert/strict";
import { test } from "node:test";

import { agentRows, judgeRows, summary } from "../../frontend/static/js/leaderboard/state.js";

const judge = (rank, more) => ({ rank, name: `judge ${rank}`, kind: "human", you: false, correct: 3, verdicts: 4, ...more });

test("real people head the agents, unranked, once any has been judged", () => {
  const agents = [{ rank: 1, name: "ELIZA", passed: 1, verdicts: 4 }];
  const rows = agentRows({ agents, people: { passed: 5, verdicts: 6 } });
  assert.deepEqual(rows.map(({ rank, count }) => [rank, count]), [[null, "passed 5 of 6"], [1, "passed 1 of 4"]]);
  assert.equal(agentRows({ agents, people: null }).length, 1);
});

test("you are on the board once, wherever you rank", () => {
  const marks = (board) => judgeRows(board).map(({ rank, mark }) => [rank, mark]);
  assert.deepEqual(marks({ judges: [judge(1, { kind: "machine" })], you: judge(150) }), [[1, "machine"], [150, "you"]]);
  assert.deepEqual(marks({ judges: [judge(1, { you: true })], you: judge(1) }), [[1, "you"]]);
});

test("the summary counts verdicts", () => {
  assert.deepEqual(
    [0, 1, 1200].map((verdicts) => summary({ format: "two_party", verdicts })),
    ["No rated two-party verdicts yet.", "From 1 rated two-party verdict.", "From 1,200 rated two-party verdicts."],
  );
});
