// What a control is, what it is called, and the state that it is in.

const LONGEST_NAME = 120;
const OPTIONS_LISTED = 12;
const CONTROL_ROLES = new Set(
  "button checkbox combobox link menuitem menuitemcheckbox menuitemradio option radio searchbox slider spinbutton switch tab textbox treeitem".split(
    " ",
  ),
);
const NESTED_CONTROLS = [
  "a[href], button, input, select, textarea, iframe",
  ...[...CONTROL_ROLES].map((role) => `[role=${role}]`),
].join(", ");
const SECTIONS =
  "article, aside, dialog, fieldset, form, nav, section, [role=dialog], [role=group], [role=radiogroup], [role=region], [role=tabpanel]";
const SECTION_HEADING = ":scope > :is(legend, h1, h2, h3, h4, h5, h6)";
/** @type {Record<string, string>} */
const INPUT_ROLES = {
  button: "button",
  checkbox: "checkbox",
  color: "color",
  date: "date",
  "datetime-local": "datetime",
  file: "file",
  image: "button",
  month: "month",
  number: "spinbutton",
  password: "password",
  radio: "radio",
  range: "slider",
  reset: "button",
  search: "searchbox",
  submit: "button",
  time: "time",
  week: "week",
};
/** Class names that say how an icon is drawn, and not what it means. */
const STYLE_WORDS =
  /^(fa[bslr]?|bi|mdi|ui|js|is|btn|button|icons?|glyphicon|material|symbols|outlined?|solid|regular|lucide|feather|svg|png|gif|jpg|img|image|sm|md|lg|xs|xl|fw|primary|secondary|default|flex|inline|block|items|center|justify|rounded|text|bg|hover|focus|\w|.*\d.*)$/i;

/**
 * The role that markup gives it, or "".
 * @param {Element} element
 */
function roleOf(element) {
  const tag = element.localName;
  const given = element.getAttribute("role")?.split(" ")[0] ?? "";
  if (element instanceof HTMLInputElement) {
    if (element.type === "hidden") return "";
    return CONTROL_ROLES.has(given) && element.type !== "password"
      ? given
      : (INPUT_ROLES[element.type] ?? "textbox");
  }
  if (element instanceof HTMLSelectElement)
    return element.multiple || element.size > 1 ? "listbox" : "combobox";
  if (CONTROL_ROLES.has(given)) return given;
  if (tag === "a" || tag === "area")
    return element.hasAttribute("href") ? "link" : "";
  if (tag === "button" || tag === "summary") return "button";
  if (tag === "textarea") return "textbox";
  if (tag === "progress" || tag === "meter" || given === "progressbar")
    return "progress";
  if (
    tag === "option" ||
    tag === "canvas" ||
    tag === "video" ||
    tag === "audio"
  )
    return tag;
  const editable =
    element.hasAttribute("contenteditable") || element === document.body;
  return editable &&
    isTextField(element) &&
    !element.parentElement?.isContentEditable
    ? "textbox"
    : "";
}

/**
 * The role of an element that only its behaviour marks as a control, or "".
 * @param {Element} element
 * @param {boolean} startsPointer Whether it has the pointer cursor, and its parent has not.
 * @param {boolean} askForListeners
 */
function scriptedRoleOf(element, startsPointer, askForListeners) {
  if (element === document.body || element === document.documentElement)
    return "";
  if (element instanceof HTMLLabelElement && element.control) return "";
  if (element.getAttribute("draggable") === "true") return "draggable";
  if (startsPointer && !(element.matches("ul, ol") && isList(element)))
    return "clickable";
  const listens = (/** @type {Element} */ each) =>
    each.hasAttribute("onclick") ||
    (askForListeners && askPage("presses", each));
  const list = element.parentElement;
  const served =
    listens(element) || element.getAttribute("tabindex") === "0"
      ? !isList(element)
      : list &&
        isList(list) &&
        (listens(list) ||
          (list.matches("ul, ol") &&
            getComputedStyle(list).cursor === "pointer"));
  // A listener on something large serves what is inside it.
  if (
    !served ||
    !isShort(element, 200) ||
    element.querySelector(NESTED_CONTROLS)
  )
    return "";
  const isControl = (/** @type {Element} */ each) =>
    (getComputedStyle(each).cursor === "pointer" &&
      getComputedStyle(element).cursor !== "pointer") ||
    listens(each);
  return [...element.querySelectorAll("*")].slice(0, 60).some(isControl)
    ? ""
    : "clickable";
}

/**
 * Whether its children are items of one kind, so that a listener on it is for them.
 * @param {Element} element
 */
function isList({ firstElementChild: first }) {
  const second = first?.nextElementSibling;
  if (!first || !second || first.localName !== second.localName) return false;
  return (
    first.localName === "li" ||
    (first.classList.length > 0 && first.classList[0] === second.classList[0])
  );
}

/**
 * The hidden `<select>` whose place a scripted list has taken. The page's label still belongs to that.
 * @param {Element} element
 */
function replacedSelect(element) {
  if (
    !element.matches("[role=combobox], [role=listbox]") ||
    element.localName === "select"
  )
    return null;
  const wrappers = [
    element,
    element.parentElement,
    element.parentElement?.parentElement,
  ];
  const near = [
    element.querySelector("select"),
    ...wrappers.map((wrapper) => wrapper?.previousElementSibling),
  ];
  return (
    near.find((each) => each?.localName === "select" && !isShown(each)) ?? null
  );
}

/**
 * The words that an element shows, with pictures by their descriptions.
 * @param {Element} element
 * @param {Element | null} without A control whose own text does not belong to its label.
 * @param {number} depth
 * @returns {string}
 */
function wordsOf(element, without = null, depth = 0) {
  let words = "";
  for (const child of childrenOf(element)) {
    if (words.length > LONGEST_NAME * 4) break;
    if (child instanceof Text) words += child.data;
    if (!(child instanceof Element) || child === without || depth > 30)
      continue;
    if (NEVER_SHOWN.has(child.localName) || child.matches("select, textarea"))
      continue;
    const style = getComputedStyle(child);
    if (style.display === "none" || style.visibility === "hidden") continue;
    const described =
      child.getAttribute("aria-label") ?? child.getAttribute("alt");
    const inner = wordsOf(child, without, depth + 1);
    if (described && !inner.trim()) words += ` ${described} `;
    else
      words +=
        style.display === "inline" && child.localName !== "br"
          ? inner
          : ` ${inner} `;
  }
  return words;
}

/**
 * @param {Element} element
 * @returns {HTMLLabelElement[]}
 */
function labelsOf(element) {
  return "labels" in element && element.labels instanceof NodeList
    ? [.../** @type {NodeListOf<HTMLLabelElement>} */ (element.labels)]
    : [];
}

/**
 * The words on the control itself.
 * @param {Element} element
 */
function faceOf(element) {
  if (element instanceof HTMLInputElement) {
    if (element.type === "image") return clean(element.alt);
    return /^(button|submit|reset)$/.test(element.type)
      ? clean(element.value) ||
          { submit: "Submit", reset: "Reset" }[element.type] ||
          ""
      : "";
  }
  if (element instanceof HTMLOptionElement) return clean(element.label);
  return isTextField(element) || element.matches("select, iframe, frame")
    ? ""
    : clean(wordsOf(element));
}

/** @param {Element} element */
function givenNameOf(element) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const labellers =
    element
      .getAttribute("aria-labelledby")
      ?.split(/\s+/)
      .map((id) => root.getElementById?.(id)) ?? [];
  return (
    clean(labellers.map((each) => (each ? wordsOf(each) : "")).join(" ")) ||
    clean(element.getAttribute("aria-label"))
  );
}

/** @type {Map<Element, string>} A step asks for one name many times. These hold until the page can next run. */
const namesFound = new Map();

/** @param {Element} element */
function nameOf(element) {
  if (!namesFound.size) queueMicrotask(() => namesFound.clear());
  const name = namesFound.get(element) ?? findName(element);
  namesFound.set(element, name);
  return name;
}

/** @param {Element} element */
function findName(element) {
  const attribute = (/** @type {string} */ name) =>
    clean(element.getAttribute(name));
  const face = () => faceOf(element).replace(/^[\p{Co}\s]+|[\p{Co}\s]+$/gu, "");
  const replaced =
    replacedSelect(element) ?? editorAround(element)?.previousElementSibling;
  const name =
    (replaced &&
      clean(
        labelsOf(replaced)
          .map((label) => wordsOf(label, replaced))
          .join(" "),
      )) ||
    givenNameOf(element) ||
    (element.localName === "button" && face()) ||
    clean(
      labelsOf(element)
        .map((label) => wordsOf(label, element))
        .join(" "),
    ) ||
    face() ||
    attribute("alt") ||
    attribute("placeholder") ||
    attribute("title") ||
    attribute("aria-placeholder") ||
    attribute("data-placeholder") ||
    (element.matches("input, select, textarea")
      ? attribute("name") || attribute("id")
      : iconNameOf(element));
  return cut(name, LONGEST_NAME);
}

/**
 * A name for a control without words, from what its makers called its parts.
 * @param {Element} element
 */
function iconNameOf(element) {
  const parts = [
    element,
    ...[...element.querySelectorAll("svg, use, img, i, span")].slice(0, 5),
  ].reverse();
  const titled =
    element.querySelector("svg title")?.textContent ??
    element.querySelector("[title]")?.getAttribute("title");
  if (clean(titled)) return clean(titled);
  const fileName = (/** @type {string | null | undefined} */ address) =>
    address?.includes("data:")
      ? ""
      : address?.split("?")[0].split(/[/#]/).at(-1);
  const sources = [
    ...parts.flatMap((part) =>
      ["data-tooltip", "data-icon", "data-action", "data-testid"].map((name) =>
        part.getAttribute(name),
      ),
    ),
    ...parts.map((part) =>
      fileName(
        part.localName === "use"
          ? (part.getAttribute("href") ?? part.getAttribute("xlink:href"))
          : part.getAttribute("src"),
      ),
    ),
    ...parts.map((part) =>
      [...part.classList]
        .filter((name) => /icon|^(fa|bi|mdi|lucide|feather)-/i.test(name))
        .join(" "),
    ),
    ...["::before", "::after"].map(
      (pseudo) =>
        /^"(.*)"$/.exec(getComputedStyle(element, pseudo).content)?.[1],
    ),
    ...["name", "id", "class"].map((name) => element.getAttribute(name)),
    fileName(
      /url\("(.*?)"\)/.exec(getComputedStyle(element).backgroundImage)?.[1],
    ),
  ];
  for (const source of sources) {
    const words = clean(source)
      .replace(/([a-z])([A-Z])/g, "$1 $2")
      .split(/[\s\-_.:\p{Co}]+/u);
    const telling = new Set(
      words.filter((word) => word && !STYLE_WORDS.test(word)),
    );
    if (/\p{L}|[^\0-~]/u.test([...telling].join("")))
      return [...telling].slice(0, 4).join(" ").toLowerCase();
  }
  const id = clean(element.getAttribute("id"));
  return id.length <= 16 ? id : "";
}

/** @param {Element} element */
function identify(element) {
  const role =
    roleOf(element) ||
    scriptedRoleOf(
      element,
      getComputedStyle(element).cursor === "pointer",
      true,
    );
  if (role) return { role, name: nameOf(element) };
  if (scrollHint(element, getComputedStyle(element)))
    return { role: "region", name: regionNameOf(element) };
  return {
    role: element.localName === "img" ? "image" : "text",
    name: nameOf(element),
  };
}

/** @param {Element} element */
function regionNameOf(element) {
  return cut(
    givenNameOf(element) ||
      clean(element.getAttribute("title") ?? element.getAttribute("id")),
    LONGEST_NAME,
  );
}

/**
 * @typedef {object} Label What Errand needs to name an element, and to find it again.
 * @property {"element"} kind
 * @property {number} number
 * @property {string} role
 * @property {string} name
 * @property {string} context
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
  return { kind: "element", number: numberOf(element), role, name, context };
}

/**
 * The text of the element's row, or else the name of the nearest section that has one.
 * A row's text is not cut here, because Errand can only recognise a secret that is whole.
 * @param {Element} element
 */
function contextOf(element) {
  const row = rowOf(element);
  if (row) return clean(wordsOf(row));
  const section = closest(
    parentOf(element),
    (each) => each.matches(SECTIONS) && sectionNameOf(each),
  );
  return section ? sectionNameOf(section) : "";
}

/** @param {Element} section */
function sectionNameOf(section) {
  const givenName = givenNameOf(section);
  if (givenName) return givenName;
  const heading = section.querySelector(SECTION_HEADING);
  return heading ? clean(wordsOf(heading)) : "";
}

/** @param {Element} element */
function isDisabled(element) {
  const looksSo =
    element.classList.contains("disabled") &&
    getComputedStyle(element).pointerEvents === "none";
  return (
    element.matches(":disabled") ||
    element.closest("[aria-disabled=true]") !== null ||
    looksSo
  );
}

/**
 * Which way a region that scrolls holds more, or "".
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function scrollHint(element, style) {
  if (
    !/auto|scroll/.test(style.overflow) ||
    element === document.documentElement ||
    element.clientHeight < 20
  )
    return "";
  if (
    element === document.body &&
    getComputedStyle(document.documentElement).overflow === "visible"
  )
    return "";
  return moreIn(
    element,
    /auto|scroll/.test(style.overflowY),
    /auto|scroll/.test(style.overflowX) && element.localName !== "pre",
  );
}

/**
 * @param {Element} element
 * @param {boolean} vertical
 * @param {boolean} horizontal
 */
function moreIn(element, vertical = true, horizontal = true) {
  const ways = [
    vertical && element.scrollTop > 4 && "above",
    vertical &&
      element.scrollHeight - element.clientHeight - element.scrollTop > 4 &&
      "below",
    horizontal && element.scrollLeft > 4 && "to the left",
    horizontal &&
      element.scrollWidth - element.clientWidth - element.scrollLeft > 4 &&
      "to the right",
  ].filter(Boolean);
  return ways.length ? `more ${ways.join(" and ")}` : "";
}

/**
 * What follows a control's name in the outline.
 * @param {Element} element
 * @param {string} role
 */
function stateOf(element, role) {
  const aria = (/** @type {string} */ name) =>
    element.getAttribute(`aria-${name}`);
  const input = element instanceof HTMLInputElement ? element : null;
  const toggles = input && /^(checkbox|radio)$/.test(input.type);
  const expanded =
    element.localName === "summary"
      ? String(element.parentElement?.hasAttribute("open"))
      : aria("expanded");
  const address =
    role === "link" && shortAddress(element.getAttribute("href") ?? "");
  const states = [
    ...contentOf(element, role),
    (toggles ? input.indeterminate : aria("checked") === "mixed")
      ? "mixed"
      : (toggles ? input.checked : aria("checked") === "true") && "checked",
    (element instanceof HTMLOptionElement
      ? element.selected
      : aria("selected") === "true" ||
        element.matches(".active, .selected, .is-active, .is-selected")) &&
      "selected",
    aria("pressed") === "true" && "pressed",
    (aria("current") ?? "false") !== "false" && "current",
    expanded === "true" ? "expanded" : expanded === "false" && "collapsed",
    isDisabled(element) && "disabled",
    (element.hasAttribute("readonly") || aria("readonly") === "true") &&
      "read-only",
    (element.hasAttribute("required") || aria("required") === "true") &&
      "required",
    complaintOf(element),
    address && `→ ${address}`,
  ];
  return states.filter(Boolean).join(" ");
}

/**
 * @param {Element} element
 * @param {string} role
 * @returns {(string | false | null)[]}
 */
function contentOf(element, role) {
  if (element instanceof HTMLSelectElement) {
    const chosen = [...element.selectedOptions]
      .map((option) => quote(clean(option.label)))
      .join(", ");
    return [
      chosen && `= ${chosen}`,
      `(options: ${optionList(element, OPTIONS_LISTED)})`,
    ];
  }
  if (element instanceof HTMLInputElement && element.type === "file") {
    return [
      Boolean(element.files?.length) &&
        `= ${[...(element.files ?? [])].map((file) => quote(clean(file.name))).join(", ")}`,
    ];
  }
  const [min, max] = ["min", "max"].map((name) =>
    clean(
      element.getAttribute(name) ?? element.getAttribute(`aria-value${name}`),
    ),
  );
  const range =
    (role === "slider" || role === "progress") &&
    `(${min || 0} to ${max || 100})`;
  if (isTextField(element)) {
    const hint = clean(element.getAttribute("placeholder"));
    return [
      textIn(element).trim()
        ? valueMark(element)
        : hint && hint !== nameOf(element) && `(hint: ${cut(hint, 60)})`,
      range,
    ];
  }
  const value = clean(
    element.getAttribute("aria-valuetext") ??
      element.getAttribute("aria-valuenow") ??
      (role === "progress" ? element.getAttribute("value") : ""),
  );
  if (value) return [`= ${quote(cut(value, LONGEST_NAME))}`, range];
  const face =
    givenNameOf(element) || role === "combobox" ? faceOf(element) : "";
  const differs =
    /[\p{L}\p{N}]/u.test(face) &&
    !fold(nameOf(element)).includes(fold(face)) &&
    face.length <= LONGEST_NAME;
  return [differs && `${role === "combobox" ? "=" : "shows"} ${quote(face)}`];
}

/**
 * @param {HTMLSelectElement} select
 * @param {number} most
 */
function optionList(select, most) {
  const labels = [...select.options]
    .filter((option) => !option.hidden && !isDisabled(option))
    .map((option) => cut(clean(option.label), 60));
  return (
    labels.slice(0, most).join(" | ") +
    (labels.length > most ? ` | and ${labels.length - most} more` : "")
  );
}

/** @param {Element} element */
function complaintOf(element) {
  const native =
    "validationMessage" in element &&
    (element.matches(":user-invalid") ||
      (isTextField(element) && textIn(element)));
  const message = native ? clean(String(element.validationMessage)) : "";
  if (message) return `invalid: ${quote(message)}`;
  if ((element.getAttribute("aria-invalid") ?? "false") === "false") return "";
  const ids = (
    element.getAttribute("aria-errormessage") ??
    element.getAttribute("aria-describedby") ??
    ""
  ).split(" ");
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const given = clean(
    ids.map((id) => root.getElementById(id)?.textContent).join(" "),
  );
  return given ? `invalid: ${quote(cut(given, LONGEST_NAME))}` : "invalid";
}
