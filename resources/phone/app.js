// Puts the screens together, and lists the sessions.

import { drawCards } from "./cards.js";
import "./composer.js";
import { byId, fill, make, nameAndRemark } from "./dom.js";
import { on, start } from "./link.js";
import "./live.js";
import { goHome, goTo, place } from "./place.js";
import { drawRoutines } from "./routines.js";
import { drawFooter } from "./session.js";
import { drawSettings } from "./settings.js";
import "./status.js";
import "./steps.js";

/** @type {Record<string, string>} */
const TITLES = { settings: "Settings", routines: "Routines" };

/** @type {State} */
const EMPTY_STATE = {
  sessions: [],
  asks: [],
  canStop: true,
  settings: [],
  agents: [],
  profiles: [],
  routines: [],
};

let state = EMPTY_STATE;

function draw() {
  const { route, watched } = place();
  const session = state.sessions.find(({ id }) => id === route);
  const isHome = route === "home";
  byId("title").textContent = session?.name ?? TITLES[route] ?? "Errand";
  byId("home").hidden = isHome;
  for (const id of ["list", "to-settings", "agent"]) byId(id).hidden = !isHome;
  byId("settings").hidden = route !== "settings";
  byId("routines").hidden = route !== "routines";
  byId("composer").hidden = isHome
    ? !byId("agent").value
    : !session?.conversation;

  drawSessionList();
  fill(byId("holding"), ...state.sessions.flatMap(drawHeldBrowsers));
  fill(byId("cards"), ...drawCards(state, () => !watched));
  drawFooter(session);
  drawSettings(state);
  drawRoutines(state, goTo);
}

/** @param {Session} session */
function drawHeldBrowsers({ id, name: agent, browsers }) {
  /** @type {(browser: Browser) => HTMLElement} */
  const drawOne = ({ name }) =>
    make(
      "button",
      { className: "entry", onclick: () => goTo(id, { session: id, name }) },
      nameAndRemark("You still hold the browser", `${agent} waits for it`),
      make("span", { className: "waits" }, "Return"),
    );
  return browsers.filter(({ mine }) => mine).map(drawOne);
}

function drawSessionList() {
  fill(
    byId("list"),
    state.routines.length > 0 &&
      make(
        "button",
        { className: "entry", onclick: () => goTo("routines") },
        nameAndRemark(
          "Routines",
          state.routines.map(({ name }) => name).join(", "),
        ),
      ),
    make("h2", {}, "Sessions"),
    ...state.sessions.map(drawSessionEntry),
    state.sessions.length === 0 &&
      make("small", {}, "No agent has worked here yet."),
  );
}

/** @param {Session} session */
function drawSessionEntry(session) {
  return make(
    "button",
    { className: "entry", onclick: () => goTo(session.id) },
    nameAndRemark(session.name, remarkOn(session)),
    make("small", { className: "time" }, timeOrDay(session.started)),
    session.live &&
      make("span", { className: session.stopped ? "dot stopped" : "dot" }),
  );
}

/** @param {number} milliseconds */
function timeOrDay(milliseconds) {
  const moment = new Date(milliseconds);
  return moment.toDateString() === new Date().toDateString()
    ? moment.toLocaleTimeString([], { timeStyle: "short" })
    : moment.toLocaleDateString([], { day: "numeric", month: "short" });
}

/** @param {Session} session */
function remarkOn({ id, name, agent, folder, live, stopped }) {
  if (stopped) return make("span", { className: "stopped" }, "Stopped");
  if (state.asks.some((ask) => ask.session === id)) {
    return make("span", { className: "waits" }, "Waiting for you");
  }
  const standing = live ? "Connected" : "Ended";
  return [name === agent ? standing : agent, folder]
    .filter(Boolean)
    .join(" · ");
}

byId("home").onclick = goHome;
byId("to-settings").onclick = () => goTo("settings");

on("welcome", () => {
  byId("app").hidden = false;
  byId("unpaired").hidden = true;
});
on("refused", () => {
  byId("app").hidden = true;
  byId("unpaired").hidden = false;
  state = EMPTY_STATE;
  draw();
});
on("state", (fresh) => {
  state = fresh;
  draw();
});
on("moved", draw);
start();
