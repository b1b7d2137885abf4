/** @import { Screen } from "../shared/navigation.js" */

import { play } from "../lobby/tickets.js";
import { postForm } from "../shared/api.js";
import { attempt, partsOf } from "../shared/dom.js";

/** @param {Screen} screen */
export function mount({ page, signal }) {
  const part = partsOf(page);
  const [form, button] = [part("join"), part("accept", HTMLButtonElement)];
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(button, part("problem"), async () => {
      await postForm("/enter");
      await play([{ invite: form.dataset.code }], signal);
    });
  });
  button.disabled = false;
}
