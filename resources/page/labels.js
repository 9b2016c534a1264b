// Describes an element to Errand, which names it in replies and makes its locator from this.

/* global clean, closest, givenNameOf, hasPointerCursor, nameOf, numberOf,
   parentOf, phrasesIn, regionNameOf, roleOf, rowNameOf, rowOf, scriptedRoleOf, scrollHint,
   twinRowNameOf, wordsOf */
/* exported PAGE_LABEL, identify, labelOf, placeOf */

const SECTIONS =
  "article, aside, dialog, fieldset, form, nav, section, [role=dialog], [role=group], [role=radiogroup], [role=region], [role=tabpanel]";
const SECTION_HEADING = ":scope > :is(legend, h1, h2, h3, h4, h5, h6)";

/** @param {Element} element */
function identify(element) {
  const role =
    roleOf(element) || scriptedRoleOf(element, hasPointerCursor(element), true);
  if (role) return { role, name: nameOf(element) };
  if (scrollHint(element, getComputedStyle(element))) {
    return { role: "region", name: regionNameOf(element) };
  }
  return {
    role: element.localName === "img" ? "image" : "text",
    name: nameOf(element),
  };
}

/**
 * @typedef {object} Label What Errand needs to name an element, and to find it again.
 * @property {"element"} kind
 * @property {number} number
 * @property {string} role
 * @property {string} name
 * @property {string} context
 * @property {string} row The name of its row, where other rows have a control of the same name.
 * @property {ReturnType<typeof placeOf>} place
 */

/** Stands in for a label when no one element is meant. */
const PAGE_LABEL = { kind: "page" };

/**
 * @param {Element} element
 * @returns {Label}
 */
function labelOf(element) {
  const { role, name } = identify(element);
  const context = contextOf(element);
  const row = role === "text" ? "" : twinRowNameOf(element);
  return {
    kind: "element",
    number: numberOf(element),
    role,
    name,
    context,
    row,
    place: placeOf(element),
  };
}

/**
 * The text of the element's row, or else the name of the nearest section that has one.
 * A row's text is not cut here, because Errand can only recognise a secret that is whole.
 * @param {Element} element
 */
function contextOf(element) {
  const row = rowOf(element);
  return row ? clean(wordsOf(row)) : sectionAround(element);
}

/** @param {Element} element */
function sectionAround(element) {
  const section = closest(
    parentOf(element),
    (each) => each.matches(SECTIONS) && sectionNameOf(each),
  );
  return section ? sectionNameOf(section) : "";
}

/**
 * What tells a control from its namesakes on a later visit.
 * @param {Element} element
 */
function placeOf(element) {
  const isLink = element instanceof HTMLAnchorElement;
  return {
    row: twinRowNameOf(element) || loneRowNameOf(element),
    section: sectionAround(element),
    link: isLink ? element.pathname : "",
  };
}

/**
 * A list's only row may be another one next time. A control that leads its row names that itself.
 * @param {Element} control
 */
function loneRowNameOf(control) {
  const row = rowOf(control);
  const lead = row && phrasesIn(row)[0]?.holder;
  const isInMenu = row?.closest("nav, header, [role=menu], [role=listbox]");
  if (!row || !lead || control.contains(lead) || isInMenu) return "";
  const name = rowNameOf(row, control);
  return name === nameOf(control) ? "" : name;
}

/** @param {Element} section */
function sectionNameOf(section) {
  const givenName = givenNameOf(section);
  if (givenName) return givenName;
  const heading = section.querySelector(SECTION_HEADING);
  return heading ? clean(wordsOf(heading)) : "";
}
