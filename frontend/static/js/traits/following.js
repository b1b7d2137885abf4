// Keeps the AI verdicts on a recorded item or a duel fetched. They have no push.

/** @import { OtherVerdict } from "../shared/protocol.js" */

import { ApiError, api } from "../shared/api.js";
import { keepFresh } from "../shared/timing.js";
import { isDue } from "./state.js";

const SOON_MS = 1500;
const LATER_MS = 10_000;
const QUICK_LOOKS = 20;

/** @param {string} path of the trial or the duel @param {AbortSignal} signal @param {(verdicts: OtherVerdict[]) => void} draw */
export function followVerdicts(path, signal, draw) {
  let looks = 0;
  keepFresh(signal, async () => {
    const wait = ++looks < QUICK_LOOKS ? SOON_MS : LATER_MS;
    try {
      /** @type {{verdicts: OtherVerdict[]}} */
      const { verdicts } = await api("GET", `${path}/verdicts`);
      if (!signal.aborted) draw(verdicts);
      return verdicts.some(isDue) ? wait : verdicts.some(({ state }) => state === "waiting") ? LATER_MS : null;
    } catch (error) {
      return error instanceof ApiError && error.status === 404 ? null : wait;
    }
  });
}
