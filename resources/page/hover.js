// Finds the controls that a page shows only while the pointer is over their row or card.

/* global NESTED_CONTROLS, cachedForNow, clean, closest, hasPointerCursor,
   isShort, isShown, isTextField, likeNeighboursOf, parentOf, roleOf */
/* exported controlsShownOnHover, hoverAreaOf, isPermalink */

/** @typedef {Record<"opacity" | "visibility" | "display", string[]>} HoverRules What each property reveals, as selectors without their `:hover`. */

/** More controls than this are a menu, which is listed once it is open. */
const MOST_HOVER_CONTROLS = 8;
const MOST_HOVER_PARTS = 60;
/** Reading more rules than this is slow, so it is kept for the rows of lists. */
const FEW_RULES = 1500;
const OPENED_ON_PURPOSE =
  "[hidden], dialog, [popover], [role=dialog], [role=menu], [role=listbox], [role=alert], [role=status]";
const HOVER = /:not\(:hover\)|(?<!\\):hover/g;

/** @type {WeakMap<CSSStyleSheet, { count: number, rules: HoverRules }>} */
const hoverRulesBySheet = new WeakMap();

/**
 * The controls in a hidden element, if pointing at what is around it would show them.
 * @param {Element} hidden
 * @param {CSSStyleDeclaration} style
 * @returns {Element[]}
 */
function controlsShownOnHover(hidden, style) {
  const property = hidingPropertyOf(style);
  if (!property || hidden.matches(OPENED_ON_PURPOSE)) return [];
  const controls = fewControlsIn(hidden);
  if (!controls.length || isMenu(hidden, controls)) return [];

  const sheets = sheetsAround(hidden);
  const isInList = isInListedItem(hidden);
  const count = sheets.reduce((sum, each) => sum + rulesIn(each).length, 0);
  if (property !== "opacity" && !isInList && count > FEW_RULES) return [];

  // A script or another site's style sheet may do the showing, and neither can be read.
  const isPressable =
    property === "opacity" &&
    style.pointerEvents !== "none" &&
    isInList &&
    !controls.some(isTextField) &&
    saysOnly(hidden, controls);
  const isRevealed = (/** @type {CSSStyleSheet} */ sheet) =>
    hoverRulesOf(sheet)[property].some((selector) =>
      matchesSafely(hidden, selector),
    );
  return isPressable || sheets.some(isRevealed) ? controls : [];
}

/**
 * What the pointer must be over for this control to show, or null if it needs nothing of the kind.
 * @param {Element} control
 */
function hoverAreaOf(control) {
  if (isShown(control)) return null;
  const area = closest(control, isShown);
  const hidden = closest(control, (each) => parentOf(each) === area);
  if (!hidden) return null;

  const controls = controlsShownOnHover(hidden, getComputedStyle(hidden));
  if (!controls.includes(control)) return null;
  return closest(area, (each) => {
    const { width, height } = each.getBoundingClientRect();
    return Math.min(width, height) >= 8;
  });
}

/** @param {CSSStyleDeclaration} style */
function hidingPropertyOf(style) {
  if (style.display === "none") return "display";
  if (style.visibility !== "visible") return "visibility";
  return style.opacity === "0" ? "opacity" : null;
}

/** @param {Element} hidden */
function fewControlsIn(hidden) {
  const inner = hidden.getElementsByTagName("*");
  if (inner.item(MOST_HOVER_PARTS) || !isShort(hidden, 100)) return [];

  const isControl = (/** @type {Element} */ part) =>
    (part.matches(NESTED_CONTROLS) && roleOf(part)) ||
    part.hasAttribute("onclick");
  let controls = isControl(hidden) ? [hidden] : [...inner].filter(isControl);
  if (!controls.length) controls = pointedPartsOf(hidden);

  const usable = controls.filter(
    (control) =>
      !isPermalink(control) &&
      closest(control, (each) => each === hidden || isUndrawn(each)) === hidden,
  );
  return usable.length <= MOST_HOVER_CONTROLS ? usable : [];
}

/**
 * Icons with a listener have no mark but their cursor.
 * @param {Element} hidden
 */
function pointedPartsOf(hidden) {
  const parent = parentOf(hidden);
  if (!parent || hasPointerCursor(parent)) return [];
  if (hasPointerCursor(hidden)) return [hidden];
  return [...hidden.children].filter(hasPointerCursor);
}

/** @param {Element} element */
function isUndrawn(element) {
  return getComputedStyle(element).display === "none";
}

/**
 * Manuals put a sign such as "¶" after each heading, which only links to that heading.
 * @param {Element} control
 */
function isPermalink(control) {
  return (
    /#./.test(control.getAttribute("href") ?? "") &&
    /^[¶§#🔗\s\p{Co}\p{Cf}]*$/u.test(control.textContent ?? "") &&
    control.closest("li, tr, [role=row]") === null
  );
}

/**
 * @param {Element} hidden
 * @param {Element[]} controls
 */
function isMenu(hidden, controls) {
  return (
    controls.every((control) => roleOf(control) === "link") &&
    (hidden.matches("ul") ||
      hidden.closest("nav, [role=navigation], [role=menubar]") !== null)
  );
}

/** @param {Element} hidden */
function isInListedItem(hidden) {
  let item = parentOf(hidden);
  for (let level = 0; item && level < 4; level++) {
    if (item.matches("li, tr, [role=row], [role=listitem]")) return true;
    const kind = item.classList[0];
    const neighbours = kind ? likeNeighboursOf(item) : [];
    if (neighbours.some((each) => each.classList[0] === kind)) return true;
    item = parentOf(item);
  }
  return false;
}

/**
 * A message that waits to be shown may have a button too, but it also has words of its own.
 * @param {Element} hidden
 * @param {Element[]} controls
 */
function saysOnly(hidden, controls) {
  const lettersOf = (/** @type {Element} */ element) =>
    clean(element.textContent).replace(/\P{L}/gu, "");
  return lettersOf(hidden) === controls.map(lettersOf).join("");
}

/** @param {Element} element */
function sheetsAround(element) {
  return sheetsOf(/** @type {Document | ShadowRoot} */ (element.getRootNode()));
}

const sheetsOf = cachedForNow((/** @type {Document | ShadowRoot} */ root) => [
  ...root.styleSheets,
  ...root.adoptedStyleSheets,
]);

/**
 * @param {CSSStyleSheet} sheet
 * @returns {ArrayLike<CSSRule> & Iterable<CSSRule>}
 */
function rulesIn(sheet) {
  try {
    return sheet.cssRules;
  } catch {
    // The rules of another site's sheet cannot be read.
    return [];
  }
}

/** @param {CSSStyleSheet} sheet */
function hoverRulesOf(sheet) {
  const all = rulesIn(sheet);
  const known = hoverRulesBySheet.get(sheet);
  if (known?.count === all.length) return known.rules;

  /** @type {HoverRules} */
  const rules = { opacity: [], visibility: [], display: [] };
  collectHoverRules(all, "", rules);
  hoverRulesBySheet.set(sheet, { count: all.length, rules });
  return rules;
}

/**
 * @param {Iterable<CSSRule>} list
 * @param {string} outer The selector of the rule that these are nested in.
 * @param {HoverRules} found
 */
function collectHoverRules(list, outer, found) {
  for (const rule of list) {
    let selector = outer;
    if (rule instanceof CSSStyleRule) {
      selector = rule.selectorText;
      if (outer) selector = selector.replaceAll("&", `:is(${outer})`);
    }
    if (selector.includes(":hover") && "style" in rule) {
      const style = /** @type {CSSStyleDeclaration} */ (rule.style);
      noteHoverRule(selector, style, found);
    }

    if (rule instanceof CSSImportRule && rule.styleSheet) {
      collectHoverRules(rulesIn(rule.styleSheet), "", found);
    } else if ("cssRules" in rule) {
      const nested = /** @type {CSSRuleList} */ (rule.cssRules);
      if (nested.length) collectHoverRules(nested, selector, found);
    }
  }
}

/**
 * @param {string} selectors
 * @param {CSSStyleDeclaration} style
 * @param {HoverRules} found
 */
function noteHoverRule(selectors, style, found) {
  for (const property of /** @type {const} */ ([
    "opacity",
    "visibility",
    "display",
  ])) {
    const value = style[property];
    if (!value) continue;
    const hides = /^(0|hidden|none)$/.test(value);
    for (const selector of selectors.split(/,(?![^(]*\))/)) {
      const reveals = hides === selector.includes(":not(:hover)");
      // What is not drawn cannot be pointed at itself.
      const canApply = property === "opacity" || !selector.endsWith(":hover");
      const plain = selector.replace(HOVER, ":is(*)");
      if (reveals && canApply && plain !== selector) {
        found[property].push(plain);
      }
    }
  }
}

/**
 * @param {Element} element
 * @param {string} selector
 */
function matchesSafely(element, selector) {
  try {
    return element.matches(selector);
  } catch {
    // A list of selectors with nested brackets may have been split in the wrong place.
    return false;
  }
}
