/** @import { Screen } from "./shared/navigation.js" */

import * as home from "./home/view.js";
import * as join from "./join/view.js";
import * as lobby from "./lobby/view.js";
import * as round from "./round/view.js";
import { armChime } from "./shared/chime.js";
import { element } from "./shared/dom.js";
import { startNavigation } from "./shared/navigation.js";
import * as rating from "./traits/rating.js";
import * as waiting from "./waiting/view.js";

/**
 * The way into a round is always loaded, so that a match waits for no script.
 * @type {Record<string, {mount: (screen: Screen) => void} | undefined>}
 */
const SCREENS = { home, join, round, waiting };

/** Any other screen is the view.js in the folder of its name. @param {string} name */
async function loadScreen(name) {
  if (!name || SCREENS[name]) return;
  const src = new URL(`${name}/view.js`, import.meta.url).href;
  // An import alone would let the page count as loaded while its buttons did nothing.
  document.head.append(element("script", { type: "module", src }));
  SCREENS[name] = await import(src);
}

armChime();
startNavigation((screen) => {
  SCREENS[screen.name]?.mount(screen);
  lobby.mount(screen);
  rating.mount(screen);
}, loadScreen);
