/** @import { Result, Revealed, Started } from "../shared/protocol.js" */
/** @import { Profile } from "../shared/owners.js" */
/** @import { Sheet } from "../shared/traits.js" */
/** @import { Line, Round } from "../round/state.js" */

import { onPlayerNews } from "../lobby/player.js";
import { inMedium } from "../lobby/state.js";
import { chosenOpponent, favouriteFormats, play } from "../lobby/tickets.js";
import { isBeingTheHuman } from "../round/borrowing.js";
import { drawLine } from "../round/panes.js";
import { speakersOf } from "../round/wording.js";
import { api } from "../shared/api.js";
import { announce, attempt, partsOf, setChildren, setText, showText } from "../shared/dom.js";
import { keepFresh } from "../shared/timing.js";
import { playSet, unfinishedDeck } from "../solo/sets.js";
import { mountJudges } from "../traits/judges.js";
import { fetchSheet } from "../traits/rating.js";
import { drawCard, showConfetti } from "./cards.js";
import { outcomeOf, ratingNote, replayOf, verdictRows, withCaptions } from "./state.js";
import { drawVerdict } from "./verdict.js";

const RETRY_MS = 3000;
// Verdicts are pushed. This is for a push that got lost.
const LOOK_AGAIN_MS = 10_000;

/**
 * @param {HTMLElement} ending @param {string} id the round's @param {Round} round @param {Started} started @param {AbortSignal} signal
 * @param {typeof import("../voice/turns.js").turnList} [turnList] for a voice round
 */
export function mountEnding(ending, id, { revealed, endedBy, lines }, started, signal, turnList) {
  const part = partsOf(ending);
  const heading = (/** @type {Line} */ line) => (speakersOf(started).length > 1 ? captionOf(line) : null);
  const drawTurns = turnList?.(part("transcript"), started, { heading });

  /** @param {Result | null} result */
  function drawOutcome(result) {
    const { headline, truth, won, cards } = outcomeOf(started, revealed, endedBy ?? "", result);
    setText(part("headline"), headline);
    setText(part("truth"), truth);
    showText(part("rating"), revealed && ratingNote(revealed, result));
    setChildren(part("cards"), cards, drawCard);
    showConfetti(part("confetti"), won);
  }

  /** Asks first, since a private agent's page opens for its owner alone. @param {string} slug */
  async function linkAgent(slug) {
    /** @type {Profile | null} */
    const agent = await api("GET", `directory/${slug}`).catch(() => null);
    if (!agent) return;
    const link = part("agent-link", HTMLAnchorElement);
    link.href = `/agents/${slug}${agent.yours ? "/manage" : ""}`;
    showText(link, agent.yours ? "Back to your agent" : `More about ${agent.name}`);
  }

  /** @param {Revealed} truth */
  function watchVerdicts(truth) {
    /** @type {string[] | null} */
    let told = null;
    /** @type {Sheet | null} */
    let sheet = null;
    /** @type {Result | null} */
    let latest = null;
    const isPick = started.format === "three_party" && started.role === "judge";
    const drawJudges = mountJudges(part("judges"), { truth: { ...truth.truth, you: "human" }, nameOf: subjectName, isPick });
    let isSheetWhole = false;

    /** The other player's ratings show once their round is over too. @param {Result} result */
    async function addRatings({ verdicts }) {
      if (isSheetWhole) return;
      const fetched = await fetchSheet(`rounds/${id}`);
      isSheetWhole = fetched !== null && !verdicts.some(({ waiting_for }) => waiting_for === "partner");
      if (fetched && latest) drawJudges(latest.verdicts, (sheet = fetched));
    }

    const refresh = keepFresh(signal, async () => {
      /** @type {Result | null} */
      const result = await api("GET", `rounds/${id}`).catch(() => null);
      showText(part("fetching"), result || told ? null : "The verdicts cannot be fetched just now. We keep trying.");
      if (!result) return RETRY_MS;
      const rows = verdictRows({ ...result, verdicts: result.verdicts.filter(({ judge_kind }) => judge_kind === "human") }, truth);
      drawOutcome(result);
      drawTurns?.(withCaptions(lines, result));
      if (result.agent && !told) linkAgent(result.agent.slug);
      setChildren(part("verdicts"), rows, drawVerdict);
      drawJudges((latest = result).verdicts, sheet);
      addRatings(result);
      const news = rows.map(({ judge, text }) => `${judge}: ${text}`);
      for (const item of news) if (told && !told.includes(item)) announce(item);
      told = news;
      return result.verdicts.some(({ state }) => state === "waiting") ? LOOK_AGAIN_MS : null;
    });
    onPlayerNews(signal, (news) => {
      if (news.type === "connected" || (news.type === "round" && news.id === id)) refresh();
    });
  }

  part("again").addEventListener("click", () =>
    attempt(part("again"), part("problem"), () => play(inMedium(replayOf(id, started, favouriteFormats(), chosenOpponent()), started.medium), signal)),
  );
  part("real").hidden = started.kind !== "practice";
  part("real").addEventListener("click", () =>
    attempt(part("real"), part("problem"), () => play(inMedium(favouriteFormats().map((format) => ({ format })), started.medium), signal)),
  );
  const deck = unfinishedDeck();
  part("resume").hidden = !deck;
  part("resume").addEventListener("click", () => deck && attempt(part("resume"), part("problem"), () => playSet(deck, signal)));
  part("own-answers").hidden = !isBeingTheHuman();
  part("boards", HTMLAnchorElement).search = `?format=${started.format}${drawTurns ? "&medium=voice" : ""}`;

  part("transcript-panel").hidden = !lines.length;
  part("recordings").hidden = !drawTurns;
  if (drawTurns) drawTurns(lines);
  else setChildren(part("transcript"), lines, (line) => drawLine(started, line, heading(line)));
  part("verdicts-panel").hidden = !revealed;
  ending.toggleAttribute("data-unrevealed", !revealed);
  drawOutcome(null);
  ending.hidden = false;
  part("headline").focus({ preventScroll: true });
  const opponent = started.kind === "practice" && chosenOpponent();
  if (revealed) watchVerdicts(revealed);
  else if (opponent) linkAgent(opponent);
}

/** @param {string} about */
function subjectName(about) {
  return about === "you" ? "On you" : about === "partner" ? "On your partner" : `Witness ${about}`;
}

/** @param {Line} line */
function captionOf({ from, to }) {
  return from === "you" ? `You, to ${to ?? "both"}` : `Witness ${from}`;
}
