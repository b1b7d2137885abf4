/** @import { Screen } from "../shared/navigation.js" */
/** @import { Board } from "../shared/protocol.js" */
/** @import { Row } from "./state.js" */

import { onPlayerNews } from "../lobby/player.js";
import { api } from "../shared/api.js";
import { choose, chosen, element, partsOf, setChildren, setText, showText } from "../shared/dom.js";
import { keepFresh } from "../shared/timing.js";
import { FORMATS, percent } from "../shared/words.js";
import { agentRows, judgeRows, summary } from "./state.js";

const RETRY_MS = 3000;
// Only players have a socket to be pushed on, and a push can be lost.
const VISITOR_POLL_MS = 15_000;
const PLAYER_POLL_MS = 120_000;

/** @param {Screen} screen */
export function mount({ page, signal }) {
  const part = partsOf(page);
  const asked = new URLSearchParams(location.search).get("format");
  choose(part("formats"), "format", [FORMATS.find((format) => format === asked) ?? FORMATS[0]]);

  /** @param {Board} board */
  function draw(board) {
    const [agents, judges] = [agentRows(board), judgeRows(board)];
    setText(part("summary"), summary(board));
    part("boards").hidden = !board.verdicts;
    part("empty").hidden = board.verdicts > 0;
    part("no-agents").hidden = board.agents.length > 0;
    setChildren(part("agents"), agents, drawRow);
    setChildren(part("judges"), judges, drawRow);
  }

  const refresh = keepFresh(signal, async () => {
    try {
      draw(await api("GET", `leaderboard?format=${chosen(part("formats"), "format")}`));
      showText(part("problem"), null);
      return page.hasAttribute("data-player") ? PLAYER_POLL_MS : VISITOR_POLL_MS;
    } catch (error) {
      showText(part("problem"), /** @type {Error} */ (error).message);
      return RETRY_MS;
    }
  });
  part("formats").addEventListener("change", () => {
    history.replaceState(null, "", `?format=${chosen(part("formats"), "format")}`);
    refresh();
  });
  onPlayerNews(signal, ({ type }) => {
    if (type === "board" || type === "connected") refresh();
  });
}

/** @param {Row} row */
function drawRow({ rank, name, mark, count, rate, low, high, provisional }) {
  const interval = element("div", { class: "interval" });
  for (const [key, value] of Object.entries({ rate, low, high })) interval.style.setProperty(`--${key}`, `${value * 100}%`);
  const tag = mark === "you" || mark === "machine" ? element("span", { class: "tag", "data-tone": mark }, mark === "you" ? "You" : "AI") : null;
  const range = element("small", {}, element("span", { class: "unseen" }, ", 95% interval "), `${Math.round(low * 100)}–${percent(high)}`);
  return element(
    "tr",
    { class: [mark, provisional && "provisional"].filter(Boolean).join(" ") },
    element("td", { class: "rank" }, rank === null ? element("span", { class: "unseen" }, "Not ranked") : String(rank)),
    element("th", { scope: "row" }, element("bdi", {}, name), " ", tag, element("small", {}, count, provisional && ", provisional")),
    element("td", {}, element("div", { class: "rate" }, element("b", {}, percent(rate)), range), interval),
  );
}
