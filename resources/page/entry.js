// Lists what Errand can call. The files of this folder, except `main-world*.js`,
// `editor-models.js`, `site-storage.js` and `script-result.js`, are joined into one script that runs in an isolated world of every frame. Each
// opens with the names that it takes from the others and the names that it gives them.

/* global INPUT_EVENTS, Problem, admitPerson, markStopped, receiversOf, regionsAround, aim, aimThrough, announceChoice,
   announceValue, boxesOfText, clean, closedRoots, elementOf, endStep, expect,
   findOption, findWords, finishChoosing, finishToggling, finishTyping, focusAt,
   forgetMentionedFields, frameOrigin, inspect, inspectForTyping, isHovered,
   locate, refind, markup, measure, mentionedFields, nextNumber, onEdit, onInputEvent,
   outcome, pick, pickValue, pointAt, possibleHosts, presetValue, read, readBack,
   readChoice, report, reportFields, resumeNumbers, revealPoint, scrollEnd,
   scrollOn, scrollState, scrollWithoutWheel, settle, showControl, snapshot,
   setDriver, startChoosing, startTyping, survey, takeFocus, takePossibleHosts,
   wheelPoint, readMessages, watchMessages, pasteText */

/* global acceptsDrop, beforeOpening, expectHold, foldPane, forgetHold, lookInMenu,
   partlyDrawnLists, readDrag, readSelecting, readUpload, searchMenu,
   startSelecting, stopWatchingUpload, sweepFor, unfoldPane, watchDrag,
   watchUpload, waysToCloseMenu, describeElement, fieldsForCode, findTables,
   readTable */

/** @type {Record<string, (request: any) => unknown>} */
const CALLS = {
  acceptsDrop,
  aim,
  aimThrough,
  announceChoice,
  announceValue,
  beforeOpening,
  boxesOfText,
  describeElement,
  expect,
  expectHold,
  fieldsForCode,
  findOption,
  findTables,
  findWords,
  finishChoosing,
  finishToggling,
  finishTyping,
  focusAt,
  forgetHold,
  frameOrigin,
  inspect,
  inspectForTyping,
  isHovered,
  locate,
  refind,
  lookInMenu,
  markStopped,
  markup,
  measure,
  outcome,
  partlyDrawnLists,
  pasteText,
  pointAt,
  presetValue,
  read,
  readBack,
  readChoice,
  readDrag,
  readSelecting,
  readTable,
  readUpload,
  receiversOf,
  regionsAround,
  revealPoint,
  scrollEnd,
  scrollOn,
  scrollState,
  scrollWithoutWheel,
  searchMenu,
  settle,
  showControl,
  snapshot,
  startChoosing,
  startSelecting,
  startTyping,
  survey,
  sweepFor,
  takeFocus,
  unfoldPane,
  watchDrag,
  watchMessages,
  watchUpload,
  waysToCloseMenu,
  wheelPoint,
};

/** `document.open()` removes every listener, so this runs again whenever the document is replaced. */
function listen() {
  // A page that comes back from the browser's cache may find the agent driving.
  addEventListener("pagehide", shutOutPerson);
  addEventListener("input", onEdit, true);
  // A page may fill a password and show it between two calls.
  for (const type of ["pointerdown", "submit"]) {
    addEventListener(type, reportFields, true);
  }
  for (const type of INPUT_EVENTS) {
    addEventListener(type, onInputEvent, true);
  }
}

/** @param {PageTransitionEvent} event */
function shutOutPerson(event) {
  if (event.persisted) admitPerson(false);
}

/** Chromium has no event for a new title. */
function followTitle() {
  const tell = () => report({ title: clean(document.title) });
  const title = document.querySelector("title");
  if (title) {
    new MutationObserver(tell).observe(title, {
      childList: true,
      characterData: true,
      subtree: true,
    });
  }
  tell();
}

/**
 * @param {string} name
 * @param {unknown} request
 */
async function run(name, request) {
  try {
    const value = await CALLS[name](request);
    return { value: value ?? null };
  } catch (problem) {
    if (!(problem instanceof Problem)) throw problem;
    return { problem };
  }
}

if (window === top) {
  addEventListener("DOMContentLoaded", followTitle, { once: true });
}
listen();
new MutationObserver(listen).observe(document, { childList: true });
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
      forgetMentionedFields();
      listen();
      reportFields();

      const answer = await run(name, request);
      readMessages();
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
    foldPane,
    stopWatchingUpload,
    setDriver,
    pick,
    pickValue,
    possibleHosts: takePossibleHosts,
    /** @param {ShadowRoot} root */
    adopt(root) {
      closedRoots.set(root.host, root);
    },
  },
});
