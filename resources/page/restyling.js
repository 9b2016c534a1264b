// Notices controls that a page marks only by their look, as in a highlight or a flash, because no
// outline shows that.

/* global clean, cut, isTextField, lastSeen, numberOf, numbers, quote */
/* exported noteShownState, takeRestyled, watchRestyling */

/** How long after a step a new look may be its effect. */
const RESTYLING_MS = 10000;
const MOST_RESTYLED = 12;
/** Classes that follow the pointer and the keyboard, and so tell nothing. */
const PASSING_CLASSES = /hover|focus|ripple|^ng-/i;

/**
 * Each control that gained a class, in order, until the agent is told.
 * @type {{ control: Element, gained: string[], stateBefore: string | undefined }[]}
 */
const restyled = [];
/** @type {WeakMap<Element, string>} The state that the agent last saw of each control. */
const shownStates = new WeakMap();
let restylingEnds = 0;

const restyling = new MutationObserver((records) => {
  if (performance.now() > restylingEnds) return restyling.disconnect();
  /** @type {Set<Element>} */
  const noted = new Set();
  for (const { target, oldValue } of records) {
    if (!(target instanceof Element) || noted.has(target)) continue;
    const isKnownToAgent = lastSeen.has(target) && numbers.has(target);
    if (!isKnownToAgent || isTextField(target)) continue;
    noted.add(target);
    const had = oldValue?.split(/\s+/) ?? [];
    const gained = [...target.classList].filter(
      (name) => !had.includes(name) && !PASSING_CLASSES.test(name),
    );
    if (gained.length && restyled.length < MOST_RESTYLED) {
      restyled.push({
        control: target,
        gained,
        stateBefore: shownStates.get(target),
      });
    }
  }
});

function watchRestyling() {
  restylingEnds = performance.now() + RESTYLING_MS;
  restyling.observe(document, {
    subtree: true,
    attributeFilter: ["class"],
    attributeOldValue: true,
  });
}

/**
 * @param {Element} control
 * @param {string} state
 */
function noteShownState(control, state) {
  shownStates.set(control, state);
}

/** A class that came with a new state, and has stayed, says nothing that the outline does not. */
function takeRestyled() {
  const telling = restyled
    .splice(0)
    .filter(({ control, gained, stateBefore }) => {
      const hasStayed = gained.every((name) =>
        control.classList.contains(name),
      );
      return !hasStayed || shownStates.get(control) === stateBefore;
    });
  return telling.map(
    ({ control, gained }) =>
      `[${numberOf(control)}] ${quote(cut(clean(gained.join(" ")), 40))}`,
  );
}
