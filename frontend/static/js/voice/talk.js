// Where turns are spoken: the talk button and what stands round it.

/** @import { Refusal, Seat, Started } from "../shared/protocol.js" */
/** @import { Mouthpiece } from "../round/connection.js" */
/** @import { Trouble } from "./troubles.js" */

import { isSolo } from "../lobby/state.js";
import { pasteReporter } from "../round/borrowing.js";
import { speakersOf } from "../round/wording.js";
import { attempt, choose, chosen, partsOf, setText, showText } from "../shared/dom.js";
import { thisBrowser, thisTab } from "../shared/storage.js";
import { serverNow } from "../shared/timing.js";
import { samplesOf } from "./file.js";
import { holdToTalk } from "./holding.js";
import { levelMeter } from "./meter.js";
import { microphone } from "./microphone.js";
import { Recorder } from "./recorder.js";
import { isSounding } from "./speaker.js";
import { refusalNote, talkButton } from "./state.js";
import { TROUBLES, mayPass } from "./troubles.js";

const USUAL_TURN_SECONDS = 20;
// A turn has to reach the server before the round's time is up.
const LAST_CALL_SECONDS = 0.7;

/**
 * @param {HTMLElement} form @param {string} id the round's @param {Started} started @param {Mouthpiece} mouth
 * @param {AbortSignal} signal aborts when the round is over @param {(isSpeaking: boolean) => void} onSpeaking
 */
export function mountTalk(form, id, started, mouth, signal, onSpeaking) {
  const part = partsOf(form);
  const [button, handsFree, file] = [part("talk-button"), part("hands-free", HTMLInputElement), part("file", HTMLInputElement)];
  const mostSeconds = started.turn_seconds ?? USUAL_TURN_SECONDS;
  const meter = levelMeter();
  const reportFile = pasteReporter(id);
  const timeUp = new AbortController();
  const life = timeUp.signal;
  /** @type {"opening" | "open" | "lost"} */
  let device = "opening";

  const roundLeft = () => (Date.parse(started.ends_at) - serverNow()) / 1000 - LAST_CALL_SECONDS;
  const mayTalk = () => device === "open" && roundLeft() > 0;
  /** The keys of a reason being typed are no speech, and neither is talk in front of another tab. */
  const isByEar = () => handsFree.checked && mayTalk() && !document.hidden && button.offsetParent !== null && !document.querySelector(".field input:focus, dialog[open]");

  function openTurn() {
    showText(part("refusal"), null);
    showText(part("turn-note"), null);
    mouth.open(/** @type {Seat | ""} */ (chosen(form, "to")) || undefined);
  }

  const recorder = new Recorder(mostSeconds, {
    open: () => [onSpeaking(true), openTurn()],
    chunk: mouth.chunk,
    close(why) {
      mouth.close();
      if (why === "limit") showText(part("turn-note"), `A turn lasts up to ${mostSeconds} seconds, so that one has been sent.`);
      onSpeaking(false);
    },
    cancel: () => [mouth.cancel(), onSpeaking(false)],
  });

  const openMicrophone = microphone(life, {
    chunk(chunk) {
      recorder.hear(chunk, { byEar: isByEar(), isSounding: isSounding() });
      meter.show(chunk);
      draw();
    },
    /** @param {Trouble | null} trouble */
    state(trouble) {
      device = trouble && trouble !== "muted" && trouble !== "stalled" ? "lost" : "open";
      if (trouble) [recorder.finish(), meter.show(null), thisBrowser.set("checked", null)];
      part("trouble").hidden = !trouble;
      setText(part("trouble-text"), trouble ? TROUBLES[trouble] : "");
      part("retry").hidden = !trouble || !mayPass(trouble);
      draw();
    },
  });

  const isHeld = holdToTalk(button, part("cancel"), life, {
    isRecording: () => recorder.isRecording && !recorder.isFinishing,
    press: () => [mayTalk() && recorder.press(), draw()],
    release: () => [recorder.release(), draw()],
    cancel() {
      if (recorder.isRecording) showText(part("turn-note"), "Cancelled. Nobody heard that.");
      recorder.cancel();
      draw();
    },
  });

  function draw() {
    // On a phone, the verdict takes the button's place.
    if (roundLeft() <= 0 || !button.offsetParent) recorder.finish();
    const shown = talkButton({
      talking: !life.aborted,
      microphone: device,
      isRecording: recorder.isRecording && !recorder.isFinishing,
      isHeld: isHeld(),
      handsFree: handsFree.checked,
      isSounding: isSounding(),
      secondsLeft: Math.min(recorder.secondsLeft, roundLeft()),
    });
    form.dataset.state = shown.state;
    form.toggleAttribute("data-urgent", shown.urgent);
    button.setAttribute("aria-disabled", String(shown.state === "off"));
    setText(part("talk-label"), shown.label);
    setText(part("countdown"), shown.countdown);
    part("cancel", HTMLButtonElement).disabled = shown.state !== "recording";
    part("targets", HTMLFieldSetElement).disabled = life.aborted;
  }

  /** @param {File} chosenFile */
  async function sendFile(chosenFile) {
    const samples = await samplesOf(chosenFile);
    reportFile();
    recorder.finish();
    openTurn();
    mouth.chunk(samples);
    mouth.close();
  }

  signal.addEventListener("abort", () => timeUp.abort());
  navigator.mediaDevices?.addEventListener("devicechange", () => device === "lost" && openMicrophone(), { signal: life });
  part("retry").addEventListener("click", () => openMicrophone().then(() => button.focus()));
  part("choose-file").addEventListener("click", () => file.click());
  file.addEventListener("change", () => {
    const [chosenFile] = file.files ?? [];
    if (chosenFile) attempt(part("choose-file"), part("refusal"), () => sendFile(chosenFile).finally(() => (file.value = "")));
  });
  handsFree.addEventListener("change", () => [thisBrowser.set("hands-free", handsFree.checked), recorder.release(), draw()]);
  form.addEventListener("change", () => thisTab.set(`draft.${id}`, { to: chosen(form, "to") }));

  form.hidden = false;
  button.append(meter.element);
  handsFree.checked = thisBrowser.get("hands-free", false);
  part("choose-file").hidden = !isSolo(started);
  part("targets").hidden = speakersOf(started).length === 1;
  choose(form, "to", [thisTab.get(`draft.${id}`, { to: "" }).to]);
  if (roundLeft() > 0) openMicrophone();

  return {
    focus: () => button.focus(),
    /** @param {{talking: boolean}} phase */
    draw({ talking }) {
      if (!talking) {
        timeUp.abort();
        meter.show(null);
        part("trouble").hidden = part("talk-options").hidden = true;
      }
      draw();
    },
    /** @param {Pick<Refusal, "code" | "message">} refusal */
    showRefusal(refusal) {
      // The turn that was refused may be the one still being spoken.
      if (!mouth.isOpen()) recorder.cancel();
      showText(part("turn-note"), null);
      showText(part("refusal"), refusalNote(refusal));
    },
  };
}
