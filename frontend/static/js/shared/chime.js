import { thisBrowser } from "./storage.js";

const NOTES_HZ = [659.25, 830.61, 987.77, 1318.51];

/** @type {AudioContext | null} */
let audio = null;

/** Browsers let sound start only from a click or a key, so it is made ready at each. */
export function armChime() {
  const arm = () => {
    if (!globalThis.AudioContext) return;
    audio ??= new AudioContext();
    audio.resume().catch(() => {});
  };
  // Some carry a click over from the site's last page.
  if (navigator.userActivation?.hasBeenActive) arm();
  addEventListener("click", arm);
  addEventListener("keydown", arm);
}

/** May be false after a reload too, until the first click. */
export function chimeIsOn() {
  return audio !== null && !thisBrowser.get("muted", false);
}

/** @param {boolean} on */
export function switchChime(on) {
  thisBrowser.set("muted", !on);
}

export function chime() {
  if (!audio || !chimeIsOn()) return;
  navigator.vibrate?.([80, 60, 80]);
  for (const [at, frequency] of NOTES_HZ.entries()) {
    const start = audio.currentTime + at * 0.09;
    const [tone, level] = [new OscillatorNode(audio, { type: "triangle", frequency }), new GainNode(audio)];
    level.gain.setValueAtTime(0, start).linearRampToValueAtTime(0.2, start + 0.01);
    level.gain.exponentialRampToValueAtTime(0.001, start + 0.7);
    tone.connect(level).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.7);
  }
}
