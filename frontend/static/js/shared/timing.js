import { showText } from "./dom.js";

const RETRY_MS = 3000;

/** @param {number} ms @param {AbortSignal} signal @param {() => void} action */
export function every(ms, signal, action) {
  const timer = setInterval(action, ms);
  signal.addEventListener("abort", () => clearInterval(timer));
}

/**
 * Keeps something fetched. Fetches never overlap, so an old answer cannot replace a newer one.
 * @param {AbortSignal} signal
 * @param {() => Promise<number | null>} load gives the milliseconds until it should run again, if it should
 * @returns {() => void} asks for a fetch now
 */
export function keepFresh(signal, load) {
  let [running, stale, timer] = [false, false, 0];
  async function refresh() {
    stale = running;
    if (running || signal.aborted) return;
    clearTimeout(timer);
    running = true;
    const wait = await load().finally(() => (running = false));
    if (stale) refresh();
    else if (wait !== null) timer = setTimeout(refresh, wait);
  }
  refresh();
  return refresh;
}

/**
 * As `keepFresh`, for a fetch that may fail. It says why, and tries again.
 * @param {AbortSignal} signal @param {HTMLElement} problem @param {() => Promise<number | null>} load
 */
export function keepShown(signal, problem, load) {
  return keepFresh(signal, async () => {
    try {
      const wait = await load();
      showText(problem, null);
      return wait;
    } catch (error) {
      showText(problem, /** @type {Error} */ (error).message);
      return RETRY_MS;
    }
  });
}

let serverLead = 0;

/** The server's time, since a device's own clock may be minutes out. */
export function serverNow() {
  return Date.now() + serverLead;
}

/** @param {string} serverTime from a pong @param {number} askedAt when its ping left, by this device's clock */
export function noteServerTime(serverTime, askedAt) {
  const now = Date.now();
  // The server read its clock between ping and pong. A slow answer must not spoil what a quick one taught.
  const [least, most] = [Date.parse(serverTime) - now, Date.parse(serverTime) - askedAt];
  serverLead = Math.min(Math.max(serverLead, least), most);
}
