// Search and Browser settings, and profiles to log in to.

import { byId, fill, make } from "./dom.js";
import { showSheet } from "./sheet.js";
import { on, send } from "./link.js";
import { drawHit } from "./results.js";

/** The settings and profiles that are drawn now, as JSON. */
let drawnFrom = "";
/** @type {Pick<State, "settings" | "profiles">} */
let known = { settings: [], profiles: [] };

/** @param {Pick<State, "settings" | "profiles">} state */
export function drawSettings({ settings, profiles }) {
  known = { settings, profiles };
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
  const { key, name, meaning, value, provider } = setting;
  const control = drawControl(setting);
  control.onchange = () => send("set", { key, value: valueOf(control) });
  control.id = key;
  const test = () => {
    showSheet(make("p", {}, `Searching with ${name}…`));
    send("test", { provider });
  };
  return make(
    "label",
    { className: Array.isArray(value) ? "entry wide" : "entry", htmlFor: key },
    make("div", { className: "grow" }, name, make("small", {}, meaning)),
    provider && value === true && make("button", { onclick: test }, "Test"),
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

/** A change that was refused, or may not have arrived, must not stay on the screen. */
function drawWhatTheHubHas() {
  drawnFrom = "";
  drawSettings(known);
}

on("failed", drawWhatTheHubHas);
on("lost", drawWhatTheHubHas);
on("tested", ({ results, milliseconds }) =>
  showSheet(
    make("h2", {}, `It answered in ${milliseconds} ms`),
    ...results.slice(0, 3).map(drawHit),
  ),
);
