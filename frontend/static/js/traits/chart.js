// A trait chart. Each score is written out with its source, and each series has a shape as well as a colour.

/** @import { Series } from "../shared/traits.js" */
/** @import { ChartRow, Mark } from "./state.js" */

import { element } from "../shared/dom.js";
import { counted } from "../shared/words.js";
import { chartOf, poleOf } from "./state.js";
import { leaning } from "./wording.js";

const SHAPES = 4;
const SOURCES_EXPLAINED = {
  "model-labelled": "scored by an AI model, or learnt from its scores",
  "measured proxy": "a rough count or measure that stands in for the trait",
};
const PULL_EXPLAINED = "A trait weighs by how far it is from the usual score, which may not be 3.";

/**
 * @param {readonly Series[]} series
 * @param {{label?: string, most?: number}} [options] traits past the `most`th are folded away
 */
export function drawChart(series, { label = "Traits", most = Infinity } = {}) {
  const { rows, unmeasured } = chartOf(series);
  const cut = rows.length > most + 1 ? most : rows.length;
  const list = (/** @type {ChartRow[]} */ some) => element("ul", { class: "trait-rows" }, ...some.map((row) => drawRow(row, series)));
  const keys = series.map(({ name }, at) => element("span", {}, drawShape(at), element("bdi", {}, name)));
  const scale = element("p", { class: "trait-scale" }, element("span", {}, "1 machine"), element("span", { class: "unseen" }, " to "), element("span", {}, "human 5"));
  return element(
    "figure",
    { class: "trait-chart", "aria-label": label },
    element("figcaption", {}, element("p", { class: "trait-key" }, ...keys), rows.length > 0 && scale),
    list(rows.slice(0, cut)),
    cut < rows.length && element("details", {}, element("summary", {}, counted(rows.length - cut, "more trait")), list(rows.slice(cut))),
    unmeasured.length > 0 && element("p", { class: "fine" }, `${unmeasured.join(", ")}: `, element("b", {}, "not measured")),
    drawGlossary(rows),
  );
}

/** Only what this chart uses. @param {ChartRow[]} rows */
function drawGlossary(rows) {
  const used = Object.entries(SOURCES_EXPLAINED).filter(([name]) => rows.some(({ marks }) => marks.some(({ source }) => source === name)));
  const notes = [...used.map(([name, meaning]) => `“${name}”: ${meaning}.`), ...(rows.some(({ pull }) => pull) ? [PULL_EXPLAINED] : [])];
  return notes.length > 0 && element("p", { class: "fine trait-glossary" }, notes.join(" "));
}

/** @param {ChartRow} row @param {readonly Series[]} series */
function drawRow(row, series) {
  const first = row.marks[0].score;
  const pole = first !== null && poleOf(row, first);
  const lean = leaning(row.pull);
  const pull = row.pull !== 0 && element("span", { class: `trait-pull is-${lean}` }, ` weighed towards ${lean} `);
  const head = element("p", { class: "trait-name" }, element("b", {}, row.name), pull, pole && element("small", {}, " This witness: ", element("i", {}, pole), ". "));
  return element("li", { "data-trait": row.trait }, head, ...row.marks.map((mark) => drawMark(mark, series[mark.series].name)));
}

/** @param {Mark} mark @param {string} name its series' */
function drawMark({ series, score, source }, name) {
  const track = element("span", { class: "trait-track", "data-scored": score !== null, "aria-hidden": "true" }, score !== null && drawShape(series));
  if (score !== null) track.style.setProperty("--at", ((score - 1) / 4).toFixed(3));
  return element(
    "p",
    { class: "trait-mark" },
    element("small", {}, drawShape(series), element("span", { class: "unseen" }, `${name}, `), source),
    track,
    score !== null && element("b", {}, element("span", { class: "unseen" }, ": "), score.toFixed(1), element("span", { class: "unseen" }, " of 5. ")),
  );
}

/** @param {number} series */
function drawShape(series) {
  return element("i", { class: "trait-shape", "data-shape": String(series % SHAPES), "aria-hidden": "true" });
}
