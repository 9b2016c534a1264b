// The live view, and driving by touch.

import { drawCards } from "./cards.js";
import { byId, fill, make } from "./dom.js";
import { on, send } from "./link.js";

/** A touch that moves less than this many pixels is a tap. */
const TOUCH_SLOP = 8;

/** @typedef {{session: number, name: string}} BrowserId */

const frame = byId("frame");
/** The hidden field that brings up the phone's keyboard. */
const typing = byId("typing");
const address = byId("address");

/** @type {BrowserId | null} */
let watched = null;
/** @type {State | undefined} */
let state;
let pageSize = { width: 1, height: 1 };
/** @type {{x: number, y: number, isDragging: boolean} | null} */
let touch = null;
/** What the hidden field held when it was last passed on. */
let typed = "";
/** Done was pressed, and the hub has not confirmed it yet. */
let isLeaving = false;

/**
 * Opens the live view of a browser, or closes it for null.
 * @param {BrowserId | null} browser
 */
export function watch(browser) {
  watched = browser;
  isLeaving = false;
  frame.removeAttribute("src");
  sendWatch();
  draw();
}

export function takeOver() {
  // These are shown first, so that the stage is measured at the size that it will have.
  byId("bar").hidden = false;
  byId("keys").hidden = false;
  send("take_over", {
    width: byId("stage").clientWidth,
    height: byId("stage").clientHeight,
  });
}

/**
 * Whether the ask's card shows over the live view, and not in the list behind it.
 * @param {Ask} ask
 */
export function showsOverLiveView(ask) {
  return ask.session === watched?.session && !ask.forDriving;
}

function sendWatch() {
  send("watch", { browser: watched && [watched.session, watched.name] });
}

function watchedBrowser() {
  const session = state?.sessions.find(({ id }) => id === watched?.session);
  return session?.browsers.find(({ name }) => name === watched?.name);
}

function isDriving() {
  return watchedBrowser()?.mine ?? false;
}

function draw() {
  const browser = watchedBrowser();
  const driving = isDriving();
  byId("live").hidden = !watched;
  byId("live").className = driving ? "mine" : "";
  if (!state || !watched) return;

  byId("driver").textContent = headingFor(browser);
  for (const id of ["done", "bar", "keys"]) byId(id).hidden = !driving;
  byId("take-over").hidden = driving || !browser || browser.closed !== null;
  if (document.activeElement !== address) {
    address.value = browser?.address.replace("about:blank", "") ?? "";
  }
  const cards = drawCards(state, showsOverLiveView);
  fill(byId("over"), ...cards, browser?.picker && drawPicker(browser.picker));
}

/** @param {Browser | undefined} browser */
function headingFor(browser) {
  if (!browser) return "The session has ended";
  return browser.closed ? `Closed: ${browser.closed}` : browser.driver;
}

/**
 * Draws a dropdown's options. A picker without a list is one for files.
 * @param {Picker} picker
 */
function drawPicker({ list }) {
  const options = list?.map(({ index, label, enabled, chosen }) => {
    const onclick = () => sendInput("pick", { index });
    return make(
      "button",
      { className: chosen ? "main" : "", disabled: !enabled, onclick },
      label,
    );
  });
  const cancel = () => sendInput("pick", {});
  return make(
    "section",
    { className: "card" },
    ...(options ?? ["Files can be chosen only at the computer."]),
    make("button", { className: "quiet", onclick: cancel }, "Cancel"),
  );
}

/**
 * @param {string} kind
 * @param {object} [fields]
 */
function sendInput(kind, fields) {
  send("input", { input: { kind, ...fields } });
}

function clearTyping() {
  typing.value = "";
  typed = "";
}

/** @param {string} name */
function pressKey(name) {
  clearTyping();
  sendInput("key", { name });
}

/**
 * Finds a touch in the page's pixels. The picture is as large as fits, and centred at the top.
 * @param {PointerEvent} event
 */
function pointOnPage({ clientX, clientY }) {
  const box = frame.getBoundingClientRect();
  const scale = Math.min(
    box.width / pageSize.width,
    box.height / pageSize.height,
  );
  const margin = (box.width - pageSize.width * scale) / 2;
  return {
    x: (clientX - box.left - margin) / scale,
    y: (clientY - box.top) / scale,
  };
}

frame.onpointerdown = (/** @type {PointerEvent} */ event) => {
  touch = isDriving() ? { ...pointOnPage(event), isDragging: false } : null;
};
frame.onpointermove = (/** @type {PointerEvent} */ event) => {
  if (!touch) return;
  const point = pointOnPage(event);
  const right = touch.x - point.x;
  const down = touch.y - point.y;
  if (!touch.isDragging && Math.hypot(right, down) < TOUCH_SLOP) return;
  sendInput("scroll", { ...point, right, down });
  touch = { ...point, isDragging: true };
};
frame.onpointerup = (/** @type {PointerEvent} */ event) => {
  if (touch && !touch.isDragging) sendInput("tap", pointOnPage(event));
  touch = null;
  clearTyping();
};

// The keyboard stays up only while its field has the focus, so a tap on these must not take that.
for (const id of ["frame", "keys"]) {
  byId(id).onmousedown = (event) => {
    if (event.target !== typing) event.preventDefault();
  };
}
byId("keys").onclick = ({ target }) => {
  if (target instanceof HTMLElement && target.dataset.key)
    pressKey(target.dataset.key);
};

// Phone keyboards rewrite whole words, so the difference is sent in place of key presses.
typing.oninput = () => {
  const before = [...typed];
  const after = [...typing.value];
  let kept = 0;
  while (kept < before.length && before[kept] === after[kept]) kept++;
  for (let index = kept; index < before.length; index++) {
    sendInput("key", { name: "Backspace" });
  }
  if (after.length > kept)
    sendInput("text", { text: after.slice(kept).join("") });
  typed = typing.value;
};
// These keys do not change the field, so no input event tells of them.
typing.onkeydown = (/** @type {KeyboardEvent} */ event) => {
  const deletesNothing = event.key === "Backspace" && !typed;
  if (event.key === "Enter" || event.key === "Tab" || deletesNothing) {
    event.preventDefault();
    pressKey(event.key);
  }
};

function finishDriving() {
  clearTyping();
  isLeaving = true;
  send("done");
}

byId("take-over").onclick = takeOver;
byId("done").onclick = finishDriving;
byId("leave").onclick = () => {
  if (isDriving()) finishDriving();
  else watch(null);
};
byId("back").onclick = () => sendInput("back");
byId("reload").onclick = () => sendInput("reload");
byId("bar").onsubmit = (event) => {
  event.preventDefault();
  send("go", { address: address.value });
  address.blur();
};

// The hub sends the next frame only when it hears that this one has been dealt with.
frame.onload = () => send("seen");
frame.onerror = () => send("seen");
on("frame", ({ jpeg, width, height }) => {
  pageSize = { width, height };
  frame.src = `data:image/jpeg;base64,${jpeg}`;
});
on("welcome", () => {
  sendWatch();
  if (isLeaving) send("done");
});
on("refused", () => watch(null));
on("state", (fresh) => {
  state = fresh;
  if (isLeaving && !isDriving()) watch(null);
  draw();
});
