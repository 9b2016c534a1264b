// The results of a search.

import { make } from "./dom.js";

/** @param {Hit} hit */
export function drawHit({ title, url, date, snippet, answer }) {
  return make(
    "a",
    { className: "entry", href: url, target: "_blank", rel: "noreferrer" },
    make(
      "div",
      { className: "grow" },
      make("div", { className: "line" }, title),
      make(
        "small",
        { className: "line" },
        [date, url].filter(Boolean).join(" · "),
      ),
      make("small", {}, answer ?? snippet),
    ),
  );
}

/** @param {NonNullable<Step["search"]>} search */
export function drawSearch({ provider, filters, notes, results }) {
  return make(
    "div",
    {},
    make("h2", {}, [provider, ...filters].join(" · ")),
    ...notes.map((note) => make("small", {}, note)),
    ...results.map(drawHit),
  );
}
