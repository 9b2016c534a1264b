// What slides over the screen. It has an entry in the browser's history, so that Back closes only it.

import { fill, make } from "./dom.js";
import { place } from "./place.js";

const sheet = /** @type {HTMLDialogElement} */ (
  document.querySelector("dialog")
);

/**
 * Shows these over the page, with a button that closes them.
 * @param {import("./dom.js").Child[]} children
 */
export function showSheet(...children) {
  fill(
    sheet,
    ...children,
    make("div", {}, make("button", { onclick: closeSheet }, "Close")),
  );
  if (sheet.open) return;
  sheet.showModal();
  if (history.state?.isSheet) return;
  history.pushState(
    { ...place(), depth: place().depth + 1, isSheet: true },
    "",
  );
}

export function closeSheet() {
  if (sheet.open && history.state?.isSheet) history.back();
  sheet.close();
}

sheet.onclick = (/** @type {MouseEvent} */ { target, clientY }) => {
  if (target === sheet && clientY < sheet.getBoundingClientRect().top)
    closeSheet();
};
sheet.oncancel = closeSheet;
addEventListener("popstate", () => sheet.close());
