/** @import { Screen } from "../shared/navigation.js" */
/** @import { Round } from "./state.js" */

import { mountEnding } from "../ending/view.js";
import { partsOf, setText } from "../shared/dom.js";
import { thisTab } from "../shared/storage.js";
import { every } from "../shared/timing.js";
import { connectRound } from "./connection.js";
import { mountTable } from "./table.js";

const TICK_MS = 200;

/** @param {Screen} screen */
export function mount({ page, signal, cutIn }) {
  const part = partsOf(page);
  const id = part("round").dataset.round ?? "";
  /** @type {ReturnType<typeof mountTable> | null} */
  let table = null;
  /** @type {Round | null} */
  let live = null;

  const send = connectRound(id, signal, {
    change: draw,
    refusal: (command, why) => table?.showRefusal(command, why),
    status(online) {
      setText(part("offline"), online ? "" : "Reconnecting. What you send will go through once we are back.");
    },
  });

  /** @param {Round} round */
  function draw(round) {
    if (!round.started) return;
    live = round.endedBy ? null : round;
    part("loading").hidden = true;
    page.toggleAttribute("data-live", live !== null);
    if (live) {
      table ??= mountTable(part("table"), id, round.started, send, cutIn);
      table.draw(round);
    } else {
      part("table").remove();
      for (const kept of ["draft", "verdict"]) thisTab.set(`${kept}.${id}`, null);
      mountEnding(part("ending"), id, round, round.started, signal);
    }
  }

  every(TICK_MS, signal, () => live && table?.draw(live));
}
