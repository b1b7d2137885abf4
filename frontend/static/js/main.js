import * as home from "./home/view.js";
import * as join from "./join/view.js";
import * as leaderboard from "./leaderboard/view.js";
import * as lobby from "./lobby/view.js";
import * as profile from "./profile/view.js";
import * as round from "./round/view.js";
import { armChime } from "./shared/chime.js";
import { startNavigation } from "./shared/navigation.js";
import * as waiting from "./waiting/view.js";

/** @type {Record<string, {mount: (screen: import("./shared/navigation.js").Screen) => void} | undefined>} */
const SCREENS = { home, join, leaderboard, profile, round, waiting };

armChime();
startNavigation((screen) => {
  SCREENS[screen.name]?.mount(screen);
  lobby.mount(screen);
});
