// What Errand can call. These files are joined into one script that runs in an isolated world of every frame.

/** @type {Record<string, (request: any) => unknown>} */
const CALLS = {
  aim,
  aimThrough,
  announceChoice,
  announceValue,
  boxesOfText,
  expect,
  findOption,
  findWords,
  finishChoosing,
  finishToggling,
  finishTyping,
  focusAt,
  frameOrigin,
  inspect,
  inspectForTyping,
  isHovered,
  locate,
  markup,
  measure,
  outcome,
  pointAt,
  presetValue,
  read,
  readBack,
  readChoice,
  revealPoint,
  scrollEnd,
  scrollOn,
  scrollState,
  scrollWithoutWheel,
  settle,
  showControl,
  snapshot,
  startChoosing,
  startTyping,
  survey,
  takeFocus,
  wheelPoint,
};

/** Safe to repeat, and repeated, since `document.open()` removes every listener. */
function listen() {
  addEventListener("input", onEdit, true);
  // A page may fill a password and show it between two calls.
  for (const type of ["pointerdown", "submit"])
    addEventListener(type, reportFields, true);
  for (const type of [...POINTER_EVENTS, ...KEY_EVENTS])
    addEventListener(type, onInputEvent, true);
}

/** Chromium has no event for a new title. */
function followTitle() {
  const tell = () => report({ title: clean(document.title) });
  const title = document.querySelector("title");
  if (title)
    new MutationObserver(tell).observe(title, {
      childList: true,
      characterData: true,
      subtree: true,
    });
  tell();
}

if (window === top)
  addEventListener("DOMContentLoaded", followTitle, { once: true });
listen();
Object.assign(globalThis, {
  errand: {
    /**
     * @param {string} name
     * @param {unknown} request
     * @param {number} next
     * @param {number} confirmed
     * @param {boolean} endsStep Whether a step has ended since the last call.
     */
    async call(name, request, next, confirmed, endsStep) {
      if (endsStep) endStep();
      resumeNumbers(next, confirmed);
      mentionedFields = [];
      listen();
      reportFields();
      let answer;
      try {
        answer = { value: (await CALLS[name](request)) ?? null };
      } catch (problem) {
        if (!(problem instanceof Problem)) throw problem;
        answer = { problem };
      }
      return {
        ...answer,
        next: nextNumber,
        fields: mentionedFields,
        title: clean(document.title),
        mayHaveClosedRoots: possibleHosts.length > 0,
      };
    },
    element: elementOf,
    endStep,
    standIn,
    pick,
    possibleHosts() {
      const hosts = possibleHosts;
      possibleHosts = [];
      return hosts;
    },
    /** @param {ShadowRoot} root */
    adopt(root) {
      closedRoots.set(root.host, root);
    },
  },
});
