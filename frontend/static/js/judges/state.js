// What the operator's page says of each AI judge.

import { counted, percent } from "../shared/words.js";

/**
 * @typedef {{right: number | null, accused: number | null, provisional: boolean, given: number, people: number, machines: number, trained_on: number, abstained: number, failed: number, waiting: number}} OnSite
 * @typedef {{state: "running" | "done" | "cancelled", done: number, total: number}} Backfill
 * @typedef {object} Judge
 * @property {string} slug
 * @property {string} name
 * @property {string} about
 * @property {string} version
 * @property {boolean} retrained
 * @property {boolean} paused
 * @property {{title: string, site: OnSite}[]} challenges
 * @property {number | null} daily_cap
 * @property {number} used_today
 * @property {{base_url: string, model: string, senses: string[], has_key: boolean} | null} endpoint
 * @property {"paused" | "cap" | "outage" | null} waits_for
 * @property {{message: string, at: string} | null} last_error
 * @property {Backfill | null} backfill
 */

const STATES = { paused: ["Paused", "private"], cap: ["Cap spent", "waiting"], outage: ["Not answering", "failed"], working: ["Judging", "ready"] };
const BUSY_MS = 2_000;
const IDLE_MS = 10_000;

/** @param {number} count */
const figure = (count) => count.toLocaleString("en");

/** Its tag's word and tone. @param {Pick<Judge, "waits_for">} judge */
export function stateOf(judge) {
  return STATES[judge.waits_for ?? "working"];
}

/** Whether it has failed afresh, or recovered, so that an earlier try may say the opposite. @param {Judge} before @param {Judge} now */
export function outdatesChecks(before, now) {
  if (now.waits_for !== "outage") return before.waits_for === "outage" && now.waits_for === null;
  return before.waits_for !== "outage" || before.last_error?.at !== now.last_error?.at;
}

/** @param {Pick<Judge, "used_today" | "daily_cap" | "version" | "retrained" | "endpoint">} judge */
export function factsOf({ used_today, daily_cap, version, retrained, endpoint }) {
  const use = daily_cap === null ? `${counted(used_today, "verdict")} today, with no cap` : `${figure(used_today)} of ${counted(daily_cap, "verdict")} today`;
  return [use, `version ${version}`, retrained && "retrained on this site", endpoint?.base_url].filter(Boolean).join(" · ");
}

/** @param {OnSite} site @returns {[string, string][]} */
export function figuresOf(site) {
  /** @param {number | null} fraction */
  const share = (fraction) => (fraction === null ? "–" : percent(fraction));
  return [
    ["Right", share(site.right)],
    ["Accuses", share(site.accused)],
    ["Scored on", figure(site.people + site.machines)],
    ["Given", figure(site.given)],
    ["Trained on", figure(site.trained_on)],
    ["Abstained", figure(site.abstained)],
    ["Failed", figure(site.failed)],
    ["Waiting", figure(site.waiting)],
  ];
}

/** @param {OnSite} site */
export function hasVerdicts({ given, abstained, failed, waiting }) {
  return given + abstained + failed + waiting > 0;
}

/** @param {Backfill} backfill @param {Pick<Judge, "used_today" | "daily_cap">} [judge] */
export function progressOf({ state, done, total }, judge) {
  if (state === "done") return total ? `Past rounds and items: all ${figure(total)} judged.` : "Past rounds and items: none was left to judge.";
  const count = `${figure(done)} of ${figure(total)}`;
  if (state === "cancelled") return `Past rounds and items: stopped at ${count}.`;
  const isCapped = judge && judge.daily_cap !== null && judge.used_today >= judge.daily_cap / 2;
  return `Past rounds and items: ${count}.${isCapped ? " Half of today's cap is spent, so the rest wait for tomorrow, or for a higher cap." : ""}`;
}

/** @param {Pick<Judge, "backfill" | "challenges">[]} judges */
export function lookAgainMs(judges) {
  const isBusy = judges.some(({ backfill, challenges }) => backfill?.state === "running" || challenges.some(({ site }) => site.waiting));
  return isBusy ? BUSY_MS : IDLE_MS;
}
