// Notices the messages that a page shows after a step. One that has gone again by the end of the
// call is in no outline.

/* global EDITOR_BOXES, BUSY_WORDS, NEVER_SHOWN, askPage, childrenOf, clean, closest,
   isInline, isLegible, isShort, isShown, report, textBeside */
/* exported readMessages, watchMessages, watchMessagesAfterInput */

/**
 * @typedef {"marked" | "plain" | "label"} MessageKind A `marked` one has a message's role, class
 *   or place. A `label` is new words on a button, such as "Copied".
 *
 * @typedef {object} Message
 * @property {number} id
 * @property {MessageKind} kind
 * @property {Text} node The text whose arrival made it a message.
 * @property {string} wording
 * @property {number} since When it arrived, and later when it was first seen to show.
 * @property {number} input How many inputs there had been by then.
 */

const AFTER_INPUT_MS = 10000;
const READING_PAUSE_MS = 50;
/** Text that has not faded in by then was only prepared. */
const FADING_MS = 1000;
/** Nobody reads plain text that goes sooner than this. */
const FLICKER_MS = 200;
const LONGEST_MESSAGE = 400;
const MOST_MESSAGES = 20;
/** More new texts than this at once are content, unless they are marked as messages. */
const MOST_PLAIN = 3;
/** Each reading looks at no more changed elements, and no more nodes in them, than this. */
const MOST_CHANGES = 200;
const MOST_CHANGED_NODES = 1500;

const MESSAGE_MARKS = `[role=alert], [role=status], [aria-live=polite], [aria-live=assertive],
  [class*=toast i], [class*=snack i], [class*=notif i], [class*=alert i], [class*=flash i]`;
const NEVER_MESSAGES = `${EDITOR_BOXES}, textarea, select, [contenteditable], [aria-hidden=true], [role=textbox],
  [role=combobox], [role=listbox], [role=menu], [role=tooltip], [role=timer], [role=marquee],
  [role=progressbar], [role=code], [class*=tooltip i]`;
const CONTENT = `h1, h2, h3, h4, a, label, nav, pre, th, time, [role=grid], [role=tree], [role=tab],
  [role=option], [role=log]`;
const MESSAGE_BUTTONS = "button, [role=button]";
const PROGRESS_WORDS = /^\S+( \S+){0,3} ?(…|\.{3})$|\d ?%$/;

let messagesEnd = 0;
let inputCount = 0;
let readingTimer = 0;
/** @type {MutationRecord[]} The changes since the last reading. */
let unreadChanges = [];
/** @type {Map<Element, Message>} Messages that do not show yet, by the element that holds each. */
const arrivingMessages = new Map();
/** @type {Set<Message>} Those that Errand has been told of, and that still show. */
const shownMessages = new Set();

const messageChanges = new MutationObserver((records) => {
  if (performance.now() > messagesEnd) return messageChanges.disconnect();
  // A ticker or a slide show would have changed without the step too.
  if (askPage("routine")) return;
  unreadChanges = unreadChanges.concat(records).slice(-4 * MOST_CHANGES);
  readMessagesSoon();
});

function watchMessagesAfterInput() {
  inputCount++;
  watchMessages({ ms: AFTER_INPUT_MS });
}

/** @param {{ ms: number }} request */
function watchMessages({ ms }) {
  messagesEnd = Math.max(messagesEnd, performance.now() + ms);
  messageChanges.observe(document, {
    subtree: true,
    childList: true,
    characterDataOldValue: true,
    attributeFilter: ["class", "style", "hidden", "open"],
    attributeOldValue: true,
  });
}

function readMessagesSoon() {
  readingTimer ||= setTimeout(readMessages, READING_PAUSE_MS);
}

/** Tells Errand which messages have come or gone. This also runs at the end of every call. */
function readMessages() {
  clearTimeout(readingTimer);
  readingTimer = 0;
  if (unreadChanges.length) noteArrivals(unreadChanges.splice(0));

  for (const message of shownMessages) {
    if (!stillShows(message)) reportGone(message);
  }
  for (const [holder, message] of arrivingMessages) {
    const shows = stillShows(message);
    if (shows) reportShown(holder, message);
    if (shows || performance.now() - message.since > FADING_MS) {
      arrivingMessages.delete(holder);
    }
  }
  if (arrivingMessages.size) readMessagesSoon();
}

/** @param {MutationRecord[]} records */
function noteArrivals(records) {
  const { arrived, formerWordings } = sortChanges(records);
  /** @type {Map<Element, Text>} */
  const fresh = new Map();
  for (const node of textsUnder(arrived)) {
    const wording = wordingOf(node.data);
    if (formerWordings.has(wording)) followRedraw(node, wording);
    else if (node.parentElement) fresh.set(sentenceAround(node), node);
  }

  const found = [];
  for (const [holder, node] of [...fresh].slice(-2 * MOST_MESSAGES)) {
    const kind = messageKindOf(holder, arrived);
    if (kind) found.push({ holder, node, kind });
  }
  const unmarked = found.filter(({ kind }) => kind !== "marked");
  const isContent = unmarked.length > MOST_PLAIN || fresh.size > MOST_MESSAGES;
  for (const { holder, node, kind } of found) {
    if (isContent && kind !== "marked") continue;
    if (arrivingMessages.size >= MOST_MESSAGES) break;
    arrivingMessages.set(holder, {
      id: Math.floor(Math.random() * 2 ** 32),
      kind,
      node,
      wording: wordingOf(node.data),
      since: performance.now(),
      input: inputCount,
    });
  }
}

/**
 * What was added or revealed, and the wordings of the text that it replaced.
 * @param {MutationRecord[]} records
 */
function sortChanges(records) {
  /** @type {Set<Node>} */
  const arrived = new Set();
  /** @type {Set<Node>} */
  const removed = new Set();
  /** @type {Set<string>} */
  const formerWordings = new Set();
  for (const record of records) {
    if (record.type === "characterData") {
      formerWordings.add(wordingOf(record.oldValue ?? ""));
      arrived.add(record.target);
    } else if (record.type === "attributes" && reveals(record)) {
      arrived.add(record.target);
    }
    for (const node of record.removedNodes) removed.add(node);
    for (const node of record.addedNodes) arrived.add(node);
  }

  for (const node of arrived) {
    if (!node.isConnected) arrived.delete(node);
  }
  for (const node of arrived.size ? textsUnder(removed) : []) {
    formerWordings.add(wordingOf(node.data));
  }
  return { arrived, formerWordings };
}

/**
 * Whether a new attribute brings a short element out of hiding.
 * @param {MutationRecord} record
 */
function reveals({ target, attributeName, oldValue }) {
  if (!(target instanceof Element) || !attributeName) return false;
  const before = oldValue ?? "";
  const now = target.getAttribute(attributeName);
  const unhides = () => {
    if (attributeName === "hidden") return oldValue !== null && now === null;
    if (attributeName === "open") return target.localName === "dialog";
    if (attributeName === "class") return classReveals(target, before);
    const hiding = /display: *none|visibility: *hidden|opacity: *0(?![.\d])/;
    if (hiding.test(now ?? "")) return false;
    const showing = /display:|visibility:|opacity: *1/;
    return (
      hiding.test(before) || (showing.test(now ?? "") && !showing.test(before))
    );
  };
  return (
    unhides() &&
    isShort(target, LONGEST_MESSAGE) &&
    !target.querySelector("input, textarea, select")
  );
}

/**
 * @param {Element} element
 * @param {string} before Its classes before the change.
 */
function classReveals(element, before) {
  const had = before.split(/\s+/);
  const gained = [...element.classList].filter((name) => !had.includes(name));
  const lost = had.filter((name) => !element.classList.contains(name));
  const hiding = /hid|none|invisible|opacity-0|leav|exit|clos/i;
  if (gained.some((name) => hiding.test(name))) return false;
  return (
    lost.some((name) => hiding.test(name)) ||
    gained.some((name) => /show|(?<!focus-)visible/i.test(name)) ||
    (gained.length > 0 &&
      (element.matches(MESSAGE_MARKS) ||
        getComputedStyle(element).position === "fixed"))
  );
}

/**
 * The texts in these nodes. The search starts at the end, since that is where a page adds a
 * message, and may not get through all of them.
 * @param {Iterable<Node>} roots
 * @param {(element: Element) => boolean} skips
 */
function textsUnder(roots, skips = () => false) {
  /** @type {Text[]} */
  const texts = [];
  const waiting = [...roots].slice(-MOST_CHANGES);
  for (let count = 0; count < MOST_CHANGED_NODES; count++) {
    const node = waiting.pop();
    if (!node) break;
    if (node instanceof Text && /\S/.test(node.data)) texts.push(node);
    if (!(node instanceof Element) || NEVER_SHOWN.has(node.localName)) continue;
    if (skips(node)) continue;
    const children = childrenOf(node);
    const first = Math.max(0, children.length - MOST_CHANGED_NODES);
    for (let at = first; at < children.length; at++) waiting.push(children[at]);
  }
  return texts.reverse();
}

/**
 * A clock or a counter says nothing new when only its digits change.
 * @param {string} text
 */
function wordingOf(text) {
  return text.slice(0, LONGEST_MESSAGE).replace(/\P{L}+/gu, "");
}

/**
 * A message that was only drawn anew has not gone.
 * @param {Text} node
 * @param {string} wording
 */
function followRedraw(node, wording) {
  for (const message of [...shownMessages, ...arrivingMessages.values()]) {
    if (message.wording === wording && !message.node.isConnected) {
      message.node = node;
    }
  }
}

/**
 * The element that holds the whole sentence of which this text is a part.
 * @param {Text} node
 */
function sentenceAround(node) {
  let holder = /** @type {Element} */ (node.parentElement);
  while (holder.matches("a, b, strong, i, em, code, span")) {
    const parent = holder.parentElement;
    const goesOn = [holder.previousSibling, holder.nextSibling].some(
      (sibling) => sibling instanceof Text && sibling.data.trim(),
    );
    if (!parent || !goesOn || parent === document.body) break;
    holder = parent;
  }
  return holder;
}

/**
 * @param {Element} holder
 * @param {Set<Node>} arrived
 * @returns {MessageKind | null}
 */
function messageKindOf(holder, arrived) {
  const isExcluded =
    !isShort(holder, LONGEST_MESSAGE) ||
    closest(holder, (each) => each.matches(NEVER_MESSAGES));
  if (isExcluded) return null;

  const button = holder.closest(MESSAGE_BUTTONS);
  if (button) {
    return closest(button, (each) => arrived.has(each)) ? null : "label";
  }
  const marked = closest(holder, (each) => each.matches(MESSAGE_MARKS));
  if (marked && isShort(marked, 2 * LONGEST_MESSAGE)) return "marked";
  if (holder.closest(CONTENT)) return null;
  if (floatsAlone(holder)) return "marked";
  return holder.closest("li, td, [role=row]") ? null : "plain";
}

/**
 * Whether it lies over the page in a small layer with little to press, as a toast does.
 * @param {Element} holder
 */
function floatsAlone(holder) {
  const layer = closest(
    holder,
    (each) => getComputedStyle(each).position === "fixed",
  );
  return Boolean(
    layer &&
    isShort(layer, LONGEST_MESSAGE) &&
    !layer.querySelector("input, textarea, select") &&
    layer.querySelectorAll(`a, ${MESSAGE_BUTTONS}`).length <= 1,
  );
}

/** @param {Message} message */
function stillShows({ node, wording }) {
  const element = node.isConnected ? node.parentElement : null;
  return Boolean(
    element && wordingOf(node.data) === wording && isShown(element),
  );
}

/**
 * @param {Element} holder
 * @param {Message} message
 */
function reportShown(holder, message) {
  const text = wordsOfMessage(holder.isConnected ? holder : message.node);
  const saysSomething =
    /\p{L}{2}/u.test(text) &&
    text.length <= 2 * LONGEST_MESSAGE &&
    !BUSY_WORDS.test(text) &&
    !PROGRESS_WORDS.test(text);
  if (!saysSomething) return;

  const [oldest] = shownMessages;
  if (shownMessages.size >= MOST_MESSAGES) shownMessages.delete(oldest);
  message.since = performance.now();
  shownMessages.add(message);
  report({
    message: {
      id: message.id,
      kind: message.kind,
      text,
      // The text beside it may say that it is a secret.
      before: textBeside(holder, "before", 200),
      after: textBeside(holder, "after", 100),
    },
  });
}

/**
 * What a person could read of it, without its buttons and the blocks inside it.
 * @param {Node} holder
 */
function wordsOfMessage(holder) {
  const isApart = (/** @type {Element} */ element) =>
    element !== holder &&
    (element.matches(`${MESSAGE_BUTTONS}, ${NEVER_MESSAGES}`) ||
      !isInline(getComputedStyle(element).display));
  const legible = textsUnder([holder], isApart).filter((node) => {
    const element = node.parentElement;
    return element && isShown(element) && isLegible(node, element);
  });
  return clean(legible.map((node) => node.data).join(""));
}

/** @param {Message} message */
function reportGone(message) {
  shownMessages.delete(message);
  const { id, kind, since, input } = message;
  const wentByItself = input === inputCount;
  const flickered = wentByItself && performance.now() - since < FLICKER_MS;
  const wasMessage =
    kind === "marked" || (!flickered && (kind === "plain" || wentByItself));
  report({ gone: id, wasMessage });
}
