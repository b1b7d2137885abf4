// The traits in an owner's report: those to mend first, mismatches of feeling, and each rater's chart.

/** @import { AgentMedium } from "../shared/owners.js" */
/** @import { AgentStore } from "./store.js" */
/** @import { MediumTraits, Mend, Mismatch, Moment, Rater, TraitReport } from "./trait-state.js" */

import { MEDIUM_NAMES } from "../record/state.js";
import { api } from "../shared/api.js";
import { element, partsOf, setChildren } from "../shared/dom.js";
import { keepShown } from "../shared/timing.js";
import { counted, dateOf } from "../shared/words.js";
import { drawChart } from "../traits/chart.js";
import { drawMoment } from "../traits/moment.js";
import { passageOf } from "../traits/state.js";
import { foldDrawer } from "./folds.js";
import { basisOf, columnsOf, gapOf, mismatchOf, peopleNote, raterName, seriesOf } from "./trait-state.js";

const LOOK_AGAIN_MS = 120_000;
/** @type {AgentMedium[]} */
const MEDIA = ["text", "voice"];
const NO_MOMENT = {
  text: "No moment to show. The judge marked none, or its words are erased.",
  voice: "No moment to play. You can hear its duels and your own rounds with it, while their recordings last.",
};

/** @param {HTMLElement} root @param {AgentStore} store @param {AbortSignal} signal @returns {() => void} fetches it again */
export function mountTraits(root, store, signal) {
  const part = partsOf(root);
  const choice = part("traits-version", HTMLSelectElement);
  const drawFold = foldDrawer();

  /** @param {Rater} rater @param {MediumTraits} traits @param {string} key @param {number} fewest */
  function drawRater(rater, { version, raters }, key, fewest) {
    const [name, note] = [raterName(rater, raters), peopleNote(rater.people, fewest)];
    const rounds = rater.rounds.map((each) => `${counted(each.count, "round")} of version ${each.version}`).join(", ");
    const title = [element("bdi", {}, `Scored by ${rater.judge ? name : "players"}`)];
    const content = [
      element("p", { class: "fine" }, `${rounds}. `, note),
      drawChart(seriesOf(rater, version), { label: `Traits, scored by ${name}` }),
      drawFold(`${key} table`, element("summary", {}, "Counts and 95% intervals"), drawTable(rater, version)),
    ];
    if (rater === raters[0]) return element("div", { class: "rater" }, element("h4", {}, ...title), ...content);
    return element("div", { class: "rater" }, drawFold(key, element("summary", {}, ...title), ...content));
  }

  /** @param {{medium: AgentMedium, traits: MediumTraits, fewest: number}} shown */
  function drawMedium({ medium, traits, fewest }) {
    const { version, raters, mend, mismatch } = traits;
    return element(
      "li",
      { "data-medium": medium },
      element("h3", {}, `${MEDIUM_NAMES[medium]}, version ${version}`),
      element("h4", {}, "Mend first"),
      ...drawMend(mend, raters, medium),
      ...(mismatch ? drawMismatch(mismatch) : []),
      ...raters.map((rater) => drawRater(rater, traits, `${medium} ${rater.judge} ${rater.judge_version}`, fewest)),
    );
  }

  const refresh = keepShown(signal, part("traits-problem"), async () => {
    /** @type {TraitReport} */
    const report = await api("GET", `${store.path}/traits${choice.value && `?version=${choice.value}`}`);
    setChildren(choice, [0, ...report.versions], (number) => element("option", { value: String(number || "") }, number ? `Version ${number}` : "Latest scored"));
    part("traits-choice").hidden = report.versions.length < 2;
    const shown = MEDIA.flatMap((medium) => (report[medium] ? [{ medium, traits: report[medium], fewest: report.fewest_people }] : []));
    setChildren(part("trait-media"), shown, drawMedium);
    part("no-traits").hidden = shown.length > 0;
    return LOOK_AGAIN_MS;
  });
  choice.addEventListener("change", () => refresh());
  return refresh;
}

/** @param {Mend | null} mend @param {readonly Rater[]} raters @param {AgentMedium} medium */
function drawMend(mend, raters, medium) {
  if (!mend) return [element("p", { class: "fine" }, "Not measured: no judge has weighed its traits, and there are too few people to compare with.")];
  const name = element("bdi", {}, raterName(mend, raters));
  if (!mend.traits.length) return [element("p", { class: "fine" }, name, ": no trait falls short. Other judges, and people, may still catch it.")];
  const order = mend.traits[0].cost === null ? "the widest gaps from people" : mend.people === "too_few" ? "what weighed most towards a machine" : "the gaps from people that weighed most in the verdict";
  const items = mend.traits.map((trait) =>
    element(
      "li",
      { "data-mend": trait.trait },
      element("h5", {}, trait.name),
      element("p", { class: "fine" }, gapOf(trait, mend.people)),
      element("p", {}, trait.advice),
      trait.moments.length ? drawMoments(trait.moments) : element("p", { class: "fine" }, NO_MOMENT[medium]),
    ),
  );
  return [element("p", { class: "fine" }, name, `: ${order}.`), element("ol", { class: "mends" }, ...items)];
}

/** @param {Mismatch} mismatch */
function drawMismatch(mismatch) {
  const { state, caution, moments } = mismatch;
  return [
    element("h4", {}, "Words and voice that feel different"),
    element("p", { "data-mismatch": state }, mismatchOf(mismatch), " ", element("small", {}, caution)),
    moments.length > 0 && drawMoments(moments),
  ];
}

/** @param {readonly Moment[]} moments */
function drawMoments(moments) {
  const items = moments.map((moment) => {
    const { audio, start, end, turn, caption, note, kind, day } = moment;
    const { before, words, after } = passageOf(moment);
    return element(
      "li",
      { "data-kind": "machine" },
      audio ? drawMoment(audio, start, end, `turn ${turn + 1}`) : element("p", { dir: "auto" }, before, element("mark", {}, words), after),
      caption && element("p", { dir: "auto" }, caption),
      element("small", {}, note && element("bdi", {}, note), note && " · ", `${kind === "duel" ? "duel" : "round"} of ${dateOf(day)}`),
    );
  });
  return element("ul", { class: "highlights" }, ...items);
}

/** @param {Rater} rater @param {number} version */
function drawTable(rater, version) {
  const columns = columnsOf(rater, version);
  const rows = rater.traits.map(({ name, source_name }, row) => {
    const cells = columns.map(({ unit, means: { [row]: mean } }) =>
      mean ? element("td", {}, element("b", {}, mean.mean.toFixed(1)), " ", element("small", {}, basisOf(mean, unit))) : element("td", {}, "–"),
    );
    return element("tr", {}, element("th", { scope: "row" }, name, " ", element("small", {}, source_name)), ...cells);
  });
  const head = element("tr", {}, ...["Trait", ...columns.map(({ name }) => name)].map((name) => element("th", { scope: "col" }, name)));
  return element("div", { class: "trait-table", role: "group", "aria-label": "Counts and intervals", tabindex: "0" }, element("table", {}, element("thead", {}, head), element("tbody", {}, ...rows)));
}
