// The verdict on the player: one judge's as the headline, and then the whole bench.

/** @import { Result, Started } from "../shared/protocol.js" */
/** @import { Round } from "../round/state.js" */
/** @import { Finding } from "./state.js" */

import { drawCard, showConfetti } from "../ending/cards.js";
import { withCaptions } from "../ending/state.js";
import { onPlayerNews } from "../lobby/player.js";
import { play } from "../lobby/tickets.js";
import { drawLine } from "../round/panes.js";
import { api } from "../shared/api.js";
import { announce, attempt, partsOf, setChildren, setText, showText } from "../shared/dom.js";
import { keepShown } from "../shared/timing.js";
import { mountJudges } from "../traits/judges.js";
import { isDue } from "../traits/state.js";
import { recordOf } from "../traits/wording.js";
import { endingNote, findingOf, forThePlayer, provingTicket, unjudged } from "./state.js";

// Verdicts are pushed. These are for a push that got lost.
const SOON_MS = 3000;
const LATER_MS = 15_000;
// After this, another judge's verdict stands in for the default's.
const PATIENCE_MS = 15_000;

/**
 * @param {HTMLElement} ending @param {string} id the round's @param {Round} round @param {Started} started @param {AbortSignal} signal
 * @param {typeof import("../voice/turns.js").turnList} [turnList] for a voice round
 */
export function mountFinding(ending, id, { revealed, endedBy, lines }, started, signal, turnList) {
  const part = partsOf(ending);
  const drawTurns = turnList?.(part("transcript"), started);
  const drawJudges = mountJudges(part("judges"), { truth: {}, nameOf: () => "On you" });
  const [order, patientUntil] = [ending.dataset.order?.split(" ") ?? [], Date.now() + PATIENCE_MS];

  /** @param {Finding} finding */
  function draw({ kind, headline, reason, comfort, verdict }) {
    if (part("headline").textContent && part("headline").textContent !== headline) announce(headline);
    setText(part("headline"), headline);
    showText(part("why"), reason);
    showText(part("by"), verdict && `${verdict.judge} · ${recordOf(verdict.record)}`);
    showText(part("comfort"), comfort);
    setChildren(part("cards"), [{ kind, label: verdict && "You?", seat: null }], drawCard);
    showConfetti(part("confetti"), kind === "human");
  }

  function watchVerdicts() {
    const refresh = keepShown(signal, part("fetching"), async () => {
      /** @type {Result} */
      const result = await api("GET", `rounds/${id}`);
      const verdicts = forThePlayer(result.verdicts, order);
      const finding = findingOf(verdicts, Date.now() < patientUntil);
      draw(finding);
      drawJudges(verdicts, null, finding.verdict?.slug);
      drawTurns?.(withCaptions(lines, result));
      part("verdicts-panel").hidden = !verdicts.length;
      return verdicts.some(isDue) ? SOON_MS : verdicts.some(({ state }) => state === "waiting") ? LATER_MS : null;
    });
    onPlayerNews(signal, (news) => (news.type === "connected" || (news.type === "round" && news.id === id)) && refresh());
  }

  part("again").addEventListener("click", () => attempt(part("again"), part("problem"), () => play([provingTicket(started.medium)], signal, { isChecked: revealed !== null })));
  showText(part("cut-short"), revealed && endingNote(endedBy ?? ""));
  part("transcript-panel").hidden = !lines.length;
  if (drawTurns) drawTurns(lines);
  else setChildren(part("transcript"), lines, (line) => drawLine(started, line));
  draw(revealed ? findingOf(null, true) : unjudged(endedBy ?? ""));
  ending.hidden = false;
  part("headline").focus({ preventScroll: true });
  if (revealed) watchVerdicts();
}
