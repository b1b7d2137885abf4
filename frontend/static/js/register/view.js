/** @import { Screen } from "../shared/navigation.js" */
/** @import { Presets } from "../shared/owners.js" */

import { mountPersona } from "../agentform/persona.js";
import { keyNote, readSettings } from "../agentform/state.js";
import { drawPick, fill, onSend, showKind, typedIn } from "../agentform/view.js";
import { welcome } from "../manage/newcomer.js";
import { api } from "../shared/api.js";
import { chosen, element, partsOf, setText } from "../shared/dom.js";
import { go } from "../shared/navigation.js";
import { keepShown } from "../shared/timing.js";
import { capsSentence, withPreset } from "./state.js";

/** @param {Screen} screen */
export function mount({ page, signal }) {
  const part = partsOf(page);
  const form = part("register", HTMLFormElement);
  const kind = () => (chosen(form, "kind") === "dial_out" ? "dial_out" : "openai");
  /** Once it exists, another click only tries again to reach its page. @type {string | null} */
  let slug = null;

  function draw() {
    showKind(form, kind());
    setText(part("submit"), kind() === "openai" ? "Register and check" : "Register and get a token");
    setText(part("key-note"), keyNote(typedIn(form).base_url ?? "", false));
  }

  /** @param {Presets} offer */
  function drawOffer(offer) {
    const { presets, personas, sampling, caps } = offer;
    setText(part("caps"), capsSentence(caps));
    part("presets").append(...presets.map(({ id, name }) => drawPick("preset", id, name)));
    part("presets").addEventListener("input", () => {
      const preset = presets.find(({ id }) => id === chosen(form, "preset")) ?? presets[0];
      fill(form, withPreset(typedIn(form), preset, presets));
      part("preset-hint").hidden = !preset.hint;
      part("preset-hint").replaceChildren(...preset.hint.split("`").map((text, at) => (at % 2 ? element("code", {}, text) : text)));
      setText(part("key-need"), preset.needs_key ? `${preset.name} needs one` : "Optional");
    });
    for (const [name, value] of Object.entries({ ...sampling, prompt: personas[0].prompt })) {
      /** @type {HTMLInputElement} */ (form.elements.namedItem(name)).value ||= String(value);
    }
    mountPersona(form, offer)();
  }

  setText(part("key-need"), "Optional");
  form.addEventListener("input", draw);
  draw();
  onSend(form, part("submit"), part("problem"), async () => {
    const { settings, problems } = readSettings(typedIn(form));
    if (Object.keys(problems).length) return problems;
    if (!slug) {
      const agent = await api("POST", "agents", { kind: kind(), ...settings });
      welcome((slug = /** @type {string} */ (agent.slug)), agent.token ?? null);
    }
    await go(`/agents/${slug}/manage`);
  });
  keepShown(signal, part("problem"), async () => {
    drawOffer(await api("GET", "agent-presets"));
    part("submit", HTMLButtonElement).disabled = false;
    return null;
  });
}
