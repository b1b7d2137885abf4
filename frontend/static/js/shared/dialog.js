import { attempt, partsOf, showText } from "./dom.js";

/** @param {HTMLElement} opener @param {HTMLDialogElement} dialog */
export function opens(opener, dialog) {
  opener.addEventListener("click", () => {
    for (const problem of dialog.querySelectorAll("p")) if (problem.matches(".problem")) showText(problem, null);
    dialog.showModal();
  });
  dialog.querySelector("[data-close]")?.addEventListener("click", () => dialog.close());
}

/**
 * Asks before a step that cannot be undone. The dialog stays open if the step fails.
 * @template Outcome
 * @param {HTMLElement} opener @param {HTMLDialogElement} dialog @param {() => Promise<Outcome>} action
 * @param {(outcome: Outcome) => void} then runs once the dialog has closed, and so can move the focus
 */
export function confirms(opener, dialog, action, then) {
  const part = partsOf(dialog);
  opens(opener, dialog);
  part("confirm").addEventListener("click", () =>
    attempt(part("confirm"), part("problem"), async () => {
      const outcome = await action();
      dialog.close();
      then(outcome);
    }),
  );
}
