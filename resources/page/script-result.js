// Turns the value of an agent's script into JSON. It runs by itself, beside the page's own code.

/* exported scriptResultAsJson */

/** @this {unknown} */
async function scriptResultAsJson() {
  // Other tools take a function where Errand takes an expression.
  const value = await (typeof this === "function" ? this() : this);
  /** @type {unknown[]} The objects that the one being written lies in. */
  const around = [];
  /**
   * @this {unknown}
   * @param {string} _
   * @param {unknown} each
   */
  function plain(_, each) {
    if (typeof each === "bigint" || typeof each === "symbol") {
      return String(each);
    }
    if (typeof each === "function") return `function ${each.name}`;
    if (typeof each !== "object" || each === null) return each;
    if (each instanceof Element) return each.outerHTML.slice(0, 1000);
    if (each instanceof Node || each instanceof Error || each === window) {
      return String(each);
    }

    around.length = around.lastIndexOf(this) + 1;
    if (around.includes(each)) return "(circular)";
    let written = each;
    if (each instanceof Map) written = Object.fromEntries(each);
    else if (Symbol.iterator in each && !Array.isArray(each)) {
      written = [.../** @type {Iterable<unknown>} */ (each)];
    }
    around.push(each, written);
    return written;
  }
  return (JSON.stringify(value, plain) ?? "undefined").slice(0, 1000000);
}
