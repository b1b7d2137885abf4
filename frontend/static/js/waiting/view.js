/** @import { Screen } from "../shared/navigation.js" */
/** @import { Format, Ticket, TicketRequest } from "../shared/protocol.js" */

import { onPlayerNews, player, refreshPlayer } from "../lobby/player.js";
import { inMedium, queued } from "../lobby/state.js";
import { favouriteFormats, favouriteMedium, joinedTicket, play, withdraw } from "../lobby/tickets.js";
import { opponentNote } from "../practice/state.js";
import { watchAgents } from "../practice/view.js";
import { provingTicket } from "../prove/state.js";
import { chime, chimeIsOn, switchChime } from "../shared/chime.js";
import { attempt, element, partsOf, setChildren, setText } from "../shared/dom.js";
import { go } from "../shared/navigation.js";
import { every, serverNow } from "../shared/timing.js";
import { FORMAT_NAMES, minutesAndSeconds } from "../shared/words.js";
import { playSet, unfinishedDeck } from "../solo/sets.js";
import { mountInvite } from "./invite.js";
import { ticketName, waitingScreen } from "./state.js";

/** @param {Screen} screen */
export function mount({ page, signal }) {
  const part = partsOf(page);
  // What is offered here is in the medium that the player is waiting in, or last was.
  let medium = favouriteMedium();
  let isWatchingVoice = false;
  /** @param {HTMLElement} button @param {TicketRequest[]} requests */
  const take = (button, requests) => attempt(button, part("problem"), () => play(inMedium(requests, medium), signal));
  const drawInvite = mountInvite(part("invite"), (button, request) => take(button, [request]));

  /** @param {Pick<Ticket, "id" | "created_at"> & {name: string}} ticket */
  function drawTicket({ id, created_at, name }) {
    const button = element("button", { class: "button quiet", "aria-label": `Cancel ${name}` }, "Cancel");
    button.addEventListener("click", () =>
      attempt(button, part("problem"), () => withdraw([id]).then(() => part("headline").focus())),
    );
    const timer = element("span", { role: "timer", "data-since": created_at });
    return element("li", {}, element("span", { class: "pulse" }), element("b", {}, name), timer, button);
  }

  /** @param {Format} format */
  function drawOffer(format) {
    const button = element("button", { class: "chip" }, `Also queue for ${FORMAT_NAMES[format].toLowerCase()}`);
    button.addEventListener("click", () => take(button, [{ format }]).then(() => part("headline").focus()));
    return button;
  }

  function draw() {
    if (!player.me) return;
    const shown = waitingScreen(player.me, player.offline, joinedTicket());
    medium = shown.medium ?? medium;
    if (shown.medium === "voice" && !isWatchingVoice) {
      isWatchingVoice = true;
      import("../voice/site.js").then(({ watchVoice }) => watchVoice(part("voice-status"), signal), () => {});
    }
    part("waiting").dataset.mood = shown.mood;
    setText(part("headline"), shown.headline);
    setText(part("explanation"), shown.explanation);
    const tickets = shown.tickets.map((ticket) => ({ id: ticket.id, created_at: ticket.created_at, name: ticketName(ticket) }));
    setChildren(part("tickets"), tickets, drawTicket);
    setChildren(part("offers"), shown.otherFormats, drawOffer);
    part("back").hidden = !shown.round;
    part("back", HTMLAnchorElement).href = `/rounds/${shown.round}`;
    part("requeue").hidden = !["idle", "lapsed"].includes(shown.mood);
    part("cancel").hidden = part("sound").hidden = !tickets.length;
    setText(part("address"), shown.mood === "friend" ? "your link" : location.host);
    drawInvite(shown.invite);
    tick();
  }

  function tick() {
    for (const timer of part("tickets").querySelectorAll("[data-since]")) {
      setText(timer, minutesAndSeconds((serverNow() - Date.parse(timer.getAttribute("data-since") ?? "")) / 1000));
    }
    setText(part("sound"), chimeIsOn() ? "Mute the chime" : "Turn on the chime");
  }

  part("practice").addEventListener("click", () => take(part("practice"), [{ format: "two_party", practice: true }]));
  part("prove").addEventListener("click", () => take(part("prove"), [provingTicket()]));
  if (unfinishedDeck()) setText(part("alone"), "Resume your set");
  part("alone").addEventListener("click", () => attempt(part("alone"), part("problem"), () => playSet(unfinishedDeck() ?? "conversation", signal)));
  part("requeue").addEventListener("click", async () => {
    await take(part("requeue"), favouriteFormats().map((format) => ({ format })));
    part("headline").focus();
  });
  part("cancel").addEventListener("click", () =>
    attempt(part("cancel"), part("problem"), async () => {
      await withdraw(player.me ? queued(player.me).map((ticket) => ticket.id) : []);
      if (!signal.aborted) await go("/");
    }),
  );
  part("sound").addEventListener("click", () => {
    switchChime(!chimeIsOn());
    // By then this click has made the sound ready.
    setTimeout(() => [chime(), tick()]);
  });

  watchAgents(part("agent-status"), signal, (practice) => setText(part("practice-note"), opponentNote(practice)));
  onPlayerNews(signal, draw);
  every(500, signal, tick);
  if (player.me) draw();
  else refreshPlayer().catch(() => {});
}
