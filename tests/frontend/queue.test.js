import assert from "node:assert/strict";
import { test } from "node:test";

import { ticketsFor } from "../../frontend/static/js/home/state.js";
import { reminder, roundToEnter, surplusTickets } from "../../frontend/static/js/lobby/state.js";
import { agentNotes, opponentNote } from "../../frontend/static/js/practice/state.js";
import { isLoopback, waitingScreen } from "../../frontend/static/js/waiting/state.js";

const ticket = (more) => ({ id: "t", state: "waiting", round: null, kind: "public", format: "two_party", note: null, ...more });
const me = (tickets, rounds = []) => ({ tickets, rounds });

test("the start buttons ask for their own tickets", () => {
  const both = ["two_party", "three_party"];
  assert.equal(ticketsFor("queue", both).length, 2);
  assert.deepEqual(ticketsFor("queue", []), []);
  assert.deepEqual(ticketsFor("invite", ["three_party"]), [{ format: "three_party", invite: true }]);
  assert.deepEqual(ticketsFor("practice", []), [{ format: "two_party", practice: true }]);
});

test("a tab goes to a match that it waited for, once", () => {
  const matched = me([ticket({ state: "matched", round: "r" })]);
  const tab = { awaited: [], opened: [], onWaitingScreen: false };
  assert.equal(roundToEnter(matched, tab), null);
  assert.equal(roundToEnter(matched, { ...tab, awaited: ["t"] }), "r");
  assert.equal(roundToEnter(matched, { ...tab, onWaitingScreen: true }), "r");
  assert.equal(roundToEnter(matched, { awaited: ["t"], opened: ["r"], onWaitingScreen: true }), null);
  assert.equal(roundToEnter(me([ticket({ kind: "practice", round: "r" })]), { ...tab, onWaitingScreen: true }), null);
});

test("a ticket that arrived after its twin was matched is surplus", () => {
  const [matched, late] = [ticket({ id: "a", state: "matched", round: "r" }), ticket({ id: "b" })];
  assert.deepEqual(surplusTickets(me([matched, late]), [matched, late]), ["b"]);
  assert.deepEqual(surplusTickets(me([matched, late]), [late]), []);
});

test("the reminder points to what is going on elsewhere", () => {
  const [practice, real] = [{ id: "p", kind: "practice" }, { id: "r", kind: "public" }];
  assert.equal(reminder(me([ticket()], [practice]), "/rounds/p").href, "/play");
  assert.equal(reminder(me([], [practice, real]), "/rounds/p").href, "/rounds/r");
  assert.equal(reminder(me([], [practice]), "/").href, "/rounds/p");
  assert.equal(reminder(me([], [practice, real]), "/rounds/r"), null);
  assert.equal(reminder(me([ticket()]), "/play"), null);
});

test("the waiting screen says what is being waited for", () => {
  const mood = (...tickets) => waitingScreen(me(tickets), false).mood;
  const invite = ticket({ kind: "invite", invite: "code", state: "alone" });
  assert.equal(mood(), "idle");
  assert.equal(mood(ticket()), "searching");
  assert.equal(mood(ticket({ state: "alone" })), "alone");
  assert.equal(mood(ticket({ state: "alone", note: "agents_busy" })), "busy");
  assert.equal(mood(invite), "friend");
  assert.equal(mood(invite, ticket()), "searching");
  assert.equal(waitingScreen(me([], [{ id: "r", kind: "public" }]), false).round, "r");
  assert.equal(waitingScreen(me([ticket()]), true).headline, "Reconnecting");
});

test("someone in the queue is offered the other format", () => {
  assert.deepEqual(waitingScreen(me([ticket()]), false).otherFormats, ["three_party"]);
  assert.deepEqual(waitingScreen(me([ticket({ kind: "invite" })]), false).otherFormats, []);
});

test("a link that would not work on another device is recognised", () => {
  const hosts = ["localhost", "127.0.0.1", "[::1]", "192.168.1.4", "127.example.org"];
  assert.deepEqual(hosts.map(isLoopback), [true, true, true, false, false]);
});

test("practice names its opponent, and the agents that are loading or have failed", () => {
  const agents = [
    { slug: "eliza", name: "ELIZA", state: "ready", detail: null, progress: null },
    { slug: "small", name: "Small", state: "loading", detail: "Downloading 400 MB.", progress: 0 },
    { slug: "large", name: "Large", state: "failed", detail: "The disk is full.", progress: 0.5 },
  ];
  assert.match(opponentNote({ best: "eliza", agents }), /against ELIZA/);
  assert.match(opponentNote({ best: null, agents }), /No agent/);
  assert.deepEqual(agentNotes({ agents }), [
    { title: "A better opponent is on its way: 0%.", detail: "Downloading 400 MB.", progress: 0 },
    { title: "Large could not start.", detail: "The disk is full.", progress: null },
  ]);
});

test("a ticket that is held back by another round says so", () => {
  const shown = waitingScreen(me([ticket({ note: "in_round" })], [{ id: "r", kind: "public" }]), false);
  assert.deepEqual([shown.mood, shown.round], ["elsewhere", "r"]);
});

test("a friend waits for an absent inviter, with no link to hand on, until the invite lapses", () => {
  const shown = waitingScreen(me([ticket({ kind: "invite", invite: "code" })]), false, "t");
  assert.deepEqual([shown.mood, shown.invite], ["host", null]);
  assert.equal(waitingScreen(me([]), false, "t").mood, "lapsed");
});
