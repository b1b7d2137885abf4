/** @import { Practice } from "../shared/protocol.js" */

import { percent } from "../shared/words.js";

/** A line for each agent that cannot play yet. @param {Practice} practice */
export function agentNotes({ agents }) {
  return agents
    .filter((agent) => agent.state !== "ready")
    .map(({ name, state, detail, progress }) => ({
      title: state === "failed" ? `${name} could not start.` : progress === null ? `${name} is loading.` : `A better opponent is on its way: ${percent(progress)}.`,
      detail,
      progress: state === "loading" ? progress : null,
    }));
}

/** @param {Practice} practice */
export function opponentNote({ best, agents }) {
  const name = agents.find((agent) => agent.slug === best)?.name;
  return name ? `Practice is against ${name}, openly a machine, and unrated.` : "No agent can practice just now.";
}

/** @param {Practice} practice */
export function millisecondsToNextLook({ agents }) {
  return agents.some((agent) => agent.state === "loading") ? 2000 : 15_000;
}
