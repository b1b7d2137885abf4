// An owner's report: the versions, their traits, the finished rounds and the failures.

/** @import { AgentMedium, AgentVerdict, PastRound, Report, ReportedVersion } from "../shared/owners.js" */
/** @import { AgentStore } from "./store.js" */

import { watchDuels } from "../duel/list.js";
import { drawVerdict } from "../ending/verdict.js";
import { MEDIUM_NAMES, STAGE_NAMES, outcomeTag, verdictRow } from "../record/state.js";
import { drawRecord, drawTag } from "../record/view.js";
import { ERASED } from "../round/wording.js";
import { api } from "../shared/api.js";
import { element, partsOf, setChildren, showText } from "../shared/dom.js";
import { keepShown } from "../shared/timing.js";
import { counted, dateAndTime, dateOf, lasting } from "../shared/words.js";
import { foldDrawer } from "./folds.js";
import { figuresOf, mediaShown, recipeOf, roundTitle } from "./state.js";
import { benchTally } from "./trait-state.js";
import { mountTraits } from "./traits.js";

const EAGER_MS = 4000;
const CALM_MS = 30_000;
// First duels follow a passed check within about this long.
const STIRRED_FOR_MS = 5 * 60_000;

/** @param {HTMLElement} root @param {AgentStore} store @param {AbortSignal} signal */
export function mountReport(root, store, signal) {
  const part = partsOf(root);
  const filter = part("version", HTMLSelectElement);
  /** The `before` of each page on the way to this one. @type {string[]} */
  let trail = [];
  /** @type {string | null} */
  let older = null;
  const drawFold = foldDrawer();

  /** @param {ReportedVersion} version @param {AgentMedium} medium @param {boolean} isNamed */
  function drawUse(version, medium, isNamed) {
    const [use, record] = medium === "voice" ? [version.in_voice, version.voice_record] : [version, version.record];
    const figures = figuresOf(use).map(([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value)));
    return [isNamed && element("h4", { class: "eyebrow" }, MEDIUM_NAMES[medium]), element("dl", { class: "stats" }, ...figures), drawRecord(record, medium)];
  }

  /** @param {ReportedVersion} version */
  function drawVersion(version) {
    const { number, playing, stage, model, created_at } = version;
    const [recipe, media] = [recipeOf(version), mediaShown(version)];
    return element(
      "li",
      {},
      element("h3", {}, `Version ${number} `, playing && drawTag({ text: "Playing", tone: "ready" })),
      element("small", {}, [model, STAGE_NAMES[stage], dateOf(created_at)].filter(Boolean).join(" · ")),
      ...media.flatMap((medium) => drawUse(version, medium, media.includes("voice"))),
      recipe && drawFold(`version ${number}`, element("summary", {}, "Its settings"), element("pre", { class: "verbatim", dir: "auto", tabindex: "0" }, recipe)),
    );
  }

  /** People's come first. Several AI judges' are folded under their tally. @param {string} id @param {AgentVerdict[]} verdicts */
  function drawVerdicts(id, verdicts) {
    const list = (/** @type {AgentVerdict[]} */ some) => element("ul", { class: "verdicts" }, ...some.map(verdictRow).map(drawVerdict));
    const [people, bench] = ["human", "machine"].map((kind) => verdicts.filter(({ judge_kind }) => judge_kind === kind));
    return bench.length < 2 ? [list(verdicts)] : [list(people), drawFold(`${id} judges`, element("summary", {}, benchTally(bench)), list(bench))];
  }

  /** @param {PastRound} round */
  function drawRound(round) {
    const { id, version, day, opponent, transcript, verdicts, failures, dropped_out, tokens, median_seconds } = round;
    const facts = [dateOf(day), `version ${version}`, tokens && counted(tokens, "token"), median_seconds !== null && `${lasting(median_seconds)} a reply`];
    const title = element("span", {}, element("b", {}, roundTitle(round)), element("small", {}, facts.filter(Boolean).join(" · ")));
    const lines = transcript.map(({ speaker, text, seconds }) =>
      element(
        "li",
        { class: "message", "data-from": speaker === "B" ? "you" : "partner" },
        element("small", {}, speaker === "B" ? "Your agent" : (opponent ?? "A player"), seconds !== undefined && ` · spoke for ${lasting(seconds)}`),
        element("p", { dir: "auto" }, seconds === undefined ? (text ?? element("i", {}, ERASED)) : text || element("i", {}, "No caption")),
      ),
    );
    const fold = drawFold(
      id,
      element("summary", {}, title, drawTag(dropped_out ? { text: "Dropped out", tone: "failed" } : outcomeTag(verdicts))),
      lines.length ? element("ol", { class: "messages" }, ...lines) : element("p", { class: "fine" }, "Nothing was said."),
      ...failures.map((failure) => element("p", { class: "problem" }, failure)),
      dropped_out && element("p", { class: "fine" }, "Dropping out loses a duel, whatever the judges said."),
      ...drawVerdicts(id, verdicts),
    );
    return element("li", {}, fold);
  }

  /** @param {Report} report @param {PastRound[]} rounds */
  function draw({ versions, failures }, rounds) {
    // A setup that never worked, such as one with a mistyped address, has nothing to show.
    const shown = versions.filter(({ number, stage, rounds }) => number === store.agent.version || stage !== "unchecked" || rounds);
    setChildren(part("versions"), shown, drawVersion);
    part("about-duels").hidden = !versions.some(({ record }) => record.duels?.verdicts);
    setChildren(filter, [0, ...versions.map(({ number }) => number)], (number) =>
      element("option", { value: String(number || "") }, number ? `Version ${number}` : "All versions"),
    );
    part("filter").hidden = versions.length < 2;
    setChildren(part("rounds"), rounds, drawRound);
    const isExpecting = Date.now() - store.stirredAt < STIRRED_FOR_MS;
    showText(part("no-rounds"), rounds.length ? null : `No finished rounds yet. ${isExpecting ? "They appear here as they end." : "Play it, or start a duel."}`);
    part("pages").hidden = !trail.length && !older;
    part("newer", HTMLButtonElement).disabled = !trail.length;
    part("older", HTMLButtonElement).disabled = !older;
    part("failures-panel").hidden = !failures.length;
    setChildren(part("failures"), failures, ({ at, version, medium, error }) =>
      element("li", {}, element("span", {}, error, element("small", {}, `${dateAndTime(at)} · version ${version}${medium === "voice" ? " · voice" : ""}`))),
    );
  }

  const refreshDuels = watchDuels(part("duels"), store.agent.slug, signal);
  const refreshTraits = mountTraits(part("traits"), store, signal);
  /** The traits cost more to fetch, so they follow only a change in the rounds or their verdicts. @type {string | null} */
  let judged = null;
  const refresh = keepShown(signal, part("report-problem"), async () => {
    const query = new URLSearchParams(Object.entries({ version: filter.value, before: trail.at(-1) ?? "" }).filter(([, value]) => value));
    /** @type {[Report, {rounds: PastRound[], next: string | null}]} */
    const [report, { rounds, next }] = await Promise.all([api("GET", `${store.path}/report`), api("GET", `${store.path}/rounds?${query}`)]);
    [store.report, older] = [report, next];
    draw(report, rounds);
    const states = JSON.stringify([store.agent.version, rounds.map(({ id, verdicts }) => [id, verdicts.map(({ state }) => state)])]);
    if (states !== judged) refreshTraits();
    judged = states;
    store.tell();
    const isJudging = rounds.some(({ verdicts }) => verdicts.some(({ state }) => state === "waiting"));
    return isJudging || Date.now() - store.stirredAt < STIRRED_FOR_MS ? EAGER_MS : CALM_MS;
  });

  /** @param {string[]} to */
  function turnPage(to) {
    [trail, older] = [to, null];
    refresh();
  }

  filter.addEventListener("change", () => turnPage([]));
  part("newer").addEventListener("click", () => turnPage(trail.slice(0, -1)));
  part("older").addEventListener("click", () => older && turnPage([...trail, older]));
  part("pages").addEventListener("click", () => part("rounds").focus());

  // An owner who comes back from a round or a duel is expecting news too.
  if (store.agent.stage !== "unchecked") store.stirredAt = Date.now() - STIRRED_FOR_MS / 2;
  const signs = () => JSON.stringify([store.agent.version, store.agent.stage, store.agent.state, store.agent.today.rounds, store.trial]);
  let seen = signs();
  store.watch(() => {
    if (seen === signs()) return;
    seen = signs();
    refresh();
    refreshDuels();
  });
}
