// Waits for the work that a step started in the page: timers, animations, and anything that says it is loading.

/* global askPage, isShown, report, stopExpecting, touchesViewport,
   watchMessagesAfterInput, watchRestyling */
/* exported BUSY_WORDS, endStep, isCalm, lastMotion, nextTask, settle, sleep,
   watchStep */

const BUSY_MARKS =
  "[aria-busy=true], progress:not([value]), [role=progressbar]:not([aria-valuenow])";
const BUSY_WORDS =
  /^(?:(?:loading|saving|searching|sending|submitting|processing|working|fetching|uploading|checking)(?: \S+){0,3} ?(?:…|\.{3})|(?:loading|please wait|wird geladen|lädt|chargement|cargando|carregando|caricamento|laden|読み込み中|加载中|載入中|로딩 중)[\s.…]*)$/i;
const ANIMATION_MS = 700;
const TEXTS_CHECKED = 400;
/** How long the timers, animations and changes that a step started are waited for. */
const WORK_MS = 1500;
/** How long an empty page is waited for when nothing shows that it is still starting. */
const EMPTY_MS = 1000;
/** A page with more elements than this is not empty. */
const MOST_IN_EMPTY_PAGE = 150;
/** A picture up to this many pixels wide may be the logo or the spinner of an app that is starting. */
const WIDEST_LOGO = 300;

/** When a script last moved or scrolled something. */
let lastMotion = -Infinity;
/** @type {{ started: number, busy: Set<Element>, animations: Set<Animation>, changed: Set<Node>, changes: number } | null} */
let step = null;

function noteMotion() {
  lastMotion = performance.now();
}
new MutationObserver(noteMotion).observe(document, {
  subtree: true,
  attributeFilter: ["style"],
});
addEventListener("scroll", noteMotion, { capture: true, passive: true });

// Chromium tells of a download that a link or a script starts only a moment later.
Reflect.get(window, "navigation")?.addEventListener(
  "navigate",
  (/** @type {{ downloadRequest: string | null }} */ event) => {
    if (event.downloadRequest !== null) report({ download: true });
  },
);

const changes = new MutationObserver((records) => {
  if (!step) return;
  step.changes++;
  for (const { target } of records) {
    if (step.changed.size < 50) step.changed.add(target);
  }
});

/** Notes what is already going on, which is then not the step's doing. */
function watchStep() {
  watchRestyling();
  watchMessagesAfterInput();
  if (step && performance.now() - step.started < 2000) return;
  step = {
    started: performance.now(),
    busy: new Set(busyElements([document])),
    animations: new Set(document.getAnimations()),
    changed: new Set(),
    changes: 0,
  };
  changes.observe(document, {
    subtree: true,
    childList: true,
    characterData: true,
    attributes: true,
  });
}

/** @param {Iterable<Node>} roots */
function busyElements(roots) {
  const busy = [...document.querySelectorAll(BUSY_MARKS)].slice(0, 20);
  for (const root of roots) {
    const texts = document.createTreeWalker(
      root instanceof Text ? (root.parentNode ?? root) : root,
      NodeFilter.SHOW_TEXT,
    );
    for (let count = 0; count < TEXTS_CHECKED && texts.nextNode(); count++) {
      const { nodeValue, parentElement } = texts.currentNode;
      if (!nodeValue || nodeValue.length >= 200 || !parentElement) continue;
      const saysBusy =
        BUSY_WORDS.test(nodeValue.trim()) &&
        !parentElement.closest("a, h1, h2, h3, code, td");
      if (saysBusy) busy.push(parentElement);
    }
  }
  return busy.filter(
    (element) =>
      element.isConnected &&
      isShown(element) &&
      touchesViewport(element.getBoundingClientRect()),
  );
}

function nextTask() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = resolve;
    port2.postMessage(0);
  });
}

/** A page with scripts and nothing to see but a sign of loading has not been built yet. */
function isEmptyPage() {
  const body = document.body;
  if (!body || !document.scripts.length) return false;
  const elements = body.getElementsByTagName("*");
  if (elements.item(MOST_IN_EMPTY_PAGE)) return false;

  const text = body.innerText.trim();
  return (!text || BUSY_WORDS.test(text)) && ![...elements].some(isContent);
}

/** @param {Element} element */
function isContent(element) {
  if (element.matches("img, svg")) {
    return element.getBoundingClientRect().width > WIDEST_LOGO;
  }
  if (
    element.matches(
      "canvas, video, iframe, embed, object, input, textarea, select, button, a, [contenteditable]",
    )
  ) {
    return isShown(element);
  }
  return Boolean(element.shadowRoot?.querySelector(":not(style, link, slot)"));
}

/**
 * Waits for an empty page to be built, and says whether it is still empty. Scripts from files may
 * be waiting for anything, such as a socket or a worker.
 * @param {number} mostMs
 */
async function staysEmpty(mostMs) {
  const started = performance.now();
  while (isEmptyPage()) {
    const waited = performance.now() - started;
    const mayStart =
      waited < EMPTY_MS ||
      askPage("plans") ||
      document.querySelector("script[src], script[type=module]");
    if (!mayStart || waited > mostMs) return true;
    await sleep(25);
  }
  return false;
}

/**
 * @param {{ busyMs: number, startMs: number, loaded: boolean }} request
 *   `loaded`: the page is new, so all that goes on in it counts. If it is empty, it has `startMs` to start.
 */
async function settle({ busyMs, startMs, loaded }) {
  const startsLate = loaded && isEmptyPage();
  if (startsLate && (await staysEmpty(startMs))) {
    return { busy: false, start: "empty" };
  }

  const started = performance.now();
  const elapsed = () => performance.now() - started;

  for (let turns = 0; ; turns++) {
    const changesBefore = step?.changes;
    if (!loaded) await nextTask();

    const isChanging = step?.changes !== changesBefore && turns < 8;
    if (
      elapsed() < WORK_MS &&
      (askPage("timers") || isAnimating() || isChanging)
    ) {
      if (turns > 3) await sleep(5);
      continue;
    }

    const busy = loaded ? busyElements([document]).length > 0 : isStepBusy();
    if (!busy || elapsed() > busyMs) {
      return { busy, start: startsLate ? "late" : null };
    }
    await sleep(25);
  }
}

function isStepBusy() {
  if (!step) return false;
  const busyBefore = step.busy;
  return busyElements(step.changed).some((element) => !busyBefore.has(element));
}

/** @param {number} ms */
function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Whether the step has set nothing off, so that `settle` would find nothing to wait for. */
async function isCalm() {
  await nextTask();
  return (
    window === top &&
    step?.changes === 0 &&
    !askPage("timers") &&
    !isAnimating()
  );
}

function isAnimating() {
  if (!step || performance.now() - step.started >= ANIMATION_MS) return false;
  return document
    .getAnimations()
    .some(
      (animation) =>
        !step?.animations.has(animation) &&
        animation.playState === "running" &&
        changesWhatShows(animation),
    );
}

/**
 * A change of colour or shadow is not worth waiting for.
 * @param {Animation} animation
 */
function changesWhatShows(animation) {
  if (animation.effect?.getComputedTiming().endTime === Infinity) return false;
  return (
    !(animation instanceof CSSTransition) ||
    !/color|shadow|border|outline|background|fill|stroke|filter/.test(
      animation.transitionProperty,
    )
  );
}

function endStep() {
  changes.disconnect();
  step = null;
  stopExpecting();
}
