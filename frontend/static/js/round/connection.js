// Keeps one round's state in step with the server, across lost connections and reloads.

/** @import { Command, Refusal, RoundFrame } from "../shared/protocol.js" */
/** @import { Round } from "./state.js" */

import { newId } from "../shared/ids.js";
import { LastingSocket } from "../shared/socket.js";
import { thisTab } from "../shared/storage.js";
import { acknowledge, apply, enqueue, newRound, refuse, showsGap, unacknowledged } from "./state.js";

const RESEND_MS = 1000;

/** @typedef {Command extends infer Each ? (Each extends Command ? Omit<Each, "id"> : never) : never} Intent */

/**
 * @param {string} id @param {AbortSignal} signal
 * @param {object} on
 * @param {(round: Round) => void} on.change held back until the events so far have all arrived
 * @param {(command: Command, message: string) => void} on.refusal
 * @param {(online: boolean) => void} on.status
 * @returns {(intent: Intent) => void} sends a command until it is stored or refused
 */
export function connectRound(id, signal, on) {
  const outboxKey = `outbox.${id}`;
  let round = newRound(thisTab.get(outboxKey, []));
  let caughtUp = false;

  const socket = new LastingSocket({
    path: () => `/ws/v1/rounds/${id}?after=${round.seq}`,
    probe: `rounds/${id}`,
    onFrame: receive,
    onStatus(online) {
      if (online && caughtUp) resend();
      on.status(online);
    },
  });
  signal.addEventListener("abort", () => socket.close());

  function resend() {
    for (const command of unacknowledged(round)) socket.send(command);
  }

  /** @param {RoundFrame} frame */
  function receive(frame) {
    if (frame.type === "error") return refused(frame);
    if (frame.type === "ack") return update(acknowledge(round, frame.id));
    if (showsGap(round, frame)) return socket.reconnect();
    if (frame.type === "pong") return catchUp();
    // The server sends the log in one go, so this ping's pong marks its end.
    if (frame.type === "started") socket.ping();
    update(apply(round, frame));
  }

  function catchUp() {
    if (caughtUp || !round.started) return;
    caughtUp = true;
    update(round);
    resend();
  }

  /** @param {Refusal} refusal */
  function refused(refusal) {
    const outcome = refuse(round, refusal);
    if (refusal.code === "unavailable") setTimeout(resend, RESEND_MS);
    update(outcome.round);
    if (outcome.refused) on.refusal(outcome.refused, refusal.message);
  }

  /** @param {Round} next */
  function update(next) {
    if (next.outbox !== round.outbox) thisTab.set(outboxKey, next.outbox.length ? next.outbox : null);
    round = next;
    if (round.endedBy) socket.close();
    if (caughtUp || round.endedBy) on.change(round);
  }

  return (intent) => {
    const command = { ...intent, id: newId() };
    const next = enqueue(round, command);
    if (next === round) return;
    update(next);
    socket.send(command);
  };
}
