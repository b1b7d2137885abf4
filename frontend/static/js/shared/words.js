// How the screens spell the game's values.

/** @type {Record<import("./protocol.js").Format, string>} */
export const FORMAT_NAMES = { two_party: "Two-party", three_party: "Three-party" };

export const FORMATS = /** @type {import("./protocol.js").Format[]} */ (Object.keys(FORMAT_NAMES));

/** @param {number} seconds */
export function minutesAndSeconds(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** @param {number} fraction */
export function percent(fraction) {
  return `${Math.round(fraction * 100)}%`;
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
