// While the person drives: the parts of a browser that a picture of the page does not carry.

const MOST_OPTIONS = 2000;
const LONGEST_COPY = 1_000_000;
/** A browser with a window of its own has its own lists and clipboard. */
let standsIn = false;
/** @type {HTMLSelectElement | null} */
let openList = null;

/** @param {boolean} wanted */
function standIn(wanted) {
  standsIn = wanted;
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
  const opens =
    event instanceof MouseEvent
      ? event.button === 0
      : [" ", "Enter", "F4"].includes(event.key) ||
        (event.altKey && event.key.startsWith("Arrow"));
  if (
    !opens ||
    !(list instanceof HTMLSelectElement) ||
    list.multiple ||
    list.size > 1 ||
    getComputedStyle(list).appearance === "base-select"
  )
    return;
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

/** @param {number} index */
function pick(index) {
  if (!openList || openList.selectedIndex === index) return;
  openList.selectedIndex = index;
  announce(openList);
}

/** @param {Event} event */
function onCopy(event) {
  const field = focusedElement();
  if (
    !standsIn ||
    !event.isTrusted ||
    (field instanceof HTMLInputElement && field.type === "password")
  )
    return;
  const ownText =
    event.defaultPrevented && event instanceof ClipboardEvent
      ? event.clipboardData?.getData("text/plain")
      : null;
  const copied = ownText ?? getSelection()?.toString();
  if (copied) report({ copied: copied.slice(0, LONGEST_COPY) });
}
