// Stands in for the parts of a browser that a picture of the page does not carry, while the person
// drives: drop-down lists and the clipboard.

/* global admitPerson, announce, clean, clearMark, elementAt, focusedElement, isDisabled, report */
/* exported pick, setDriver */

const MOST_OPTIONS = 2000;
const LONGEST_COPY = 1_000_000;
/** A browser with a window of its own has its own lists and clipboard. */
let standsIn = false;
/** @type {HTMLSelectElement | null} */
let openList = null;
let personDrives = false;

/** @param {{ personDrives: boolean, admitsPerson: boolean, standsIn: boolean }} driver */
function setDriver(driver) {
  admitPerson(driver.admitsPerson);
  // The mark has done its work once the person has handed the browser back.
  if (personDrives && !driver.personDrives) clearMark();
  personDrives = driver.personDrives;
  standsIn = driver.standsIn;
  openList = null;
  addEventListener("mousedown", onListOpening);
  addEventListener("keydown", onListOpening);
  for (const type of ["copy", "cut"]) addEventListener(type, onCopy);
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
  const shown = [...list.options]
    .filter((option) => !option.hidden)
    .slice(0, MOST_OPTIONS);
  report({
    options: shown.map((option) => ({
      index: option.index,
      label: clean(option.label).slice(0, 200),
      enabled: !isDisabled(option),
      chosen: option.selected,
    })),
  });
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
