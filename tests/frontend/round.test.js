import assert from "node:assert/strict";
import { test } from "node:test";

import { charactersLeft, isSendKey, tooLong, withRefused } from "../../frontend/static/js/round/draft.js";
import * as state from "../../frontend/static/js/round/state.js";
import { briefing, openersFor, speakersOf } from "../../frontend/static/js/round/wording.js";

const at = (seconds) => Date.UTC(2027, 0, 1) + seconds * 1000;
const iso = (seconds) => new Date(at(seconds)).toISOString();
const STARTED = { type: "started", format: "two_party", role: "judge", kind: "public", opens: true, at: iso(0), ends_at: iso(120) };

const after = (round, ...events) => events.reduce((sofar, event) => state.apply(sofar, { ...event, seq: sofar.seq + 1 }), round);
const begun = (...events) => after(state.newRound(), STARTED, ...events);
const message = (from, text, more) => ({ type: "message", from, text, ...more });
const say = (id, text, more) => ({ type: "say", id, text, ...more });
const texts = (round, speaker) => state.linesWith(round, speaker).map((line) => line.text + (line.pending ? "…" : ""));

test("a repeated or early event changes nothing", () => {
  const round = begun(message("partner", "one"));
  assert.equal(state.apply(round, { ...message("partner", "one"), seq: 2 }), round);
  assert.equal(state.apply(round, { ...message("partner", "three"), seq: 4 }), round);
});

test("a skipped number, or a pong that is ahead, shows a gap", () => {
  const round = begun();
  const frames = [{ seq: 1 }, { seq: 2 }, { seq: 3 }, { latest: 1 }, { latest: 2 }, {}];
  assert.deepEqual(frames.map((frame) => state.showsGap(round, frame)), [false, false, true, false, true, false]);
});

test("an event of an unknown type is counted and passed over", () => {
  assert.deepEqual(texts(begun({ type: "caption" }, message("partner", "hi")), "partner"), ["hi"]);
});

test("a message shows once, whether its ack or its event comes first", () => {
  const sent = state.enqueue(begun(), say("a", "hi"));
  const echo = message("you", "hi", { id: "a" });
  const acknowledged = state.acknowledge(sent, "a");
  assert.deepEqual(state.unacknowledged(sent), [say("a", "hi")]);
  assert.deepEqual(state.unacknowledged(acknowledged), []);
  assert.deepEqual(texts(acknowledged, "partner"), ["hi…"]);
  assert.deepEqual(texts(after(acknowledged, echo), "partner"), ["hi"]);
  assert.deepEqual(texts(state.acknowledge(after(sent, echo), "a"), "partner"), ["hi"]);
});

test("after a reload, only what the log lacks is still to be sent", () => {
  const round = after(state.newRound([say("a", "stored"), say("b", "lost")]), STARTED, message("you", "stored", { id: "a" }));
  assert.deepEqual(state.unacknowledged(round), [say("b", "lost")]);
  assert.deepEqual(texts(round, "partner"), ["stored", "lost…"]);
});

test("a refused command is handed back, and one that was not stored in time is kept", () => {
  const round = state.enqueue(begun(), say("a", "hi"));
  const blocked = state.refuse(round, { id: "a", code: "blocked" });
  assert.deepEqual([blocked.refused, blocked.round.outbox], [say("a", "hi"), []]);
  for (const refusal of [{ id: "a", code: "unavailable" }, { id: null, code: "malformed" }]) {
    assert.deepEqual(state.refuse(round, refusal), { round, refused: null });
  }
});

test("a second verdict is not sent, unless the first was refused", () => {
  const first = state.enqueue(begun(), { type: "verdict", id: "a" });
  assert.equal(state.enqueue(first, { type: "verdict", id: "b" }), first);
  const retried = state.enqueue(state.refuse(first, { id: "a", code: "blocked" }).round, { type: "verdict", id: "b" });
  assert.deepEqual(retried.outbox.map(({ id }) => id), ["b"]);
});

test("nothing is sent once the round has ended", () => {
  const ended = after(state.enqueue(begun(), say("a", "hi")), { type: "ended", reason: "left" });
  assert.deepEqual(state.enqueue(ended, say("b", "hi")).outbox, []);
});

test("each witness's pane holds their words and those sent to them", () => {
  const round = begun(message("you", "both", { to: null }), message("you", "for A", { to: "A" }), message("B", "from B"));
  const sending = state.enqueue(round, say("a", "for B", { to: "B" }));
  assert.deepEqual(texts(sending, "A"), ["both", "for A"]);
  assert.deepEqual(texts(sending, "B"), ["both", "from B", "for B…"]);
});

test("a speaker types between the hint's two times, or until they speak", () => {
  const asked = begun(message("you", "hi", { typing: { who: ["A", "B"], from: iso(2), until: iso(20) } }));
  assert.deepEqual([1, 2, 19, 20].map((second) => state.isTyping(asked, "A", at(second))), [false, true, true, false]);
  const answered = after(asked, message("A", "hello"));
  assert.deepEqual(["A", "B"].map((speaker) => state.isTyping(answered, speaker, at(5))), [false, true]);
});

test("nobody types after time, or after a notice that they will not answer", () => {
  const asked = begun(message("you", "hi", { typing: { who: ["partner"], from: iso(110), until: iso(130) } }));
  assert.equal(state.isTyping(asked, "partner", at(121)), false);
  assert.equal(state.isTyping(after(asked, { type: "notice", text: "It failed." }), "partner", at(111)), false);
});

test("the clock counts down the talk, then the verdict, and stays within both", () => {
  const open = begun({ type: "verdict_open", closes_at: iso(180) });
  const clock = (round, second) => Object.values(state.clockAt(round, STARTED, at(second)));
  assert.deepEqual(clock(open, -3), [120, 1, "to talk", false]);
  assert.deepEqual(clock(open, 108), [12, 0.1, "to talk", true]);
  assert.deepEqual(clock(open, 150), [30, 0.5, "to decide", false]);
  assert.deepEqual(clock(open, 999), [0, 0, "to decide", false]);
  assert.deepEqual(clock(begun(), 150), [0, 0, "time is up", false]);
});

test("characters are counted as the server counts them", () => {
  assert.equal(charactersLeft(` ${"😀".repeat(300)} `), 0);
  assert.equal(tooLong("😀".repeat(300), "message"), null);
  assert.match(tooLong("x".repeat(302), "message"), /2 over/);
});

test("Enter sends, except while an input method is composing", () => {
  assert.equal(isSendKey({ key: "Enter", isComposing: false, keyCode: 13 }), true);
  assert.equal(isSendKey({ key: "Enter", isComposing: true, keyCode: 13 }), false);
  assert.equal(isSendKey({ key: "Enter", isComposing: false, keyCode: 229 }), false);
});

test("a refused message does not overwrite the next one", () => {
  assert.equal(withRefused("", "first"), "first");
  assert.equal(withRefused("second", "first"), "first second");
});

test("every round has three different openers", () => {
  const offers = Array.from({ length: 500 }, (_, number) => openersFor(`round-${number}`, [..."abcdefghijkl"]));
  assert.ok(offers.every((offer) => new Set(offer.filter(Boolean)).size === 3));
  assert.ok(new Set(offers.map(String)).size > 50);
});

test("each seat has its own panes and its own task", () => {
  const seats = [STARTED, { ...STARTED, format: "three_party" }, { ...STARTED, format: "three_party", role: "witness" }];
  assert.deepEqual(seats.map(speakersOf), [["partner"], ["A", "B"], ["judge"]]);
  assert.equal(new Set(seats.map((seat) => briefing(seat).task)).size, 3);
});
