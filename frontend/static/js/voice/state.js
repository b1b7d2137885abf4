// What the sound check and the talk button say. Nothing here knows what a partner is.

/** @import { TicketRequest, VoiceSite } from "../shared/protocol.js" */
/** @import { Trouble } from "./troubles.js" */

import { isProving } from "../prove/state.js";
import { counted, percent } from "../shared/words.js";
import { TROUBLES, mayPass } from "./troubles.js";

/**
 * @typedef {"opening" | "stuck" | "speak" | "recording" | "playback" | "passed" | "known"} Step
 * @typedef {{step: Step, trouble: Trouble | null, site: VoiceSite | null}} Check
 */

/** @type {Record<Step, string>} */
const PROMPTS = {
  opening: "Allow the microphone when your browser asks.",
  stuck: "We cannot hear you yet.",
  speak: "Say a few words.",
  recording: "Go on, we hear you.",
  playback: "Can you hear yourself?",
  passed: "You sound good.",
  known: "Your microphone is on.",
};
const COUNTDOWN_SECONDS = 5;

/** @param {Check} check @param {readonly TicketRequest[]} requests the tickets that wait on it */
export function checkScreen({ step, trouble, site }, requests) {
  const [request] = requests;
  const isPractice = Boolean(request.practice || (request.agent && !request.invite));
  // A ticket can wait for the speech models, but practice starts at once. A named agent may have its own voice.
  const isOpen = request.practice ? site?.state === "ready" : site !== null && site.state !== "missing";
  const hasPassed = step === "passed" || step === "known";
  const isInvite = request.invite === true;
  return {
    prompt: PROMPTS[step],
    problem: trouble && TROUBLES[trouble],
    hasPassed,
    mayGo: hasPassed && isOpen,
    go: isProving(request) ? "Start" : isPractice ? "Start practice" : isInvite ? "Make the invite" : request.invite || request.again ? "Join the round" : "Join the queue",
    retry: hasPassed ? "Test it again" : step === "playback" ? "Record again" : trouble && mayPass(trouble) ? "Try again" : null,
    offersFile: (isPractice || isProving(request)) && isOpen && trouble !== null && trouble !== "unheard",
    offersCaptions: trouble === "unheard" && site?.captions === true,
  };
}

/** What the site is waiting for, if anything. @param {VoiceSite} site @param {boolean} [isOptional] the round can do without it */
export function siteNote({ state, detail, progress }, isOptional = false) {
  if (state === "ready") return null;
  const title = {
    missing: "Voice is not installed on this site.",
    failed: "The site's speech models could not start.",
    loading: `The site is loading its speech models${progress === null ? "" : `: ${percent(progress)}`}.`,
    idle: "The site is starting its speech models.",
  }[state];
  const usual = state === "missing" || state === "failed" ? "You can still play by text." : "A round can start once they are ready.";
  const advice = isOptional && state !== "missing" ? "You can start without them: you then read the questions, and answer aloud." : usual;
  return { title, detail: detail ? `${detail} ${advice}` : advice, progress: state === "loading" ? progress : null };
}

/** @param {VoiceSite} site @param {boolean} [isAlone] only the site's AI judges listen */
export function privacyNote({ grace_seconds, kept_days }, isAlone = false) {
  const grace = grace_seconds % 60 ? counted(grace_seconds, "second") : counted(grace_seconds / 60, "minute");
  const hearers = isAlone
    ? "No other player hears you. The site's own AI judges do, and so may the site's operator and its speech services."
    : "The other player hears you. So may the site's operator, its speech services, and the owner and provider of any model in your round.";
  return `${hearers} Your recordings are deleted ${grace} after the round, or after ${counted(kept_days, "day")} if you let us keep them. Captions stay, as a chat does.`;
}

/**
 * @param {object} talk
 * @param {boolean} talk.talking the round has time left
 * @param {"opening" | "open" | "lost"} talk.microphone
 * @param {boolean} talk.isRecording @param {boolean} talk.isHeld @param {boolean} talk.handsFree
 * @param {boolean} talk.isSounding @param {number} talk.secondsLeft
 */
export function talkButton({ talking, microphone, isRecording, isHeld, handsFree, isSounding, secondsLeft }) {
  /** @param {"off" | "ready" | "listening" | "recording"} state @param {string} label */
  const shown = (state, label) => ({
    state,
    label,
    countdown: state === "recording" ? `${Math.max(0, Math.ceil(secondsLeft))} s` : "",
    urgent: state === "recording" && secondsLeft <= COUNTDOWN_SECONDS,
  });
  if (!talking) return shown("off", "Time is up");
  if (microphone !== "open") return shown("off", microphone === "lost" ? "No microphone" : "Opening the microphone");
  if (isRecording) return shown("recording", isHeld ? "Let go to send" : "Tap to send");
  if (!handsFree) return shown("ready", "Hold to talk");
  return isSounding ? shown("ready", "Wait, or hold to talk") : shown("listening", "Just start talking");
}

/** @param {{code: string, message: string}} refusal */
export function refusalNote({ code, message }) {
  if (code === "silence") return "Not sent: we heard only silence. Speak up, or check that your microphone is not muted.";
  return `Not sent. ${message}`;
}
