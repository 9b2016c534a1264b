// The ways to read a page: its outline, text, links and images, and searches in it.

/** @typedef {string | { withPassword: string } | { frame: number, name: string }} Shown A line, one with a password field, or the place of a frame's lines. */

/** A page with more elements than this is compared, before and after a step, only where it is in view. */
const SMALL_PAGE = 3000;
const MOST_MATCHES = 40;

/** @type {{ walk: Walk, view: string, listed: Set<string> } | null} */
let reading = null;

/**
 * @param {Piece} piece
 * @param {boolean} seen Whether the agent will see it.
 */
function showPiece({ text, element, role }, seen) {
  if (!role) return text;
  if (role === "image" && !numbers.has(element))
    return ` image ${quote(text)} `;
  if (seen && role !== "region" && role !== "image") remember(element, text);
  const state =
    role === "region"
      ? `(scrolls: ${scrollHint(element, getComputedStyle(element))})`
      : stateOf(element, role);
  return ` [${numberOf(element)}] ${role} ${quote(text)} ${state} `;
}

/**
 * @param {Line} line
 * @param {boolean} seen
 * @returns {Shown}
 */
function showLine({ prefix, pieces, preformatted, frame }, seen = true) {
  if (frame)
    return {
      frame: numberOf(frame),
      name: cut(givenNameOf(frame) || clean(frame.getAttribute("title")), 60),
    };
  const text = pieces.map((piece) => showPiece(piece, seen)).join("");
  const shown =
    prefix +
    (preformatted ? text.trimEnd() : text.replace(/ {2,}/g, " ").trim());
  const hasPassword = pieces.some((piece) => piece.role === "password");
  return hasPassword ? { withPassword: shown } : shown;
}

/**
 * @param {Line} line
 * @param {string} view
 * @param {Set<string>} listed
 * @returns {Shown[]}
 */
function showInView(line, view, listed) {
  if (line.frame || view === "outline" || view === "text")
    return [showLine(line)];
  return line.pieces.flatMap(({ text, element, role }) => {
    const image =
      view === "images" &&
      element instanceof HTMLImageElement &&
      role === "image"
        ? element
        : null;
    const link =
      view === "links" && role === "link"
        ? URL.parse(element.getAttribute("href") ?? "", document.baseURI)
        : null;
    const whole = image ? image.currentSrc || image.src : link?.href;
    if (!whole || whole.startsWith("javascript:")) return [];
    const address =
      whole.startsWith("data:") || whole.length > 2000
        ? shortAddress(whole)
        : whole;
    if (listed.has(text + whole)) return [];
    listed.add(text + whole);
    const size = image
      ? ` ${image.naturalWidth || image.width}×${image.naturalHeight || image.height}`
      : "";
    return [
      `[${numberOf(element)}] ${role} ${quote(text)}${size} → ${address}`,
    ];
  });
}

/** @param {{ view: string, budget: number, fresh: boolean }} request */
function read({ view, budget, fresh }) {
  if (fresh || !reading) {
    const walk = new Walk({
      controls: view !== "text",
      listeners: view === "outline",
      images: view === "images",
    });
    reading = { walk, view, listed: new Set() };
  }
  const { walk, listed } = reading;
  const lines = walk
    .take(budget)
    .flatMap((line) => showInView(line, view, listed));
  return { lines, done: walk.done };
}

/** @param {{ inView: boolean, seen: boolean, budget: number }} request */
function snapshot({ inView, seen, budget }) {
  const large =
    document.getElementsByTagName("*").item(SMALL_PAGE) !== null ||
    !isShort(document.documentElement, budget / 2);
  const walk = new Walk({ inView: inView || large });
  return {
    lines: walk.take(budget).map((line) => showLine(line, seen)),
    whole: walk.done && !inView && !large,
    scrolled: scrollY,
    restyled: seen ? restyled.splice(0) : [],
  };
}

/**
 * Every line that may hold these words.
 * @param {string} wanted Folded.
 */
function linesToSearch(wanted) {
  return new Walk({ listeners: false, skips: skipsFor(wanted) }).take(Infinity);
}

/**
 * Styles are what makes a walk slow, so on a large page a first pass without them rules most blocks out.
 * @param {string} wanted
 * @returns {(element: Element) => boolean}
 */
function skipsFor(wanted) {
  const word = (wanted.match(/[a-z0-9]+/g) ?? []).reduce(
    (longest, each) => (each.length > longest.length ? each : longest),
    "",
  );
  if (
    !word ||
    !document.getElementsByTagName("*").item(SMALL_PAGE) ||
    askPage("closedRoots")
  )
    return () => false;
  const pattern = new RegExp([...word].join("[\\u00ad\\u200b]?"), "i");
  /** @type {Set<Element>} Elements at or above something whose name is not in the page's text. */
  const kept = new Set();
  for (const element of document.querySelectorAll("*")) {
    const tag = element.localName;
    const hides =
      element.shadowRoot ||
      tag.includes("-") ||
      /^(input|select|textarea|button|iframe|frame)$/.test(tag) ||
      element.hasAttribute("aria-labelledby");
    const named = () =>
      pattern.test(
        `${element.getAttribute("aria-label") ?? ""} ${element.getAttribute("alt") ?? ""} ${element.getAttribute("title") ?? ""}`,
      );
    if (hides || named())
      for (
        let each = /** @type {Element | null} */ (element);
        each && !kept.has(each);
        each = each.parentElement
      )
        kept.add(each);
  }
  return (element) =>
    !kept.has(element) &&
    element.getRootNode() === document &&
    !pattern.test(element.textContent ?? "");
}

/**
 * The plain text of a line, and the smallest element that holds the words, if it has them.
 * @param {Line} line
 * @param {string} wanted
 */
function textMatch({ pieces }, wanted) {
  const joined = (/** @type {Piece[]} */ some) =>
    fold(
      some
        .map((piece) => (piece.role ? ` ${piece.text} ` : piece.text))
        .join(""),
    );
  if (!joined(pieces).includes(wanted)) return null;
  let [from, to] = [0, pieces.length];
  while (to - from > 1 && joined(pieces.slice(from + 1, to)).includes(wanted))
    from++;
  while (to - from > 1 && joined(pieces.slice(from, to - 1)).includes(wanted))
    to--;
  if (to - from === 1 && pieces[from].role) return null;
  const holder = closest(
    pieces[from].element,
    (each) =>
      isWithin(pieces[to - 1].element, each) &&
      getComputedStyle(each).display !== "contents",
  );
  return (
    holder && {
      element: holder,
      exact: joined(pieces.slice(from, to)) === wanted,
      from,
    }
  );
}

/**
 * @param {Piece} piece
 * @param {string} wanted
 * @returns {"exact" | "partial" | null}
 */
function controlMatch({ text, element, role }, wanted) {
  if (!role) return null;
  const others =
    role === "region"
      ? []
      : [
          element.hasAttribute("aria-label") ? faceOf(element) : "",
          element.getAttribute("placeholder") ?? "",
        ];
  const names = [text, ...others].map(fold);
  // Labels end in a colon or a star that nobody means as part of the name.
  if (
    names.some(
      (name) => name === wanted || name.replace(/[\s:*]+$/, "") === wanted,
    )
  )
    return "exact";
  return names.some((name) => name.includes(wanted)) ? "partial" : null;
}

/**
 * The options of a closed list are not in the outline, but they can be found.
 * @param {Piece} piece
 * @returns {Piece[]}
 */
function optionsOf({ element, role }) {
  if (!role || !(element instanceof HTMLSelectElement)) return [];
  return [...element.options]
    .filter((option) => !option.hidden)
    .map((option) => ({
      text: clean(option.label),
      element: option,
      role: "option",
    }));
}

/** @param {{ words: string }} request */
function findWords({ words }) {
  const wanted = fold(words);
  /** @type {Shown[]} */
  const lines = [];
  let more = 0;
  for (const line of linesToSearch(wanted)) {
    if (line.frame) lines.push(showLine(line));
    const controls = line.pieces.filter((piece) => controlMatch(piece, wanted));
    const options = line.pieces
      .flatMap(optionsOf)
      .filter((piece) => controlMatch(piece, wanted))
      .slice(0, MOST_MATCHES);
    const text = controls.length ? null : textMatch(line, wanted);
    if (!controls.length && !text && !options.length) continue;
    if (lines.length >= MOST_MATCHES) {
      more++;
      continue;
    }
    for (const { element } of controls) numberOf(element);
    const at = text?.from ?? Math.max(0, line.pieces.indexOf(controls[0]));
    const size = line.pieces.reduce(
      (sum, piece) => sum + piece.text.length + (piece.role ? CONTROL_SIZE : 0),
      0,
    );
    const near =
      size > 400
        ? line.pieces.filter(
            (piece, index) =>
              Math.abs(index - at) <= 3 || controls.includes(piece),
          )
        : line.pieces;
    const prefix = text
      ? `[${numberOf(text.element)}] text: ${line.prefix}`
      : line.prefix;
    lines.push(showLine({ prefix, pieces: [...near, ...options] }));
  }
  return { lines, more };
}

/**
 * The elements that a name may mean. A lower rank is a better match.
 * @param {{ name: string, prefers: string }} request
 */
function locate({ name, prefers }) {
  const wanted = fold(name);
  /** @type {Map<Element, number>} */
  const ranks = new Map();
  const lines = linesToSearch(wanted);
  const modal = openModal();
  /** @type {(element: Element, exact: boolean, kind: number) => void} */
  const rank = (element, exact, kind) => {
    const behind = modal && !isWithin(element, modal) ? 1 : 0;
    if (!ranks.has(element))
      ranks.set(element, (exact ? 0 : 10) + kind * 2 + behind);
  };
  for (const line of lines) {
    for (const piece of [...line.pieces, ...line.pieces.flatMap(optionsOf)]) {
      const match = controlMatch(piece, wanted);
      const lesser =
        piece.role === "region" ||
        piece.role === "image" ||
        piece.element.localName === "option";
      if (match)
        rank(
          piece.element,
          match === "exact",
          suits(piece, prefers) ? 0 : lesser ? 2 : 1,
        );
    }
    const text = textMatch(line, wanted);
    if (text)
      rank(
        ranks.size < MOST_MATCHES ? controlShowing(text.element) : text.element,
        text.exact,
        3,
      );
  }
  const best = Math.min(...new Set(ranks.values()));
  // Of a control inside another of the same name, the inner one is meant.
  const alike = [...ranks.keys()].filter(
    (element) => ranks.get(element) === best,
  );
  const sameCase = alike
    .slice(0, MOST_MATCHES)
    .filter((element) => nameOf(element) === clean(name));
  const tied =
    sameCase.length && alike.length <= MOST_MATCHES ? sameCase : alike;
  const chosen =
    tied.length > MOST_MATCHES
      ? tied
      : tied.filter(
          (element) =>
            !tied.some(
              (other) => other !== element && isWithin(other, element),
            ),
        );
  const candidates = chosen.slice(0, 8).map((element) => {
    const row = rowOf(element);
    const address =
      roleOf(element) === "link" &&
      element instanceof HTMLAnchorElement &&
      !element.getAttribute("href")?.startsWith("#")
        ? element.href
        : "";
    return {
      number: numberOf(element),
      rank: best,
      label: labelOf(element),
      row: row && markOf(row),
      address: address.startsWith("http") ? address : "",
    };
  });
  return {
    candidates,
    count: chosen.length,
    frames: lines.flatMap((line) => (line.frame ? [numberOf(line.frame)] : [])),
  };
}

/**
 * The control whose only words these are, or the words' own element.
 * @param {Element} words
 */
function controlShowing(words) {
  const control = controlAround(words);
  return clean(control.textContent) === clean(words.textContent) &&
    !isTextField(control)
    ? control
    : words;
}

/**
 * @param {Piece} piece
 * @param {string} action
 */
function suits({ element, role }, action) {
  if (action === "type") return isTextField(element);
  if (action === "select") return role === "combobox" || role === "listbox";
  if (action === "option")
    return (
      /^(option|menuitem)/.test(role ?? "") && element.localName !== "option"
    );
  return (
    (action === "scroll" && role === "region") ||
    (action === "upload" && role === "file")
  );
}

/** The page as it stands, for a browser that is closed afterwards. Shadow trees are written in place of their hosts' children. */
function markup() {
  const inert = document.implementation.createHTMLDocument();
  /** @type {(node: Node) => Node} */
  const copy = (node) => {
    const made = inert.importNode(node, false);
    if (
      !(node instanceof Element) ||
      node.matches("script:not([type*=json]), style")
    )
      return made;
    const children =
      node instanceof HTMLDetailsElement ? node.childNodes : childrenOf(node);
    const isHidden =
      node.closest("body") &&
      getComputedStyle(node).display === "none" &&
      node.localName !== "script";
    if (!isHidden) for (const child of children) made.appendChild(copy(child));
    return made;
  };
  return /** @type {Element} */ (
    copy(document.documentElement)
  ).outerHTML.slice(0, 10_000_000);
}
