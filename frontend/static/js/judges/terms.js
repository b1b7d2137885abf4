// The form that adds a judge or changes one. A built-in judge has only its cap.

/** @import { Judge } from "./state.js" */

import { api } from "../shared/api.js";
import { attempt, choose, inputsNamed, partsOf, setText, showText } from "../shared/dom.js";

/** @param {HTMLDialogElement} dialog @param {(judge: Judge) => void} saved @returns {(judge?: Judge) => void} opens it */
export function termsForm(dialog, saved) {
  const part = partsOf(dialog);
  const [form, endpointFields] = [part("form", HTMLFormElement), part("endpoint", HTMLFieldSetElement)];
  /** @param {string} name */
  const field = (name) => part(name, HTMLInputElement);
  /** @type {Judge | undefined} */
  let editing;

  function terms() {
    const cap = field("daily_cap").value;
    const daily_cap = cap === "" ? null : Number(cap);
    if (endpointFields.disabled) return { daily_cap };
    const senses = inputsNamed(form, "senses").flatMap((box) => (box.checked ? [box.value] : []));
    if (!senses.length) throw new Error("Choose at least one thing that the model takes.");
    const [name, base_url, model, key] = ["name", "base_url", "model", "api_key"].map((each) => field(each).value);
    // A key is kept for one address, so a blank one keeps it only there.
    const api_key = key || (base_url === editing?.endpoint?.base_url ? null : "");
    return { name, base_url, model, api_key, senses, daily_cap };
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(part("save"), part("problem"), async () => {
      const judge = await (editing ? api("PATCH", `operator/judges/${editing.slug}`, terms()) : api("POST", "operator/judges", terms()));
      dialog.close();
      saved(judge);
    });
  });
  part("close").addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => (field("api_key").value = ""));

  return (judge) => {
    editing = judge;
    form.reset();
    showText(part("problem"), null);
    setText(part("title"), judge ? judge.name : "Add a judge");
    endpointFields.hidden = endpointFields.disabled = Boolean(judge && !judge.endpoint);
    field("api_key").placeholder = judge?.endpoint?.has_key ? "Kept, unless the URL changes" : "None";
    choose(form, "senses", judge?.endpoint?.senses ?? ["text"]);
    if (judge) {
      const shown = { name: judge.name, base_url: judge.endpoint?.base_url, model: judge.endpoint?.model, daily_cap: judge.daily_cap };
      for (const [name, value] of Object.entries(shown)) field(name).value = String(value ?? "");
    }
    dialog.showModal();
  };
}
