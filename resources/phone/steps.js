// A session's steps and messages.

import { fill, make, part, showSheet } from "./dom.js";
import { on, picture, send } from "./link.js";
import { drawReply } from "./reply.js";

const MOST_KEPT = 1_000;

/** @type {Map<number, HTMLElement>} */
const drawn = new Map();
/** @type {number | null} */
let shown = null;

/** @param {number | null} session */
export function showSteps(session) {
  if (session !== shown) {
    drawn.clear();
    fill(part("steps"));
  }
  shown = session;
  send("show", { session });
}

/** @param {Step} step */
function draw(step) {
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
  const main = part("main");
  const isAtEnd = main.scrollHeight - main.scrollTop - main.clientHeight < 80;
  for (const step of steps)
    if (step.session === shown) drawn.set(step.number, draw(step));
  const numbers = [...drawn.keys()].sort((one, other) => one - other);
  for (const number of numbers.splice(0, numbers.length - MOST_KEPT))
    drawn.delete(number);
  const earlier = make(
    "button",
    {
      className: "quiet",
      onclick: () => send("show", { session: shown, before: numbers[0] - 1 }),
    },
    "Show earlier steps",
  );
  fill(
    part("steps"),
    numbers[0] > 1 && numbers.length < MOST_KEPT && earlier,
    ...numbers.map((number) => drawn.get(number)),
  );
  if (isAtEnd) main.scrollTop = main.scrollHeight;
});
