// What follows a session's steps, and the sheet with its sites.

import { byId, fill, make, nameAndRemark } from "./dom.js";
import { closeSheet, showSheet } from "./sheet.js";
import { send } from "./link.js";
import { goTo } from "./place.js";

/** @param {Session | undefined} session The footer is empty when no session is shown. */
export function drawFooter(session) {
  const browsers = session?.browsers.map((browser) =>
    drawBrowser(session.id, browser),
  );
  const downloads =
    session?.browsers.flatMap((browser) => browser.downloads) ?? [];
  fill(
    byId("browsers"),
    session?.offersGoingOn && drawStopped(session),
    ...(browsers ?? []),
  );
  const retry = () => send("retry", { session: session?.id });
  const tryAgain = () => send("try_again", { session: session?.id });
  const canTryAgain =
    session?.conversation && !session.busy && !session.canRetry;
  const cancel = () => send("cancel", { session: session?.id });
  fill(
    byId("tail"),
    canTryAgain &&
      make("button", { className: "slight", onclick: tryAgain }, "↻ Try again"),
    downloads.length > 0 && make("h2", {}, "Downloads, on the computer"),
    ...downloads.map((name) => make("div", { className: "line" }, name)),
    session?.busy &&
      make(
        "div",
        { className: "row" },
        make("small", { className: "grow" }, "Working…"),
        make("button", { onclick: cancel }, "Cancel"),
      ),
    session?.canRetry && make("button", { onclick: retry }, "Retry"),
  );
  byId("to-sites").hidden = !session?.live;
  byId("to-sites").onclick = () => session && showSites(session);
}

/** @param {Session} session */
function drawStopped({ id }) {
  const onclick = () => send("let_go_on", { session: id });
  return make(
    "div",
    { className: "row notice" },
    make("span", { className: "grow stopped" }, "You stopped this agent."),
    make("button", { onclick }, "Let it go on"),
  );
}

/**
 * @param {number} session
 * @param {Browser} browser
 */
function drawBrowser(session, { name, title, address, driver, closed }) {
  if (closed) return make("small", {}, `The browser has closed: ${closed}.`);
  return make(
    "button",
    { className: "entry", onclick: () => goTo(session, { session, name }) },
    nameAndRemark(title || address, driver),
    make("span", { className: "waits" }, "Watch"),
  );
}

/** @param {Session} session */
function showSites({ id, allowed, ...lists }) {
  /** @type {(type: string, fields: object) => void} */
  const change = (type, fields) => {
    closeSheet();
    send(type, { session: id, ...fields });
  };
  /** @type {(name: "only" | "never") => HTMLInputElement} */
  const field = (name) =>
    make("input", {
      id: name,
      value: lists[name].join(", "),
      placeholder: "example.org",
      autocapitalize: "off",
    });
  const [only, never] = [field("only"), field("never")];
  const save = () => change("sites", { only: only.value, never: never.value });
  /** @type {(address: string) => HTMLElement} */
  const drawAddress = (address) =>
    make(
      "div",
      { className: "entry" },
      make("div", { className: "grow line" }, address),
      make(
        "button",
        { onclick: () => change("disallow", { address }) },
        "Take back",
      ),
    );
  showSheet(
    allowed.length > 0 && make("h2", {}, "Local addresses that you allowed"),
    ...allowed.map(drawAddress),
    make("h2", {}, "For this session, on top of Settings"),
    make("label", { className: "entry wide" }, "Only these sites", only),
    make("label", { className: "entry wide" }, "Never these sites", never),
    make("p", {}, make("button", { className: "main", onclick: save }, "Save")),
  );
}
