// Watches what the page does with files that Errand gives it.

/* global Problem, clean, cut, elementOf, isShown, nextFrame, ownWordsOf,
   shownPartsOf */
/* exported acceptsDrop, readUpload, stopWatchingUpload, watchUpload */

const MOST_CHANGES_AFTER_UPLOAD = 200;

/**
 * @typedef {object} Upload
 * @property {string[]} names
 * @property {HTMLInputElement | null} field The field that got the files, if it is known.
 * @property {Set<string>} used The files that the page has read, sent or stored.
 * @property {DragEvent | null} lastDragOver
 * @property {boolean} isDropped
 * @property {boolean} isDropOpened Whether the page has asked what was dropped.
 * @property {Set<Node>} changed
 * @property {AbortController} watching
 */

/** @type {Upload | null} */
let upload = null;

/** @param {string[]} names With none, `main-world-files.js` stops watching. */
function announceUpload(names) {
  const detail = JSON.stringify(names);
  dispatchEvent(new CustomEvent("errand:upload", { detail }));
}

/** @param {{ number: number, names: string[] }} request */
function watchUpload({ number, names }) {
  stopWatchingUpload();
  const target = elementOf(number);
  /** @type {Upload} */
  const watched = {
    names,
    field: asFileField(target),
    used: new Set(),
    lastDragOver: null,
    isDropped: false,
    isDropOpened: false,
    changed: new Set(),
    watching: new AbortController(),
  };
  upload = watched;

  const { signal } = watched.watching;
  /** @type {(type: string, listener: (event: any) => unknown) => void} */
  const on = (type, listener) =>
    addEventListener(type, listener, { capture: true, signal });
  on("errand:fileUsed", (event) => watched.used.add(event.detail));
  on("errand:dropOpened", () => (watched.isDropOpened = watched.isDropped));
  on("change", (event) => (watched.field ??= asFileField(event.target)));
  on("dragover", (event) => (watched.lastDragOver = event));
  on("drop", (event) => {
    watched.isDropped = true;
    keepFromOpeningFile(event, signal);
  });
  on("formdata", (event) => {
    for (const value of event.formData.values()) {
      if (value instanceof File) watched.used.add(value.name);
    }
  });
  noteChangedNodes(watched.changed, [document, target.getRootNode()], signal);
  announceUpload(names);
}

function stopWatchingUpload() {
  if (!upload) return;
  upload.watching.abort();
  upload = null;
  announceUpload([]);
}

/** @param {unknown} target */
function asFileField(target) {
  return target instanceof HTMLInputElement && target.type === "file"
    ? target
    : null;
}

/**
 * @param {Set<Node>} changed
 * @param {Node[]} roots
 * @param {AbortSignal} signal
 */
function noteChangedNodes(changed, roots, signal) {
  const observer = new MutationObserver((records) => {
    for (const { type, target, addedNodes } of records) {
      for (const node of type === "childList" ? addedNodes : [target]) {
        if (changed.size < MOST_CHANGES_AFTER_UPLOAD) changed.add(node);
      }
    }
  });
  for (const root of roots) {
    observer.observe(root, {
      subtree: true,
      childList: true,
      characterData: true,
    });
  }
  signal.addEventListener("abort", () => observer.disconnect());
}

/**
 * Chromium opens a file whose drop nobody cancels. It is cancelled last, since editors pass over a
 * drop that is cancelled already.
 * @param {Event} drop
 * @param {AbortSignal} signal
 */
function keepFromOpeningFile(drop, signal) {
  for (const node of drop.composedPath()) {
    const cancelIfLast = () => {
      if (drop.cancelBubble || node === window) drop.preventDefault();
    };
    node.addEventListener("drop", cancelIfLast, { signal });
  }
}

/** Whether the page wants what is being dragged over it. */
async function acceptsDrop() {
  await nextFrame();
  const event = upload?.lastDragOver;
  const target = event?.target;
  // Editable text takes drops without having to say so.
  const isEditable =
    target instanceof HTMLElement &&
    (target.isContentEditable || target.localName === "textarea");
  return Boolean(event?.defaultPrevented) || isEditable;
}

/** @param {Node} node */
function linesShownBy(node) {
  const element = node instanceof Element ? node : node.parentElement;
  if (!element?.isConnected || !isShown(element)) return [];
  if (node instanceof Text) return [clean(node.data)];
  return node === element ? shownPartsOf(element).map(ownWordsOf) : [];
}

/** What has become of each file. */
function readUpload() {
  if (!upload) throw new Problem("gone");
  const { names, field, used, isDropOpened, changed } = upload;
  const lines = [...new Set([...changed].flatMap(linesShownBy))].filter(
    Boolean,
  );
  const inField = field?.isConnected ? [...(field.files ?? [])] : [];

  /** @param {string} name */
  const isTaken = (name) =>
    used.has(name) ||
    inField.some((file) => file.name === name) ||
    lines.some((line) => listsFile(line, name));
  const left = names.filter((name) => !isTaken(name));
  const mention = lines.find((line) =>
    left.some((name) => line.includes(name)),
  );
  return {
    left,
    isMentioned: mention !== undefined,
    hasField: field !== null,
    isFieldReplaced: field?.isConnected === false,
    isDropOpened,
    says: cut(mention ?? clean(lines.join(" ")), 160),
  };
}

/**
 * Whether the line is the file's name with little more than its size. A sentence may be a refusal.
 * @param {string} line
 * @param {string} name
 */
function listsFile(line, name) {
  if (!line.includes(name)) return false;
  const rest = line
    .replace(name, "")
    .replace(/[\d.,]+ ?([kmg]i?b|bytes?)/i, "");
  return !/\p{L}/u.test(rest);
}
