// Notices controls that a page marks only by their look, as in a highlight or a flash, because no
// outline shows that.

/* global clean, cut, isTextField, lastSeen, numberOf, numbers, quote */
/* exported restyled, watchRestyling */

/** How long after a step a new look may be its effect. */
const RESTYLING_MS = 10000;
const MOST_RESTYLED = 12;
/** Classes that follow the pointer and the keyboard, and so tell nothing. */
const PASSING_CLASSES = /hover|focus|ripple|^ng-/i;

/** @type {string[]} Each control that gained a class, in order, until the agent is told. */
const restyled = [];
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
      restyled.push(
        `[${numberOf(target)}] ${quote(cut(clean(gained.join(" ")), 40))}`,
      );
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
