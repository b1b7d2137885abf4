import assert from "node:assert/strict";
import { test } from "node:test";

import { factsOf, figuresOf, lookAgainMs, outdatesChecks, progressOf } from "../../frontend/static/js/judges/state.js";

const SITE = { right: null, accused: 0, provisional: true, given: 3, people: 2, machines: 0, trained_on: 1, abstained: 0, failed: 0, waiting: 0 };

test("a cap of nothing is not shown as no cap", () => {
  const judge = { used_today: 0, version: "2-ab", retrained: false, endpoint: null };
  assert.equal(factsOf({ ...judge, daily_cap: 0 }), "0 of 0 verdicts today · version 2-ab");
  assert.equal(factsOf({ ...judge, daily_cap: null }), "0 verdicts today, with no cap · version 2-ab");
});

test("a figure that is not known differs from one that is zero", () => {
  assert.deepEqual(figuresOf(SITE).slice(0, 3), [["Right", "–"], ["Accuses", "0%"], ["Scored on", "2"]]);
});

test("a try is outdated by a fresh failure or a recovery", () => {
  const [well, down, again] = [{ waits_for: null }, ...[1, 2].map((at) => ({ waits_for: "outage", last_error: { at } }))];
  const changes = [[well, down], [down, again], [down, well], [down, down], [well, well]];
  assert.deepEqual(changes.map(([before, now]) => outdatesChecks(before, now)), [true, true, true, false, false]);
});

test("a run says how far it came, and is watched closely while it lasts", () => {
  assert.equal(progressOf({ state: "cancelled", done: 40, total: 1200 }), "Past rounds and items: stopped at 40 of 1,200.");
  assert.equal(progressOf({ state: "done", done: 0, total: 0 }), "Past rounds and items: none was left to judge.");
  assert.match(progressOf({ state: "running", done: 3, total: 9 }, { used_today: 3, daily_cap: 6 }), /3 of 9\. Half of today's cap/);
  const challenges = [{ title: "Voice", site: SITE }];
  assert.ok(lookAgainMs([{ challenges, backfill: { state: "running", done: 0, total: 9 } }]) < lookAgainMs([{ challenges, backfill: null }]));
});
