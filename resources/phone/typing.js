// The keyboard while the person drives.

import { byId } from "./dom.js";
import { on, send } from "./link.js";
import { showStatus } from "./status.js";

/** The hidden field that brings up the phone's keyboard. */
const typing = byId("typing");
/** What the hidden field held when it was last passed on. */
let typed = "";
let mayHaveLostKeys = false;

/**
 * @param {string} kind
 * @param {object} [fields]
 */
export function sendInput(kind, fields) {
  send("input", { input: { kind, ...fields } });
}

export function clearTyping() {
  typing.value = "";
  typed = "";
}

/** @param {string} name */
function pressKey(name) {
  clearTyping();
  sendInput("key", { name });
}

/**
 * Splits a text into what one Backspace deletes: a whole emoji, but an accent by itself.
 * @param {string} text
 */
function deletables(text) {
  const isEmoji = /\p{Extended_Pictographic}|\p{Regional_Indicator}|\u20e3/u;
  const graphemes = [...new Intl.Segmenter().segment(text)];
  return graphemes.flatMap(({ segment }) =>
    isEmoji.test(segment) ? [segment] : [...segment],
  );
}

// The keyboard stays up only while its field has the focus, so a tap on these must not take that.
for (const id of ["frame", "keys"]) {
  byId(id).onmousedown = (event) => {
    if (event.target !== typing) event.preventDefault();
  };
}
byId("keys").onclick = ({ target }) => {
  if (target instanceof HTMLElement && target.dataset.key)
    pressKey(target.dataset.key);
};

// Phone keyboards rewrite whole words, so the difference is sent in place of key presses.
typing.oninput = () => {
  const before = deletables(typed);
  const after = deletables(typing.value);
  let kept = 0;
  while (kept < before.length && before[kept] === after[kept]) kept++;
  for (let index = kept; index < before.length; index++) {
    sendInput("key", { name: "Backspace" });
  }
  if (after.length > kept)
    sendInput("text", { text: after.slice(kept).join("") });
  typed = typing.value;
};
// These keys do not change the field, so no input event tells of them.
typing.onkeydown = (/** @type {KeyboardEvent} */ event) => {
  const deletesNothing = event.key === "Backspace" && !typed;
  if (event.key === "Enter" || event.key === "Tab" || deletesNothing) {
    event.preventDefault();
    pressKey(event.key);
  }
};

// The keyboard goes away with the connection, so that nobody types on past a hole in a password.
on("lost", () => {
  mayHaveLostKeys ||= typed !== "";
  clearTyping();
  typing.blur();
  typing.disabled = true;
});
on("welcome", () => {
  typing.disabled = false;
  if (mayHaveLostKeys)
    showStatus(
      "The connection was lost while you typed. Check what the field holds.",
    );
  mayHaveLostKeys = false;
});
