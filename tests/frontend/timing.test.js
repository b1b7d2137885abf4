import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settle } from "node:timers/promises";

import { keepFresh, noteServerTime, serverNow } from "../../frontend/static/js/shared/timing.js";

test("the server's time is learnt from a quick pong, and not spoilt by a slow one", (context) => {
  const hour = 3_600_000;
  let device = Date.UTC(2027, 0, 1);
  context.mock.method(Date, "now", () => device);
  for (const [lead, delay] of [[hour, 20], [hour, 5000], [-hour, 20]]) {
    const askedAt = device;
    device += delay;
    noteServerTime(new Date(askedAt + 10 + lead).toISOString(), askedAt);
    assert.ok(Math.abs(serverNow() - device - lead) <= 20, `with a lead of ${lead} and a delay of ${delay}`);
  }
});

test("pushes during a fetch cause one more fetch, after it", async () => {
  const answers = [];
  const refresh = keepFresh(new AbortController().signal, () => new Promise((resolve) => answers.push(resolve)));
  refresh();
  refresh();
  assert.equal(answers.length, 1);
  for (const fetch of [0, 1]) {
    answers[fetch](null);
    await settle();
    assert.equal(answers.length, 2);
  }
});
