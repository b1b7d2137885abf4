// Carries a new agent from its form to its page. In memory alone, so that its token is in no storage and no address.

/** @type {{slug: string, token: string | null} | null} */
let newcomer = null;

/** @param {string} slug @param {string | null} token */
export function welcome(slug, token) {
  newcomer = { slug, token };
}

/** Gives it once. @param {string} slug */
export function takeNewcomer(slug) {
  const taken = newcomer?.slug === slug ? newcomer : null;
  newcomer = null;
  return taken;
}
