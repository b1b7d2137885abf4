/** @import { Format, TicketRequest } from "../shared/protocol.js" */

/**
 * The tickets that one of the start buttons asks for. None means that a format must be picked first.
 * @param {string} button @param {readonly Format[]} formats
 * @returns {TicketRequest[]}
 */
export function ticketsFor(button, formats) {
  if (button === "practice") return [{ format: "two_party", practice: true }];
  if (button === "invite") return formats.slice(0, 1).map((format) => ({ format, invite: true }));
  return formats.map((format) => ({ format }));
}
