// The live view, and driving by touch.

import { answer, drawCards } from "./cards.js";
import { byId, fill, make } from "./dom.js";
import { on, send, sendIfConnected } from "./link.js";
import { goTo, place } from "./place.js";
import { showStatus } from "./status.js";
import { isSecondTap, restartDoubleTap } from "./taps.js";
import { clearTyping, sendInput } from "./typing.js";

/** A touch that moves less than this many pixels is a tap. */
const TOUCH_SLOP = 8;
/** A keyboard slides in, and the page is laid out only once it has come to rest. */
const RESIZE_MS = 120;

const frame = byId("frame");
const address = byId("address");

/** @type {State | undefined} */
let state;
let pageSize = { width: 1, height: 1 };
/** @type {{x: number, y: number, isDragging: boolean} | null} */
let touch = null;
/** The person has given the browser back, and the hub has not confirmed it yet. */
let isLeaving = false;
let resizeTimer = 0;

function showPlace() {
  const { watched } = place();
  isLeaving = false;
  frame.removeAttribute("src");
  // The hub sends a first frame only to a new viewer.
  sendIfConnected("watch", { browser: null });
  if (watched)
    sendIfConnected("watch", { browser: [watched.session, watched.name] });
  draw();
}

function stageSize() {
  return {
    width: byId("stage").clientWidth,
    height: byId("stage").clientHeight,
  };
}

function layOutSoon() {
  clearTimeout(resizeTimer);
  const layOut = () => isDriving() && sendIfConnected("resize", stageSize());
  resizeTimer = setTimeout(layOut, RESIZE_MS);
}

function watchedBrowser() {
  const { watched } = place();
  const session = state?.sessions.find(({ id }) => id === watched?.session);
  return session?.browsers.find(({ name }) => name === watched?.name);
}

function isDriving() {
  return watchedBrowser()?.mine ?? false;
}

/** @type {{ opened?: string, element?: HTMLElement | null }} */
let picker = {};

/** The ask for which the agent wants the person to drive the watched browser. */
function askToDrive() {
  const { watched } = place();
  return state?.asks.find(
    ({ forDriving, session, browser }) =>
      forDriving && session === watched?.session && browser === watched?.name,
  );
}

function draw() {
  const browser = watchedBrowser();
  const driving = isDriving();
  const ask = askToDrive();
  byId("live").hidden = !state || !place().watched;
  byId("live").className = driving ? "mine" : "";
  if (!state || !place().watched) return;

  byId("driver").textContent = headingFor(browser);
  for (const id of ["done", "bar", "keys"]) byId(id).hidden = !driving;
  byId("take-over").hidden =
    driving || Boolean(ask) || !browser || browser.closed !== null;
  byId("back").disabled = browser?.isAtFirst ?? true;
  byId("forward").disabled = browser?.isAtLast ?? true;
  if (document.activeElement !== address) {
    address.value = browser?.address.replace("about:blank", "") ?? "";
  }
  const tabs =
    driving && browser && browser.tabs.length > 1 ? browser.tabs : [];
  const closeTab = () =>
    sendInput("close_tab", {
      number: tabs.findIndex((tab) => tab.current) + 1,
    });
  const close = make(
    "button",
    { id: "close-tab", ariaLabel: "Close this tab", onclick: closeTab },
    "×",
  );
  fill(byId("tabs"), ...tabs.map(drawTab), tabs.length > 0 && close);
  fill(byId("reason"), ...(driving && ask ? drawReason(ask) : []));
  const cards = drawCards(state, (other) => !driving || other !== ask);
  // An open picker is kept, since a new one would lose what has been chosen in it.
  const opened = JSON.stringify(browser?.picker);
  if (opened !== picker.opened) {
    picker = { opened, element: browser?.picker && drawPicker(browser.picker) };
  }
  fill(byId("over"), ...cards, picker.element);
}

/** @param {Browser | undefined} browser */
function headingFor(browser) {
  if (!browser) return "The session has ended";
  if (browser.closed) return `Closed: ${browser.closed}`;
  return browser.loading ? `${browser.driver} · Loading…` : browser.driver;
}

/**
 * @param {Browser["tabs"][0]} tab
 * @param {number} index
 */
function drawTab({ title, address, current }, index) {
  const onclick = () => sendInput("tab", { number: index + 1 });
  return make(
    "button",
    { className: current ? "line current" : "line", onclick },
    title || address,
  );
}

/** @param {Ask} ask */
function drawReason(ask) {
  const { title, quote } = ask.reminder;
  const decline = () => {
    isLeaving = true;
    answer(ask, "No");
  };
  return [
    make(
      "small",
      { className: "grow" },
      quote ? `${quote[0]}: “${quote[1]}”` : title,
    ),
    make("button", { onclick: decline }, "Not now"),
  ];
}

/** @param {Picker} picker */
function drawPicker({ list, field }) {
  const choices = list?.flatMap(drawOption) ?? (field && drawField(field));
  const cancel = () => sendInput("pick", {});
  return make(
    "section",
    { className: "card" },
    ...(choices ?? ["Files can be chosen only at the computer."]),
    make("button", { className: "quiet", onclick: cancel }, "Cancel"),
  );
}

/**
 * @param {ListOption} option
 * @param {number} place
 * @param {ListOption[]} all
 */
function drawOption({ index, label, group, enabled, chosen }, place, all) {
  const onclick = () => sendInput("pick", { index });
  const button = make(
    "button",
    { className: chosen ? "main" : "", disabled: !enabled, onclick },
    label,
  );
  const opensGroup = group !== "" && group !== all[place - 1]?.group;
  return opensGroup ? [make("small", {}, group), button] : [button];
}

/**
 * The phone's own picker chooses a date, a time or a colour.
 * @param {NonNullable<Picker["field"]>} field
 */
function drawField({ kind, value, min, max }) {
  const input = make("input", {
    type: kind,
    value,
    min,
    max,
    ariaLabel: "Value",
  });
  const onclick = () => {
    if (input.reportValidity()) sendInput("value", { value: input.value });
  };
  return [input, make("button", { className: "main", onclick }, "Set")];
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
  touch =
    isDriving() && !isSecondTap(event)
      ? { ...pointOnPage(event), isDragging: false }
      : null;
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

function finishDriving() {
  clearTyping();
  isLeaving = true;
  send("done");
}

byId("take-over").onclick = () => send("take_over", stageSize());
byId("done").onclick = finishDriving;
// Leaving is no answer to an ask, whose card then shows again.
byId("leave").onclick = () => {
  if (isDriving() && !askToDrive()) finishDriving();
  else history.back();
};
byId("forward").onclick = () => sendInput("forward");
byId("back").onclick = () => sendInput("back");
byId("reload").onclick = () => sendInput("reload");
byId("bar").onsubmit = (event) => {
  event.preventDefault();
  send("go", { address: address.value });
  address.blur();
};

// The hub sends the next frame only when it hears that this one has been dealt with.
frame.onload = () => sendIfConnected("seen");
frame.onerror = () => sendIfConnected("seen");
on("frame", ({ jpeg, width, height }) => {
  if (!frame.src && isDriving()) restartDoubleTap();
  pageSize = { width, height };
  frame.src = `data:image/jpeg;base64,${jpeg}`;
});
on("opened", ({ session, browser }) => {
  goTo(place().route, { session, name: browser });
  layOutSoon();
});
on("welcome", showPlace);
on("moved", showPlace);
on("failed", () => (isLeaving = false));
on("refused", () => {
  state = undefined;
  draw();
});
on("state", (fresh) => {
  const [wasDriving, lastDownload] = [
    isDriving(),
    watchedBrowser()?.downloads[0],
  ];
  state = fresh;
  if (isDriving() && !wasDriving) restartDoubleTap();
  const download = watchedBrowser()?.downloads[0];
  if (wasDriving && download && download !== lastDownload)
    showStatus(`${download} is saved on the computer.`);
  if (isLeaving && !isDriving()) {
    isLeaving = false;
    history.back();
  }
  draw();
});
new ResizeObserver(layOutSoon).observe(byId("stage"));
