import { element } from "../shared/dom.js";

/** Gives a function that draws folds. What the owner has unfolded stays so when it is drawn again. */
export function foldDrawer() {
  const unfolded = new Set();
  /** @param {string} key @param {Node} summary @param {(Node | false | null)[]} content */
  function drawFold(key, summary, ...content) {
    const fold = element("details", { class: "fold", open: unfolded.has(key) }, summary, ...content);
    fold.addEventListener("toggle", () => (fold.open ? unfolded.add(key) : unfolded.delete(key)));
    return fold;
  }
  return drawFold;
}
