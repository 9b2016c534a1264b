// Stands in for the parts of a browser that a picture of the page does not carry, while the person
// drives: drop-down lists, date and colour pickers, the right-click menu and the clipboard.

/* global admitPerson, announce, clean, clearMark, closest, elementAt, focusedElement, isDisabled, isFrame, isTextField, report */
/* exported pick, pickValue, setDriver */

const MOST_OPTIONS = 2000;
const PICKED_TYPES = [
  "date",
  "time",
  "datetime-local",
  "month",
  "week",
  "color",
];
const LONGEST_COPY = 1_000_000;
/** A browser with a window of its own has its own lists and clipboard. */
let standsIn = false;
/** @type {HTMLSelectElement | null} */
let openList = null;
/** @type {HTMLInputElement | null} */
let openField = null;
/**
 * Where the person last pressed in this document. Errand knows the same point in the whole page,
 * and so where a frame lies.
 * @type {Point | null}
 */
let lastPress = null;
let personDrives = false;

/** @param {{ personDrives: boolean, admitsPerson: boolean, standsIn: boolean }} driver */
function setDriver(driver) {
  admitPerson(driver.admitsPerson);
  // The mark has done its work once the person has handed the browser back.
  if (personDrives && !driver.personDrives) clearMark();
  personDrives = driver.personDrives;
  standsIn = driver.standsIn;
  openList = openField = lastPress = null;
  addEventListener("mousedown", onListOpening);
  addEventListener("keydown", onListOpening);
  for (const type of ["copy", "cut"]) addEventListener(type, onCopy);
  for (const type of ["click", "keydown"]) {
    addEventListener(type, watchForPicker, true);
  }
  addEventListener("pointerdown", notePress, true);
  addEventListener("blur", forgetPress);
  addEventListener("resize", keepFieldInView);
  addEventListener("contextmenu", watchForMenu, true);
}

/** @param {MouseEvent} event */
function notePress({ isTrusted, clientX, clientY }) {
  if (isTrusted) lastPress = { x: clientX, y: clientY };
}

/** A phone's keyboard makes the page shorter, and must not hide the field that it is for. */
function keepFieldInView() {
  const field = focusedElement();
  if (personDrives && field && (isTextField(field) || isFrame(field))) {
    field.scrollIntoView({ block: "nearest", behavior: "instant" });
  }
}

function forgetPress() {
  lastPress = null;
}

/**
 * @param {object} picker
 * @param {DOMRect} box What it opens at.
 */
function reportPicker(picker, { x, y, width, height }) {
  const area = window === top || lastPress ? { x, y, width, height } : null;
  report({ picker, area, press: window === top ? null : lastPress });
}

/**
 * A page may open a field's picker from a button of its own, so any press can do that.
 * @param {Event} event
 */
function watchForPicker(event) {
  if (!standsIn || !event.isTrusted || !CSS.supports("selector(:open)")) return;
  setTimeout(() => {
    const root = focusedElement()?.getRootNode();
    const field =
      (root instanceof ShadowRoot && root.querySelector("input:open")) ||
      document.querySelector("input:open");
    if (
      !standsIn ||
      !(field instanceof HTMLInputElement) ||
      !PICKED_TYPES.includes(field.type)
    ) {
      return;
    }

    closeBrowsersPicker(field);
    openField = field;
    const { type, value, min, max, required } = field;
    reportPicker(
      { field: { kind: type, value, min, max, required } },
      field.getBoundingClientRect(),
    );
  });
}

/**
 * Chromium's own picker shows in no picture, and would take the keys. It closes when its field loses
 * the focus, which the page must not take for the end of the entry.
 * @param {HTMLInputElement} field
 */
function closeBrowsersPicker(field) {
  const closed = new AbortController();
  for (const type of ["blur", "focusout", "focus", "focusin"]) {
    addEventListener(type, (event) => event.stopImmediatePropagation(), {
      capture: true,
      signal: closed.signal,
    });
  }
  field.focus({ preventScroll: true });
  field.blur();
  field.focus({ preventScroll: true });
  closed.abort();
}

/** @param {string} value */
function pickValue(value) {
  if (!openField || openField.value === value) return;
  openField.value = value;
  announce(openField);
}

/** @param {MouseEvent} event */
function watchForMenu(event) {
  if (!standsIn || !event.isTrusted) return;
  const target = elementAt(event.clientX, event.clientY);
  // A page that has a menu of its own prevents the browser's, and may do so after this listener.
  setTimeout(() => {
    if (event.defaultPrevented) return;
    const link = closest(target, (each) => each.matches("a[href]"));
    const isPassword =
      target instanceof HTMLInputElement && target.type === "password";
    const menu = {
      link:
        link instanceof HTMLAnchorElement
          ? link.href.slice(0, LONGEST_COPY)
          : null,
      picture:
        target instanceof HTMLImageElement
          ? target.currentSrc.slice(0, LONGEST_COPY)
          : null,
      hasSelection: !isPassword && Boolean(getSelection()?.toString()),
      isEditable: Boolean(closest(target, isTextField)),
    };
    reportPicker({ menu }, new DOMRect(event.clientX, event.clientY));
  });
}

/** @param {MouseEvent | KeyboardEvent} event */
function onListOpening(event) {
  if (!standsIn || !event.isTrusted || event.defaultPrevented) return;
  const list =
    event instanceof MouseEvent
      ? elementAt(event.clientX, event.clientY)
      : focusedElement();
  if (!opensList(event) || !(list instanceof HTMLSelectElement)) return;
  if (!opensOutsidePage(list)) return;

  event.preventDefault();
  list.focus();
  openList = list;
  const isListed = (/** @type {Element} */ part) =>
    getComputedStyle(part).display !== "none";
  const shown = [...list.options]
    .filter(
      (option) =>
        isListed(option) && isListed(option.closest("optgroup") ?? option),
    )
    .slice(0, MOST_OPTIONS);
  const options = shown.map((option) => ({
    index: option.index,
    label: clean(option.label).slice(0, 200),
    group: clean(option.closest("optgroup")?.label ?? "").slice(0, 200),
    enabled: !isDisabled(option),
    chosen: option.selected,
  }));
  reportPicker({ list: options }, list.getBoundingClientRect());
}

/** @param {MouseEvent | KeyboardEvent} event */
function opensList(event) {
  if (event instanceof MouseEvent) return event.button === 0;
  if ([" ", "Enter", "F4"].includes(event.key)) return true;
  return event.altKey && event.key.startsWith("Arrow");
}

/** @param {HTMLSelectElement} list */
function opensOutsidePage(list) {
  if (list.multiple || list.size > 1) return false;
  return getComputedStyle(list).appearance !== "base-select";
}

/** @param {number} index */
function pick(index) {
  if (!openList || openList.selectedIndex === index) return;
  openList.selectedIndex = index;
  announce(openList);
}

/** @param {Event} event */
function onCopy(event) {
  if (!standsIn || !event.isTrusted) return;
  const field = focusedElement();
  if (field instanceof HTMLInputElement && field.type === "password") return;

  const ownText =
    event.defaultPrevented && event instanceof ClipboardEvent
      ? event.clipboardData?.getData("text/plain")
      : null;
  const copied = ownText ?? getSelection()?.toString();
  if (copied) report({ copied: copied.slice(0, LONGEST_COPY) });
}
