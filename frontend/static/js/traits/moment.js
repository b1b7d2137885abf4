// A button that plays one stretch of a recording.

import { element, setText, showText } from "../shared/dom.js";
import { hush, sound } from "../voice/speaker.js";

const GONE = "This recording did not play. It may have been deleted.";

/** @param {string} url @param {number} start @param {number} end in seconds @param {string} label what it is a moment of */
export function drawMoment(url, start, end, label) {
  const button = element("button", { type: "button", class: "moment-button" });
  const problem = element("small", { role: "status", hidden: true });
  let [isPlaying, timer] = [false, 0];

  function draw() {
    button.toggleAttribute("data-playing", isPlaying);
    setText(button, `${isPlaying ? "Stop" : "Play"} ${(end - start).toFixed(1)} s of ${label}`);
  }

  function play() {
    sound(url, start, {
      // The time is told only a few times a second, so a timer makes the stop.
      time(at) {
        clearTimeout(timer);
        if (at >= end || !button.isConnected) hush();
        else if (at > start) timer = setTimeout(hush, (end - at) * 1000);
      },
      stop(why) {
        clearTimeout(timer);
        isPlaying = false;
        showText(problem, why === "failed" ? GONE : null);
        draw();
      },
    });
    isPlaying = true;
    draw();
  }

  button.addEventListener("click", () => (isPlaying ? hush() : play()));
  draw();
  return element("div", { class: "moment" }, button, problem);
}
