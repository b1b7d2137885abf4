// In the verdict form's place: how far the questioning has come, and a way to cut it short.

/** @import { Started } from "../shared/protocol.js" */
/** @import { Intent } from "../round/connection.js" */

import { element, setText, showText } from "../shared/dom.js";

/** @param {HTMLElement} bench @param {Started} started @param {(intent: Intent) => void} send */
export function mountProgress(bench, { questions = 0 }, send) {
  const pips = Array.from({ length: questions }, () => element("i"));
  const count = element("span");
  const finish = element("button", { class: "button", disabled: true }, "Judge me now");
  const problem = element("p", { class: "problem", role: "alert", hidden: true });
  finish.addEventListener("click", () => send({ type: "finish" }));
  bench.classList.add("questioning");
  bench.replaceChildren(element("p", {}, element("span", { class: "question-pips", "aria-hidden": "true" }, ...pips), count), finish, problem);

  return {
    /** @param {{question: number, spoken: boolean}} phase */
    draw({ question, spoken }) {
      setText(count, `Question ${question} of ${questions}`);
      pips.forEach((pip, at) => pip.toggleAttribute("data-asked", at < question));
      finish.disabled = !spoken;
    },
    /** @param {string} why */
    showRefusal: (why) => showText(problem, why),
  };
}
