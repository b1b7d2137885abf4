// The operator's page for the AI judges.

/** @import { Screen } from "../shared/navigation.js" */
/** @import { Judge } from "./state.js" */

import { api } from "../shared/api.js";
import { confirms } from "../shared/dialog.js";
import { announce, element, partsOf } from "../shared/dom.js";
import { keepShown } from "../shared/timing.js";
import { judgeCard } from "./card.js";
import { lookAgainMs } from "./state.js";
import { termsForm } from "./terms.js";

/** @param {Screen} screen */
export function mount({ page, signal }) {
  const part = partsOf(page);
  /** @type {Map<string, ReturnType<typeof judgeCard>>} */
  const cards = new Map();
  // Every judge's button opens the one dialog, through this.
  const askToRemove = element("button");
  let doomed = "";

  const edit = termsForm(part("terms", HTMLDialogElement), (judge) => {
    const isNew = !cards.has(judge.slug);
    const card = show(judge);
    card.focus();
    if (isNew) card.tryOut();
    refresh();
  });

  /** @param {Judge} judge */
  function remove(judge) {
    doomed = judge.slug;
    askToRemove.click();
  }

  /** @param {Judge} judge */
  function show(judge) {
    const card = cards.get(judge.slug) ?? judgeCard(part("card", HTMLTemplateElement), judge, { refresh: () => refresh(), edit, remove });
    cards.set(judge.slug, card);
    card.root.toggleAttribute("data-built-in", !judge.endpoint);
    // The operator's own come first.
    if (!card.root.isConnected) part("judges").insertBefore(card.root, judge.endpoint && part("judges").querySelector("[data-built-in]"));
    card.draw(judge);
    return card;
  }

  const refresh = keepShown(signal, part("load-problem"), async () => {
    // One that is added meanwhile is missing from this answer, and must stay.
    const known = [...cards.keys()];
    /** @type {{judges: Judge[]}} */
    const { judges } = await api("GET", "operator/judges");
    for (const slug of known.filter((each) => !judges.some((judge) => judge.slug === each))) {
      cards.get(slug)?.root.remove();
      cards.delete(slug);
    }
    judges.forEach(show);
    return lookAgainMs(judges);
  });

  part("add").addEventListener("click", () => edit());
  part("add", HTMLButtonElement).disabled = false;
  confirms(askToRemove, part("remove", HTMLDialogElement), () => api("DELETE", `operator/judges/${doomed}`), () => {
    announce("The judge is removed.");
    part("add").focus();
    refresh();
  });
}
