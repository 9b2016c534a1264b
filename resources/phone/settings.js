// Search and Browser settings, and profiles to log in to.

import { byId, fill, make } from "./dom.js";
import { send } from "./link.js";

/** The settings and profiles that are drawn now, as JSON. */
let drawnFrom = "";

/** @param {State} state */
export function drawSettings({ settings, profiles }) {
  // Drawing again would take away what is being typed.
  const source = JSON.stringify([settings, profiles]);
  if (source === drawnFrom) return;
  drawnFrom = source;

  const search = settings.filter(({ key }) => key.startsWith("search."));
  const browser = settings.filter(({ key }) => !key.startsWith("search."));
  fill(
    byId("settings"),
    profiles.length > 0 && make("h2", {}, "Profiles"),
    ...profiles.map(drawProfile),
    make("h2", {}, "Search"),
    ...search.map(drawSetting),
    make("h2", {}, "Browser"),
    ...browser.map(drawSetting),
  );
}

/** @param {string} profile */
function drawProfile(profile) {
  const logIn = () => send("log_in", { profile });
  return make(
    "div",
    { className: "entry" },
    make("div", { className: "grow line" }, profile),
    make("button", { onclick: logIn }, "Log in to sites"),
  );
}

/** @param {Setting} setting */
function drawSetting(setting) {
  const { key, name, meaning, value } = setting;
  const control = drawControl(setting);
  control.onchange = () => send("set", { key, value: valueOf(control) });
  return make(
    "label",
    { className: Array.isArray(value) ? "entry wide" : "entry" },
    make("div", { className: "grow" }, name, make("small", {}, meaning)),
    control,
  );
}

/** @param {Setting} setting */
function drawControl({ choices, value }) {
  if (choices.length > 0) {
    const options = choices.map(([label, choice]) =>
      make("option", { value: choice, selected: choice === value }, label),
    );
    return make("select", {}, ...options);
  }
  if (typeof value === "boolean") {
    return make("input", { type: "checkbox", checked: value });
  }
  return make("input", {
    type: typeof value === "number" ? "number" : "text",
    value: [value].flat().join(", "),
    autocapitalize: "off",
  });
}

/**
 * The hub takes every value as text.
 * @param {HTMLInputElement | HTMLSelectElement} control
 */
function valueOf(control) {
  const isCheckbox =
    control instanceof HTMLInputElement && control.type === "checkbox";
  return isCheckbox ? String(control.checked) : control.value;
}
