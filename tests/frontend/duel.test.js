import assert from "node:assert/strict";
import { test } from "node:test";

import { EMPTY_FEED, apply, linesOf, opponentsFor, statusOf, uncaptioned } from "../../frontend/static/js/duel/state.js";

const said = (seq, text, type = "message") => ({ type, seq, from: "A", text });
const side = (name, human, more) => ({ name, dropped_out: false, verdicts: [{ judge_kind: "machine", state: "given", human }], ...more });
const duel = (A, B, more) => ({ finished: true, ending: "played", sides: { A, B }, ...more });

test("each event counts once, in order", () => {
  const feed = [said(1, "a"), said(1, "a"), said(3, "c"), said(2, "b"), { type: "ended", seq: 3 }].reduce(apply, EMPTY_FEED);
  assert.deepEqual([feed.lines.map(({ text }) => text), feed.ended], [["a", "b"], true]);
});

test("the fetched transcript stands in while the socket is behind", () => {
  const fetched = { transcript: [{ from: "A", text: "a" }] };
  assert.equal(linesOf(EMPTY_FEED, fetched).length, 1);
  assert.equal(linesOf([said(1, "a"), said(2, "why", "notice")].reduce(apply, EMPTY_FEED), fetched).length, 2);
});

test("a duel's status says how it went", () => {
  assert.match(statusOf(duel(side("Sam"), side("Lou"), { finished: false })), /^Live/);
  assert.match(statusOf(duel(side("Sam", true), side("Lou", null, { verdicts: [{ state: "waiting" }] }))), /reading it/);
  const held = { state: "waiting", delay: "cap" };
  assert.match(statusOf(duel(side("Sam", false), side("Lou", null, { verdicts: [held] }))), /delayed/);
  assert.equal(statusOf(duel(side("Sam", false), side("Lou", null, { verdicts: [held, ...side("Lou", false).verdicts] }))), "Both were caught.");
  assert.equal(statusOf(duel(side("Sam", true), side("Lou", false))), "Sam passed for human.");
  assert.equal(statusOf(duel(side("Sam", false), side("Lou", false), { ending: "time_up" })), "Time ran out. Both were caught.");
  assert.match(statusOf(duel(side("Sam"), side("Lou", null, { dropped_out: true }), { ending: "agent_failed" })), /^Lou stopped/);
  assert.match(statusOf(duel(side("Sam"), side("Lou"), { ending: "agent_failed" })), /neither agent's fault/);
});

test("an agent meets whoever takes duels, and its owner's others", () => {
  const listed = (slug, more) => ({ slug, name: slug, owner: null, open_to_duels: true, ...more });
  const directory = [listed("open"), listed("shut", { open_to_duels: false }), listed("eliza"), listed("mine", { yours: true })];
  const own = [{ slug: "me" }, { slug: "mine" }, { slug: "old", state: "retired" }];
  assert.deepEqual(opponentsFor("me", directory, own).map(({ slug }) => slug), ["eliza", "open", "mine"]);
});

test("a caption joins its turn, from the socket or from a later fetch", () => {
  const spoke = (seq) => ({ ...said(seq, ""), audio: `/audio/${seq}`, seconds: 2 });
  const feed = [spoke(1), spoke(2), { type: "caption", seq: 3, of: 1, text: "hello" }].reduce(apply, EMPTY_FEED);
  const transcript = [1, 2].map((seq) => ({ from: "A", text: seq === 2 ? "goodbye" : "", audio: `/audio/${seq}`, seconds: 2 }));
  const [live, fetched] = [feed, EMPTY_FEED].map((known) => linesOf(known, { transcript }));
  assert.deepEqual(live.map(({ text }) => text), ["hello", "goodbye"]);
  assert.equal(JSON.stringify(live.map(uncaptioned)), JSON.stringify(fetched.map(uncaptioned)));
});
