// The way into "Prove you're human".

/** @import { Screen } from "../shared/navigation.js" */

import { favouriteMedium, play, rememberMedium } from "../lobby/tickets.js";
import { postForm } from "../shared/api.js";
import { attempt, choose, chosen, partsOf } from "../shared/dom.js";
import { provingTicket } from "./state.js";

/** @param {Screen} screen */
export function mount({ page, signal }) {
  const part = partsOf(page);
  const [form, button] = [part("start"), part("go", HTMLButtonElement)];
  const medium = () => (chosen(form, "medium") === "voice" ? "voice" : "text");

  choose(form, "medium", [favouriteMedium()]);
  form.addEventListener("change", () => rememberMedium(medium()));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(button, part("problem"), () => postForm("/enter").then(() => play([provingTicket(medium())], signal)));
  });
  button.disabled = false;
}
