// Waits for the work that a step started in the page: timers, animations, and anything that says it is loading.

/* global askPage, isShown, report, stopExpecting, touchesViewport,
   watchRestyling */
/* exported endStep, isCalm, lastMotion, settle, watchStep */

const BUSY_MARKS =
  "[aria-busy=true], progress:not([value]), [role=progressbar]:not([aria-valuenow])";
const BUSY_WORDS =
  /^(?:(?:loading|saving|searching|sending|submitting|processing|working|fetching|uploading|checking)(?: \S+){0,3} ?(?:…|\.{3})|(?:loading|please wait|wird geladen|lädt|chargement|cargando|carregando|caricamento|laden|読み込み中|加载中|載入中|로딩 중)[\s.…]*)$/i;
const ANIMATION_MS = 700;
const TEXTS_CHECKED = 400;
/** How long the timers, animations and changes that a step started are waited for. */
const WORK_MS = 1500;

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

/** A page with scripts and nothing to see has not been built yet. */
function isBlank() {
  const body = document.body;
  if (
    !body ||
    !document.scripts.length ||
    body.querySelector("canvas, img, svg, video, iframe, input, button")
  ) {
    return false;
  }
  return (
    body.getElementsByTagName("*").length < 50 &&
    !body.innerText.trim() &&
    ![...body.querySelectorAll("*")].some((each) => each.shadowRoot)
  );
}

/** @param {{ busyMs: number, loaded: boolean }} request `loaded`: the page is new, so all that goes on in it counts. */
async function settle({ busyMs, loaded }) {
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

    const busy = loaded ? isNewPageBusy(elapsed()) : isStepBusy();
    if (!busy || elapsed() > busyMs) return { busy };
    await sleep(25);
  }
}

/** @param {number} waitedMs */
function isNewPageBusy(waitedMs) {
  return busyElements([document]).length > 0 || (waitedMs < 1000 && isBlank());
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
