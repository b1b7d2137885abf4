// The words or moments that weighed most: a marked passage, or a button that plays just that moment.

/** @import { Highlight } from "../shared/traits.js" */

import { element } from "../shared/dom.js";
import { drawMoment } from "./moment.js";
import { passageOf } from "./state.js";
import { leaning } from "./wording.js";

/** @param {readonly Highlight[]} highlights */
export function drawHighlights(highlights) {
  return element("ul", { class: "highlights" }, ...highlights.map(drawHighlight));
}

/** @param {Highlight} highlight */
function drawHighlight(highlight) {
  const { audio, start, end, turn, weight, trait_name, note } = highlight;
  const lean = leaning(weight);
  const found = [trait_name, note].filter(Boolean).join(": ");
  return element(
    "li",
    { "data-kind": lean },
    audio ? drawMoment(audio, start, end, `turn ${turn + 1}`) : drawPassage(highlight),
    element("small", {}, element("b", { class: `is-${lean}` }, `Towards ${lean}`), found && " · ", found && element("bdi", {}, found)),
  );
}

/** @param {Highlight} highlight */
function drawPassage(highlight) {
  const { before, words, after } = passageOf(highlight);
  return element("p", { dir: "auto" }, before, element("mark", {}, words), after);
}
