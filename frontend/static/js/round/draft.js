// The rules of what is being typed.

export const MOST_CHARACTERS = 300;

/** Counts code points as the server does, where `length` would count an emoji twice. @param {string} text */
export function charactersLeft(text) {
  return MOST_CHARACTERS - [...text.trim()].length;
}

/** @param {string} text @param {string} noun */
export function tooLong(text, noun) {
  const over = -charactersLeft(text);
  return over > 0 ? `Your ${noun} is ${over} over the limit of ${MOST_CHARACTERS} characters.` : null;
}

/**
 * Enter also confirms a word in an input method. Safari ends the composition first, and leaves only the code 229.
 * @param {{key: string, isComposing: boolean, keyCode: number}} press
 */
export function isSendKey({ key, isComposing, keyCode }) {
  return key === "Enter" && !isComposing && keyCode !== 229;
}

/** A refused message goes back in front of whatever has been typed since. @param {string} draft @param {string} refused */
export function withRefused(draft, refused) {
  return draft.trim() ? `${refused} ${draft}` : refused;
}
