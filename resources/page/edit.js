// Makes fields and lists ready for real keys, and reads back what they hold.

/**
 * What kind of control a step has to deal with.
 * @param {{ number: number, action?: string, mustBeAsSeen?: boolean }} request
 */
function inspect({ number, action = "", mustBeAsSeen = false }) {
  if (mustBeAsSeen) checkUnchanged(number);
  const element = meant(elementOf(number), action);
  const list =
    element.localName === "option" ? element.closest("select") : null;
  const { role } = identify(element);
  return {
    number: numberOf(element),
    label: labelOf(element),
    role,
    tag: element.localName,
    field: isTextField(element) ? factsOf(element) : null,
    readOnly:
      element.hasAttribute("readonly") ||
      element.getAttribute("aria-readonly") === "true",
    disabled: isDisabled(element),
    checked: isChecked(element),
    multiple: element.hasAttribute("multiple"),
    list: list && numberOf(list),
    sliderValue: element.hasAttribute("aria-valuenow")
      ? Number(element.getAttribute("aria-valuenow"))
      : null,
    address: location.href,
  };
}

/**
 * Words beside a field, or a box around it, stand for the field.
 * @param {Element} element
 * @param {string} action
 */
function meant(element, action) {
  const fits = (/** @type {Element} */ each) =>
    action === "type"
      ? isTextField(each)
      : each.matches(action === "select" ? "select" : "[type=file]");
  if (
    !/^(type|select|upload)$/.test(action) ||
    fits(element) ||
    (action === "select" && roleOf(element))
  )
    return element;
  const plain = !roleOf(element);
  for (const scope of plain
    ? [element, element.parentElement, element.parentElement?.parentElement]
    : [element]) {
    const inside = [
      ...(scope?.querySelectorAll(
        "input, textarea, select, [contenteditable]",
      ) ?? []),
    ];
    const fitting = inside.filter(
      (each) =>
        fits(each) &&
        (action === "upload" || isShown(each) || editorAround(each)),
    );
    if (fitting.length === 1 && scope && isShort(scope, 200)) return fitting[0];
  }
  return element;
}

/** @param {{ number: number }} request */
function takeFocus({ number }) {
  const element = elementOf(number);
  const focusable = closest(
    element,
    (each) =>
      each instanceof HTMLElement &&
      (each.tabIndex >= 0 ||
        each.hasAttribute("tabindex") ||
        each.isContentEditable),
  );
  if (focusable instanceof HTMLElement)
    focusable.focus({ preventScroll: true });
  const focused = focusedElement();
  return focused !== null && focused !== document.body
    ? isWithin(element, focused) || isWithin(focused, element)
    : element === document.body;
}

/**
 * Focuses a field and selects what the new text replaces.
 * @param {{ number: number, clicked: boolean }} request
 */
function startTyping({ number, clicked }) {
  const field = elementOf(number);
  const wantsClick =
    !clicked && focusedElement() !== field && askPage("presses", field);
  if (wantsClick || !takeFocus({ number })) return null;
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)
    field.select();
  else getSelection()?.selectAllChildren(field);
  expect({ number, kind: "typing" });
  return {
    needsKeys: askPage("typing", field),
    hadText: textIn(field) !== "",
    isEditor: editorAround(field) !== null,
  };
}

/**
 * Every call costs a trip through Chromium, so an empty, plain field that is within reach is made ready as it is inspected.
 * @param {{ number: number, action: string, mustBeAsSeen: boolean }} request
 */
async function inspectForTyping(request) {
  const control = inspect(request);
  const { number, field } = control;
  const isPlain =
    field &&
    /^(email|number|search|tel|text|textarea|url)$/.test(field.kind) &&
    !field.masked &&
    !field.value &&
    !control.readOnly;
  const inReach =
    isPlain &&
    window === top &&
    "point" in (await approach(elementOf(number), true, true));
  return {
    ...control,
    ready: inReach ? startTyping({ number, clicked: false }) : null,
  };
}

/**
 * What came of the typing. If it set nothing off in the page, the field is read back in the same call.
 * @param {{ number: number, text: string, before: string }} request
 */
async function finishTyping(request) {
  const delivery = outcome();
  return { delivery, early: (await isCalm()) ? readBack(request) : null };
}

/**
 * The same for a press on a checkbox or its like.
 * @param {{ number: number }} request
 */
async function finishToggling({ number }) {
  const delivery = outcome();
  const early = (await isCalm()) ? isChecked(elementOf(number)) : null;
  return { delivery, early };
}

/** @param {{ number: number, text: string, before: string }} request */
function readBack({ number, text, before }) {
  const field = elementOf(number);
  const value = textIn(field);
  const editor = editorAround(field);
  const shows = (/** @type {string} */ line) =>
    clean(editor?.textContent).includes(clean(line));
  const same = editor
    ? text.split("\n").slice(-20).every(shows)
    : field.matches("input, textarea")
      ? value === text
      : clean(value) === clean(text);
  const limit = field.getAttribute("maxlength");
  return {
    same,
    unchanged: value === before && !editor,
    empty: !value.trim() && !editor,
    holds: editor ? "what the page shows" : valueMark(field),
    label: labelOf(field),
    limit:
      value.length === Number(limit) && value && text.startsWith(value)
        ? value.length
        : null,
    complaint: complaintOf(field),
  };
}

/**
 * Sets a date, time, colour or slider without the page noticing. Real keys then step away from it and back.
 * @param {{ number: number, text: string }} request
 */
function presetValue({ number, text }) {
  const field = /** @type {HTMLInputElement} */ (elementOf(number));
  const trial = /** @type {HTMLInputElement} */ (field.cloneNode());
  const parsed = new Date(text);
  const two = (/** @type {number} */ part) => String(part).padStart(2, "0");
  // Only a month's name or a leading year makes a date unambiguous.
  const day =
    /[a-z]{3}|^\d{4}\//i.test(text) && !isNaN(+parsed)
      ? `${parsed.getFullYear()}-${two(parsed.getMonth() + 1)}-${two(parsed.getDate())}`
      : "";
  const clock = /^(\d{1,2}):(\d\d) ?(?:([ap])\.?m\.?)?$/i.exec(text);
  const time = clock
    ? `${two(clock[3] ? (Number(clock[1]) % 12) + (/p/i.test(clock[3]) ? 12 : 0) : Number(clock[1]))}:${clock[2]}`
    : "";
  const readable =
    field.type === "range"
      ? text !== "" && !isNaN(Number(text))
      : field.type !== "color" || /^#[0-9a-f]{6}$/i.test(text);
  const value =
    [text, day, time]
      .map((each) => ((trial.value = each), trial.value))
      .find(Boolean) ?? "";
  if (!readable || (text && !value)) {
    /** @type {Record<string, string>} */
    const examples = {
      date: "2030-01-31",
      time: "14:30",
      "datetime-local": "2030-01-31T14:30",
      month: "2030-01",
      week: "2030-W05",
      color: "#3366cc",
      range: "5",
    };
    throw new Problem("format", {
      subject: labelOf(field),
      example: examples[field.type],
    });
  }
  takeFocus({ number });
  const changed = field.value !== value;
  field.value = value;
  expect({ number, kind: "unseen" });
  return {
    value,
    changed,
    atTop: field.type === "range" && Number(value) >= Number(field.max || 100),
  };
}

/**
 * For a value that the keys did not reach.
 * @param {{ number: number, value: string, always: boolean }} request
 */
function announceValue({ number, value, always }) {
  const field = /** @type {HTMLInputElement} */ (elementOf(number));
  if (field.value === value && !always) return;
  field.value = value;
  announce(field);
}

/** @param {{ number: number }} request The option. */
function announceChoice({ number }) {
  const option = /** @type {HTMLOptionElement} */ (elementOf(number));
  option.selected = true;
  announce(option.closest("select") ?? option);
}

/** @param {Element} control */
function announce(control) {
  for (const type of ["input", "change"])
    control.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

/** @param {{ number: number, text: string }} request */
function findOption({ number, text }) {
  const list = /** @type {HTMLSelectElement} */ (elementOf(number));
  const wanted = fold(text);
  const options = [...list.options].filter((option) => !option.hidden);
  const exact =
    options.find((option) => clean(option.label) === clean(text)) ??
    options.find((option) => fold(option.label) === wanted) ??
    options.find((option) => option.value === text);
  const partial = options.filter(
    (option) => wanted && fold(option.label).includes(wanted),
  );
  const option = exact ?? (partial.length === 1 ? partial[0] : null);
  if (!option)
    throw new Problem("noOption", {
      subject: labelOf(list),
      options: partial.length
        ? partial
            .slice(0, 40)
            .map((each) => clean(each.label))
            .join(" | ")
        : optionList(list, 40),
    });
  return numberOf(option);
}

/**
 * A closed list's options cannot be clicked. Placed just before the option, the list moves to it on its first letter.
 * @param {{ number: number }} request The option.
 */
function startChoosing({ number }) {
  const option = /** @type {HTMLOptionElement} */ (elementOf(number));
  const list = /** @type {HTMLSelectElement} */ (option.closest("select"));
  if (isDisabled(option))
    throw new Problem("disabled", { subject: labelOf(option) });
  if (option.selected) return { already: true, letter: null };
  // Leaving the list makes it forget the letters typed before.
  list.blur();
  list.focus({ preventScroll: true });
  list.selectedIndex = option.index - 1;
  expect({ number: numberOf(list), kind: "any" });
  return {
    already: false,
    letter:
      /^[^\s\p{Cs}\u{10000}-\u{10ffff}]/u.exec(option.label.trimStart())?.[0] ??
      null,
  };
}

/** @param {{ number: number }} request The option. */
function readChoice({ number }) {
  const option = /** @type {HTMLOptionElement} */ (elementOf(number));
  const shown = [...(option.closest("select")?.selectedOptions ?? [])].map(
    (each) => quote(clean(each.label)),
  );
  return {
    chosen: option.selected,
    reacted: expected?.changed ?? false,
    wanted: quote(clean(option.label)),
    holds: shown.join(", ") || "nothing",
  };
}

/** @param {{ number: number }} request The option. */
async function finishChoosing(request) {
  const calm = await isCalm();
  return { choice: readChoice(request), calm };
}

/**
 * A control as the outline would show it now.
 * @param {{ number: number }} request
 */
function showControl({ number }) {
  const element = elementOf(number);
  const label = labelOf(element);
  return { label, state: stateOf(element, label.role) };
}
