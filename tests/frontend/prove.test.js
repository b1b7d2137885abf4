import assert from "node:assert/strict";
import { test } from "node:test";

import { reminder, roundToEnter } from "../../frontend/static/js/lobby/state.js";
import { findingOf, forThePlayer, provingTicket } from "../../frontend/static/js/prove/state.js";
import { apply, clockAt, newRound } from "../../frontend/static/js/round/state.js";
import { checkScreen, siteNote } from "../../frontend/static/js/voice/state.js";

const given = (slug, human, confidence = 82) => ({ slug, state: "given", human, confidence, reason: `by ${slug}` });
const other = given("ngram", false, 70);
const finding = (first, isPatient = true) => findingOf(forThePlayer([given("outside", true), other, { slug: "style", ...first }], ["style", "ngram"]), isPatient);

test("the default judge has the headline, and is waited for", () => {
  assert.equal(finding(given("style", true)).headline, "It thinks you're human, 82%");
  assert.equal(finding({ state: "waiting" }).headline, "It is weighing your answers");
});

test("the next judge stands in for one that abstains, fails, is delayed or is slow", () => {
  const standIns = [finding({ state: "abstained" }), finding({ state: "none" }), finding({ state: "waiting", delay: "cap" }), finding({ state: "waiting" }, false)];
  assert.deepEqual(standIns.map(({ reason }) => reason), Array(4).fill("by ngram"));
});

test("an accusation says that it is no evidence", () => {
  const { headline, comfort } = finding(given("style", false, 55));
  assert.equal(headline, "It suspects a machine, 55%");
  assert.match(comfort, /no evidence about a real person/);
});

test("a toss-up accuses nobody", () => {
  const { headline, kind } = finding(given("style", false, 52));
  assert.deepEqual([headline, kind], ["It can't tell, but leans machine", "unknown"]);
});

test("a built-in judge's reason is addressed to the player, whose own words stay", () => {
  const reason = 'They lean on their wording ("they said").';
  const reasons = forThePlayer([{ slug: "outside", reason }, { slug: "style", reason }], ["style"]).map((verdict) => verdict.reason);
  assert.deepEqual(reasons, ['You lean on your wording ("they said").', reason]);
});

test("with no verdict it says why", () => {
  assert.equal(findingOf([{ state: "abstained", reason: "Too little." }], true).reason, "Too little.");
  assert.equal(findingOf([{ state: "waiting", delay: "outage" }], true).headline, "The verdict is delayed");
  assert.equal(findingOf([], true).headline, "It can't tell");
});

test("the clock is the question's, runs on through a nudge and stands at an answer", () => {
  const iso = (seconds) => new Date(seconds * 1000).toISOString();
  const started = { type: "started", seq: 1, questions: 5, at: iso(0), ends_at: iso(900) };
  const question = (seq, at) => ({ type: "question", seq, number: 1, at: iso(at), answer_by: iso(120) });
  const nudged = [started, question(2, 0), question(3, 60)].reduce(apply, newRound());
  assert.deepEqual(clockAt(nudged, started, 90_000), { seconds: 30, fraction: 0.25, purpose: "to answer", urgent: false });
  const answered = apply(nudged, { type: "message", seq: 4, from: "you", text: "toast" });
  assert.equal(clockAt(answered, started, 119_000).fraction, 1);
});

test("it draws no tab away from the queue, and starts without the site's speech", () => {
  const me = { tickets: [{ id: "t", kind: "prove", round: "r", state: "matched" }], rounds: [{ id: "r", kind: "prove" }] };
  assert.equal(roundToEnter(me, { awaited: [], opened: [], onWaitingScreen: true }), null);
  assert.equal(reminder(me, "/").text, "The questioner is waiting for you.");
  const site = { state: "failed", detail: null, progress: null };
  assert.equal(checkScreen({ step: "passed", trouble: null, site }, [provingTicket("voice")]).mayGo, true);
  assert.match(siteNote(site, true).detail, /start without them/);
});
