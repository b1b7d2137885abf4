// The four steps from a new agent to a listed one.

/** @import { AgentStore } from "./store.js" */

import { mountChallenge } from "../duel/challenge.js";
import { opponentsFor } from "../duel/state.js";
import { play } from "../lobby/tickets.js";
import { api } from "../shared/api.js";
import { confirms, opens } from "../shared/dialog.js";
import { announce, attempt, partsOf, setText } from "../shared/dom.js";
import { thisBrowser } from "../shared/storage.js";
import { entryTerms, pathOf } from "./state.js";

/** @param {HTMLElement} panel @param {AgentStore} store @param {() => Promise<void>} check @param {AbortSignal} signal */
export function mountPath(panel, store, check, signal) {
  const part = partsOf(panel);
  const { slug } = store.agent;
  const playedKey = `played.${slug}`;

  part("check").addEventListener("click", () => attempt(part("check"), part("path-problem"), check));
  part("play").addEventListener("click", () =>
    attempt(part("play"), part("path-problem"), async () => {
      await play([{ format: "two_party", agent: slug }], signal);
      thisBrowser.set(playedKey, store.agent.version);
    }),
  );

  const offer = mountChallenge(part("challenge"), (opponent) => ({ agent: slug, opponent }));
  opens(part("duel"), part("challenge-dialog", HTMLDialogElement));
  part("duel").addEventListener("click", () =>
    attempt(part("start-duel"), part("duel-problem"), async () => {
      const [everyone, own] = await Promise.all([api("GET", "directory"), api("GET", "agents")]);
      offer(opponentsFor(slug, everyone.agents, own.agents));
    }),
  );

  confirms(part("enter"), part("enter-dialog", HTMLDialogElement), () => store.enter(), () => {
    part("duel").focus();
    announce(part("step-enter").querySelector("p")?.textContent ?? "");
  });

  store.watch(() => {
    const { agent, report, checking, trial } = store;
    const played = thisBrowser.get(playedKey, 0) === agent.version;
    setText(part("enter-terms"), entryTerms(agent));
    for (const { name, done, next, open, text } of pathOf(agent, report, { checking, trial, played })) {
      const [step, button] = [part(`step-${name}`), part(name, HTMLButtonElement)];
      step.toggleAttribute("data-done", done);
      step.toggleAttribute("data-failed", name === "check" && trial?.ok === false);
      step.ariaCurrent = next ? "step" : null;
      setText(step.querySelector("p") ?? step, text);
      button.classList.toggle("primary", next);
      button.disabled = !open;
      button.hidden = name === "enter" && done;
    }
  });
}
