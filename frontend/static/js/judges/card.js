// One judge's panel. It is changed in place, so that its buttons keep the focus.

/** @import { Judge } from "./state.js" */

import { api } from "../shared/api.js";
import { attempt, element, partsOf, setChildren, setText, showText } from "../shared/dom.js";
import { dateAndTime, lasting } from "../shared/words.js";
import { factsOf, figuresOf, hasVerdicts, outdatesChecks, progressOf, stateOf } from "./state.js";

/** @typedef {{sense: string, ok: boolean, detail: string, seconds: number}} Check */

// A model has 60 s for each verdict.
const TRY_MS = 90_000;

/**
 * @param {HTMLTemplateElement} template @param {Judge} judge
 * @param {{refresh: () => void, edit: (judge: Judge) => void, remove: (judge: Judge) => void}} page
 */
export function judgeCard(template, judge, page) {
  const root = /** @type {HTMLElement} */ (document.importNode(template.content, true).firstElementChild);
  const part = partsOf(root);
  const path = `operator/judges/${judge.slug}`;
  root.dataset.judge = judge.slug;

  /** @param {string} name @param {() => Promise<unknown>} action */
  function onClick(name, action) {
    part(name).addEventListener("click", () => attempt(part(name), part("problem"), () => action().finally(page.refresh)));
  }

  async function tryOut() {
    part("checks").replaceChildren(element("li", {}, "Asking the model…"));
    const { checks } = await api("POST", `${path}/try`, undefined, TRY_MS).finally(() => part("checks").replaceChildren());
    part("checks").replaceChildren(...checks.map(drawCheck));
  }

  onClick("pause", () => api("PATCH", path, { paused: !judge.paused }).then(draw));
  onClick("run", () => api(judge.backfill?.state === "running" ? "DELETE" : "POST", `${path}/backfill`));
  onClick("try", tryOut);
  part("edit").addEventListener("click", () => page.edit(judge));
  part("drop").addEventListener("click", () => page.remove(judge));

  /** @param {Judge} latest */
  function draw(latest) {
    if (outdatesChecks(judge, latest)) part("checks").querySelectorAll(`[data-ok="${latest.waits_for === "outage"}"]`).forEach((check) => check.remove());
    judge = latest;
    const { backfill, endpoint, last_error } = judge;
    const [state, tone] = stateOf(judge);
    part("state").dataset.tone = tone;
    const texts = {
      name: judge.name,
      state,
      about: judge.about,
      facts: factsOf(judge),
      pause: judge.paused ? "Resume" : "Pause",
      edit: endpoint ? "Edit" : "Set a cap",
      run: backfill?.state === "running" ? "Stop the run" : "Judge past rounds and items",
      "backfill-text": backfill ? progressOf(backfill, judge) : "",
    };
    for (const [name, text] of Object.entries(texts)) setText(part(name), text);
    setChildren(part("challenges"), judge.challenges, drawChallenge);
    showText(part("last-error"), last_error && `Last error, ${dateAndTime(last_error.at)}: ${last_error.message}`);
    part("last-error").className = judge.waits_for === "outage" ? "note" : "fine";
    part("backfill").hidden = !backfill;
    part("backfill-bar").hidden = backfill?.state !== "running";
    part("backfill-bar", HTMLProgressElement).value = backfill?.total ? backfill.done / backfill.total : 0;
    part("try").hidden = part("drop").hidden = !endpoint;
  }

  return { root, draw, focus: () => part("name").focus(), tryOut: () => part("try").click() };
}

/** @param {Judge["challenges"][number]} challenge */
function drawChallenge({ title, site }) {
  const figures = figuresOf(site).map(([name, value]) => element("div", {}, element("dt", {}, name), element("dd", { "data-figure": name }, value)));
  return element("section", {}, element("h3", {}, title), hasVerdicts(site) ? element("dl", {}, ...figures) : element("small", {}, "No verdicts yet"));
}

/** @param {Check} check */
function drawCheck({ sense, ok, detail, seconds }) {
  const tag = element("span", { class: "tag", "data-tone": ok ? "ready" : "failed" }, ok ? "Works" : "Failed");
  return element("li", { "data-ok": String(ok) }, tag, element("span", {}, element("b", {}, `With ${sense}, in ${lasting(seconds)}`), element("small", { dir: "auto" }, detail)));
}
