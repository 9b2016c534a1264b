// Refuses a step whose number and name mean different elements.

/* global Problem, fold, identify, isShort, isWithin, elementOf, labelOf, locate */
/* exported checkName */

const NAMING_ATTRIBUTES = ["aria-label", "title", "placeholder", "name", "id"];

/**
 * @param {string} name
 * @param {Element} numbered The element with the step's number.
 * @param {Element} target The field that it stands for, or the same element.
 */
function checkName(name, numbered, target) {
  const { role, name: ownName } = identify(target);
  const wanted = bareName(name, role);
  const own = [numbered, target]
    .flatMap(namesOf)
    .map((each) => bareName(each, role));
  if (!wanted || own.includes(wanted)) return;

  const { candidates } = locate({ name: wanted, prefers: "any" });
  const leadsHere = candidates.some(({ number }) => {
    const found = elementOf(number);
    return isWithin(found, numbered) || isWithin(target, found);
  });
  if (leadsHere) return;

  const isAnothersName = candidates.some(
    ({ label }) => bareName(label.name ?? "", role) === wanted,
  );
  // Words for a control that has no name can only describe it.
  const mayFit = !ownName || own.some((each) => each.includes(wanted));
  if (isAnothersName || !mayFit) {
    throw new Problem("misnamed", { subject: labelOf(target), name });
  }
}

/** @param {Element} element */
function namesOf(element) {
  return [
    identify(element).name,
    isShort(element, 400) ? (element.textContent ?? "") : "",
    ...NAMING_ATTRIBUTES.map((name) => element.getAttribute(name) ?? ""),
  ];
}

/**
 * Agents write a name as the outline does, `button "Save"`, or in their own words, "Save button".
 * @param {string} name
 * @param {string} role
 */
function bareName(name, role) {
  const words = fold(name)
    .replace(/^\[\d+\]|['…:*]/g, "")
    .trim()
    .split(" ");
  const isRole = (/** @type {string | undefined} */ word) =>
    words.length > 1 &&
    [role, "field", "input", "button", "link"].includes(word ?? "");
  if (isRole(words[0])) words.shift();
  if (isRole(words.at(-1))) words.pop();
  return words.join(" ");
}
