// Draws a reply, with its chips and sources.

import { make, nameAndRemark } from "./dom.js";
import { showSheet } from "./sheet.js";
import { picture } from "./link.js";
import { showStatus } from "./status.js";

const EXTERNAL_LINK = { target: "_blank", rel: "noreferrer" };

/**
 * @param {Reply} reply
 * @param {Step} step
 */
export function drawReply({ blocks, sources }, { status, details }) {
  const list =
    sources.length > 0 &&
    make(
      "details",
      {},
      make("summary", {}, `Sources (${sources.length})`),
      ...sources.map(drawSource),
    );
  const copy = status !== "Running" && drawCopyButton(details);
  return make("article", {}, ...blocks.map(drawBlock), list, copy);
}

/** @param {string} text */
function drawCopyButton(text) {
  const onclick = () =>
    navigator.clipboard.writeText(text).then(
      () => showStatus("Copied."),
      () =>
        showStatus(
          "This browser does not let the page copy. Select the text instead.",
        ),
    );
  return make("button", { className: "slight", onclick }, "Copy");
}

/**
 * @param {Block} block
 * @returns {HTMLElement}
 */
function drawBlock(block) {
  switch (block.kind) {
    case "paragraph":
      return make("p", {}, ...block.inlines.map(drawInline));
    case "heading":
      return make("h3", {}, ...block.inlines.map(drawInline));
    case "code":
      return make(
        "div",
        { className: "code" },
        make(
          "div",
          { className: "row" },
          make("small", { className: "grow" }, block.language),
          drawCopyButton(block.text),
        ),
        make("pre", {}, block.text),
      );
    case "quote":
      return make("blockquote", {}, ...block.blocks.map(drawBlock));
    case "list": {
      const items = block.items.map((item, index) =>
        make(
          "li",
          { className: classOfTask(block.ticks[index]) },
          ...item.map(drawBlock),
        ),
      );
      return block.start === null
        ? make("ul", {}, ...items)
        : make("ol", { start: block.start }, ...items);
    }
    case "table": {
      const table = make(
        "table",
        {},
        ...block.rows.map((row) => drawRow(row, block.columns)),
      );
      return make("div", { className: "table" }, table);
    }
    case "rule":
      return make("hr", {});
    case "picture":
      return picture(
        "web_picture",
        { address: block.address },
        { alt: block.label },
      );
  }
}

/** @param {boolean | null} isDone */
function classOfTask(isDone) {
  if (isDone === null) return "";
  return isDone ? "done" : "to-do";
}

/**
 * @param {Inline[][]} row
 * @param {string[]} columns Each one's alignment.
 */
function drawRow(row, columns) {
  const cells = row.map((cell, index) =>
    make("td", { className: columns[index] }, ...cell.map(drawInline)),
  );
  return make("tr", {}, ...cells);
}

/** @param {Inline} inline */
function drawInline(inline) {
  if (inline.kind === "chip") {
    const { site, sources } = inline;
    const onclick = () => showSheet(...sources.map(drawSource));
    return make(
      "button",
      { className: "chip", onclick },
      drawIcon(sources[0].address, site),
      sources.length > 1 ? `${site} +${sources.length - 1}` : site,
    );
  }
  const { strong, emphasis, struck, code, link } = inline.style;
  /** @type {Node} */
  let node = new Text(inline.text);
  if (code) node = make("code", {}, node);
  if (strong) node = make("strong", {}, node);
  if (emphasis) node = make("em", {}, node);
  if (struck) node = make("s", {}, node);
  if (link) node = make("a", { href: link, ...EXTERNAL_LINK }, node);
  return node;
}

/** @param {Source} source */
function drawSource({ title, address }) {
  const site = new URL(address).hostname.replace(/^www\./, "");
  return make(
    "a",
    { className: "entry", href: address, ...EXTERNAL_LINK },
    drawIcon(address, site),
    nameAndRemark(title, address),
  );
}

/**
 * Shows the site's first letter until its icon has loaded.
 * @param {string} address
 * @param {string} site
 */
function drawIcon(address, site) {
  const holder = make(
    "span",
    { className: "icon" },
    site.slice(0, 1).toUpperCase(),
  );
  const image = picture(
    "icon",
    { address: new URL(address).origin },
    { alt: "", onload: () => holder.replaceChildren(image) },
  );
  return holder;
}
