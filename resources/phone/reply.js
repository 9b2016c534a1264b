// Draws a reply, with its chips and sources.

import { lines, make, showSheet } from "./dom.js";
import { picture } from "./link.js";

const OUTSIDE = { target: "_blank", rel: "noreferrer" };

/** @param {Reply} reply */
export function drawReply({ blocks, sources }) {
  const list =
    sources.length > 0 &&
    make(
      "details",
      {},
      make("summary", {}, `Sources (${sources.length})`),
      ...sources.map(drawSource),
    );
  return make("article", {}, ...blocks.map(drawBlock), list);
}

/**
 * @param {Block} block
 * @returns {HTMLElement}
 */
function drawBlock(block) {
  switch (block.kind) {
    case "paragraph":
    case "heading":
      return make(
        block.kind === "heading" ? "h3" : "p",
        {},
        ...block.inlines.map(drawInline),
      );
    case "code":
      return make("pre", {}, block.text);
    case "quote":
      return make("blockquote", {}, ...block.blocks.map(drawBlock));
    case "list": {
      const items = block.items.map((item) =>
        make("li", {}, ...item.map(drawBlock)),
      );
      return block.start === null
        ? make("ul", {}, ...items)
        : make("ol", { start: block.start }, ...items);
    }
    case "table": {
      const rows = block.rows.map((row) =>
        make(
          "tr",
          {},
          ...row.map((cell) => make("td", {}, ...cell.map(drawInline))),
        ),
      );
      return make("div", { className: "table" }, make("table", {}, ...rows));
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

/** @param {Inline} inline */
function drawInline(inline) {
  if (inline.kind === "chip") {
    const { site, sources } = inline;
    const onclick = () => showSheet(...sources.map(drawSource));
    return make(
      "button",
      { className: "chip", onclick },
      icon(sources[0].address, site),
      sources.length > 1 ? `${site} +${sources.length - 1}` : site,
    );
  }
  const { strong, emphasis, struck, code, link } = inline.style;
  /** @type {[boolean, "strong" | "em" | "s" | "code"][]} */
  const marks = [
    [code, "code"],
    [strong, "strong"],
    [emphasis, "em"],
    [struck, "s"],
  ];
  const words = marks.reduce(
    (inner, [applies, tag]) => (applies ? make(tag, {}, inner) : inner),
    /** @type {Node} */ (new Text(inline.text)),
  );
  return link ? make("a", { href: link, ...OUTSIDE }, words) : words;
}

/** @param {Source} source */
function drawSource({ title, address }) {
  return make(
    "a",
    { className: "entry", href: address, ...OUTSIDE },
    icon(address, new URL(address).hostname.replace(/^www\./, "")),
    lines(title, address),
  );
}

/**
 * @param {string} address
 * @param {string} site
 */
function icon(address, site) {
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
