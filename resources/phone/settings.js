// Search and Browser settings, and profiles to log in to.

import { fill, make, part } from "./dom.js";
import { send } from "./link.js";

let drawnFrom = "";

/** @param {State} state */
export function drawSettings({ settings, profiles }) {
  // Drawing again would take away what is being typed.
  if (drawnFrom === (drawnFrom = JSON.stringify([settings, profiles]))) return;
  const logIn = (/** @type {string} */ profile) =>
    make(
      "div",
      { className: "entry" },
      make("div", { className: "grow line" }, profile),
      make(
        "button",
        { onclick: () => send("log_in", { profile }) },
        "Log in to sites",
      ),
    );
  fill(
    part("settings"),
    profiles.length > 0 && make("h2", {}, "Profiles"),
    ...profiles.map(logIn),
    make("h2", {}, "Search"),
    ...settings.filter(({ key }) => key.startsWith("search.")).map(row),
    make("h2", {}, "Browser"),
    ...settings.filter(({ key }) => !key.startsWith("search.")).map(row),
  );
}

/** @param {Setting} setting */
function row({ key, name, meaning, choices, value }) {
  const control = choices.length
    ? make(
        "select",
        {},
        ...choices.map(([label, choice]) =>
          make("option", { value: choice, selected: choice === value }, label),
        ),
      )
    : typeof value === "boolean"
      ? make("input", { type: "checkbox", checked: value })
      : make("input", {
          type: typeof value === "number" ? "number" : "text",
          value: [value].flat().join(", "),
          autocapitalize: "off",
        });
  control.onchange = () =>
    send("set", {
      key,
      value:
        control.type === "checkbox" && "checked" in control
          ? `${control.checked}`
          : control.value,
    });
  return make(
    "label",
    { className: Array.isArray(value) ? "entry wide" : "entry" },
    make("div", { className: "grow" }, name, make("small", {}, meaning)),
    control,
  );
}
