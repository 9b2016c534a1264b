// Builds elements. Text only ever becomes text nodes, so nothing from a page or an agent is read as HTML.

/**
 * A child that is false, null, undefined or empty is left out.
 * @typedef {Node | string | false | null | undefined} Child
 */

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
 * Replaces the children. Those that are already in place stay untouched, and so keep the focus.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  /** @type {Node[]} */
  const wanted = [];
  for (const child of children) {
    if (child) wanted.push(typeof child === "string" ? new Text(child) : child);
  }
  for (const old of [...parent.childNodes]) {
    if (!wanted.includes(old)) old.remove();
  }
  for (const [index, child] of wanted.entries()) {
    const present = parent.childNodes[index] ?? null;
    if (present !== child) parent.insertBefore(child, present);
  }
}

/**
 * An element of index.html. It is typed as an input, so that callers can read a value without a cast.
 * @param {string} id
 */
export function byId(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/**
 * A name over a remark, each on one line.
 * @param {string} name
 * @param {Child} remark
 */
export function nameAndRemark(name, remark) {
  return make(
    "div",
    { className: "grow" },
    make("div", { className: "line" }, name),
    make("small", { className: "line" }, remark),
  );
}
