// A set: each trial, its reveal, and the summary.

/** @import { Screen } from "../shared/navigation.js" */
/** @import { PlayedSet, Reveal, Trial } from "../shared/recorded.js" */
/** @import { Sent } from "./state.js" */

import { CHALLENGES } from "../challenges/index.js";
import { picturesShown } from "../challenges/stimulus.js";
import { ApiError, api } from "../shared/api.js";
import { attempt, ignoreSecondClicks, partsOf, setText } from "../shared/dom.js";
import { thisTab } from "../shared/storage.js";
import { keepShown } from "../shared/timing.js";
import { rememberSet } from "../solo/sets.js";
import { offerRatings } from "../traits/rating.js";
import { mountBench } from "./bench.js";
import { showCheck } from "./check.js";
import { drawPips } from "./pips.js";
import { showJudges, showReveal, unmask } from "./reveal.js";
import { evenedNote, progressOf, resumeAt } from "./state.js";
import { showSummary } from "./summary.js";

const RATED_DECKS = ["conversation", "speech", "speech_clip"];
const PANELS = ["loading", "lost", "play", "verdict", "check", "reveal", "exhibit", "summary"];

/** @param {Screen} screen */
export function mount({ page, signal }) {
  const part = partsOf(page);
  const id = part("set").dataset.set ?? "";
  const sentKey = `sent.${id}`;
  /** @type {ReturnType<typeof mountBench> | null} */
  let openBench = null;
  let step = new AbortController();
  signal.addEventListener("abort", () => step.abort());

  /** @param {string[]} panels the first has the heading that takes the focus */
  function show(...panels) {
    for (const name of PANELS) part(name).hidden = !panels.includes(name);
    page.toggleAttribute("data-playing", panels.includes("play"));
    scrollTo(0, 0);
    /** @type {HTMLElement | null} */ (part(panels[0]).querySelector('[tabindex="-1"]'))?.focus({ preventScroll: true });
  }

  /** @param {PlayedSet} set */
  function drawProgress(set) {
    rememberSet(set);
    setText(part("title"), CHALLENGES[set.challenge].title);
    drawPips(part("progress"), set);
    part("progress").setAttribute("aria-label", progressOf(set));
  }

  /** @param {PlayedSet} set @param {Trial} trial */
  function drawTrial({ challenge }, trial) {
    step.abort();
    step = new AbortController();
    part("judges").hidden = true;
    const { question, draw } = CHALLENGES[challenge];
    setText(part("question"), trial.type === "item" ? question : trial.question);
    setText(part("evened"), evenedNote(challenge));
    part("exhibit").replaceChildren(...(trial.type === "item" ? [draw(trial.stimulus, trial.answer, step.signal)] : []));
  }

  /** Shows the open trial, or the summary. @param {PlayedSet} set */
  function proceed(set) {
    const { trial } = set;
    thisTab.set(sentKey, null);
    if (signal.aborted) return;
    drawProgress(set);
    if (!trial) {
      step.abort();
      showSummary(part("summary"), set, signal);
      return show("summary");
    }
    drawTrial(set, trial);
    const send = (/** @type {object} */ body) => answer({ trial, body });
    if (trial.type === "check") {
      showCheck(part("check"), trial, step.signal, send);
      return show("play", "check");
    }
    openBench ??= mountBench(part("verdict"), set.challenge === "conversation");
    const { waiting } = CHALLENGES[set.challenge];
    const taken = waiting ? heard(part("exhibit"), step.signal) : picturesShown(part("exhibit"), step.signal);
    openBench(trial, taken, step.signal, send, waiting);
    part("rate").hidden = !RATED_DECKS.includes(set.challenge);
    if (!part("rate").hidden) offerRatings(part("rate", HTMLDetailsElement), `trials/${trial.id}`, step.signal);
    show("play", "exhibit", "verdict");
  }

  /** The server keeps the first answer to a trial, so this can be repeated. @param {Sent} sent */
  async function answer({ trial, body }) {
    thisTab.set(sentKey, { trial, body });
    /** @type {Reveal | null} */
    const reveal = await api("POST", `trials/${trial.id}/${trial.type === "item" ? "verdict" : "choice"}`, body).catch(unlessGone);
    if (!reveal) return advance();
    if (signal.aborted) return;
    drawProgress(reveal.set);
    showReveal(part("reveal"), reveal, trial);
    unmask(part("exhibit"), reveal);
    if (reveal.witnesses.length) showJudges(part("judges"), reveal, trial, RATED_DECKS.includes(reveal.set.challenge), step.signal);
    show("reveal", "play", ...(trial.type === "item" ? ["exhibit"] : []));
  }

  async function advance() {
    proceed(await api("POST", `sets/${id}/next`));
  }

  ignoreSecondClicks(part("set"));
  part("next").addEventListener("click", () => attempt(part("next"), partsOf(part("reveal"))("problem"), advance));
  keepShown(signal, partsOf(part("loading"))("problem"), async () => {
    /** @type {PlayedSet | null} */
    const set = await api("GET", `sets/${id}`).catch(unlessGone);
    const sent = thisTab.get(sentKey, /** @type {Sent | null} */ (null));
    const at = set && resumeAt(set, sent);
    if (!set) show("lost");
    else if (at === "next") await advance();
    else if (at !== "reveal" || !sent) proceed(set);
    else {
      drawTrial(set, sent.trial);
      await answer(sent);
    }
    return null;
  });
}

/** @param {HTMLElement} exhibit @param {AbortSignal} signal @returns {Promise<void>} */
function heard(exhibit, signal) {
  return new Promise((resolve) => exhibit.addEventListener("heard", () => resolve(), { once: true, signal }));
}

/** An item may be withdrawn while it is on the screen. @param {unknown} error */
function unlessGone(error) {
  if (error instanceof ApiError && error.status === 404) return null;
  throw error;
}
