// The message box. Each conversation has a draft of its own, which outlasts a reload.

import { byId, fill, make } from "./dom.js";
import { isConnected, on, send } from "./link.js";
import { goTo, place } from "./place.js";

const message = byId("message");
/** @type {Route | null} Where the message that the hub has yet to confirm was written. */
let sentFrom = null;

/** @param {Route} route */
function draftKey(route) {
  return `draft ${route}`;
}

function showDraft() {
  message.value = sessionStorage.getItem(draftKey(place().route)) ?? "";
}

/** @param {Route | null} route */
function setSentFrom(route) {
  sentFrom = route;
  byId("send").disabled = route !== null || !isConnected();
}

/** @param {State} state */
function drawAgentChoices({ agents }) {
  const installed = agents.filter(({ missing }) => !missing);
  // Drawing again would undo the person's choice.
  if (byId("agent").children.length === installed.length) return;
  const options = installed.map(({ id, label }) =>
    make("option", { value: id }, label),
  );
  fill(byId("agent"), ...options);
}

message.oninput = () =>
  sessionStorage.setItem(draftKey(place().route), message.value);
byId("composer").onsubmit = (event) => {
  event.preventDefault();
  const { route } = place();
  if (!message.value.trim()) return;
  setSentFrom(route);
  const session = typeof route === "number" ? route : null;
  send("say", { session, agent: byId("agent").value, text: message.value });
};

// A routine's run is answered in the same way, and has no draft.
on("said", ({ session }) => {
  if (sentFrom !== null) sessionStorage.removeItem(draftKey(sentFrom));
  setSentFrom(null);
  goTo(session);
  showDraft();
});
on("failed", () => setSentFrom(null));
on("lost", () => setSentFrom(null));
on("welcome", () => setSentFrom(null));
on("state", drawAgentChoices);
on("moved", showDraft);
showDraft();
