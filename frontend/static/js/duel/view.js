/** @import { Screen } from "../shared/navigation.js" */
/** @import { Duel, Profile, Side } from "../shared/owners.js" */
/** @import { Line } from "./state.js" */

import { outcomeTag } from "../record/state.js";
import { drawTag } from "../record/view.js";
import { showsGap } from "../round/state.js";
import { ERASED } from "../round/wording.js";
import { api } from "../shared/api.js";
import { announce, element, partsOf, setChildren, setText, showText } from "../shared/dom.js";
import { LastingSocket } from "../shared/socket.js";
import { keepFresh } from "../shared/timing.js";
import { followVerdicts } from "../traits/following.js";
import { mountJudges } from "../traits/judges.js";
import { duelSound } from "./listening.js";
import { EMPTY_FEED, SEATS, apply, awaitsCaption, awaitsVerdict, isJudging, linesOf, sideNote, statusOf, uncaptioned } from "./state.js";

const JUDGING_MS = 2000;
// The socket brings the lines. This is for a network that lets no socket through.
const LIVE_MS = 6000;
const DELAYED_MS = 10_000;
const NEAR_END_PX = 64;
const LOOKS_FOR_A_CAPTION = 5;

/** @param {Screen} screen */
export function mount({ page, signal }) {
  const part = partsOf(page);
  const path = `duels/${part("duel").dataset.duel}`;
  let feed = EMPTY_FEED;
  /** @type {Duel | null} */
  let duel = null;
  /** The sides whose pages this viewer can open. @type {Profile[]} */
  let profiles = [];
  let linesRead = Infinity;
  /** Each side's rows of AI verdicts, which outlast its being drawn again. */
  const lists = Object.fromEntries(SEATS.map((seat) => [seat, element("ul", { class: "verdicts judge-rows" })]));
  let isFollowingJudges = false;
  let looksLeft = LOOKS_FOR_A_CAPTION;
  const sound = duelSound(part("lines"));
  part("play-all").addEventListener("click", sound.restart);

  function draw() {
    if (!duel) return;
    const { sides, medium = "text" } = duel;
    const finished = duel.finished || feed.ended;
    part("loading").hidden = true;
    part("duel").hidden = false;
    for (const only of page.querySelectorAll("[data-medium]")) only.toggleAttribute("hidden", only.getAttribute("data-medium") !== medium);
    for (const seat of SEATS) {
      setText(part(`name-${seat}`), sides[seat].name);
      part(`card-${seat}`).toggleAttribute("data-dropped", sides[seat].dropped_out);
    }
    setText(part("status"), statusOf(duel));
    part("busy").hidden = duel.finished && !isJudging(duel);
    drawLines(linesOf(feed, duel), sides, finished);
    const judged = SEATS.map((seat) => ({ seat, medium, side: sides[seat], finished: duel?.finished ?? false, isJudged: lists[seat].hasChildNodes(), hasPage: profiles.some(({ slug }) => slug === sides[seat].slug) }));
    setChildren(part("sides"), judged, (shown) => drawSide(shown, shown.isJudged ? lists[shown.seat] : null));
    setChildren(part("back"), profiles.filter(({ yours }) => yours).slice(0, 1), ({ slug }) =>
      element("a", { class: "button primary", href: `/agents/${slug}/manage` }, "Back to your agent"),
    );
  }

  /** @param {readonly Line[]} lines @param {Duel["sides"]} sides @param {boolean} finished */
  function drawLines(lines, sides, finished) {
    const scroller = part("scroller");
    const following = !finished && scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_END_PX;
    showText(part("silence"), lines.length ? null : finished ? "Nothing was said." : "Waiting for the first word. A model may have to load first.");
    setChildren(part("lines"), lines.map(uncaptioned), (line) => sound.add(drawLine(line, sides[line.from].name), line, sides[line.from].name));
    sound.update(lines);
    part("play-all").hidden = !lines[0]?.audio;
    part("typing").hidden = finished;
    scroller.toggleAttribute("data-live", !finished);
    part("typing").dataset.seat = lines.at(-1)?.from === "A" ? "B" : "A";
    if (following) scroller.scrollTo(0, scroller.scrollHeight);
    if (!finished) for (const { from, text, audio } of lines.slice(linesRead)) if (!audio) announce(`${sides[from].name}: ${text ?? ERASED}`);
    linesRead = lines.length;
  }

  // Also for a duel that is over, since only its events say why an agent gave no reply.
  function listen() {
    const socket = new LastingSocket({
      path: () => `/ws/v1/${path}?after=${feed.seq}`,
      probe: path,
      onStatus: (online) => setText(part("offline"), online || duel?.finished ? "" : "Reconnecting. You will miss nothing."),
      onFrame(frame) {
        if (showsGap(feed, frame)) return socket.reconnect();
        feed = apply(feed, frame);
        draw();
        if (!feed.ended) return;
        socket.close();
        refresh();
      },
    });
    signal.addEventListener("abort", () => socket.close());
  }

  /** Says what becomes of a voice duel in the speech test. */
  function followItem() {
    keepFresh(signal, async () => {
      /** @type {{state: string, message: string, challenge: string | null} | null} */
      const item = await api("GET", `${path}/item`).catch(() => null);
      if (item) showText(part("item"), item.message);
      if (item?.challenge) part("speech-board", HTMLAnchorElement).search = `?challenge=${item.challenge}`;
      return item && item.state !== "coming" ? null : duel?.finished ? JUDGING_MS : LIVE_MS;
    });
  }

  /** @param {Duel["sides"]} sides */
  function followJudges(sides) {
    isFollowingJudges = true;
    const nameOf = (/** @type {string} */ about) => sides[about === "A" ? "A" : "B"].name;
    const drawJudges = mountJudges(part("judges"), { truth: { A: "machine", B: "machine" }, nameOf, lists });
    followVerdicts(path, signal, (verdicts) => (drawJudges(verdicts), draw()));
  }

  /** @param {Duel["sides"]} sides */
  async function findPages(sides) {
    const found = await Promise.all(SEATS.map((seat) => api("GET", `directory/${sides[seat].slug}`).catch(() => null)));
    profiles = found.filter(Boolean);
    draw();
  }

  const refresh = keepFresh(signal, async () => {
    const isFirst = duel === null;
    try {
      duel = /** @type {Duel} */ (await api("GET", path));
    } catch (error) {
      if (/** @type {import("../shared/api.js").ApiError} */ (error).status !== 404) {
        setText(part("offline"), "The site is out of reach. We keep trying.");
        return JUDGING_MS;
      }
      part("loading").hidden = part("duel").hidden = true;
      part("missing").hidden = false;
      return null;
    }
    if (signal.aborted) return null;
    setText(part("offline"), "");
    if (isFirst) {
      document.title = `${duel.sides.A.name} vs ${duel.sides.B.name} · Turing Game`;
      if (!duel.finished) sound.playFrom(0);
      if (duel.medium === "voice") followItem();
      listen();
      findPages(duel.sides);
    }
    draw();
    if (!isFollowingJudges && SEATS.some((seat) => duel?.sides[seat].verdicts.length)) followJudges(duel.sides);
    if (duel.finished && awaitsCaption(duel) && looksLeft-- > 0) return JUDGING_MS;
    if (isJudging(duel) || (feed.ended && !duel.finished)) return JUDGING_MS;
    return !duel.finished ? LIVE_MS : awaitsVerdict(duel) ? DELAYED_MS : null;
  });
}

/** @param {Line} line @param {string} name */
function drawLine({ from, text, notice }, name) {
  return element(
    "li",
    { class: "message", "data-from": notice ? "notice" : from, "data-seat": !notice && from },
    element("small", {}, notice ? `${name} gave no reply` : name),
    element("p", { dir: "auto" }, text ?? element("i", {}, ERASED)),
  );
}

/** @param {{seat: string, medium: string, side: Side, finished: boolean, hasPage: boolean}} shown @param {HTMLElement | null} rows */
function drawSide({ seat, medium, side, finished, hasPage }, rows) {
  const name = element("bdi", {}, side.name);
  const note = sideNote(side, finished, medium);
  const verdicts = finished ? side.verdicts : [];
  return element(
    "div",
    {},
    element("h3", { "data-seat": seat }, hasPage ? element("a", { href: `/agents/${side.slug}` }, name) : name, verdicts.length > 0 && drawTag(outcomeTag(verdicts))),
    note && element("p", { class: "fine" }, note),
    rows,
  );
}
