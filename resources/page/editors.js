// Recognises editors. A code editor draws its text itself, and takes keys in one element inside it.
// That element is the editor's field: it gets the number, and the focus.

/* global LONGEST_NAME, clean, cut, givenNameOf, isShort, isShown, isWholePage,
   labelBeside, labelTextOf, parentOf, wordsOf */
/* exported EDITOR_BOXES, codeEditorAt, codeEditorOf, editorAround, editorNameOf,
   isEditor */

/**
 * @typedef {object} EditorKind The selectors for the parts of one make of code editor.
 * @property {string} box
 * @property {string} field
 * @property {string} lines The lines that are drawn.
 * @property {string} widgets What opens inside it, such as a search bar or a list of completions.
 *
 * @typedef {{ kind: EditorKind, box: Element, field: Element }} CodeEditor
 */

/** @type {EditorKind[]} */
const EDITOR_KINDS = [
  {
    box: ".monaco-editor",
    field: ".native-edit-context, textarea.inputarea",
    lines: ".view-lines > .view-line",
    widgets:
      ":is(.overlayWidgets, .contentWidgets, .overflowingContentWidgets) > :not(.sticky-widget)",
  },
  {
    box: ".cm-editor",
    field: ".cm-content",
    lines: ".cm-line",
    widgets: ":scope > :is(.cm-panels, .cm-tooltip)",
  },
  {
    box: ".CodeMirror",
    field: ".CodeMirror > div > textarea, .CodeMirror-code[contenteditable]",
    lines: ".CodeMirror-code .CodeMirror-line",
    widgets: ".CodeMirror-dialog, .CodeMirror-linewidget",
  },
  {
    box: ".ace_editor",
    field: "textarea.ace_text-input",
    lines: ".ace_line",
    widgets: ".ace_search",
  },
];
const EDITOR_BOXES = EDITOR_KINDS.map((kind) => kind.box).join(", ");
const EDITOR_FIELDS = EDITOR_KINDS.map((kind) => kind.field).join(", ");
const ANY_FIELD = "input, select, textarea, [contenteditable=true]";
/** What Monaco and Ace call themselves, whatever they are used for. */
const STOCK_EDITOR_NAME = /^Editor content.*|,? ?Cursor at row \d+$/;
const MOST_EDITOR_WRAPPERS = 14;
/** The name of a wrapper this near says more than a placeholder does. */
const NEAR_WRAPPERS = 3;
const LONGEST_CAPTION = 60;

/**
 * The code editor whose outermost element this is.
 * @param {Element} box
 * @returns {CodeEditor | null}
 */
function codeEditorAt(box) {
  if (box.localName !== "div" && box.localName !== "pre") return null;
  if (!box.matches(EDITOR_BOXES)) return null;
  const kind = EDITOR_KINDS.find((each) => box.matches(each.box));
  const field = kind && box.querySelector(kind.field);
  if (!kind || !field || field.closest(kind.box) !== box) return null;
  // Ace draws its list of completions as a second editor.
  return box.matches(".ace_autocomplete") ? null : { kind, box, field };
}

/**
 * The code editor whose field this is.
 * @param {Element} field
 */
function codeEditorOf(field) {
  if (field.localName !== "div" && field.localName !== "textarea") return null;
  const box = field.matches(EDITOR_FIELDS) && field.closest(EDITOR_BOXES);
  return box ? codeEditorAt(box) : null;
}

/**
 * The box in which this field's text is drawn, if it is a code editor's, of a known make or not.
 * @param {Element} field
 */
function editorAround(field) {
  const known = codeEditorOf(field);
  if (known) return known.box;
  if (!isHiddenTextarea(field)) return null;

  const parent = field.parentElement;
  const holder = [parent, parent?.parentElement].find(
    (each) => each && each.clientHeight > 20 && isShown(each),
  );
  if (!holder || isWholePage(holder)) return null;
  const controls = holder.querySelectorAll(`${ANY_FIELD}, button, a`);
  return controls.length === 1 && liesOver(field, holder) ? holder : null;
}

/**
 * Whether it can take keys although nobody can see what it holds.
 * @param {Element} field
 */
function isHiddenTextarea(field) {
  if (field.localName !== "textarea") return false;
  if (!field.checkVisibility({ visibilityProperty: true })) return false;
  const isTiny = field.clientWidth <= 12 || field.clientHeight <= 2;
  const parent = field.parentElement;
  return isTiny || (parent !== null && !isShown(parent));
}

/**
 * An editor keeps its field near the cursor. One that serves for copying is put far off the page.
 * @param {Element} field
 * @param {Element} holder
 */
function liesOver(field, holder) {
  const { left } = field.getBoundingClientRect();
  const box = holder.getBoundingClientRect();
  return left >= box.left - 20 && left <= box.right + 20;
}

/**
 * Whether it is a rich editor, or the field of a code editor of a known make.
 * @param {Element} field
 */
function isEditor(field) {
  if (field instanceof HTMLElement && field.isContentEditable) return true;
  return codeEditorOf(field) !== null;
}

/** @param {Element} field */
function isRichEditor(field) {
  return (
    field instanceof HTMLElement &&
    field.isContentEditable &&
    !field.parentElement?.isContentEditable &&
    !codeEditorOf(field)
  );
}

/**
 * What an editor is called, or "" for any other element. A page seldom names the editor's own
 * field. It names the element that it put the editor into, or the field that the editor replaces.
 * @param {Element} field
 */
function editorNameOf(field) {
  const box = isRichEditor(field) ? field : editorAround(field);
  if (!box) return "";

  const wrappers = wrappersOfEditor(box);
  const hints = [
    "placeholder",
    "aria-placeholder",
    "data-placeholder",
    "title",
  ];
  const name =
    givenNameOf(field).replace(STOCK_EDITOR_NAME, "") ||
    labelTextOf(field) ||
    firstOf(wrappers.slice(0, NEAR_WRAPPERS), wrapperNameOf) ||
    firstOf(hints, (hint) => clean(field.getAttribute(hint))) ||
    firstOf(wrappers, (each) => wrapperNameOf(each) || captionBefore(each)) ||
    labelBeside(box, false);
  return cut(name || "editor", LONGEST_NAME);
}

/**
 * @template T
 * @param {T[]} sources
 * @param {(source: T) => string} read
 */
function firstOf(sources, read) {
  return sources.values().map(read).find(Boolean) ?? "";
}

/**
 * The box, and the elements around it that show no other field.
 * @param {Element} box
 */
function wrappersOfEditor(box) {
  const isOtherField = (/** @type {Element} */ field) =>
    !box.contains(field) && isShown(field);
  const wrappers = [box];
  while (wrappers.length < MOST_EDITOR_WRAPPERS) {
    const next = parentOf(wrappers[wrappers.length - 1]);
    if (!next || next.matches("html, body, main, dialog, [role=main]")) break;
    if (next.querySelectorAll(ANY_FIELD).values().some(isOtherField)) break;
    wrappers.push(next);
  }
  return wrappers;
}

/** @param {Element} wrapper */
function wrapperNameOf(wrapper) {
  const root = /** @type {Document | ShadowRoot} */ (wrapper.getRootNode());
  const label =
    wrapper.id && root.querySelector(`label[for="${CSS.escape(wrapper.id)}"]`);
  const before = wrapper.previousElementSibling;
  const replaced = before?.matches("input, textarea") && !isShown(before);
  return (
    givenNameOf(wrapper).replace(STOCK_EDITOR_NAME, "") ||
    (label ? clean(wordsOf(label)) : "") ||
    (before && replaced ? givenNameOf(before) || labelTextOf(before) : "")
  );
}

/**
 * The few words that stand just before it, or before its toolbar.
 * @param {Element} wrapper
 */
function captionBefore(wrapper) {
  let before = wrapper.previousElementSibling;
  for (let tries = 0; before && tries < 3; tries++) {
    // A placeholder is laid over the editor, and goes with the first key.
    const isPassedOver =
      !isShown(before) ||
      before.matches("[role=toolbar], [class*=toolbar i]") ||
      getComputedStyle(before).position === "absolute";
    if (!isPassedOver) return isCaption(before) ? clean(wordsOf(before)) : "";
    before = before.previousElementSibling;
  }
  return "";
}

/** @param {Element} element */
function isCaption(element) {
  const controls = `${ANY_FIELD}, button, a`;
  return (
    isShort(element, LONGEST_CAPTION) &&
    /\p{L}/u.test(element.textContent ?? "") &&
    !element.matches(controls) &&
    !element.querySelector(controls)
  );
}
