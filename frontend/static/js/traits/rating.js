// Three traits to rate before the reveal. Each tap is sent by itself, so the verdict waits for none.

/** @import { Screen } from "../shared/navigation.js" */
/** @import { Sheet, Trait } from "../shared/traits.js" */

import { api } from "../shared/api.js";
import { choose, element, partsOf, setText, showText } from "../shared/dom.js";

const SCALE = [1, 2, 3, 4, 5];

/** A live round's. @param {Screen} screen */
export function mount({ page, name, signal }) {
  if (name !== "round") return;
  const part = partsOf(page);
  offerRatings(part("rate", HTMLDetailsElement), `rounds/${part("round").dataset.round}`, signal);
}

/** Nothing is fetched until it is opened. @param {HTMLDetailsElement} fold parts/rate.html @param {string} path of the round or the trial @param {AbortSignal} signal */
export function offerRatings(fold, path, signal) {
  const part = partsOf(fold);
  const [scales, problem, status] = [part("scales"), part("rate-problem"), part("rate-status")];
  /** @type {Sheet | null} */
  let sheet = null;
  // One at a time, so that the last tap is the one that stands.
  let queue = Promise.resolve();

  /** @param {() => Promise<void>} work */
  function inTurn(work) {
    queue = queue.then(work).then(
      () => void (signal.aborted || showText(problem, null)),
      (error) => void (signal.aborted || showText(problem, `${error.message} You can still give your verdict.`)),
    );
  }

  function load() {
    inTurn(async () => {
      if (sheet || !fold.open) return;
      /** @type {Sheet} */
      const loaded = (sheet = await api("GET", `${path}/ratings`));
      if (signal.aborted) return;
      scales.replaceChildren(...loaded.traits.map((trait) => drawTrait(trait, loaded.about)));
      for (const { about, trait } of loaded.given) showStored(about, trait);
      count();
    });
  }

  /** @param {string} about @param {string} trait */
  function showStored(about, trait) {
    const stored = sheet?.given.find((given) => given.about === about && given.trait === trait);
    choose(scales, `${trait}.${about}`, stored ? [String(stored.value)] : []);
  }

  function count() {
    setText(status, sheet?.given.length ? `${sheet.given.length} of ${sheet.traits.length * sheet.about.length} saved` : "Optional");
  }

  /** @param {string} about @param {string} trait @param {number} value */
  async function send(about, trait, value) {
    try {
      sheet = await api("POST", `${path}/ratings`, { about, trait, value });
      if (!signal.aborted) count();
    } catch (error) {
      if (!signal.aborted) showStored(about, trait);
      throw error;
    }
  }

  /** @param {Trait} trait @param {string[]} witnesses */
  function drawTrait(trait, witnesses) {
    const poles = element("p", { class: "poles" }, element("span", {}, `1: ${trait.low}`), " ", element("span", {}, `5: ${trait.high}`));
    return element("fieldset", {}, element("legend", {}, trait.name), ...witnesses.map((about) => drawScale(trait, about, witnesses.length > 1)), poles);
  }

  /** @param {Trait} trait @param {string} about @param {boolean} isNamed */
  function drawScale({ trait, name }, about, isNamed) {
    const steps = SCALE.map((value) => {
      const input = element("input", { type: "radio", name: `${trait}.${about}`, value: String(value) });
      input.addEventListener("change", () => inTurn(() => send(about, trait, value)));
      return element("label", {}, String(value), input);
    });
    const scale = element("div", { class: "segments", role: "radiogroup", "aria-label": isNamed ? `${name} of ${about}` : name }, ...steps);
    return element("div", { class: "scale" }, isNamed && element("b", { "data-seat": about, "aria-hidden": "true" }, about), scale);
  }

  scales.replaceChildren();
  showText(problem, null);
  count();
  fold.addEventListener("toggle", load, { signal });
  load();
}

/** For the chart, which does without where it cannot be had. @param {string} path of the round or the trial @returns {Promise<Sheet | null>} */
export function fetchSheet(path) {
  return api("GET", `${path}/ratings`).catch(() => null);
}
