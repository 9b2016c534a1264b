// The routines: their steps, grants and runs, with Run, Pause and Delete.

import { byId, fill, make, nameAndRemark } from "./dom.js";
import { closeSheet, showSheet } from "./sheet.js";
import { send } from "./link.js";

/** The routines that are drawn now, as JSON. */
let drawnFrom = "";
/** @type {Set<string>} The names of those that are unfolded. */
const unfolded = new Set();

/**
 * @param {State} state
 * @param {(session: number) => void} showSession
 */
export function drawRoutines({ routines, sessions }, showSession) {
  // A button that is drawn again between a touch's start and its end loses the tap.
  const source = JSON.stringify(routines);
  if (source === drawnFrom) return;
  drawnFrom = source;

  /** @type {(run: Routine["runs"][0]) => HTMLElement} */
  const drawRun = ({ session, time, line, failed }) =>
    make(
      "button",
      {
        className: "entry",
        disabled: !sessions.some(({ id }) => id === session),
        onclick: () => showSession(session),
      },
      make(
        "div",
        { className: "grow" },
        time,
        make("small", { className: failed ? "stopped" : "" }, line),
      ),
    );
  fill(
    byId("routines"),
    ...routines.map((routine) =>
      drawRoutine(routine, routine.runs.map(drawRun)),
    ),
  );
}

/**
 * @param {Routine} routine
 * @param {HTMLElement[]} runs
 */
function drawRoutine(routine, runs) {
  const { name, standing, problem, steps, inputs, grants, running } = routine;
  /** @type {(lines: string[]) => HTMLElement[]} */
  const asLines = (lines) => lines.map((line) => make("small", {}, line));
  const details = make(
    "details",
    { className: "routine", open: unfolded.has(name) },
    make(
      "summary",
      { className: "entry" },
      nameAndRemark(name, running ? "Running" : standing),
    ),
    problem && make("small", { className: "stopped" }, problem),
    drawButtons(routine),
    ...section(
      "Steps",
      steps.length
        ? [make("ol", {}, ...steps.map((step) => make("li", {}, step)))]
        : [],
    ),
    ...section("Inputs", asLines(inputs)),
    ...section("It may use", asLines(grants)),
    ...section("Past runs", runs),
  );
  details.ontoggle = () =>
    details.open ? unfolded.add(name) : unfolded.delete(name);
  return details;
}

/**
 * @param {string} heading
 * @param {HTMLElement[]} content
 */
function section(heading, content) {
  return content.length ? [make("h2", {}, heading), ...content] : [];
}

/** @param {Routine} routine */
function drawButtons({ name, problem, paused, running }) {
  const request = (/** @type {string} */ action) => () =>
    send("routine", { name, action });
  const remove = () => {
    request("delete")();
    closeSheet();
  };
  const confirm = () =>
    showSheet(
      make("p", {}, `Delete “${name}”, with its schedule?`),
      make("button", { className: "danger", onclick: remove }, "Really delete"),
    );
  return make(
    "div",
    { className: "row" },
    make(
      "button",
      {
        className: "main",
        disabled: running || Boolean(problem),
        onclick: request("run"),
      },
      "Run",
    ),
    paused !== null &&
      make(
        "button",
        { onclick: request(paused ? "resume" : "pause") },
        paused ? "Resume" : "Pause",
      ),
    make("button", { className: "danger", onclick: confirm }, "Delete"),
  );
}
