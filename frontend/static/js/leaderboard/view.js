/** @import { Screen } from "../shared/navigation.js" */
/** @import { DuelBoard } from "../shared/owners.js" */
/** @import { Board } from "../shared/protocol.js" */
/** @import { Row } from "./state.js" */

import { onPlayerNews } from "../lobby/player.js";
import { drawRate, drawTag } from "../record/view.js";
import { api } from "../shared/api.js";
import { choose, chosen, element, partsOf, setChildren, setText } from "../shared/dom.js";
import { keepShown } from "../shared/timing.js";
import { FORMATS } from "../shared/words.js";
import { agentRows, judgeRows, summary } from "./state.js";

const BOARDS = [...FORMATS, "duels"];
// Only players have a socket to be pushed on, and a push can be lost.
const VISITOR_POLL_MS = 15_000;
const PLAYER_POLL_MS = 120_000;

/** @param {Screen} screen */
export function mount({ page, signal }) {
  const part = partsOf(page);
  const asked = new URLSearchParams(location.search).get("format");
  choose(part("formats"), "format", [BOARDS.find((board) => board === asked) ?? BOARDS[0]]);

  /** @param {Board | DuelBoard} board */
  function draw(board) {
    const isDuels = "judged_by" in board;
    const isEmpty = !board.verdicts && !(isDuels && board.agents.length);
    setText(part("summary"), summary(board));
    part("boards").hidden = isEmpty;
    part("empty").hidden = !isEmpty || isDuels;
    part("no-duels").hidden = !isEmpty || !isDuels;
    part("no-agents").hidden = board.agents.length > 0;
    part("judges-board").hidden = isDuels;
    part("about-duels").hidden = !isDuels;
    part("about-self-run").hidden = !board.agents.some((agent) => agent.self_run);
    setText(part("agents-title"), isDuels ? "Duels, judged by AI" : "Agents");
    setText(part("agents-measure"), `How often ${isDuels ? "an AI judge takes each" : "each is taken"} for a person.`);
    setChildren(part("agents"), agentRows(board), drawRow);
    setChildren(part("judges"), isDuels ? [] : judgeRows(board), drawRow);
  }

  const refresh = keepShown(signal, part("problem"), async () => {
    const board = chosen(part("formats"), "format");
    draw(await api("GET", board === "duels" ? "leaderboard/duels" : `leaderboard?format=${board}`));
    return page.hasAttribute("data-player") && board !== "duels" ? PLAYER_POLL_MS : VISITOR_POLL_MS;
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
function drawRow({ rank, name, mark, count, rate, low, high, provisional, agent }) {
  const tags = [
    mark === "you" && { text: "You", tone: mark },
    mark === "machine" && { text: "AI", tone: mark },
    agent?.selfRun && { text: "Self-run", tone: null },
    agent?.private && { text: "Only you see this", tone: "private" },
  ].flatMap((tag) => (tag ? [" ", drawTag(tag)] : []));
  const named = element("bdi", {}, name);
  const note = element("small", {}, agent?.owner && element("bdi", {}, `by ${agent.owner}, `), count, provisional && ", provisional");
  return element(
    "tr",
    { class: [mark, provisional && "provisional", agent?.private && "private"].filter(Boolean).join(" ") },
    element("td", { class: "rank" }, rank === null ? element("span", { class: "unseen" }, "Not ranked") : String(rank)),
    element("th", { scope: "row" }, agent ? element("a", { href: agent.href }, named) : named, ...tags, note),
    element("td", {}, ...drawRate(rate, low, high)),
  );
}
