// The agents that wait for the operator's approval.

/** @import { Screen } from "../shared/navigation.js" */
/** @import { Applicant } from "../shared/owners.js" */

import { api } from "../shared/api.js";
import { attempt, element, partsOf, setChildren, setText } from "../shared/dom.js";
import { keepShown } from "../shared/timing.js";

const LOOK_AGAIN_MS = 15_000;

/** @param {Screen} screen */
export function mount({ page, signal }) {
  const part = partsOf(page);

  /** @param {Applicant} agent @param {boolean} approved */
  function drawAnswer({ slug, name, version }, approved) {
    const verb = approved ? "Approve" : "Refuse";
    const button = element("button", { class: approved ? "button primary" : "button", "aria-label": `${verb} ${name}` }, verb);
    button.addEventListener("click", () =>
      attempt(button, part("answer-problem"), async () => {
        await api("POST", `agents/${slug}/approval`, { version, approved }).finally(refresh);
        setText(part("answered"), `${name} is ${approved ? "now listed" : "refused"}.`);
        part("approvals-title").focus();
      }),
    );
    return button;
  }

  /** @param {Applicant} agent */
  function drawApplicant(agent) {
    const { name, owner, description, kind, model, version } = agent;
    const facts = [`By ${owner}`, kind === "dial_out" ? "dial-out" : "endpoint", model, `version ${version}`].filter(Boolean).join(" · ");
    const about = element("div", {}, element("b", {}, element("bdi", {}, name)), element("small", {}, facts), description && element("p", { dir: "auto" }, description));
    return element("li", {}, about, element("div", { class: "row" }, drawAnswer(agent, true), drawAnswer(agent, false)));
  }

  const refresh = keepShown(signal, part("problem"), async () => {
    const { agents } = await api("GET", "approvals");
    part("no-applicants").hidden = agents.length > 0;
    setChildren(part("applicants"), agents, drawApplicant);
    return LOOK_AGAIN_MS;
  });
}
