import assert from "node:assert/strict";
import { test } from "node:test";

import { basisOf, benchTally, gapOf, mismatchOf, peopleNote, raterName, seriesOf } from "../../frontend/static/js/manage/trait-state.js";

const mean = (mean, count = 1, more = {}) => ({ mean, count, low: null, high: null, ...more });
const rater = (people) => ({
  people,
  rounds: [{ version: 3, count: 1 }, { version: 2, count: 1 }],
  traits: [
    { trait: "fillers", people: mean(4, 9), versions: [mean(2, 1, { version: 3 }), mean(1, 1, { version: 2 })] },
    { trait: "accent", people: null, versions: [] },
  ],
});
const drawn = (people) => seriesOf(rater(people), 3).map(({ name, scores }) => [name, ...scores.map(({ score }) => score)]);

test("a chart names whose people it shows, and leaves out too few", () => {
  assert.deepEqual(drawn("training"), [["Version 3", 2, null], ["People in its training data", 4], ["Version 2", 1]]);
  assert.deepEqual(drawn("too_few"), [["Version 3", 2, null], ["Version 2", 1]]);
  assert.match(peopleNote("too_few", 5), /fewer than 5 people/);
});

test("a figure comes with its count, its interval and its doubt", () => {
  assert.equal(basisOf(mean(3, 9, { low: 2.51, high: 3.49 }), "person"), "2.5 to 3.5, 9 people");
  assert.equal(basisOf(mean(3), "round"), "1 round");
  assert.match(gapOf({ agent: mean(2), people: mean(3, 9), within_noise: true, source_name: "measured proxy" }, "site"), /measured proxy.*on this site.*within noise/);
  assert.deepEqual(["none_found", "not_measured"].map((state) => mismatchOf({ state, rounds: 2 })), ["None found in 2 rounds.", "Not measured."]);
});

test("two versions of a judge are told apart", () => {
  const both = ["a", "b"].map((judge_version) => ({ name: "Trait judge", judge: "traits", judge_version }));
  assert.deepEqual([raterName(both[0], both), raterName(both[0], [both[0]])], ["Trait judge a", "Trait judge"]);
});

test("several AI verdicts are tallied", () => {
  const verdicts = [{ state: "given", human: true }, { state: "given", human: false }, { state: "waiting" }, { state: "abstained" }];
  assert.equal(benchTally(verdicts), "AI judges: 1 of 2 took it for a human, 1 still to judge, 1 gave no verdict");
});
