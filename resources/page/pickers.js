// Sets the fields that take no typed text: dates, times, colours and sliders.

/* global Problem, announce, elementOf, expect, labelOf, takeFocus */
/* exported announceValue, presetValue */

/** @type {Record<string, string>} */
const EXAMPLE_VALUES = {
  date: "2030-01-31",
  time: "14:30",
  "datetime-local": "2030-01-31T14:30",
  month: "2030-01",
  week: "2030-W05",
  color: "#3366cc",
  range: "5",
};

/**
 * Sets a date, time, colour or slider without the page noticing. Real keys then step away from it and back.
 * @param {{ number: number, text: string }} request
 */
function presetValue({ number, text }) {
  const field = /** @type {HTMLInputElement} */ (elementOf(number));
  const value = acceptedValue(field, text);
  if (!isReadable(field, text) || (text && !value)) {
    throw new Problem("format", {
      subject: labelOf(field),
      example: EXAMPLE_VALUES[field.type],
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
 * A slider and a colour field turn any text into some value, so theirs is checked beforehand.
 * @param {HTMLInputElement} field
 * @param {string} text
 */
function isReadable(field, text) {
  if (field.type === "range") return text !== "" && !isNaN(Number(text));
  if (field.type === "color") return /^#[0-9a-f]{6}$/i.test(text);
  return true;
}

/**
 * The first reading of the text that a copy of the field accepts, or "".
 * @param {HTMLInputElement} field
 * @param {string} text
 */
function acceptedValue(field, text) {
  const copy = /** @type {HTMLInputElement} */ (field.cloneNode());
  for (const value of [text, asDate(text), asTime(text)]) {
    copy.value = value;
    if (copy.value) return copy.value;
  }
  return "";
}

/** @param {string} text */
function asDate(text) {
  // Only a month's name or a leading year makes a date unambiguous.
  if (!/[a-z]{3}|^\d{4}\//i.test(text)) return "";
  const date = new Date(text);
  if (isNaN(date.getTime())) return "";

  const month = twoDigits(date.getMonth() + 1);
  return `${date.getFullYear()}-${month}-${twoDigits(date.getDate())}`;
}

/** @param {string} text */
function asTime(text) {
  const match = /^(\d{1,2}):(\d\d) ?(?:([ap])\.?m\.?)?$/i.exec(text);
  if (!match) return "";

  const [, hours, minutes, halfOfDay] = match;
  let hour = Number(hours);
  if (halfOfDay) hour = (hour % 12) + (/p/i.test(halfOfDay) ? 12 : 0);
  return `${twoDigits(hour)}:${minutes}`;
}

/** @param {number} number */
function twoDigits(number) {
  return String(number).padStart(2, "0");
}

/**
 * Sets a value that the keys did not reach, and tells the page. Returns whether it had to.
 * @param {{ number: number, value: string, always: boolean }} request
 */
function announceValue({ number, value, always }) {
  const field = /** @type {HTMLInputElement} */ (elementOf(number));
  if (field.value === value && !always) return false;
  field.value = value;
  announce(field);
  return true;
}
