// The live view, and driving by touch.

import { cards } from "./cards.js";
import { fill, make, part } from "./dom.js";
import { on, send } from "./link.js";

/** A finger that moves less than this taps. */
const SLOP = 8;

const [frame, typing, address] = ["frame", "typing", "address"].map(part);
/** @type {[number, string] | null} */
let watched = null;
/** @type {State | undefined} */
let state;
let page = { width: 1, height: 1 };
/** @type {{x: number, y: number, drags: boolean} | null} */
let finger = null;
/** What the hidden field held when it was last passed on. */
let typed = "";
/** Done was pressed, and the hub has not confirmed it yet. */
let isLeaving = false;

/** @param {[number, string] | null} browser */
export function watch(browser) {
  [watched, isLeaving] = [browser, false];
  frame.removeAttribute("src");
  send("watch", { browser });
  draw();
}

/** @param {Ask} ask */
export function takeOverFor({ session, browser }) {
  if (session === null) return;
  watch([session, browser ?? ""]);
  takeOver();
}

export function takeOver() {
  part("bar").hidden = part("keys").hidden = false;
  send("take_over", {
    width: part("stage").clientWidth,
    height: part("stage").clientHeight,
  });
}

function current() {
  return state?.sessions
    .find(({ id }) => id === watched?.[0])
    ?.browsers.find(({ name }) => name === watched?.[1]);
}

function draw() {
  const browser = current();
  const mine = browser?.mine ?? false;
  Object.assign(part("live"), {
    hidden: !watched,
    className: mine ? "mine" : "",
  });
  if (!state || !watched) return;
  part("driver").textContent = !browser
    ? "The session has ended"
    : browser.closed
      ? `Closed: ${browser.closed}`
      : browser.driver;
  for (const id of ["done", "bar", "keys"]) part(id).hidden = !mine;
  part("take-over").hidden = mine || !browser || browser.closed !== null;
  if (document.activeElement !== address)
    address.value = browser?.address.replace("about:blank", "") ?? "";
  const popUps = cards(state, (ask) => isOver(ask), takeOverFor);
  fill(part("over"), ...popUps, browser?.picker && picker(browser.picker));
}

/**
 * Whether its card shows over the live view.
 * @param {Ask} ask
 */
export function isOver(ask) {
  return ask.session === watched?.[0] && !ask.forDriving;
}

/** @param {Picker} picker */
function picker({ list }) {
  const options = list?.map(({ index, label, enabled, chosen }) =>
    make(
      "button",
      {
        className: chosen ? "main" : "",
        disabled: !enabled,
        onclick: () => give("pick", { index }),
      },
      label,
    ),
  );
  return make(
    "section",
    { className: "card" },
    ...(options ?? ["Files can be chosen only at the computer."]),
    make(
      "button",
      { className: "quiet", onclick: () => give("pick", {}) },
      "Cancel",
    ),
  );
}

/**
 * @param {string} kind
 * @param {object} [fields]
 */
function give(kind, fields) {
  send("input", { input: { kind, ...fields } });
}

/** @param {string} name */
function press(name) {
  typing.value = typed = "";
  give("key", { name });
}

/**
 * The picture is as large as fits, centred at the top.
 * @param {PointerEvent} event
 */
function onPage({ clientX, clientY }) {
  const box = frame.getBoundingClientRect();
  const scale = Math.min(box.width / page.width, box.height / page.height);
  return {
    x: (clientX - box.left - (box.width - page.width * scale) / 2) / scale,
    y: (clientY - box.top) / scale,
  };
}

frame.onpointerdown = (/** @type {PointerEvent} */ event) =>
  (finger = current()?.mine ? { ...onPage(event), drags: false } : null);
frame.onpointermove = (/** @type {PointerEvent} */ event) => {
  const at = onPage(event);
  if (
    !finger ||
    (!finger.drags && Math.hypot(at.x - finger.x, at.y - finger.y) < SLOP)
  )
    return;
  give("scroll", { ...at, right: finger.x - at.x, down: finger.y - at.y });
  finger = { ...at, drags: true };
};
frame.onpointerup = (/** @type {PointerEvent} */ event) => {
  if (finger && !finger.drags) give("tap", onPage(event));
  [finger, typing.value, typed] = [null, "", ""];
};
// The keyboard stays up for as long as its field keeps the focus.
for (const id of ["frame", "keys"])
  part(id).onmousedown = (event) =>
    event.target === typing ? undefined : event.preventDefault();
part("keys").onclick = ({ target }) =>
  target instanceof HTMLElement &&
  target.dataset.key &&
  press(target.dataset.key);

// Phone keyboards rewrite whole words, so the difference is sent in place of key presses.
typing.oninput = () => {
  const [before, after] = [[...typed], [...typing.value]];
  const differs = before.findIndex(
    (character, place) => character !== after[place],
  );
  const kept = differs < 0 ? before.length : differs;
  before.slice(kept).forEach(() => give("key", { name: "Backspace" }));
  if (after.length > kept) give("text", { text: after.slice(kept).join("") });
  typed = typing.value;
};
typing.onkeydown = (/** @type {KeyboardEvent} */ event) => {
  if (
    !["Enter", "Tab"].includes(event.key) &&
    !(event.key === "Backspace" && !typed)
  )
    return;
  event.preventDefault();
  press(event.key);
};

part("take-over").onclick = takeOver;
part("leave").onclick = () =>
  current()?.mine ? part("done").click() : watch(null);
part("done").onclick = () => {
  typing.value = typed = "";
  isLeaving = true;
  send("done");
};
for (const kind of ["back", "reload"]) part(kind).onclick = () => give(kind);
part("bar").onsubmit = (event) => {
  event.preventDefault();
  send("go", { address: address.value });
  address.blur();
};

frame.onload = frame.onerror = () => send("seen");
on("frame", ({ jpeg, width, height }) => {
  page = { width, height };
  frame.src = `data:image/jpeg;base64,${jpeg}`;
});
on("welcome", () => {
  send("watch", { browser: watched });
  if (isLeaving) send("done");
});
on("refused", () => watch(null));
on("state", (fresh) => {
  state = fresh;
  if (isLeaving && !current()?.mine) watch(null);
  draw();
});
