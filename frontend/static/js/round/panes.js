// The conversation: one pane for each speaker that the viewer hears from.

/** @import { Started } from "../shared/protocol.js" */
/** @import { Line, Round } from "./state.js" */

import { isSolo } from "../lobby/state.js";
import { element, setChildren } from "../shared/dom.js";
import { isTyping, linesWith } from "./state.js";
import { ERASED, briefing, speakerName, speakersOf } from "./wording.js";

const NEAR_END_PX = 48;

/** @typedef {(list: HTMLElement) => (lines: readonly Line[]) => void} Lister */

/**
 * @param {HTMLElement} root @param {Started} started @param {Lister} [lister] draws a pane's lines, if they are not typed ones
 * @returns {(round: Round, now: number) => void} draws them
 */
export function mountPanes(root, started, lister = (list) => (lines) => setChildren(list, lines, (line) => drawLine(started, line))) {
  const panes = speakersOf(started).map((speaker) => mountPane(root, started, speaker, lister));
  return (round, now) => panes.forEach((draw) => draw(round, now));
}

/** @param {Started} started @param {Line} line @param {string | null} [caption] shown above the text */
export function drawLine(started, { from, text, pending }, caption = null) {
  return element(
    "li",
    { class: "message", "data-from": from, "data-pending": pending, "data-seat": caption && from !== "you" ? from : null },
    caption ? element("small", {}, caption) : element("span", { class: "unseen" }, `${speakerName(started, from)}: `),
    element("p", { dir: "auto" }, text ?? element("i", {}, ERASED)),
    pending && element("span", { class: "unseen" }, "Sending"),
  );
}

/** @param {HTMLElement} root @param {Started} started @param {string} speaker @param {Lister} lister */
function mountPane(root, started, speaker, lister) {
  const name = speakerName(started, speaker);
  const kind = isSolo(started) ? "machine" : speaker === "judge" ? "human" : "unknown";
  const hint = element("p", { class: "hint" }, element("span", { class: "card tilted" }), briefing(started).hint);
  const list = element("ol", { class: "messages" });
  const drawLines = lister(list);
  const doing = started.medium === "voice" ? "speaking" : "typing";
  const dots = element("div", { class: "typing", role: "img", "aria-label": `${name} is ${doing}` }, element("i"), element("i"), element("i"));
  const scroller = element("div", { class: "scroller", tabindex: "0", role: "group", "aria-label": `Chat with ${name}` }, hint, list, dots);
  const heading = element("h2", {}, element("span", { class: "avatar" }), name);
  root.append(element("div", { class: "pane", "data-kind": kind, "data-seat": speaker.length === 1 && speaker }, heading, scroller));

  // Follow the conversation unless the reader has scrolled back, also when a phone's keyboard opens.
  let [following, lastTop] = [true, 0];
  const follow = () => following && scroller.scrollTo(0, scroller.scrollHeight);
  scroller.addEventListener("scroll", () => {
    const nearEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_END_PX;
    following = nearEnd || (following && scroller.scrollTop >= lastTop);
    lastTop = scroller.scrollTop;
  });
  new ResizeObserver(follow).observe(scroller);

  /** @type {Round | null} */
  let drawn = null;
  /** @param {Round} round @param {number} now */
  return (round, now) => {
    const quiet = !isTyping(round, speaker, now);
    if (round === drawn && quiet === dots.hidden) return;
    const lines = linesWith(round, speaker);
    following ||= round.outbox.length > (drawn?.outbox.length ?? 0);
    hint.hidden = lines.length > 0;
    dots.hidden = quiet;
    drawLines(lines);
    follow();
    drawn = round;
  };
}
