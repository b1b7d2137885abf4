// On every page: the reminder of a ticket or a round, and the move to a round when its match comes.

/** @import { Screen } from "../shared/navigation.js" */

import { partsOf, setText } from "../shared/dom.js";
import { thisTab } from "../shared/storage.js";
import { connectPlayer, onPlayerNews, player } from "./player.js";
import { queued, reminder, roundToEnter } from "./state.js";
import { chimeFor, enterMatch } from "./tickets.js";

const MOST_REMEMBERED = 20;

/** @param {Screen} screen */
export function mount({ name, page, signal }) {
  if (!page.hasAttribute("data-player")) return;
  const part = partsOf(page);
  const hasFormToLose = page.querySelector("input[type=password], [data-precious]") !== null;
  let entering = false;
  if (name === "round") remember("opened", [part("round").dataset.round ?? ""]);

  async function update() {
    const { me } = player;
    if (!me) return;
    const note = reminder(me, location.pathname);
    part("strip").hidden = !note;
    setText(part("strip-text"), note?.text ?? "");
    setText(part("strip-link"), note?.link ?? "");
    part("strip-link", HTMLAnchorElement).href = note?.href ?? "/";

    // The player's other tabs only show the reminder.
    const onWaitingScreen = name === "waiting";
    const awaited = remember("awaited", onWaitingScreen ? queued(me).map((ticket) => ticket.id) : []);
    const round = roundToEnter(me, { awaited, opened: thisTab.get("opened", []), onWaitingScreen });
    if (!round || entering) return;
    if (hasFormToLose) return chimeFor(round);
    entering = true;
    // If the site cannot be reached, the next news from it tries again.
    await enterMatch(round).catch(() => {});
    entering = false;
  }

  onPlayerNews(signal, update);
  connectPlayer();
  update();
}

/** @param {string} key @param {readonly string[]} ids */
function remember(key, ids) {
  const all = [...new Set([...thisTab.get(key, []), ...ids])].slice(-MOST_REMEMBERED);
  thisTab.set(key, all);
  return all;
}
