// Reads the text of editors, with its white space, and also where only a part of it is drawn.

/* global NEVER_SHOWN, askPage, cachedForNow, codeEditorOf, focusedElement, isInline */
/* exported drawnTextIn, editorTextIn, isAllDrawn, wholeTextOf */

const FOCUS_EVENTS = ["focus", "blur", "focusin", "focusout"];

/** What a code editor or a rich one holds, as far as that can be known without disturbing it. */
const editorTextIn = cachedForNow(readEditor);

/** @param {Element} field */
function readEditor(field) {
  const editor = codeEditorOf(field);
  if (!editor) return { text: drawnTextIn(field), isExact: true };
  const text = modelTextOf(editor);
  if (text !== null) return { text, isExact: true };
  return {
    text: drawnLinesOf(editor).map(drawnTextIn).join("\n"),
    isExact: false,
  };
}

/**
 * Like `editorTextIn`, but it may give the editor the focus for a moment to get all of the text.
 * @param {Element} field
 */
function wholeTextOf(field) {
  const reading = editorTextIn(field);
  const editor = reading.isExact ? null : codeEditorOf(field);
  if (!editor?.box.matches(".monaco-editor")) return reading;

  const text = withFocusOn(field, () => copyAllOfMonaco(field));
  // With nothing selected Monaco copies the cursor's line, so an empty editor gives no text.
  if (text === null) return { ...reading, isExact: reading.text === "" };
  return { text, isExact: true };
}

/**
 * Asks `editor-models.js`, which can reach the editor's own object.
 * @param {CodeEditor} editor
 */
function modelTextOf({ box }) {
  /** @type {string | null} */
  let text = null;
  const hear = (/** @type {Event} */ event) => {
    if (event instanceof CustomEvent && typeof event.detail === "string") {
      text = event.detail.replaceAll("\r\n", "\n");
    }
  };
  addEventListener("errand:modelAnswer", hear, true);
  askPage("model", box);
  removeEventListener("errand:modelAnswer", hear, true);
  return /** @type {string | null} */ (text);
}

/**
 * Monaco keeps its lines in the order in which it made them.
 * @param {CodeEditor} editor
 */
function drawnLinesOf({ kind, box }) {
  const topOf = (/** @type {Element} */ line) =>
    line.getBoundingClientRect().top;
  const lines = [...box.querySelectorAll(kind.lines)];
  return lines.sort((one, other) => topOf(one) - topOf(other));
}

/**
 * Whether a code editor draws its first line, and has room left after its last.
 * @param {Element} field
 */
function isAllDrawn(field) {
  const editor = codeEditorOf(field);
  const lines = editor ? drawnLinesOf(editor) : [];
  const first = lines[0];
  const last = lines.at(-1)?.getBoundingClientRect();
  if (!editor || !last || !(first instanceof HTMLElement)) return false;
  const { bottom } = editor.box.getBoundingClientRect();
  return first.offsetTop < last.height && last.bottom + last.height < bottom;
}

/**
 * Selects all, takes what Monaco would put on the clipboard, and puts the cursor back. The events
 * are scripted, so the browser's own clipboard is not touched.
 * @param {Element} field
 */
function copyAllOfMonaco(field) {
  const selectedBefore = copyFromMonaco(field);
  if (!sendShortcut(field, "A")) return null;
  const all = copyFromMonaco(field);
  if (all !== selectedBefore) sendShortcut(field, "U");
  return all;
}

/**
 * The selected text, or null if there is none.
 * @param {Element} field
 */
function copyFromMonaco(field) {
  const clipboardData = new DataTransfer();
  field.dispatchEvent(
    new ClipboardEvent("copy", {
      clipboardData,
      bubbles: true,
      cancelable: true,
    }),
  );
  const facts = clipboardData.getData("vscode-editor-data");
  if (facts.includes('"isFromEmptySelection":true')) return null;
  return clipboardData.getData("text/plain").replaceAll("\r\n", "\n") || null;
}

/**
 * Says whether the editor took it.
 * @param {Element} field
 * @param {string} letter
 */
function sendShortcut(field, letter) {
  const isMac = navigator.userAgent.includes("Macintosh");
  const event = new KeyboardEvent("keydown", {
    key: letter.toLowerCase(),
    code: `Key${letter}`,
    keyCode: letter.charCodeAt(0),
    ctrlKey: !isMac,
    metaKey: isMac,
    bubbles: true,
    cancelable: true,
  });
  return !field.dispatchEvent(event);
}

/**
 * Lends the field the focus. No other element hears of that, so no menu closes and no form is checked.
 * @param {Element} field
 * @param {() => string | null} read
 */
function withFocusOn(field, read) {
  const before = focusedElement();
  if (before === field) return read();
  if (!(field instanceof HTMLElement)) return null;

  const hush = (/** @type {Event} */ event) => {
    const isOwn = event.composedPath()[0] === field && !event.bubbles;
    if (!isOwn) event.stopImmediatePropagation();
  };
  const restoreSelection = saveSelection(before);
  for (const type of FOCUS_EVENTS) addEventListener(type, hush, true);
  try {
    field.focus({ preventScroll: true });
    return focusedElement() === field ? read() : null;
  } finally {
    field.blur();
    if (before instanceof HTMLElement) before.focus({ preventScroll: true });
    restoreSelection();
    for (const type of FOCUS_EVENTS) removeEventListener(type, hush, true);
  }
}

/**
 * Gives a function that selects again what is selected now. A plain field does that by itself.
 * @param {Element | null} focused
 */
function saveSelection(focused) {
  const selection = getSelection();
  if (!selection || focused?.matches("input, textarea")) return () => {};
  const { anchorNode, anchorOffset, focusNode, focusOffset } = selection;
  return () => {
    if (!anchorNode?.isConnected || !focusNode?.isConnected) return;
    selection.setBaseAndExtent(
      anchorNode,
      anchorOffset,
      focusNode,
      focusOffset,
    );
  };
}

/**
 * The text in an element, with one line for each paragraph. `innerText` would put a blank line
 * between two paragraphs, and count an empty one twice.
 * @param {Element} root
 */
function drawnTextIn(root) {
  /** @type {string[]} */
  const lines = [];
  /** @type {string | null} The line under way. */
  let line = null;
  /** A space that the browser draws only if more follows on its line. */
  let gap = "";

  const endLine = () => {
    if (line !== null) lines.push(line);
    line = null;
    gap = "";
  };
  const breakLine = () => {
    line ??= "";
    endLine();
  };
  const write = (/** @type {string} */ text) => {
    if (!text) return;
    line = (line === null ? "" : line + gap) + text;
    gap = "";
  };
  /** @type {(text: string, collapse: string) => void} */
  const addText = (text, collapse) => {
    const keepsSpaces = collapse === "preserve" || collapse === "break-spaces";
    const rows = collapse === "collapse" ? [text] : text.split("\n");
    for (const [rowIndex, row] of rows.entries()) {
      if (rowIndex > 0) breakLine();
      const words = keepsSpaces ? [row] : row.split(/[ \t\n]+/);
      for (const [index, word] of words.entries()) {
        if (index > 0) gap = " ";
        write(word);
      }
    }
  };
  /** @type {(element: Element) => void} */
  const addElement = (element) => {
    const style = getComputedStyle(element);
    if (element !== root && isLeftOutOfText(element, style)) return;
    if (element.localName === "br") return breakLine();

    const isBlock = !isInline(style.display);
    if (isBlock) endLine();
    for (const child of element.childNodes) {
      if (child instanceof Element) addElement(child);
      else if (child instanceof Text) {
        addText(child.data, style.whiteSpaceCollapse);
      }
    }
    if (isBlock) endLine();
  };

  addElement(root);
  endLine();
  // Editors write spaces that must not collapse as no-break ones, and prop empty lines open with invisible characters.
  return lines
    .join("\n")
    .replaceAll("\u00a0", " ")
    .replace(/[\u200b\ufeff]/g, "");
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function isLeftOutOfText(element, style) {
  const isPlaceholder =
    element.getAttribute("contenteditable") === "false" &&
    style.pointerEvents === "none";
  return (
    isPlaceholder ||
    NEVER_SHOWN.has(element.localName) ||
    style.display === "none" ||
    style.visibility !== "visible"
  );
}
