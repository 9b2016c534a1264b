// A session's steps and messages. The list follows its end until the person scrolls back.

import { byId, fill, make } from "./dom.js";
import { showSheet } from "./sheet.js";
import { on, picture, sendIfConnected } from "./link.js";
import { place } from "./place.js";
import { drawReply } from "./reply.js";
import { drawSearch } from "./results.js";

const MOST_KEPT = 1_000;
/** Steps that run at once may arrive out of turn, but never this far apart. */
const LONGEST_GAP = 8;
/** Within this many pixels of its end, the list is at its end. */
const FOLLOW_DISTANCE = 40;
/** In a lower list than this, the button that goes to its end would cover Stop. */
const ROOM_FOR_BUTTON = 60;

const main = byId("main");
/**
 * The element of each step, by its number.
 * @type {Map<number, HTMLElement>}
 */
const drawn = new Map();
/** @type {Route | undefined} */
let shownRoute;
/**
 * The steps that an edited message has replaced, by their session.
 * @type {Map<number, Session["replaced"]>}
 */
let replaced = new Map();
let isFollowing = false;
let lastTop = 0;

function shownSession() {
  return typeof shownRoute === "number" ? shownRoute : null;
}

function showPlace() {
  if (place().route !== shownRoute) {
    shownRoute = place().route;
    drawn.clear();
    fill(byId("steps"));
    main.scrollTop = lastTop = 0;
    isFollowing = shownSession() !== null;
  }
  sendIfConnected("show", { session: shownSession() });
}

/** @param {Step} step */
function enlarge({ session, number, line }) {
  const image = picture("picture", { session, step: number }, { alt: line });
  const box = make("div", { className: "enlarged" }, image);
  image.onclick = ({ offsetX, offsetY }) => {
    const widthBefore = image.width;
    image.classList.toggle("zoomed");
    // The spot that was tapped comes to the middle.
    const zoom = image.width / widthBefore;
    box.scrollTo(
      offsetX * zoom - box.clientWidth / 2,
      offsetY * zoom - box.clientHeight / 2,
    );
  };
  showSheet(
    box,
    make("small", { className: "notice" }, "Tap the picture to zoom."),
  );
}

/** @param {Step} step */
function drawStep(step) {
  if (step.reply) return drawReply(step.reply, step);
  if (step.tool === "person") {
    const files = step.attachments.map(
      (file) => `Attached: ${file.split("/").pop()}`,
    );
    return make(
      "p",
      { className: "person" },
      [...files, step.details].join("\n").trim(),
    );
  }
  if (step.status === "Stopped")
    return make("p", { className: "Stopped" }, "You stopped it.");
  if (step.tool === "notice")
    return make("p", { className: step.status }, step.details);
  const which = { session: step.session, step: step.number };
  const open = drawn.get(step.number)?.querySelector("details")?.open ?? false;
  return make(
    "div",
    {},
    make(
      "details",
      { open },
      make("summary", { className: step.status }, step.line),
      step.search
        ? drawSearch(step.search)
        : make(
            "div",
            {},
            make("small", {}, "What the agent got"),
            make("pre", {}, step.details),
          ),
    ),
    // The row has its height before its pictures come, so that nothing moves then.
    make(
      "div",
      { className: "thumbs" },
      step.hasPicture &&
        picture("picture", which, {
          alt: step.line,
          onclick: () => enlarge(step),
        }),
      ...step.pictures.map((address) =>
        picture("web_picture", { address }, { alt: "" }),
      ),
    ),
  );
}

function drawList() {
  const numbers = [...drawn.keys()].sort((one, other) => one - other);
  // Many steps may have been missed while the connection was lost, and the list must have no hole.
  const afterHole = numbers.findLastIndex(
    (number, index) => number - numbers[index - 1] > LONGEST_GAP,
  );
  const oldest = numbers.splice(
    0,
    Math.max(afterHole, numbers.length - MOST_KEPT),
  );
  for (const number of oldest) drawn.delete(number);

  const canShowEarlier = numbers[0] > 1 && numbers.length < MOST_KEPT;
  const showEarlier = () =>
    sendIfConnected("show", {
      session: shownSession(),
      before: numbers[0] - 1,
    });
  fill(
    byId("steps"),
    canShowEarlier &&
      make(
        "button",
        { className: "quiet", onclick: showEarlier },
        "Show earlier steps",
      ),
    ...numbers.map((number) => drawn.get(number)),
  );
}

function markReplaced() {
  for (const [number, element] of drawn) {
    element.classList.toggle(
      "replaced",
      replaced
        .get(shownSession() ?? 0)
        ?.some(({ start, end }) => start <= number && number <= end) ?? false,
    );
  }
}

function distanceToEnd() {
  return main.scrollHeight - main.scrollTop - main.clientHeight;
}

function notePosition() {
  lastTop = main.scrollTop;
  byId("latest").hidden =
    shownSession() === null ||
    main.clientHeight < ROOM_FOR_BUTTON ||
    distanceToEnd() < main.clientHeight;
}

function follow() {
  if (isFollowing) main.scrollTop = main.scrollHeight;
  notePosition();
}

function goToEnd() {
  isFollowing = true;
  follow();
}

on("steps", ({ steps }) => {
  const first = Math.min(...drawn.keys());
  const topOfFirst = () => drawn.get(first)?.offsetTop ?? 0;
  const before = topOfFirst();
  for (const step of steps) {
    if (step.session === shownRoute) drawn.set(step.number, drawStep(step));
  }
  drawList();
  markReplaced();
  main.scrollTop += topOfFirst() - before;
  follow();
});
on("state", ({ sessions }) => {
  replaced = new Map(sessions.map((session) => [session.id, session.replaced]));
  markReplaced();
});
on("said", goToEnd);
byId("latest").onclick = goToEnd;
on("welcome", showPlace);
on("moved", showPlace);

main.onscroll = () => {
  if (distanceToEnd() < FOLLOW_DISTANCE) isFollowing = shownSession() !== null;
  else if (main.scrollTop < lastTop) isFollowing = false;
  notePosition();
};
// What the person has opened stays where it is.
main.addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("summary"))
    isFollowing = false;
});
const sizes = new ResizeObserver(follow);
for (const id of ["main", "steps", "tail"]) sizes.observe(byId(id));
