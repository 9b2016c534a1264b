// The cards of open asks.

import { make } from "./dom.js";
import { send } from "./link.js";

/** A tap this soon was meant for whatever was there before. */
const TIME_TO_READ_MS = 500;

/** @type {Map<number, HTMLElement>} */
const drawn = new Map();

/**
 * A card is made once, so that what is typed into it stays.
 * @param {State} state
 * @param {(ask: Ask) => boolean} isShown
 * @param {(ask: Ask) => void} takeOver
 */
export function drawCards(state, isShown, takeOver) {
  for (const id of drawn.keys()) {
    const isOpen = state.asks.some((ask) => ask.id === id);
    if (!isOpen) drawn.delete(id);
  }
  return state.asks.filter(isShown).map((ask) => {
    if (!drawn.has(ask.id)) {
      const session = state.sessions.find(({ id }) => id === ask.session);
      drawn.set(ask.id, drawCard(ask, session?.name ?? "A command", takeOver));
    }
    return drawn.get(ask.id);
  });
}

/**
 * @param {Ask} ask
 * @param {string} agent
 * @param {(ask: Ask) => void} takeOver
 */
function drawCard(ask, agent, takeOver) {
  const { title, detail, quote, form, choices } = ask.card;
  const since = Date.now();
  const words = make("input", {
    value: typeof form === "object" ? form.Words : "",
    placeholder: form === "SignIn" ? "User name" : "Your answer",
    autocapitalize: "off",
  });
  const password = make("input", { type: "password", placeholder: "Password" });
  const buttons = choices.map(([label, choice], index) => {
    const onclick = () => {
      if (Date.now() - since < TIME_TO_READ_MS) return;
      if (choice === "TakeOver") takeOver(ask);
      else
        send("answer", {
          ask: ask.id,
          choice,
          words: words.value,
          password: password.value,
        });
    };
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
