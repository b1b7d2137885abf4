// Whether the site can speak and listen yet.

/** @import { VoiceSite } from "../shared/protocol.js" */

import { drawNotes } from "../practice/view.js";
import { api } from "../shared/api.js";
import { keepFresh } from "../shared/timing.js";
import { siteNote } from "./state.js";

const LOOK_AGAIN_MS = 1500;
const LOOK_AGAIN_AFTER_FAILURE_MS = 10_000;

/**
 * Asks the site to get ready, and shows what it is waiting for until it is.
 * @param {HTMLElement} list @param {AbortSignal} signal @param {(site: VoiceSite) => void} [onChange]
 * @param {boolean} [isOptional] the round can do without it
 */
export function watchVoice(list, signal, onChange, isOptional = false) {
  let hasAsked = false;
  keepFresh(signal, async () => {
    try {
      /** @type {VoiceSite} */
      const site = await api(hasAsked ? "GET" : "POST", "voice");
      hasAsked = site.state !== "idle";
      const note = siteNote(site, isOptional);
      drawNotes(list, note ? [note] : []);
      onChange?.(site);
      if (site.state === "ready" || site.state === "missing") return null;
      return site.state === "failed" ? LOOK_AGAIN_AFTER_FAILURE_MS : LOOK_AGAIN_MS;
    } catch (error) {
      drawNotes(list, [{ title: /** @type {Error} */ (error).message, detail: null, progress: null }]);
      return LOOK_AGAIN_MS;
    }
  });
}
