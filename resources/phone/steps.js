// A session's steps and messages.

import { byId, fill, make, showSheet } from "./dom.js";
import { on, picture, send } from "./link.js";
import { drawReply } from "./reply.js";

const MOST_KEPT = 1_000;
/** The list follows new steps while it is scrolled to within this many pixels of its end. */
const FOLLOW_DISTANCE = 80;

/**
 * The element of each step, by its number.
 * @type {Map<number, HTMLElement>}
 */
const drawn = new Map();
/** @type {number | null} */
let shownSession = null;

/** @param {number | null} session */
export function showSteps(session) {
  if (session !== shownSession) {
    drawn.clear();
    fill(byId("steps"));
  }
  shownSession = session;
  send("show", { session });
}

/** @param {Step} step */
function drawStep(step) {
  if (step.reply) return drawReply(step.reply);
  if (step.tool === "person")
    return make("p", { className: "person" }, step.details);
  if (step.tool === "notice")
    return make("p", { className: step.status }, step.details);
  const which = { session: step.session, step: step.number };
  const enlarge = () =>
    showSheet(picture("picture", which, { alt: step.line }));
  return make(
    "div",
    {},
    make(
      "details",
      {},
      make("summary", { className: step.status }, step.line),
      make("pre", {}, step.details),
    ),
    step.hasPicture &&
      picture("picture", which, {
        className: "thumb",
        alt: step.line,
        onclick: enlarge,
      }),
    ...step.pictures.map((address) =>
      picture("web_picture", { address }, { className: "thumb", alt: "" }),
    ),
  );
}

// Steps may have been missed while the connection was lost.
on("welcome", () => drawn.clear());
on("steps", ({ steps }) => {
  const main = byId("main");
  const distanceToEnd = main.scrollHeight - main.scrollTop - main.clientHeight;
  for (const step of steps) {
    if (step.session === shownSession) drawn.set(step.number, drawStep(step));
  }

  const numbers = [...drawn.keys()].sort((one, other) => one - other);
  const oldest = numbers.splice(0, numbers.length - MOST_KEPT);
  for (const number of oldest) drawn.delete(number);

  const canShowEarlier = numbers[0] > 1 && numbers.length < MOST_KEPT;
  const showEarlier = () =>
    send("show", { session: shownSession, before: numbers[0] - 1 });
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
  if (distanceToEnd < FOLLOW_DISTANCE) main.scrollTop = main.scrollHeight;
});
