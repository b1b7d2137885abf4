// What the table says. Before the reveal it depends only on the format, the role and the kind of round.

/** @import { Started } from "../shared/protocol.js" */

import { isProving } from "../prove/state.js";
import { FORMAT_NAMES } from "../shared/words.js";

export const ERASED = "This message was erased.";

/** Three of the suggestions, the same ones after a reload. @param {string} roundId @param {readonly string[]} openers */
export function openersFor(roundId, openers) {
  let seed = [...roundId].reduce((sum, character) => (sum * 31 + character.charCodeAt(0)) % 99_991, 0);
  const left = [...openers];
  return [0, 1, 2].flatMap(() => {
    seed = (seed * 31 + 7) % 99_991;
    return left.splice(seed % left.length, 1);
  });
}

/** Whom this viewer hears from: one pane each. @param {Started} started */
export function speakersOf({ format, role }) {
  if (format === "two_party") return ["partner"];
  return role === "judge" ? ["A", "B"] : ["judge"];
}

/** @param {Started} started @param {string} speaker */
export function speakerName(started, speaker) {
  if (speaker === "partner") return started.agent ?? "Your partner";
  if (speaker === "judge" && started.agent) return started.agent;
  return { you: "You", judge: "The judge", notice: "Notice" }[speaker] ?? `Witness ${speaker}`;
}

/** @param {Started} started */
export function briefing(started) {
  const brief = briefingFor(started);
  return started.medium === "voice" && !started.captions ? { ...brief, hint: `${brief.hint} This round has no captions.` } : brief;
}

/** @param {Started} started */
function briefingFor({ format, role, kind, opens }) {
  if (isProving({ format })) {
    return { label: "Solo · unrated", task: "Prove you're human", hint: "Answer as you would a friend. There are no wrong answers." };
  }
  const label = kind === "invite" ? `${FORMAT_NAMES[format]} · private` : FORMAT_NAMES[format];
  if (kind === "practice") {
    return { label: "Practice · unrated", task: "Warm up on a machine", hint: "This one is a machine. See what gives it away." };
  }
  if (role === "witness") {
    return { label, task: "Prove you're the person", hint: "The judge is questioning you and a machine. Be yourself." };
  }
  if (format === "three_party") return { label, task: "Which is the person?", hint: "Ask a question." };
  const turn = opens ? "You go first." : "They go first, but you need not wait.";
  return { label, task: "Human or machine?", hint: `${turn} Remember: they may be judging you too.` };
}

/** @param {Started} started @param {{open: boolean, talking: boolean}} phase */
export function benchNote({ format, role }, { open, talking }) {
  if (role === "witness") return talking ? "You win if the judge picks you as the person." : "Time is up. The judge is deciding.";
  if (open) return talking ? "Decide when you are ready. That ends your round." : "Time is up. No verdict, no reveal.";
  return `The verdict opens once ${format === "two_party" ? "you have both" : "all three of you have"} spoken, or when time is up.`;
}

/** @param {number} confidence 50 to 100 */
export function sureness(confidence) {
  const words = confidence === 100 ? "certain" : confidence >= 85 ? "very sure" : confidence >= 70 ? "fairly sure" : confidence > 50 ? "a hunch" : "a coin toss";
  return `${confidence}%, ${words}`;
}
