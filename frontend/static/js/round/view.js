/** @import { Screen } from "../shared/navigation.js" */
/** @import { Round } from "./state.js" */

import { mountEnding } from "../ending/view.js";
import { mountFinding } from "../prove/ending.js";
import { isProving } from "../prove/state.js";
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
  let latest = null;
  /** @type {Round | null} */
  let live = null;
  /** @type {typeof import("../voice/round.js") | null} */
  let voice = null;
  /** @type {Promise<unknown> | null} */
  let loading = null;
  const playing = new AbortController();
  signal.addEventListener("abort", () => playing.abort());

  /** Keeps the round's news in order behind the scripts that only a voice round needs. @param {() => void} action */
  const whenLoaded = (action) => (loading && !voice ? void loading.then(() => voice && !signal.aborted && action()) : action());

  const { send, mouth } = connectRound(id, signal, {
    change(round) {
      if (round.started?.medium === "voice") loading ??= loadVoice();
      latest = round;
      whenLoaded(() => latest === round && draw(round));
    },
    refusal: (command, refusal) => whenLoaded(() => table?.showRefusal(command, refusal)),
    status(online) {
      setText(part("offline"), online ? "" : "Reconnecting. What you send will go through once we are back.");
    },
  });

  function loadVoice() {
    const fail = () => setText(part("offline"), "The voice controls could not be loaded. Reload the page.");
    return import("../voice/round.js").then((loaded) => (voice = loaded), fail);
  }

  /** @param {Round} round */
  function draw(round) {
    if (!round.started) return;
    live = round.endedBy ? null : round;
    part("loading").hidden = true;
    page.toggleAttribute("data-live", live !== null);
    if (live) {
      if (!table) {
        const spoken = voice && voice.mountVoice(part("talk"), id, round, round.started, mouth, playing.signal);
        table = mountTable(part("table"), id, round.started, send, cutIn, spoken);
      }
      table.draw(round);
    } else {
      playing.abort();
      part("table").remove();
      for (const kept of ["draft", "verdict"]) thisTab.set(`${kept}.${id}`, null);
      (isProving(round.started) ? mountFinding : mountEnding)(part("ending"), id, round, round.started, signal, voice?.turnList);
    }
  }

  every(TICK_MS, signal, () => live && table?.draw(live));
}
