// Waits for the work that a step started in the page: timers, animations, and anything that says it is loading.

const BUSY_MARKS =
  "[aria-busy=true], progress:not([value]), [role=progressbar]:not([aria-valuenow])";
const BUSY_WORDS =
  /^(?:(?:loading|saving|searching|sending|submitting|processing|working|fetching|uploading|checking)(?: \S+){0,3} ?(?:…|\.{3})|(?:loading|please wait|wird geladen|lädt|chargement|cargando|carregando|caricamento|laden|読み込み中|加载中|載入中|로딩 중)[\s.…]*)$/i;
const ANIMATION_MS = 700;
const TEXTS_CHECKED = 400;

/** When a script last moved or scrolled something. */
let lastMotion = -Infinity;
/** @type {{ started: number, busy: Set<Element>, animations: Set<Animation>, changed: Set<Node>, changes: number } | null} */
let step = null;

new MutationObserver(() => (lastMotion = performance.now())).observe(document, {
  subtree: true,
  attributeFilter: ["style"],
});
addEventListener("scroll", () => (lastMotion = performance.now()), {
  capture: true,
  passive: true,
});

// Chromium tells of such a download only a moment later.
Reflect.get(window, "navigation")?.addEventListener(
  "navigate",
  (/** @type {{ downloadRequest: string | null }} */ event) => {
    if (event.downloadRequest !== null) report({ download: true });
  },
);

const changes = new MutationObserver((records) => {
  if (!step) return;
  step.changes++;
  for (const { target } of records)
    if (step.changed.size < 50) step.changed.add(target);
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
      if (
        nodeValue &&
        nodeValue.length < 200 &&
        parentElement &&
        BUSY_WORDS.test(nodeValue.trim()) &&
        !parentElement.closest("a, h1, h2, h3, code, td")
      )
        busy.push(parentElement);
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
  )
    return false;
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
  const isBusy = () => {
    if (loaded)
      return (
        busyElements([document]).length > 0 || (elapsed() < 1000 && isBlank())
      );
    return (
      step !== null &&
      busyElements(step.changed).some((element) => !step?.busy.has(element))
    );
  };
  for (let turns = 0; ; turns++) {
    const before = step?.changes;
    if (!loaded) await nextTask();
    const working =
      elapsed() < 1500 &&
      (askPage("timers") ||
        isAnimating() ||
        (step?.changes !== before && turns < 8));
    const busy = !working && isBusy();
    if (!working && (!busy || elapsed() > busyMs)) return { busy };
    if (turns > 3 || busy)
      await new Promise((resolve) => setTimeout(resolve, busy ? 25 : 5));
  }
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
  expected = null;
}
