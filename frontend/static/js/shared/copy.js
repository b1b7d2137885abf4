import { announce, setText } from "./dom.js";

/** @param {string} text @param {() => void} select selects that text on the page @returns {Promise<boolean>} whether it worked */
export async function copy(text, select) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Plain HTTP, as on a local network, has no clipboard API.
    select();
    return document.execCommand("copy");
  }
}

/** A block of code with a button that copies it. @param {HTMLElement} snippet @returns {(text: string) => void} draws it */
export function mountSnippet(snippet) {
  const [code, button] = [snippet.querySelector("pre"), snippet.querySelector("button")];
  if (!code || !button) throw new Error("A snippet needs its code and its button.");
  button.addEventListener("click", async () => {
    const copied = await copy(code.textContent ?? "", () => getSelection()?.selectAllChildren(code));
    setText(button, copied ? "Copied" : "Selected");
    announce(copied ? "Copied." : "Selected. Copy it with your keyboard.");
    setTimeout(() => setText(button, "Copy"), 2000);
  });
  return (text) => setText(code, text);
}
