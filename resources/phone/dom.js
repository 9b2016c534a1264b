// Builds elements. Words only ever become text nodes.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, ...children);
  return element;
}

/**
 * Children that are in place already stay untouched, and so keep the focus.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const wanted = children.flatMap((child) =>
    child ? [typeof child === "string" ? new Text(child) : child] : [],
  );
  for (const old of [...parent.childNodes])
    if (!wanted.includes(old)) old.remove();
  wanted.forEach(
    (child, place) =>
      parent.childNodes[place] === child ||
      parent.insertBefore(child, parent.childNodes[place] ?? null),
  );
}

/** @param {string} id */
export function part(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/**
 * A name over a remark, each on one line.
 * @param {string} name
 * @param {Child} remark
 */
export function lines(name, remark) {
  return make(
    "div",
    { className: "grow" },
    make("div", { className: "line" }, name),
    make("small", { className: "line" }, remark),
  );
}

/** @param {Child[]} children */
export function showSheet(...children) {
  const sheet = /** @type {HTMLDialogElement} */ (
    document.querySelector("dialog")
  );
  fill(
    sheet,
    ...children,
    make("div", {}, make("button", { onclick: () => sheet.close() }, "Close")),
  );
  sheet.showModal();
}
