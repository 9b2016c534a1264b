// Which screen shows, the list of sessions, and the message box.

import { cards } from "./cards.js";
import { fill, lines, make, part } from "./dom.js";
import { on, send, start } from "./link.js";
import { isOver, takeOver, takeOverFor, watch } from "./live.js";
import { drawSettings } from "./settings.js";
import { showSteps } from "./steps.js";

const STATUS_MS = 6_000;

/** @type {State} */
let state = { sessions: [], asks: [], settings: [], agents: [], profiles: [] };
/** @typedef {"home" | "settings" | number} Place */
/** @type {Place} */
let place = "home";
let statusTimer = 0;

/** @param {Place} to */
function go(to) {
  place = to;
  showSteps(typeof to === "number" ? to : null);
  part("main").scrollTop = 0;
  draw();
}

/**
 * @param {string} words
 * @param {boolean} [stays]
 */
function say(words, stays) {
  Object.assign(part("status"), { textContent: words, hidden: !words });
  clearTimeout(statusTimer);
  if (words && !stays) statusTimer = setTimeout(() => say(""), STATUS_MS);
}

function draw() {
  const session = state.sessions.find(({ id }) => id === place);
  part("title").textContent =
    session?.name ?? (place === "settings" ? "Settings" : "Errand");
  part("home").hidden = place === "home";
  part("list").hidden =
    part("to-settings").hidden =
    part("agent").hidden =
      place !== "home";
  part("settings").hidden = place !== "settings";
  part("composer").hidden =
    place === "home" ? !part("agent").value : !session?.conversation;
  const none = make("small", {}, "No agent has worked here yet.");
  fill(
    part("list"),
    make("h2", {}, "Sessions"),
    ...state.sessions.map(entry),
    state.sessions.length === 0 && none,
  );
  fill(part("cards"), ...cards(state, (ask) => !isOver(ask), takeOverFor));
  fill(
    part("browsers"),
    ...(session?.browsers.map((browser) => browserEntry(session.id, browser)) ??
      []),
  );
  const retry = make(
    "button",
    { onclick: () => send("retry", { session: place }) },
    "Retry",
  );
  fill(
    part("tail"),
    session?.busy && make("small", {}, "Working…"),
    session?.canRetry && retry,
  );
  drawSettings(state);
}

/** @param {Session} session */
function entry({ id, name, agent, live }) {
  const remark = state.asks.some((ask) => ask.session === id)
    ? make("span", { className: "waits" }, "Waiting for you")
    : name !== agent
      ? agent
      : live
        ? "Connected"
        : "Ended";
  return make(
    "button",
    { className: "entry", onclick: () => go(id) },
    lines(name, remark),
    live && make("span", { className: "dot" }),
  );
}

/**
 * @param {number} session
 * @param {Browser} browser
 */
function browserEntry(session, { name, title, address, driver, closed }) {
  if (closed) return make("small", {}, `The browser has closed: ${closed}.`);
  return make(
    "button",
    { className: "entry", onclick: () => watch([session, name]) },
    lines(title || address, driver),
    make("span", { className: "waits" }, "Watch"),
  );
}

for (const button of document.querySelectorAll(".stop"))
  button.addEventListener("click", () => send("stop"));
part("home").onclick = () => go("home");
part("to-settings").onclick = () => go("settings");
part("composer").onsubmit = (event) => {
  event.preventDefault();
  if (part("message").value.trim())
    send("say", {
      session: typeof place === "number" ? place : null,
      agent: part("agent").value,
      text: part("message").value,
    });
};

on("welcome", () => {
  [part("app").hidden, part("unpaired").hidden] = [false, true];
  say("");
  go(place);
});
on("refused", () => {
  [part("app").hidden, part("unpaired").hidden] = [true, false];
  state = { sessions: [], asks: [], settings: [], agents: [], profiles: [] };
  say("");
  go("home");
});
on("state", (fresh) => {
  const ready = fresh.agents.filter(({ missing }) => !missing);
  if (part("agent").children.length !== ready.length)
    fill(
      part("agent"),
      ...ready.map(({ id, label }) => make("option", { value: id }, label)),
    );
  state = fresh;
  draw();
});
on("said", ({ session }) => {
  part("message").value = "";
  go(session);
});
on("opened", ({ session }) => {
  watch([session, ""]);
  takeOver();
});
on("failed", ({ cause }) => say(cause));
on("lost", () => say("Not connected. Trying again…", true));
start();
