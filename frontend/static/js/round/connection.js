// Keeps one round's state in step with the server, across lost connections and reloads.

/** @import { Command, RoundFrame } from "../prove/protocol.js" */
/** @import { Refusal, Seat } from "../shared/protocol.js" */
/** @import { Round } from "./state.js" */

import { newId } from "../shared/ids.js";
import { LastingSocket } from "../shared/socket.js";
import { thisTab } from "../shared/storage.js";
import { Outgoing } from "./outgoing.js";
import { PASSING, acknowledge, apply, completeTurn, enqueue, newRound, refuse, showsGap, unacknowledged, withdraw } from "./state.js";

const RESEND_MS = 1000;
const LOST_IN_RELOAD = { code: "reloaded", message: "The page was reloaded before your last turn got through. Say it again." };

/** @typedef {Command extends infer Each ? (Each extends Command ? Omit<Each, "id"> : never) : never} Intent */

/**
 * @typedef {object} Mouthpiece takes one spoken turn at a time
 * @property {(to?: Seat) => void} open
 * @property {(samples: Int16Array) => void} chunk
 * @property {() => void} close
 * @property {() => void} cancel
 * @property {() => boolean} isOpen
 */

/**
 * @param {string} id @param {AbortSignal} signal
 * @param {object} on
 * @param {(round: Round) => void} on.change held back until the events so far have all arrived
 * @param {(command: Command, refusal: Pick<Refusal, "code" | "message">) => void} on.refusal
 * @param {(online: boolean) => void} on.status
 * @returns {{send: (intent: Intent) => void, mouth: Mouthpiece}} each sends until that is stored or refused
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

  const turns = new Outgoing((frame) => socket.send(frame));

  function resend() {
    turns.sendAgain();
    for (const command of unacknowledged(round)) if (command.type !== "speak") socket.send(command);
  }

  /** @param {RoundFrame} frame */
  function receive(frame) {
    if (frame.type === "error") return refused(frame);
    if (frame.type === "ack" || frame.type === "message") turns.drop(frame.id);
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
    for (const { type, id } of round.outbox) if (type === "speak" && !turns.has(id)) refused({ type: "error", id, ...LOST_IN_RELOAD });
    resend();
  }

  /** @param {Refusal} refusal */
  function refused(refusal) {
    const outcome = refuse(round, refusal);
    if (PASSING.includes(refusal.code)) setTimeout(resend, RESEND_MS);
    else turns.drop(refusal.id);
    update(outcome.round);
    if (outcome.refused) on.refusal(outcome.refused, refusal);
  }

  /** @param {Round} next */
  function update(next) {
    if (next.outbox !== round.outbox) thisTab.set(outboxKey, next.outbox.length ? next.outbox : null);
    round = next;
    if (round.endedBy) socket.close();
    if (caughtUp || round.endedBy) on.change(round);
  }

  /** @param {Intent} intent */
  function send(intent) {
    const command = { ...intent, id: newId() };
    const next = enqueue(round, command);
    if (next === round) return;
    update(next);
    socket.send(command);
  }

  /** @type {Mouthpiece} */
  const mouth = {
    open(to) {
      const id = newId();
      turns.begin(id, to);
      update(enqueue(round, { type: "speak", id, to }));
    },
    chunk: (samples) => turns.add(samples),
    close() {
      const turn = turns.open;
      turns.end();
      if (turn) update(completeTurn(round, turn.id));
    },
    cancel() {
      const turn = turns.open;
      turns.drop(turn?.id);
      if (turn) update(withdraw(round, turn.id));
    },
    isOpen: () => turns.open !== null,
  };

  return { send, mouth };
}
