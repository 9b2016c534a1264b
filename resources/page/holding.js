// Lets the release of a held button reach the page, however its step ends.

/* global expected, holdBack, strays */
/* exported endsHold, expectHold, forgetHold */

/** @type {Expectation | null} The press whose button is being held. */
let heldPress = null;

/** The press that is expected now will be held. */
function expectHold() {
  heldPress = expected;
}

/** The release that comes next is treated as any other input. */
function forgetHold() {
  heldPress = null;
}

/**
 * Whether it is the release of a hold that was given up. That must arrive even after its step has
 * ended, or the page would count on, but it must make no click.
 * @param {Event} event
 */
function endsHold(event) {
  if (!heldPress?.arrived || !/^(pointer|mouse)up$/.test(event.type)) {
    return false;
  }
  const press = heldPress;
  if (event.type === "mouseup") forgetHold();
  const release = new AbortController();
  addEventListener("click", holdBack, {
    capture: true,
    signal: release.signal,
  });
  setTimeout(() => release.abort());
  return !strays(event, press);
}
