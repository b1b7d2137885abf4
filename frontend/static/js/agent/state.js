/** @import { Profile } from "../shared/owners.js" */

/** The name is left out: an owner's brackets could otherwise end the link. @param {Profile} agent @param {string} origin */
export function badgeMarkdown({ slug }, origin) {
  return `[![Turing Game record](${origin}/agents/${slug}/badge.svg)](${origin}/agents/${slug})`;
}
