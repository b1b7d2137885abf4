/** @import { VerdictRow } from "./state.js" */

import { element } from "../shared/dom.js";

/** @param {VerdictRow} row */
export function drawVerdict({ kind, state, judge, text, reason, right }) {
  const mark = right !== null && element("span", { class: "tag", "data-tone": right ? "right" : "wrong" }, right ? "Right" : "Wrong");
  return element(
    "li",
    { "data-state": state, "data-judge": kind },
    element("span", { class: "avatar", "data-kind": kind }),
    element("div", {}, element("small", {}, element("span", {}, judge), mark), element("p", {}, text), reason && element("q", { dir: "auto" }, reason)),
  );
}
