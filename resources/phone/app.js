// Which screen shows, the list of sessions, and the message box.

import { drawCards } from "./cards.js";
import { byId, fill, make, nameAndRemark } from "./dom.js";
import { on, send, start } from "./link.js";
import { showsOverLiveView, takeOver, watch } from "./live.js";
import { drawRoutines } from "./routines.js";
import { drawSettings } from "./settings.js";
import { showSteps } from "./steps.js";

const STATUS_MS = 6_000;
/** @type {Record<string, string>} */
const TITLES = { settings: "Settings", routines: "Routines" };

/** @type {State} */
const EMPTY_STATE = {
  sessions: [],
  asks: [],
  settings: [],
  agents: [],
  profiles: [],
  routines: [],
};

/**
 * A number is the id of the session that is shown.
 * @typedef {"home" | "settings" | "routines" | number} Route
 */

let state = EMPTY_STATE;
/** @type {Route} */
let route = "home";
let statusTimer = 0;

/** @param {Route} to */
function navigate(to) {
  route = to;
  showSteps(typeof to === "number" ? to : null);
  byId("main").scrollTop = 0;
  draw();
}

/**
 * Shows a line until the next one replaces it. An empty text hides the line.
 * @param {string} text
 */
function setStatus(text) {
  clearTimeout(statusTimer);
  byId("status").textContent = text;
  byId("status").hidden = !text;
}

/** @param {string} text */
function showStatusBriefly(text) {
  setStatus(text);
  statusTimer = setTimeout(() => setStatus(""), STATUS_MS);
}

function draw() {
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
  fill(byId("cards"), ...drawCards(state, (ask) => !showsOverLiveView(ask)));
  drawSessionFooter(session);
  drawSettings(state);
  drawRoutines(state, navigate);
}

function drawSessionList() {
  fill(
    byId("list"),
    state.routines.length > 0 &&
      make(
        "button",
        { className: "entry", onclick: () => navigate("routines") },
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
    { className: "entry", onclick: () => navigate(session.id) },
    nameAndRemark(session.name, remarkOn(session)),
    session.live &&
      make("span", { className: session.stopped ? "dot stopped" : "dot" }),
  );
}

/** @param {Session} session */
function remarkOn({ id, name, agent, live, stopped }) {
  if (stopped) return make("span", { className: "stopped" }, "Stopped");
  if (state.asks.some((ask) => ask.session === id)) {
    return make("span", { className: "waits" }, "Waiting for you");
  }
  if (name !== agent) return agent;
  return live ? "Connected" : "Ended";
}

/**
 * Draws what follows a session's steps. It is empty when no session is shown.
 * @param {Session | undefined} session
 */
function drawSessionFooter(session) {
  const browsers = session?.browsers.map((browser) =>
    drawBrowserEntry(session.id, browser),
  );
  fill(
    byId("browsers"),
    session?.offersGoingOn && drawStopped(session),
    ...(browsers ?? []),
  );
  const retry = () => send("retry", { session: route });
  fill(
    byId("tail"),
    session?.busy && make("small", {}, "Working…"),
    session?.canRetry && make("button", { onclick: retry }, "Retry"),
  );
}

/** @param {Session} session */
function drawStopped({ id }) {
  const onclick = () => send("let_go_on", { session: id });
  return make(
    "div",
    { className: "row notice" },
    make("span", { className: "grow stopped" }, "You stopped this agent."),
    make("button", { onclick }, "Let it go on"),
  );
}

/**
 * @param {number} session
 * @param {Browser} browser
 */
function drawBrowserEntry(session, { name, title, address, driver, closed }) {
  if (closed) return make("small", {}, `The browser has closed: ${closed}.`);
  return make(
    "button",
    { className: "entry", onclick: () => watch({ session, name }) },
    nameAndRemark(title || address, driver),
    make("span", { className: "waits" }, "Watch"),
  );
}

/** @param {State["agents"]} agents */
function drawAgentChoices(agents) {
  const installed = agents.filter(({ missing }) => !missing);
  // Drawing again would undo the person's choice.
  if (byId("agent").children.length === installed.length) return;
  const options = installed.map(({ id, label }) =>
    make("option", { value: id }, label),
  );
  fill(byId("agent"), ...options);
}

for (const button of document.querySelectorAll(".stop")) {
  button.addEventListener("click", () => send("stop"));
}
byId("home").onclick = () => navigate("home");
byId("to-settings").onclick = () => navigate("settings");
byId("composer").onsubmit = (event) => {
  event.preventDefault();
  const text = byId("message").value;
  if (!text.trim()) return;
  const session = typeof route === "number" ? route : null;
  send("say", { session, agent: byId("agent").value, text });
};

on("welcome", () => {
  byId("app").hidden = false;
  byId("unpaired").hidden = true;
  setStatus("");
  navigate(route);
});
on("refused", () => {
  byId("app").hidden = true;
  byId("unpaired").hidden = false;
  state = EMPTY_STATE;
  setStatus("");
  navigate("home");
});
on("state", (fresh) => {
  drawAgentChoices(fresh.agents);
  state = fresh;
  draw();
});
on("said", ({ session }) => {
  byId("message").value = "";
  navigate(session);
});
on("opened", ({ session, browser }) => {
  watch({ session, name: browser });
  // The phone drives already. This tells the hub what size to lay pages out for.
  takeOver();
});
on("failed", ({ cause }) => showStatusBriefly(cause));
on("lost", () => setStatus("Not connected. Trying again…"));
start();
