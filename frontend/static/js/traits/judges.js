// The AI judges at a reveal: a row each, which opens on its reasons, and a trait chart of one witness.

/** @import { OtherVerdict, Truth } from "../shared/protocol.js" */
/** @import { Sheet } from "../shared/traits.js" */
/** @import { JudgeRow } from "./state.js" */

import { announce, element, partsOf, setChildren, showText } from "../shared/dom.js";
import { drawChart } from "./chart.js";
import { drawHighlights } from "./highlights.js";
import { featured, isDue, pickRows, rowsAbout, seriesAbout, subjectsOf, tallyOf } from "./state.js";
import { basisOf, callOf, isGuessing, recordOf } from "./wording.js";

const TRAITS_IN_SIGHT = 4;
const HIGHLIGHTS_IN_SIGHT = 3;
const SAW_MORE = "It was given more of this than you were. What it said of the rest is left out.";

/**
 * @param {HTMLElement} panel parts/judges.html
 * @param {object} options
 * @param {Truth} options.truth what each witness was
 * @param {(about: string) => string} options.nameOf labels the choice between witnesses
 * @param {boolean} [options.isPick] one of A and B is the person
 * @param {Record<string, HTMLElement>} [options.lists] take each witness's rows, where a page shows all at once
 * @returns {(verdicts: readonly OtherVerdict[], sheet?: Sheet | null, headliner?: string | null) => void} draws the AI judges' among them
 */
export function mountJudges(panel, { truth, nameOf, isPick = false, lists }) {
  const part = partsOf(panel);
  /** @type {readonly OtherVerdict[]} */
  let verdicts = [];
  /** @type {Sheet | null} */
  let sheet = null;
  /** @type {string | null} */
  let wanted = null;
  /** @type {string | null} */
  let told = null;
  /** The judge whose verdict the page leads with. @type {string | null} */
  let headliner = null;
  /** The judges whose rows are open, which they stay when drawn again. @type {Set<string>} */
  const opened = new Set();
  for (const list of ["subjects", "judge-rows", "explanation"]) part(list).replaceChildren();
  // Where the rows tell of both, the choice between them is the chart's alone.
  const isForBoth = isPick || lists !== undefined;
  part(isForBoth ? "explanation" : "judge-rows").before(part("subjects"));
  panel.hidden = true;

  function draw() {
    const subjects = subjectsOf(verdicts);
    const about = wanted ?? subjects[0];
    panel.hidden = !verdicts.length;
    for (const [subject, list] of Object.entries(lists ?? {})) setChildren(list, rowsAbout(verdicts, subject, truth), (row) => drawRow(row, subject));
    const rows = lists ? [] : isPick ? pickRows(verdicts, truth) : rowsAbout(verdicts, about, truth);
    setChildren(part("judge-rows"), rows, (row) => drawRow(row, ""));
    setChildren(part("subjects"), subjects, (subject) => drawSubject(subject, subject === about));
    const pointer = featured(verdicts, about, headliner);
    const series = seriesAbout(verdicts, sheet, about);
    const blocks = [series.length ? { series, about } : null, pointer && { judge: pointer.judge, highlights: pointer.highlights }].filter((block) => block !== null);
    setChildren(part("explanation"), blocks, ({ series, judge, highlights = [] }) =>
      series
        ? element("div", {}, element("h3", {}, "Traits"), drawChart(series, { label: `Traits: ${nameOf(about)}`, most: TRAITS_IN_SIGHT }))
        : element("div", {}, element("h3", {}, "What weighed most ", element("small", {}, element("bdi", {}, judge))), drawHighlights(highlights, HIGHLIGHTS_IN_SIGHT)),
    );
    part("subjects").hidden = subjects.length < 2 || (isForBoth && !verdicts.some(({ state }) => state === "given"));
    const tally = tallyOf(rows);
    showText(part("tally"), tally);
    if (tally && !told) announce(`The AI judges are in: ${(told = tally)}.`);
  }

  /** @param {string} subject @param {boolean} isChosen */
  function drawSubject(subject, isChosen) {
    const input = element("input", { type: "radio", name: "subject", value: subject, checked: isChosen });
    input.addEventListener("change", () => ((wanted = subject), draw()));
    return element("label", {}, nameOf(subject), input);
  }

  /** @param {JudgeRow} row @param {string} list tells apart one judge's rows in several lists */
  function drawRow({ judge, state, call, kind, right, isClose, cases }, list) {
    const [{ record }, key] = [cases[0], `${list} ${judge}`];
    const tone = !isClose && !isGuessing(record) && (right ? "right" : "wrong");
    const mark = (isClose || right !== null) && element("span", { class: "tag", "data-tone": tone }, isClose ? "Toss-up" : right ? "Right" : "Wrong");
    const summary = element(
      "summary",
      {},
      element("span", { class: "avatar", "data-kind": kind }),
      element("span", { class: "judge-words" }, element("b", {}, element("bdi", {}, judge)), " ", element("span", {}, call), " ", element("small", {}, recordOf(record))),
      mark,
    );
    const basis = element("p", { class: "fine" }, record ? basisOf(record) : "It has not yet been scored on enough verdicts.");
    const details = element("details", { open: opened.has(key) }, summary, element("div", { class: "judge-why" }, ...cases.flatMap((each) => drawCase(each, cases.length > 1)), basis));
    details.addEventListener("toggle", () => (details.open ? opened.add(key) : opened.delete(key)));
    return element("li", { "data-state": state === "waiting" && !cases.some(isDue) ? "delayed" : state, "data-judge": "machine", "data-guessing": isGuessing(record) }, details);
  }

  /** @param {OtherVerdict} verdict @param {boolean} isOneOfTwo */
  function drawCase(verdict, isOneOfTwo) {
    const { about, reason, highlights, saw_more } = verdict;
    return [
      isOneOfTwo && element("b", {}, `${nameOf(about)}: ${callOf(verdict)}`),
      reason && element("p", { dir: "auto" }, reason),
      highlights?.length ? drawHighlights(highlights) : null,
      saw_more && element("p", { class: "fine" }, SAW_MORE),
    ];
  }

  return (all, ratings = null, slug = null) => {
    [verdicts, sheet, headliner] = [all.filter(({ judge_kind }) => judge_kind === "machine"), ratings, slug];
    draw();
  };
}
