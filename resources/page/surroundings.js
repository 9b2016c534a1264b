// Gives the text next to a place in the page. It tells whether what stands there is a secret.

/* global squeeze */
/* exported contextAfter, contextBefore, textBeside */

const CONTEXT_CHARACTERS = 600;
/** A private key's heading may be this far up in the same text. */
const CONTEXT_IN_NODE = 4000;
const MOST_CONTEXT_NODES = 300;

/**
 * The text that shows before or after a node, with a line for each block.
 * @param {Node} node
 * @param {"before" | "after"} side
 * @param {number} most
 */
function textBeside(node, side, most) {
  const walker = document.createTreeWalker(
    node.getRootNode(),
    NodeFilter.SHOW_TEXT,
  );
  let start = node;
  while (side === "after" && start.lastChild) start = start.lastChild;
  walker.currentNode = start;

  let text = "";
  let lastBlock = blockAround(node);
  for (let count = 0; count < MOST_CONTEXT_NODES; count++) {
    const next = side === "after" ? walker.nextNode() : walker.previousNode();
    if (!next || text.length >= most) break;
    if (!next.parentElement?.checkVisibility()) continue;
    const words = squeeze(next.nodeValue ?? "");
    const block = words.trim() ? blockAround(next) : lastBlock;
    const edge = block === lastBlock ? "" : "\n";
    lastBlock = block;
    text = side === "after" ? text + edge + words : words + edge + text;
  }
  const kept = side === "after" ? text.slice(0, most) : text.slice(-most);
  return kept.replace(/ *\n\s*/g, "\n").replace(/ +/g, " ");
}

/** @param {Node} node */
function blockAround(node) {
  let element = node instanceof Element ? node : node.parentElement;
  while (element && getComputedStyle(element).display === "inline") {
    element = element.parentElement;
  }
  return element;
}

/**
 * What stands before and after a piece in its own node, which may run over many lines.
 * @param {Piece} piece
 */
function restOfNode({ text, node }) {
  const whole = squeeze(node?.data ?? "");
  const own = squeeze(text).trim();
  const start = Math.max(0, whole.indexOf(own));
  const end = start + own.length;
  return {
    before: whole.slice(Math.max(0, start - CONTEXT_IN_NODE), start),
    after: whole.slice(end, end + CONTEXT_CHARACTERS),
  };
}

/**
 * Errand does not show such an entry, and only looks in it for the label or the rest of a secret.
 * @param {Piece[]} pieces
 * @returns {Shown[]}
 */
function contextBefore(pieces) {
  const first = pieces.find((piece) => piece.node || piece.role);
  if (!first) return [];
  const node = first.node ?? first.element;
  const earlier = textBeside(node, "before", CONTEXT_CHARACTERS);
  return [{ context: (earlier + restOfNode(first).before).trim() }];
}

/**
 * @param {Piece[]} pieces
 * @returns {Shown[]}
 */
function contextAfter(pieces) {
  const last = pieces.findLast((piece) => piece.node || piece.role);
  if (!last) return [];
  const later = textBeside(last.node ?? last.element, "after", 300);
  return [{ context: (restOfNode(last).after + later).trim() }];
}
