// The cards of open asks.

import { make } from "./dom.js";
import { send } from "./link.js";

/** @type {Map<number, HTMLElement>} */
const drawn = new Map();
/** When a card last came or went. That moves the others, so their time to be read begins anew. */
let movedAt = 0;

/**
 * A card is made once, so that what is typed into it stays.
 * @param {State} state
 * @param {(ask: Ask) => boolean} isShown
 */
export function drawCards(state, isShown) {
  for (const id of drawn.keys()) {
    const isOpen = state.asks.some((ask) => ask.id === id);
    if (isOpen) continue;
    drawn.delete(id);
    movedAt = performance.now();
  }
  return state.asks.filter(isShown).map((ask) => {
    if (!drawn.has(ask.id)) {
      const session = state.sessions.find(({ id }) => id === ask.session);
      drawn.set(ask.id, drawCard(ask, session?.name ?? "Errand"));
      movedAt = performance.now();
    }
    return drawn.get(ask.id);
  });
}

/**
 * @param {Ask} ask
 * @param {string} choice
 */
export function answer(ask, choice, words = "", password = "") {
  // The hub ignores a tap that comes too soon to be meant for this card.
  const shown_ms = Math.round(performance.now() - movedAt);
  send("answer", { ask: ask.id, choice, words, password, shown_ms });
}

/**
 * @param {Ask} ask
 * @param {string} agent
 */
function drawCard(ask, agent) {
  const { title, detail, quote, form, choices } = ask.card;
  const words = make("input", {
    value: typeof form === "object" ? form.Words : "",
    placeholder: form === "SignIn" ? "User name" : "Your answer",
    autocapitalize: "off",
  });
  const password = make("input", { type: "password", placeholder: "Password" });
  const buttons = choices.map(([label, choice], index) => {
    const onclick = () => answer(ask, choice, words.value, password.value);
    return make(
      "button",
      { className: index === 0 ? "main" : "", onclick },
      label,
    );
  });
  return make(
    "section",
    { className: "card" },
    make(
      "div",
      {},
      make("small", { className: "line" }, agent),
      make("strong", {}, title),
      make("small", {}, detail),
    ),
    quote &&
      make("blockquote", {}, make("small", {}, quote[0]), `“${quote[1]}”`),
    form !== "None" && words,
    form === "SignIn" && password,
    make("div", { className: "row" }, ...buttons),
  );
}
