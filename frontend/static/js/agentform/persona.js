// The prompt, with its templates and traits.

/** @import { Presets } from "../shared/owners.js" */

import { choose, chosen, element, partsOf } from "../shared/dom.js";
import { drawPick } from "./view.js";

const OWN = "";

/** @param {HTMLFormElement} form @param {Presets} presets @returns {() => void} call it after a script has changed the prompt */
export function mountPersona(form, { personas, traits, sampling }) {
  const part = partsOf(form);
  const prompt = /** @type {HTMLTextAreaElement} */ (form.elements.namedItem("prompt"));
  // Kept, so that a look at a template loses nothing.
  let ownPrompt = "";

  function markTemplate() {
    const template = personas.find((persona) => persona.prompt.trim() === prompt.value.trim());
    if (!template) ownPrompt = prompt.value;
    choose(form, "persona", [template?.id ?? OWN]);
  }

  /** @param {string} trait */
  function drawTrait(trait) {
    const button = element("button", { type: "button", class: "chip" }, `{${trait}}`);
    button.addEventListener("click", () => {
      prompt.setRangeText(`{${trait}}`, prompt.selectionStart, prompt.selectionEnd, "end");
      prompt.focus();
      prompt.dispatchEvent(new Event("input", { bubbles: true }));
    });
    return button;
  }

  part("personas").append(...personas.map(({ id, name }) => drawPick("persona", id, name)), drawPick("persona", OWN, "Your own"));
  part("personas").addEventListener("input", () => {
    prompt.value = personas.find(({ id }) => id === chosen(form, "persona"))?.prompt ?? ownPrompt;
  });
  part("traits").append(...traits.map(drawTrait));
  prompt.addEventListener("input", markTemplate);
  /** @type {HTMLInputElement} */ (form.elements.namedItem("max_tokens")).placeholder = String(sampling.max_tokens);
  return markTemplate;
}
