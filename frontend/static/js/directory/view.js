/** @import { Screen } from "../shared/navigation.js" */
/** @import { Tile } from "./state.js" */

import { watchDuels } from "../duel/list.js";
import { drawTag } from "../record/view.js";
import { api } from "../shared/api.js";
import { element, partsOf, setChildren } from "../shared/dom.js";
import { keepShown } from "../shared/timing.js";
import { ownTiles, publicTiles } from "./state.js";

const LOOK_AGAIN_MS = 60_000;

/** @param {Screen} screen */
export function mount({ page, signal }) {
  const part = partsOf(page);
  const hasAccount = page.querySelector('[data-part="own"]') !== null;
  keepShown(signal, part("problem"), async () => {
    const [everyone, own] = await Promise.all([api("GET", "directory"), hasAccount && api("GET", "agents")]);
    part("loading").hidden = true;
    setChildren(part("directory"), publicTiles(everyone.agents), drawTile);
    if (own) {
      part("own").hidden = !own.agents.length;
      setChildren(part("yours"), ownTiles(own.agents), drawTile);
    }
    return LOOK_AGAIN_MS;
  });
  watchDuels(part("duels"), null, signal);
}

/** @param {Tile} tile */
function drawTile({ href, name, byline, text, resting, tags }) {
  return element(
    "li",
    { class: "tile" },
    element("span", { class: "avatar", "data-kind": resting ? "empty" : "machine" }),
    element("div", {}, element("h3", {}, element("a", { href }, element("bdi", {}, name))), element("small", {}, byline)),
    text && element("p", { dir: "auto" }, text),
    tags.length > 0 && element("p", { class: "row" }, ...tags.map(drawTag)),
  );
}
