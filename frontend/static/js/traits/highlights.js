// The words or moments that weighed most: a marked passage, or a button that plays just that moment.

/** @import { Highlight } from "../shared/traits.js" */

import { element } from "../shared/dom.js";
import { drawMoment } from "./moment.js";
import { gathered, runsOf } from "./state.js";
import { leaning } from "./wording.js";

/** @param {readonly Highlight[]} highlights @param {number} [most] passages or moments */
export function drawHighlights(highlights, most = Infinity) {
  return element("ul", { class: "highlights" }, ...gathered(highlights).slice(0, most).map(drawGroup));
}

/** @param {Highlight[]} group */
function drawGroup(group) {
  const { audio, start, end, turn } = group[0];
  const leans = [...new Set(group.map(({ weight }) => leaning(weight)))];
  return element(
    "li",
    { "data-kind": leans[0] },
    audio ? drawMoment(audio, start, end, `turn ${turn + 1}`) : drawPassage(group),
    ...leans.map((lean) => drawNotes(lean, group.filter(({ weight }) => leaning(weight) === lean))),
  );
}

/** @param {Highlight[]} group */
function drawPassage(group) {
  const runs = runsOf(group).map(({ words, weight }) => (weight === null ? words : element("mark", { "data-kind": leaning(weight) }, words)));
  return element("p", { dir: "auto" }, ...runs);
}

/** @param {string} lean @param {Highlight[]} highlights */
function drawNotes(lean, highlights) {
  const notes = new Set(highlights.map(({ trait_name, note }) => [trait_name, note].filter(Boolean).join(": ")).filter(Boolean));
  return element("small", {}, element("b", { class: `is-${lean}` }, `Towards ${lean}`), ...[...notes].flatMap((note) => [" · ", element("bdi", {}, note)]));
}
