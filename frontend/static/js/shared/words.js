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

/** @param {number | null} seconds */
export function lasting(seconds) {
  if (seconds === null) return "–";
  return seconds < 0.9995 ? `${Math.round(seconds * 1000)} ms` : `${seconds.toFixed(1)} s`;
}

/** @param {string} time or a day alone, which is the same day in every zone */
export function dateOf(time) {
  return new Date(time).toLocaleDateString(undefined, { dateStyle: "medium", timeZone: time.includes("T") ? undefined : "UTC" });
}

/** @param {string} time */
export function timeOfDay(time) {
  return new Date(time).toLocaleTimeString(undefined, { timeStyle: "short" });
}

/** @param {string} time */
export function dateAndTime(time) {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}
