// Gathers the facts about what a press would set off, for Errand's guard to judge.

/* global LONGEST_NAME, NESTED_CONTROLS, PAGE_LABEL, Problem, askPage, clean,
   closest, controlAround, cut, elementOf, faceOf, factsOf, focusedElement,
   identify, isFrame, isShort, isShown, isTextField, isWholePage, labelOf,
   locateInRegions, nameOf, numberOf, placementOf, roleOf, wordsOf */
/* exported focusAt, judgedUnder, receiverOf, receiversOf, regionsAround */

const BUTTONS =
  "button, [role=button], input:is([type=submit], [type=button], [type=image])";
const LANDMARKS =
  "nav, header, footer, [role=navigation], [role=menubar], [role=banner], [role=contentinfo]";
const TICKETS_KEPT = 8;
const MOST_RECEIVERS = 5000;

/**
 * @typedef {{ control: Element, name: string }} Judged A control as the guard was told of it.
 * @type {Map<number, Judged>} By the ticket that the guard's permit will name.
 */
const judged = new Map();
let lastTicket = 0;

/** @param {number} ticket */
function judgedUnder(ticket) {
  const found = judged.get(ticket);
  if (!found) throw new Problem("gone");
  return found;
}

/** @param {Element} control */
function ticketFor(control) {
  lastTicket++;
  judged.set(lastTicket, { control, name: nameOf(control) });
  judged.delete(lastTicket - TICKETS_KEPT);
  return lastTicket;
}

/**
 * @param {Element} hit
 * @param {"enter" | "moving" | "other"} key Enter in a field submits its form. A click is "other".
 */
function receiverOf(hit, key = "other") {
  const enter = key === "enter";
  const target = controlAround(hit);
  const form = enter && isSingleLine(target) ? formOf(target) : null;
  const control = (form && submitButtonsOf(form)[0]) ?? target;
  const facts = {
    ...factsAbout(control),
    ticket: ticketFor(target),
    entersField: enter && isTextField(target),
  };
  if (form) facts.submits = true;
  if (enter && isSingleLine(target) && !form) {
    facts.buttonsNear = buttonsNearField(target).map(nameOf);
  }

  // Reading the page takes time, so it is left out where no verdict depends on it.
  const onlyHoldsValue =
    control.matches("textarea, select, option, input") && !isActive(control);
  const mayAct =
    key === "moving" ? facts.role === "slider" : enter || !onlyHoldsValue;
  const { regions, places } = locateInRegions(mayAct ? [control] : []);
  return { regions, receivers: [{ ...facts, places: places[0] ?? [] }] };
}

/**
 * The receivers of the links to one path, or else of all links and buttons.
 * @param {{ path?: string }} request
 */
function receiversOf({ path }) {
  const all = document.querySelectorAll(
    path ? "a[href]" : `a[href], ${BUTTONS}`,
  );
  const bare = (/** @type {string} */ text) => text.replace(/\/+$/, "");
  const isWanted = (/** @type {Element} */ each) =>
    !path ||
    (each instanceof HTMLAnchorElement && bare(each.pathname) === bare(path));
  const controls = [...all]
    .filter((each) => isWanted(each) && (path || isShown(each)))
    .slice(0, path ? TICKETS_KEPT : MOST_RECEIVERS);

  const { regions, places } = locateInRegions(controls);
  const receivers = controls.map((control, index) => ({
    ...factsAbout(control),
    ticket: ticketFor(control),
    places: places[index],
  }));
  return { regions, receivers };
}

/**
 * The regions around a frame's element, or without a number this whole document.
 * @param {{ number?: number }} request
 */
function regionsAround({ number }) {
  const element = number ? elementOf(number) : document.documentElement;
  const { regions, places } = locateInRegions([element]);
  return { regions, places: places[0] };
}

/** @param {Element} control */
function factsAbout(control) {
  const { role, name } = identify(control);
  const form = formOf(control);
  const method =
    control.getAttribute("formmethod") ?? form?.getAttribute("method") ?? "";
  const isLongText = role === "text" && !isShort(control, 60);
  const ownField = isTextField(control) ? control : ownFieldOf(control);
  return {
    role: sortsColumn(control, name) ? "columnheader" : role,
    names: isLongText ? [] : allNamesOf(control, name),
    caption: captionOf(control),
    link: linkOf(control),
    submits: isSubmitButton(control),
    submitButtons: form ? submitButtonsOf(form).length : 0,
    entersField: false,
    /** @type {string[]} */
    buttonsNear: [],
    searches: Boolean(
      closest(control, (each) => each.matches("search, [role=search]")),
    ),
    posts: method.toLowerCase() === "post",
    fields: role === "link" ? [] : fieldsNear(control, form).map(factsOf),
    ownField: ownField && factsOf(ownField),
    discloses: control.matches("summary, [aria-expanded], [aria-pressed]"),
    toggles: control.matches("[aria-pressed]"),
    hasTwin: hasTwin(control),
    isInRow: placementOf(control).isRow,
    menuSize: menuSizeAround(control),
    address: location.href,
  };
}

/** @param {Element} control */
function formOf(control) {
  return "form" in control && control.form instanceof HTMLFormElement
    ? control.form
    : control.closest("form");
}

/** @param {Element} control */
function isSubmitButton(control) {
  return (
    (control instanceof HTMLButtonElement ||
      control instanceof HTMLInputElement) &&
    /^(submit|image)$/.test(control.type) &&
    control.form !== null
  );
}

/** @param {Element} control */
function isSingleLine(control) {
  return (
    control instanceof HTMLInputElement &&
    !/^(button|submit|image|reset|file)$/.test(control.type)
  );
}

/**
 * Whether a form control does something, beyond holding a value.
 * @param {Element} control
 */
function isActive(control) {
  return /^(button|link|menuitem|slider|switch)$/.test(roleOf(control));
}

/**
 * Enter in one of the form's fields presses the first of these. They may lie outside the form.
 * @param {HTMLFormElement} form
 */
function submitButtonsOf(form) {
  const root = /** @type {ParentNode} */ (form.getRootNode());
  const buttons = [...root.querySelectorAll("button, input")];
  return buttons.filter(
    (each) => isSubmitButton(each) && formOf(each) === form,
  );
}

/**
 * Scripted pages have no form, so the nearest part of the page that has fields stands in for one.
 * @param {Element} control
 * @param {HTMLFormElement | null} form
 */
function fieldsNear(control, form) {
  const group =
    form ??
    closest(
      control,
      (each) => !isShort(each, 1500) || each.querySelector("input"),
    );
  if (!group || (!form && !isShort(group, 1500))) return [];
  const fields = [...group.querySelectorAll("input, textarea")].slice(0, 200);
  return fields.filter((each) => isTextField(each) && each.checkVisibility());
}

/**
 * The one field that a button belongs to, as "Apply" does to a coupon's.
 * @param {Element} button
 */
function ownFieldOf(button) {
  const FIELDS = "input:not([type=hidden])";
  const holdsField = (/** @type {Element} */ element) =>
    [...element.querySelectorAll(FIELDS)].some(isTextField);
  const group = closest(
    button,
    (each) => !isShort(each, 150) || holdsField(each),
  );
  // A group with figures in it may be the whole of a small checkout.
  if (!group || !isShort(group, 150) || /\d/.test(wordsOf(group))) return null;

  const others = [...group.querySelectorAll(NESTED_CONTROLS)].filter(
    (each) => each !== button && isShown(each),
  );
  return others.length === 1 && isTextField(others[0]) ? others[0] : null;
}

/**
 * The buttons that a script may press when Enter is typed in a field without a form.
 * @param {Element} field
 */
function buttonsNearField(field) {
  if (!askPage("typing", field)) return [];
  const group = closest(field, (each) => each.querySelector(BUTTONS));
  if (!group || !isShort(group, 1500)) return [];
  return [...group.querySelectorAll(BUTTONS)].filter(isShown).slice(0, 8);
}

/**
 * @param {Element} control
 * @param {string} name
 */
function sortsColumn(control, name) {
  const isInHeader = control.closest("th, [role=columnheader]") !== null;
  return isInHeader && !isSubmitButton(control) && !/\d/.test(name);
}

/**
 * @param {Element} control
 * @param {string} name
 */
function allNamesOf(control, name) {
  const face = cut(faceOf(control), LONGEST_NAME);
  const title = clean(control.getAttribute("title"));
  return [...new Set([name, face, title])].filter(Boolean);
}

/**
 * The few words around a control that has none of its own, such as those on a slider's track.
 * @param {Element} control
 */
function captionOf(control) {
  if (/\p{L}/u.test(faceOf(control))) return "";
  const holder = closest(
    control.parentElement,
    (each) => !isShort(each, 60) || /\p{L}/u.test(wordsOf(each)),
  );
  return holder && isShort(holder, 60) ? clean(wordsOf(holder)) : "";
}

/** @param {Element} control */
function linkOf(control) {
  if (!control.matches("a[href], area[href]")) return null;
  const url = URL.parse(control.getAttribute("href") ?? "", document.baseURI);
  if (!url) return null;

  // Frameworks turn a link with one of these into a request that changes something.
  const posts = control.matches(
    "[data-method], [data-turbo-method], [hx-post]",
  );
  const isThisPage = url.href.split("#")[0] === location.href.split("#")[0];
  const isWithinPage = isThisPage && isPlaceOnPage(url.hash);
  const isScript =
    url.protocol === "javascript:" || (isThisPage && !isWithinPage);
  return {
    address: url.href,
    leadsAway: !posts && !isScript,
    isWithinPage,
    isInSentence: isInSentence(control),
    looksLikeButton: looksLikeButton(control),
  };
}

/**
 * Whether a fragment names an element, or is the route of a single-page app.
 * @param {string} fragment
 */
function isPlaceOnPage(fragment) {
  const name = fragment.slice(1);
  if (!name) return false;
  if (/^[/!]/.test(name)) return true;
  return (
    document.getElementById(name) !== null ||
    document.getElementsByName(name).length > 0
  );
}

/** @param {Element} link */
function isInSentence(link) {
  const block = closest(
    link.parentElement,
    (each) => getComputedStyle(each).display !== "inline",
  );
  const isWords = (/** @type {Node} */ node) =>
    node instanceof Text && /\p{L}{2}/u.test(node.data);
  return Boolean(
    block && !isWholePage(block) && [...block.childNodes].some(isWords),
  );
}

/** @param {Element} link */
function looksLikeButton(link) {
  if (/\b(btn|button|cta)/i.test(link.getAttribute("class") ?? "")) return true;
  const style = getComputedStyle(link);
  const hasBox =
    style.backgroundColor !== "rgba(0, 0, 0, 0)" ||
    style.borderTopWidth !== "0px";
  return hasBox && style.paddingLeft !== "0px";
}

/**
 * Whether the control beside it reads the same but for its figures, as in a row of price filters.
 * @param {Element} control
 */
function hasTwin(control) {
  const shapeOf = (/** @type {Element} */ element) =>
    clean(wordsOf(element)).replace(/\d[\d.,]*/g, "0");
  const shape = shapeOf(control);
  if (!shape.includes("0")) return false;
  const item =
    control.parentElement?.localName === "li" ? control.parentElement : control;
  return [item.previousElementSibling, item.nextElementSibling].some(
    (other) => other?.localName === item.localName && shapeOf(other) === shape,
  );
}

/**
 * How many links and buttons the site's menu has that the control is in, or 0.
 * @param {Element} control
 */
function menuSizeAround(control) {
  const landmark = closest(control, (each) => each.matches(LANDMARKS));
  if (!landmark) return 0;
  // A form, a dialog or a card has a header and a footer of its own, which hold its buttons.
  const owners = landmark.matches("header, footer")
    ? "form, dialog, [role=dialog], main, article, section, li"
    : "form, dialog, [role=dialog]";
  if (landmark.closest(owners)) return 0;
  return landmark.querySelectorAll(`a[href], ${BUTTONS}`).length;
}

/**
 * What has the keyboard: an element, or a frame to ask next.
 * @param {{ key: "enter" | "moving" | "other" | null }} request The key that is coming, if it is to be judged.
 */
function focusAt({ key }) {
  const element = focusedElement() ?? document.documentElement;
  const number = numberOf(element);
  if (isFrame(element)) return { kind: "frame", number };

  const isPage = element === document.body && !isTextField(element);
  return {
    kind: "element",
    number,
    label: isPage ? PAGE_LABEL : labelOf(element),
    receiver: key && receiverOf(element, key),
    field: isTextField(element) ? factsOf(element) : null,
    address: location.href,
  };
}
