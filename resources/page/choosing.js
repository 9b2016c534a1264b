// Prepares a choice in a list, and reads back choices and ticks.

/* global Problem, chosenOptionsOf, clean, elementOf, expect, expected, fold,
   isCalm, isChecked, isDisabled, labelOf, numberOf, optionList, outcome,
   quote */
/* exported announce, announceChoice, findOption, finishChoosing,
   finishToggling, readChoice, startChoosing */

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
  if (option) return numberOf(option);

  const similar = partial.slice(0, 40).map((each) => clean(each.label));
  throw new Problem("noOption", {
    subject: labelOf(list),
    options: similar.length ? similar.join(" | ") : optionList(list, 40),
  });
}

/**
 * A closed list's options cannot be clicked. Placed just before the option, the list moves to it on its first letter.
 * @param {{ number: number }} request The option.
 */
function startChoosing({ number }) {
  const option = /** @type {HTMLOptionElement} */ (elementOf(number));
  const list = /** @type {HTMLSelectElement} */ (option.closest("select"));
  if (isDisabled(option)) {
    throw new Problem("disabled", { subject: labelOf(option) });
  }
  if (option.selected) return { already: true, letter: null };
  // Leaving the list makes it forget the letters typed before.
  list.blur();
  list.focus({ preventScroll: true });
  list.selectedIndex = option.index - 1;
  expect({ number: numberOf(list), kind: "stepping" });
  const letter = /^[^\s\p{Cs}\u{10000}-\u{10ffff}]/u.exec(
    option.label.trimStart(),
  );
  return { already: false, letter: letter?.[0] ?? null };
}

/** @param {{ number: number }} request The option. */
function readChoice({ number }) {
  const option = /** @type {HTMLOptionElement} */ (elementOf(number));
  const list = option.closest("select");
  return {
    chosen: option.selected,
    reacted: expected?.changed ?? false,
    wanted: quote(clean(option.label)),
    holds: (list && chosenOptionsOf(list)) || "nothing",
  };
}

/** @param {{ number: number }} request The option. */
async function finishChoosing(request) {
  const calm = await isCalm();
  return { choice: readChoice(request), calm };
}

/**
 * What came of a press on a checkbox or its like. If it set nothing off, its state comes too.
 * @param {{ number: number }} request
 */
async function finishToggling({ number }) {
  const delivery = outcome();
  const early = (await isCalm()) ? isChecked(elementOf(number)) : null;
  return { delivery, early };
}

/** @param {{ number: number }} request The option. */
function announceChoice({ number }) {
  const option = /** @type {HTMLOptionElement} */ (elementOf(number));
  option.selected = true;
  announce(option.closest("select") ?? option);
}

/** @param {Element} control */
function announce(control) {
  for (const type of ["input", "change"]) {
    control.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  }
}
