// Today's use, the caps on it, and who else may spend it.

/** @import { AgentStore } from "./store.js" */

import { CAPS, readCaps } from "../agentform/state.js";
import { fill, onSend, typedIn } from "../agentform/view.js";
import { element, partsOf, setChildren, setText, showText } from "../shared/dom.js";
import { metersOf } from "./state.js";

/** @param {HTMLElement} root @param {AgentStore} store */
export function mountLimits(root, store) {
  const part = partsOf(root);
  store.watch(() => setChildren(part("meters"), metersOf(store.agent), drawMeter));

  const form = part("caps", HTMLFormElement);
  const load = () => fill(form, Object.fromEntries(CAPS.map((name) => [name, store.agent.caps[name].toLocaleString("en")])));
  load();
  form.addEventListener("input", () => setText(part("caps-saved"), ""));
  onSend(form, part("save-caps"), part("caps-problem"), async () => {
    const { caps, problems } = readCaps(typedIn(form));
    if (Object.keys(problems).length) return problems;
    await store.change({ caps });
    load();
    setText(part("caps-saved"), "Saved.");
  });
  mountOptIns(part("opt-ins"), store);
}

/** @param {HTMLElement} panel @param {AgentStore} store */
function mountOptIns(panel, store) {
  const part = partsOf(panel);
  const toggles = [...panel.querySelectorAll("input")];
  // One at a time, so that the last flip of a switch is the last to be stored.
  let [saving, unsaved] = [Promise.resolve(), 0];

  function draw() {
    if (unsaved) return;
    for (const toggle of toggles) toggle.checked = store.agent[/** @type {"open_to_practice" | "open_to_duels"} */ (toggle.name)];
  }

  /** @param {string} name @param {boolean} on */
  async function save(name, on) {
    setText(part("opt-in-saved"), "");
    showText(part("opt-in-problem"), null);
    await store.change({ [name]: on }).then(
      () => setText(part("opt-in-saved"), "Saved."),
      ({ message }) => showText(part("opt-in-problem"), `Not saved. ${message}`),
    );
    unsaved--;
    draw();
  }

  store.watch(draw);
  for (const toggle of toggles) {
    toggle.addEventListener("change", () => {
      const on = toggle.checked;
      unsaved++;
      saving = saving.then(() => save(toggle.name, on));
    });
  }
}

/** @param {{name: string, used: number, cap: number}} meter */
function drawMeter({ name, used, cap }) {
  return element(
    "li",
    { "data-full": used >= cap },
    element("b", {}, name),
    element("span", {}, `${used.toLocaleString("en")} of ${cap.toLocaleString("en")}`),
    element("progress", { value: String(cap ? used / cap : 1), "aria-label": name }),
  );
}
