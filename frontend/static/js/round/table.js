// The live round: its clock, and the parts around it.

/** @import { Command } from "../prove/protocol.js" */
/** @import { Refusal, Started } from "../shared/protocol.js" */
/** @import { Intent } from "./connection.js" */
/** @import { Round } from "./state.js" */
/** @import { mountVoice } from "../voice/round.js" */

import { isSolo } from "../lobby/state.js";
import { mountProgress } from "../prove/bench.js";
import { isProving } from "../prove/state.js";
import { announce, partsOf, setText } from "../shared/dom.js";
import { serverNow } from "../shared/timing.js";
import { minutesAndSeconds } from "../shared/words.js";
import { mountBench } from "./bench.js";
import { mountComposer } from "./composer.js";
import { mountPanes } from "./panes.js";
import { clockAt, hasSpoken, isSending, isTalking } from "./state.js";
import { ERASED, briefing, speakerName } from "./wording.js";

/**
 * @param {HTMLElement} table @param {string} id the round's @param {Started} started
 * @param {(intent: Intent) => void} send
 * @param {boolean} cutIn whether keys meant for the last screen may still be coming
 * @param {ReturnType<typeof mountVoice> | null} voice takes the composer's place in a voice round
 */
export function mountTable(table, id, started, send, cutIn, voice) {
  const part = partsOf(table);
  const { label, task, hint } = briefing(started);
  table.hidden = false;
  table.dataset.role = started.role;
  table.toggleAttribute("data-practice", isSolo(started));
  setText(part("label"), label);
  setText(part("task"), task);

  const drawPanes = mountPanes(part("panes"), started, voice?.lister);
  const typing = voice ? null : mountComposer(part("composer", HTMLFormElement), id, started, send);
  const composer = voice?.talk ?? typing;
  const bench = isProving(started) ? mountProgress(part("bench"), started, send) : mountBench(part("bench"), id, started, send);
  part("leave").addEventListener("click", () => part("leaving", HTMLDialogElement).showModal());
  part("really-leave").addEventListener("click", () => send({ type: "leave" }));

  // On a phone the keyboard would cover the table before it has been seen.
  if (cutIn || matchMedia("(pointer: coarse)").matches) part("task").focus();
  else composer?.focus();
  part("cut-in").hidden = !cutIn || isSolo(started);
  part("draft").addEventListener("focus", () => (part("cut-in").hidden = true));
  part(voice ? "composer" : "talk").remove();
  announce(`${label}. ${task} ${hint}`);
  const narrate = narrator(started);

  return {
    /** @param {Round} round */
    draw(round) {
      const now = serverNow();
      const clock = clockAt(round, started, now);
      const phase = {
        talking: isTalking(round, now),
        spoken: hasSpoken(round),
        question: round.question?.number ?? 1,
        open: round.closesAt !== null,
        deciding: isSending(round, "verdict"),
      };
      setText(part("time"), minutesAndSeconds(clock.seconds));
      setText(part("time-for"), clock.purpose);
      table.toggleAttribute("data-urgent", clock.urgent);
      part("fuse").style.setProperty("--left", clock.fraction.toFixed(4));
      composer?.draw(phase);
      bench.draw(phase);
      drawPanes(round, now);
      voice?.play(round);
      narrate(round, [
        phase.open && "You can give your verdict now.",
        clock.urgent && `Under 15 seconds ${clock.purpose}.`,
        !phase.talking && "The talk is over.",
      ]);
    },
    /** @param {Command} command @param {Pick<Refusal, "code" | "message">} refusal */
    showRefusal(command, refusal) {
      if (command.type === "say") typing?.takeBack(command, refusal.message);
      else if (command.type === "speak") voice?.talk.showRefusal(refusal);
      else bench.showRefusal(refusal.message);
    },
  };
}

/** Reads out each new message and each turn of events once, but not what was said before a reload. @param {Started} started */
function narrator(started) {
  const told = new Set();
  let linesRead = Infinity;
  /** @param {Round} round @param {(string | false)[]} news */
  return (round, news) => {
    for (const { from, text, audio } of round.lines.slice(linesRead)) {
      // A spoken turn is heard as it is, and a screen reader would talk over it.
      if (from !== "you" && !audio) announce(`${speakerName(started, from)}: ${text ?? ERASED}`);
    }
    linesRead = round.lines.length;
    for (const item of news) {
      if (item && !told.has(item)) announce(item);
      told.add(item);
    }
  };
}
