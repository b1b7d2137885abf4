// The sound check, which stands between any page and a voice ticket.

/** @import { TicketRequest, VoiceSite } from "../shared/protocol.js" */
/** @import { Check } from "./state.js" */

import { isProving } from "../prove/state.js";
import { element, setChildren, setText, showText } from "../shared/dom.js";
import { thisBrowser } from "../shared/storage.js";
import { mountConsents } from "./consents.js";
import { levelMeter } from "./meter.js";
import { chooseMicrophone, chosenMicrophone, listMicrophones } from "./microphone.js";
import { watchVoice } from "./site.js";
import { armSpeaker } from "./speaker.js";
import { checkScreen, privacyNote } from "./state.js";
import { trial } from "./trial.js";

/**
 * @param {readonly TicketRequest[]} requests @param {AbortSignal} signal the calling screen's
 * @returns {Promise<boolean>} whether to take the tickets
 */
export function soundCheck(requests, signal) {
  const life = new AbortController();
  const meter = levelMeter();
  const { dialog, ...parts } = build(meter.element);
  /** @type {Check} */
  let check = { step: "opening", trouble: null, site: null };

  const test = trial(parts.recording, life.signal, {
    level: meter.show,
    change(step, trouble) {
      if (trouble) thisBrowser.set("checked", null);
      draw({ step, trouble });
    },
  });

  /** @param {Partial<Check>} news */
  function draw(news) {
    const couldGo = checkScreen(check, requests).mayGo;
    check = { ...check, ...news };
    const shown = checkScreen(check, requests);
    const focused = document.activeElement;
    dialog.toggleAttribute("data-passed", shown.hasPassed);
    parts.trial.hidden = parts.privacy.hidden = check.site?.state === "missing";
    setText(parts.prompt, shown.prompt);
    showText(parts.problem, shown.problem);
    showText(parts.retry, shown.retry);
    parts.yes.hidden = check.step !== "playback";
    parts.no.hidden = check.step !== "playback" || check.trouble !== null;
    parts.file.hidden = !shown.offersFile;
    parts.captions.hidden = !shown.offersCaptions;
    setText(parts.go, shown.go);
    parts.go.disabled = !shown.mayGo;
    if (check.site) setText(parts.hearers, privacyNote(check.site, requests.some(isProving)));
    const hasLostFocus = focused instanceof HTMLElement && focused.hidden;
    if (shown.mayGo && !couldGo && (hasLostFocus || focused === parts.title)) parts.go.focus();
    else if (hasLostFocus) parts.title.focus();
  }

  /** @param {boolean} isKnown */
  async function start(isKnown) {
    await test.start(isKnown);
    const devices = await listMicrophones();
    setChildren(parts.device, devices, ({ id, label }) => element("option", { value: id, selected: id === chosenMicrophone() }, label));
    parts.device.hidden = devices.length < 2;
  }

  const consentsSaved = mountConsents(parts.consents);
  const go = async () => (await consentsSaved()) && dialog.close("go");
  parts.go.addEventListener("click", go);
  parts.file.addEventListener("click", go);
  parts.cancel.addEventListener("click", () => dialog.close());
  parts.retry.addEventListener("click", () => start(false));
  parts.no.addEventListener("click", () => test.answer(false));
  for (const button of [parts.yes, parts.captions]) {
    button.addEventListener("click", () => {
      thisBrowser.set("checked", true);
      test.answer(true);
    });
  }
  parts.device.addEventListener("change", () => {
    chooseMicrophone(parts.device.value);
    start(false);
  });
  signal.addEventListener("abort", () => dialog.close(), { signal: life.signal });

  armSpeaker();
  draw({});
  document.body.append(dialog);
  dialog.showModal();
  parts.title.focus();
  /** @param {VoiceSite} site */
  function onSite(site) {
    // A site with no voice has no call to ask for the microphone.
    if (!check.site && site.state !== "missing") start(thisBrowser.get("checked", false));
    draw({ site });
  }
  watchVoice(parts.site, life.signal, onSite, requests.some(isProving));
  // So that a match waits for no script.
  import("./round.js").catch(() => {});

  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      life.abort();
      dialog.remove();
      resolve(dialog.returnValue === "go");
    });
  });
}

/** @param {HTMLElement} meter */
function build(meter) {
  /** @param {string} text */
  const button = (text, look = "") => element("button", { type: "button", class: `button ${look}` }, text);
  const parts = {
    title: element("h2", { id: "check-title", tabindex: "-1" }, "Sound check"),
    site: element("ul", { class: "agent-status note", "data-part": "voice-status", hidden: true }),
    prompt: element("p", { class: "check-prompt", role: "status" }),
    recording: element("div"),
    problem: element("p", { class: "problem", role: "alert", hidden: true }),
    device: element("select", { "aria-label": "Microphone", hidden: true }),
    yes: button("Yes, I can", "primary"),
    no: button("No"),
    captions: button("Go on with captions"),
    file: button("Use an audio file"),
    retry: button("", "quiet"),
    hearers: element("p", { class: "fine" }),
    consents: element("div", { class: "stack" }),
    go: button("", "primary"),
    cancel: button("Not now", "quiet"),
  };
  const answers = element("div", { class: "row" }, parts.yes, parts.no, parts.captions, parts.file, parts.retry);
  const trial = element("div", { class: "check-trial" }, parts.prompt, meter, parts.recording, parts.problem, parts.device, answers);
  const privacy = element("div", { class: "stack" }, element("h3", {}, "Who hears you"), parts.hearers, parts.consents);
  const body = element("div", { class: "check-body" }, parts.title, parts.site, trial, privacy);
  const foot = element("div", { class: "row check-foot" }, parts.go, parts.cancel);
  const dialog = element("dialog", { class: "panel sound-check", "aria-labelledby": "check-title" }, body, foot);
  return { ...parts, trial, privacy, dialog };
}
