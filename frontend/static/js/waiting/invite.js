// The waiting screen's panel that makes an invite link and hands it over.

/** @import { Ticket, TicketRequest } from "../shared/protocol.js" */

import { copy } from "../shared/copy.js";
import { chosen, partsOf, setText } from "../shared/dom.js";
import { FORMAT_NAMES } from "../shared/words.js";
import { isLoopback } from "./state.js";

/**
 * @param {HTMLElement} panel
 * @param {(button: HTMLElement, request: TicketRequest) => Promise<void>} makeInvite
 * @returns {(invite: Ticket | null) => void} draws it
 */
export function mountInvite(panel, makeInvite) {
  const part = partsOf(panel);
  const [form, link] = [part("invite-form"), part("link", HTMLInputElement)];

  form.addEventListener("change", () => (part("roles").hidden = chosen(form, "format") === "two_party"));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const role = chosen(form, "role") === "witness" ? "witness" : "judge";
    const isThreeParty = chosen(form, "format") === "three_party";
    await makeInvite(part("make-invite"), { invite: true, ...(isThreeParty ? { format: "three_party", role } : { format: "two_party" }) });
    part("copy").focus();
  });
  link.addEventListener("focus", () => link.select());
  part("copy").addEventListener("click", async () => {
    setText(part("copied"), (await copy(link.value, () => link.select())) ? "Copied." : "Copy it from the box above.");
  });
  part("share").hidden = !navigator.share;
  part("share").addEventListener("click", () => {
    navigator.share({ title: "Human or machine?", url: link.value }).catch(() => {});
  });
  part("local-link").hidden = !isLoopback(location.hostname);

  return (invite) => {
    form.hidden = invite !== null;
    part("invite-made").hidden = invite === null;
    if (!invite) return setText(part("copied"), "");
    setText(part("link-label"), `Your ${FORMAT_NAMES[invite.format].toLowerCase()} link`);
    const address = `${location.origin}/join/${invite.invite}`;
    if (link.value !== address) link.value = address;
  };
}
