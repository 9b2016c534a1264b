// Tells which menu a scripted list has opened, and how to close another that is in its way.

/* global DIALOGS, NEVER_SHOWN, approach, childrenOf, clean, closest,
   controlAround, elementAt, elementOf, focusedElement, followRedraws, hasFlag,
   hasPointerCursor, hidesAll, holderOf, identify, isOutside, isShort, isShown,
   isTextField, isWholePage, isWithin, numberOf, parentOf, pointsOn, reach,
   roleOf, takeFocus */
/* exported MenuWatch, OPTION_ROLES, isInSomeMenu, ownWordsOf, scriptedListMeantBy,
   shownPartsOf, waysToCloseMenu */

const MENU_ROLES = "[role=listbox], [role=menu], [role=tree]";
const OPTION_ROLES = "[role=option], [role^=menuitem], [role=treeitem]";
const MENU_CLASSES = /menu|drop-?down|listbox|options|suggest/i;
const NOTICE_ROLES = "[role=tooltip], [role=alert], [role=status]";
/** A menu that was open already counts as a list's own if it is within this many pixels of it. */
const MENU_DISTANCE = 60;

/** @type {{ control: Element, menu: Element } | null} Few pages say whose a menu is, so the last one is remembered. */
let lastOpened = null;

/**
 * Words beside a scripted list stand for the list.
 * @param {Element} element
 */
function scriptedListMeantBy(element) {
  if (roleOf(element) || element.matches(MENU_ROLES)) return element;
  const parent = element.parentElement;
  const isPlainText = identify(element).role === "text";
  const scopes = isPlainText ? [element, parent, parent?.parentElement] : [];
  for (const scope of scopes) {
    const lists = scope?.querySelectorAll("[role=combobox]") ?? [];
    if (scope && lists.length === 1 && isShort(scope, 200)) return lists[0];
  }
  return element;
}

/** @param {Element} element */
function ownWordsOf(element) {
  const texts = [...childrenOf(element)].filter((node) => node instanceof Text);
  return clean(texts.map((text) => text.data).join(""));
}

/**
 * The elements in it that show words of their own, or are options.
 * @param {Element} root
 * @param {(element: Element) => boolean} skips
 */
function shownPartsOf(root, skips = () => false) {
  /** @type {Element[]} */
  const parts = [];
  /** @param {Element} element */
  const visit = (element) => {
    if (NEVER_SHOWN.has(element.localName)) return;
    if (element.matches("select, textarea")) return;
    const style = getComputedStyle(element);
    if (hidesAll(element, style) || skips(element)) return;
    const isPart = element.matches(OPTION_ROLES) || ownWordsOf(element);
    if (isPart && style.visibility === "visible") parts.push(element);
    for (const child of childrenOf(element)) {
      if (child instanceof Element) visit(child);
    }
  };
  visit(root);
  return parts;
}

function partsNearView() {
  return shownPartsOf(document.documentElement, (element) =>
    isOutside(element, -innerHeight, 2 * innerHeight),
  );
}

/**
 * The outermost layer that floats over the page and holds the element, but not the control.
 * @param {Element} element
 * @param {Element} control
 */
function layerApartFrom(element, control) {
  let layer = null;
  /** @type {Element | null} */
  let each = element;
  for (; each && !isWithin(control, each); each = parentOf(each)) {
    const floats = /absolute|fixed/.test(getComputedStyle(each).position);
    // A layer without height only anchors the menus that a page puts into it.
    if (floats && each.clientHeight > 0) layer = each;
  }
  return layer;
}

/**
 * The menu by its role, or else the layer, that an element is in.
 * @param {Element} element
 * @param {Element} control
 */
function menuAround(element, control) {
  const marked = closest(element, (each) => each.matches(MENU_ROLES));
  if (marked && !isWithin(control, marked)) return marked;
  const layer = layerApartFrom(element, control);
  const option = closest(element, (each) => each.matches(OPTION_ROLES));
  return option && (!layer || layer === option) ? parentOf(option) : layer;
}

/**
 * The open menu that a control's ARIA attributes name.
 * @param {Element} control
 */
function declaredMenuOf(control) {
  const OWNERS = "[aria-controls], [aria-owns]";
  const owner = control.matches(OWNERS)
    ? control
    : (control.querySelector(OWNERS) ?? control.closest("[role=combobox]"));
  if (!owner) return null;

  const root = /** @type {Document | ShadowRoot} */ (owner.getRootNode());
  const ids = `${owner.getAttribute("aria-controls")} ${owner.getAttribute("aria-owns")}`;
  for (const id of ids.split(/\s+/)) {
    const named = root.getElementById?.(id);
    if (!named?.checkVisibility()) continue;
    const layer = layerApartFrom(named, control);
    const isMenu =
      named.matches(MENU_ROLES) || (layer && owner.ariaExpanded === "true");
    // A virtual list may name a stand-in for screen readers, which lies beside the real options.
    const menu = isShown(named) ? named : layer;
    if (isMenu && menu && showsParts(menu)) return menu;
  }
  return null;
}

/** @param {Element} menu */
function showsParts(menu) {
  const [first] = menu.isConnected && isShown(menu) ? shownPartsOf(menu) : [];
  // A menu that is fading out no longer takes the pointer.
  return (
    Boolean(first) &&
    [menu, first].some(
      (each) => getComputedStyle(each).pointerEvents !== "none",
    )
  );
}

/** Follows one scripted list while it is opened and searched. */
class MenuWatch {
  /** @param {Element} control */
  constructor(control) {
    this.firstControl = control;
    this.number = numberOf(control);
    this.focusBefore = focusedElement();
    /** @type {Set<Element> | null} What showed before the list was pressed. */
    this.before = null;
    /** @type {Element[]} The part of that which was in a menu. */
    this.inMenusBefore = [];
  }

  /** The page may draw the list anew at each press, and its number then passes to the new element. */
  get control() {
    followRedraws();
    const holder = holderOf(this.number);
    return holder?.isConnected ? holder : this.firstControl;
  }

  noteWhatShows() {
    const parts = partsNearView();
    this.before = new Set(parts);
    this.inMenusBefore = parts.filter((part) =>
      isInSomeMenu(part, this.control),
    );
  }

  /** Whether the press closed a menu, which is all that many pages let a press do. */
  hasClosedMenu() {
    return this.inMenusBefore.some(
      (part) => !part.isConnected || !isShown(part),
    );
  }

  /** The list's menu, if it is open. */
  menu() {
    const { control } = this;
    const known = lastOpened?.control === control ? lastOpened.menu : null;
    const menu =
      declaredMenuOf(control) ??
      (known && showsParts(known) ? known : null) ??
      this.ownMenu() ??
      this.newMenu();
    if (menu && !isWithin(control, menu)) lastOpened = { control, menu };
    return menu;
  }

  /** Some lists hold their options, and show them at all times. */
  ownMenu() {
    const options = this.control.querySelectorAll(
      `${OPTION_ROLES}, [role=radio], [type=radio]`,
    );
    return [...options].some(isShown) ? this.control : null;
  }

  /** What has come into view since the press. */
  newParts() {
    const { before, firstControl } = this;
    if (!before) return [];
    // A page that redraws everything makes new elements for its old words.
    const redrawn = firstControl.isConnected
      ? []
      : [...before].filter((part) => !part.isConnected);
    const oldWords = new Set(redrawn.map(ownWordsOf));
    return partsNearView().filter(
      (part) =>
        !before.has(part) &&
        (part.matches(OPTION_ROLES) || !oldWords.has(ownWordsOf(part))) &&
        !closest(part, (each) => each.matches(NOTICE_ROLES)),
    );
  }

  newMenu() {
    const parts = this.newParts();
    const options = parts.filter((part) => part.matches(OPTION_ROLES));
    const groups = Map.groupBy(options.length ? options : parts, (part) =>
      menuAround(part, this.control),
    );
    const inPage = groups.get(null) ?? [];
    groups.delete(null);
    const [largest] = [...groups].sort(
      ([, one], [, other]) => other.length - one.length,
    );
    if (largest && largest[1].length >= inPage.length) return largest[0];

    // One new line in the page is more likely a message than a menu.
    if (inPage.length < 2 && !inPage.some(hasPointerCursor)) return null;
    return closest(parentOf(inPage[0]), (each) =>
      inPage.every((part) => isWithin(part, each)),
    );
  }

  /** The menus next to the list that were open before it was pressed, and are no other's. */
  standingMenus() {
    const { control } = this;
    const taken = lastOpened?.control === control ? null : lastOpened?.menu;
    const menus = this.inMenusBefore.map((part) => menuAround(part, control));
    const radios = control.closest("fieldset, [role=radiogroup]");
    return [...new Set([...menus, radios])]
      .filter((menu) => menu !== null)
      .filter((menu) => menu !== taken && isBeside(menu, control));
  }

  /**
   * The parts of a menu. One that unfolds around its list has the page's own words in it too.
   * @param {Element} menu
   */
  partsOf(menu) {
    const parts = shownPartsOf(menu);
    if (menu === this.control || !isWithin(this.control, menu)) return parts;
    const added = parts.filter((part) => !this.before?.has(part));
    return added.length ? added : parts;
  }

  /**
   * The field that narrows the list down.
   * @param {Element | null} menu
   */
  filter(menu) {
    const takesText = (/** @type {Element} */ field) =>
      isTextField(field) && !hasFlag(field, "readonly");
    const focused = focusedElement();
    const isListsFocus =
      focused &&
      (focused !== this.focusBefore || isWithin(focused, this.control));
    if (isListsFocus && takesText(focused)) return focused;
    if (takesText(this.control)) return this.control;

    const layer = menu && (layerApartFrom(menu, this.control) ?? menu);
    if (!layer || isWithin(this.control, layer)) return null;
    const fields = [...layer.querySelectorAll("input")].filter(
      (field) => takesText(field) && isShown(field),
    );
    return fields.length === 1 ? fields[0] : null;
  }
}

/**
 * @param {Element} one
 * @param {Element} other
 */
function isBeside(one, other) {
  const a = one.getBoundingClientRect();
  const b = other.getBoundingClientRect();
  const across = Math.max(a.left - b.right, b.left - a.right);
  const down = Math.max(a.top - b.bottom, b.top - a.bottom);
  return Math.max(across, down) < MENU_DISTANCE;
}

/**
 * Whether it is in a menu, and not in some other layer such as a banner.
 * @param {Element} element
 * @param {Element} control
 */
function isInSomeMenu(element, control) {
  const menu = menuAround(element, control);
  if (!menu) return false;
  if (lastOpened && isWithin(element, lastOpened.menu)) return true;
  const roles = `${MENU_ROLES}, ${OPTION_ROLES}`;
  if (menu.matches(roles) || menu.querySelector(roles)) return true;
  if (menu.matches(DIALOGS)) return false;
  const looksLikeMenu =
    menu.matches("ul") || MENU_CLASSES.test(`${menu.className}`);
  return looksLikeMenu && shownPartsOf(menu).length > 1;
}

/**
 * How a menu that keeps a press from the list might be closed, the safest way first.
 * @param {{ number: number }} request
 */
async function waysToCloseMenu({ number }) {
  const control = elementOf(number);
  await approach(control, { needsEnabled: false, lenient: true });
  const found = reach(control, true);
  if ("point" in found) return [];

  // A menu may also shut out the page with an empty layer, or make it ignore the pointer.
  const cover = found.cover;
  const isShutOut = !cover || isWholePage(cover) || isShort(cover, 0);
  const suspects = isShutOut ? partsNearView() : [];
  const isMenuInWay =
    (cover && isInSomeMenu(cover, control)) ||
    suspects.some(
      (part) => isInSomeMenu(part, control) && layerApartFrom(part, control),
    );
  if (!isMenuInWay) return [];

  const clicks = [];
  const point = window === top ? emptySpotNear(control) : null;
  if (point) clicks.push({ kind: "clickBeside", point });
  const owner = lastOpened?.control;
  const isOwnerKnown =
    owner?.isConnected && lastOpened && showsParts(lastOpened.menu);
  if (isOwnerKnown && "point" in reach(owner, true)) {
    clicks.push({ kind: "clickOwner", number: numberOf(owner) });
  }
  // A click on an option may have taken the focus from the list, which would then miss Escape.
  if (isOwnerKnown && focusedElement() === document.body) {
    takeFocus({ number: numberOf(owner) });
  }

  // Escape might close the dialog too, with all that has been filled in.
  const escape = { kind: "escape" };
  const isInDialog = closest(control, (each) => each.matches(DIALOGS));
  return isInDialog ? [...clicks, escape] : [escape, ...clicks];
}

/**
 * A point in the control's own part of the page where a press works nothing.
 * @param {Element} control
 */
function emptySpotNear(control) {
  for (let box = parentOf(control); box; box = parentOf(box)) {
    const isInert =
      !hasPointerCursor(box) &&
      /^(text|region)$/.test(identify(controlAround(box)).role);
    const point = isInert
      ? pointsOn(box).find(({ x, y }) => elementAt(x, y) === box)
      : null;
    if (point || box.matches(DIALOGS)) return point;
  }
  return null;
}
