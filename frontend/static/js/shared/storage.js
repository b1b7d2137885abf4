// A browser may refuse storage, or be out of it. The page then remembers until it is closed.

/** @param {() => Storage} area */
function store(area) {
  const unsaved = new Map();
  return {
    /** @template Value @param {string} key @param {Value} fallback @returns {Value} */
    get(key, fallback) {
      try {
        return unsaved.get(key) ?? JSON.parse(area().getItem(`turinggame.${key}`) ?? "null") ?? fallback;
      } catch {
        return fallback;
      }
    },
    /** @param {string} key @param {unknown} value null forgets it */
    set(key, value) {
      try {
        if (value === null) area().removeItem(`turinggame.${key}`);
        else area().setItem(`turinggame.${key}`, JSON.stringify(value));
        unsaved.delete(key);
      } catch {
        unsaved.set(key, value);
      }
    },
  };
}

export const thisTab = store(() => sessionStorage);
export const thisBrowser = store(() => localStorage);
