// The connection to the hub, which comes back by itself.

import { make } from "./dom.js";

const PING_MS = 5_000;
const SILENCE_MS = 15_000;
const PICTURES_KEPT = 200;

const messages = new EventTarget();
/** @type {Map<string, PromiseWithResolvers<string | null>>} */
const pictures = new Map();
/** @type {WebSocket | undefined} */
let socket;
let code = "";
let heardAt = 0;
let isWelcome = false;

/**
 * @template {keyof Messages} Type
 * @param {Type} type
 * @param {(message: Messages[Type]) => void} listener
 */
export function on(type, listener) {
  messages.addEventListener(type, (event) =>
    listener(/** @type {CustomEvent} */ (event).detail),
  );
}

/**
 * @param {string} type
 * @param {object} [fields]
 */
export function send(type, fields) {
  if (isWelcome) socket?.send(JSON.stringify({ type, ...fields }));
}

/** @param {{type: string}} detail */
function tell(detail) {
  messages.dispatchEvent(new CustomEvent(detail.type, { detail }));
}

function connect() {
  const token = localStorage.getItem("token");
  drop();
  if (!code && !token) return tell({ type: "refused" });
  const name = /iPhone|iPad|Android/.exec(navigator.userAgent)?.[0] ?? "Phone";
  const opening = (socket = new WebSocket(`wss://${location.host}/socket`));
  heardAt = Date.now();
  opening.onopen = () =>
    opening.send(
      JSON.stringify(
        code ? { type: "pair", code, name } : { type: "hello", token },
      ),
    );
  opening.onmessage = ({ data }) => {
    heardAt = Date.now();
    tell(JSON.parse(data));
  };
  opening.onclose = () => {
    drop();
    tell({ type: "lost" });
  };
}

function drop() {
  if (socket) Object.assign(socket, { onclose: null, onmessage: null }).close();
  [socket, isWelcome] = [undefined, false];
}

function check() {
  if (socket && Date.now() - heardAt < SILENCE_MS) return send("ping");
  if (socket) tell({ type: "lost" });
  connect();
}

export function start() {
  code = location.hash.slice(1);
  history.replaceState(null, "", "/");
  connect();
}

/**
 * An image that fills itself from the hub, so that the phone asks nobody else.
 * @param {"picture" | "web_picture" | "icon"} type
 * @param {object} which
 * @param {Partial<HTMLImageElement>} properties
 */
export function picture(type, which, properties) {
  const id = JSON.stringify([type, which]);
  const image = make("img", { hidden: true, ...properties });
  if (!pictures.has(id)) {
    if (pictures.size >= PICTURES_KEPT)
      pictures.delete([...pictures.keys()][0]);
    pictures.set(id, Promise.withResolvers());
    send(type, { id, ...which });
  }
  pictures
    .get(id)
    ?.promise.then(
      (src) => src && Object.assign(image, { src, hidden: false }),
    );
  return image;
}

on("picture", ({ id, address }) => pictures.get(id)?.resolve(address));
on("welcome", ({ token }) => {
  localStorage.setItem("token", token);
  [code, isWelcome] = ["", true];
  pictures.clear();
});
on("refused", () => {
  if (!socket) return;
  // A used code leaves an earlier pairing as it was.
  if (!code) localStorage.removeItem("token");
  code = "";
  connect();
});
setInterval(check, PING_MS);
addEventListener("online", check);
addEventListener("hashchange", start);
document.addEventListener("visibilitychange", check);
