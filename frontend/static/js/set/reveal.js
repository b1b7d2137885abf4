// The cards turned over after a verdict: who it was, where it came from, and what others made of it.

/** @import { OtherVerdict } from "../shared/protocol.js" */
/** @import { Sheet } from "../shared/traits.js" */
/** @import { Reveal, Trial, Witness } from "../shared/recorded.js" */

import { drawCard, showConfetti } from "../ending/cards.js";
import { drawTag } from "../record/view.js";
import { element, partsOf, setText, showText } from "../shared/dom.js";
import { followVerdicts } from "../traits/following.js";
import { mountJudges } from "../traits/judges.js";
import { fetchSheet } from "../traits/rating.js";
import { crowdOf, outcomeOf, smallPrint } from "./state.js";

/** @param {HTMLElement} panel @param {Reveal} reveal @param {Trial} trial */
export function showReveal(panel, reveal, trial) {
  const part = partsOf(panel);
  const { witnesses, check, set } = reveal;
  const { headline, truth, won } = outcomeOf(reveal, trial.type);
  const isPair = witnesses.length > 1;
  const cards = witnesses.map(({ speaker, truth: kind }) => {
    const name = kind === "human" ? "Human" : "Machine";
    return { kind, label: isPair ? `${speaker}: ${name}` : name, seat: isPair ? speaker : null };
  });
  const checkCard = { kind: check?.passed ? "human" : "broken", label: check?.passed ? "Passed" : "Missed", seat: null };
  part("cards").replaceChildren(...(check ? [checkCard] : cards).map(drawCard));
  showConfetti(part("confetti"), won);
  setText(part("headline"), headline);
  setText(part("truth"), truth);
  showText(part("problem"), null);
  setText(part("next"), set.finished || set.results.length >= set.size ? "See your score" : "Next");
  part("sources").replaceChildren(...witnesses.map((witness, at) => drawWitness(witness, isPair, at > 0 && witnesses[0].credit === witness.credit)));
  part("small-print").replaceChildren(...smallPrint(reveal, trial).map((line) => element("p", {}, line)));
}

/** @param {HTMLElement} panel @param {Reveal} reveal @param {Trial} trial @param {boolean} isRated @param {AbortSignal} signal */
export async function showJudges(panel, { witnesses }, { id }, isRated, signal) {
  const truth = Object.fromEntries(witnesses.map(({ speaker, truth: kind }) => [speaker, kind]));
  const draw = mountJudges(panel, { truth, nameOf: (about) => `Speaker ${about}` });
  /** @type {OtherVerdict[]} */
  let verdicts = [];
  /** @type {Sheet | null} */
  let sheet = null;
  followVerdicts(`trials/${id}`, signal, (fetched) => draw((verdicts = fetched), sheet));
  sheet = isRated ? await fetchSheet(`trials/${id}`) : null;
  if (!signal.aborted) draw(verdicts, sheet);
}

/** Puts faces to the speakers of the item itself, and words to a spoken one. @param {HTMLElement} exhibit @param {Reveal} reveal */
export function unmask(exhibit, { witnesses, speech }) {
  const lines = (speech?.words ?? []).map(({ speaker, text }) => element("li", {}, speech?.partner && element("b", {}, `${speaker}: `), element("bdi", {}, text)));
  if (lines.length) exhibit.append(element("ol", { class: "spoken-words", "aria-label": "What was said" }, ...lines));
  for (const { speaker, truth } of [...witnesses, ...(speech?.partner ? [{ speaker: "A", truth: speech.partner.truth }] : [])]) {
    const avatar = exhibit.querySelector(`[data-speaker="${speaker}"]`);
    avatar?.setAttribute("data-kind", truth);
    avatar?.removeAttribute("data-seat");
  }
}

/** A bar split between the votes for human and for machine. @param {number | null} share that said human, if any voted */
export function drawCrowd(share) {
  if (share === null) return null;
  const bar = element("span", { class: "crowd" });
  bar.style.setProperty("--human-share", `${share * 100}%`);
  return bar;
}

/** @param {Witness} witness @param {boolean} isPair @param {boolean} isCreditedAbove */
function drawWitness({ speaker, correct, source, credit, votes }, isPair, isCreditedAbove) {
  const { share, text } = crowdOf(votes);
  const mark = drawTag(correct ? { text: "You were right", tone: "right" } : { text: "You were wrong", tone: "wrong" });
  return element(
    "li",
    {},
    element("p", { class: "source" }, element("b", {}, isPair && `${speaker}: `, element("bdi", {}, source)), mark),
    credit && !isCreditedAbove && element("p", { class: "fine", dir: "auto" }, credit),
    drawCrowd(share),
    element("p", { class: "votes" }, text),
  );
}
