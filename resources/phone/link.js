// The connection to the hub, which reconnects by itself.

import { make } from "./dom.js";

const PING_MS = 5_000;
/** A hub that has sent nothing for this long counts as lost. */
const SILENCE_MS = 15_000;
const PICTURES_KEPT = 200;

const messages = new EventTarget();
/** @type {Map<string, PromiseWithResolvers<string | null>>} */
const pictures = new Map();
/** @type {WebSocket | undefined} */
let socket;
/** The code from the address that was scanned. It is emptied once the hub has answered it. */
let pairingCode = "";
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
 * Sends what the person has asked for, or says that it cannot.
 * @param {string} type
 * @param {object} [fields]
 */
export function send(type, fields) {
  if (isWelcome) sendIfConnected(type, fields);
  else
    dispatch({ type: "failed", cause: "Not connected, so that was not done." });
}

/**
 * This is for what is asked for again after each new connection.
 * @param {string} type
 * @param {object} [fields]
 */
export function sendIfConnected(type, fields) {
  if (isWelcome) socket?.send(JSON.stringify({ type, ...fields }));
}

export function isConnected() {
  return isWelcome;
}

/**
 * Passes a message to the listeners for its type.
 * @param {{type: string, cause?: string}} detail
 */
export function dispatch(detail) {
  messages.dispatchEvent(new CustomEvent(detail.type, { detail }));
}

function connect() {
  const token = localStorage.getItem("token");
  disconnect();
  if (!pairingCode && !token) {
    dispatch({ type: "refused" });
    return;
  }
  const name = /iPhone|iPad|Android/.exec(navigator.userAgent)?.[0] ?? "Phone";
  const opening = new WebSocket(`wss://${location.host}/socket`);
  socket = opening;
  heardAt = Date.now();
  opening.onopen = () => {
    const greeting = pairingCode
      ? { type: "pair", code: pairingCode, name }
      : { type: "hello", token };
    opening.send(JSON.stringify(greeting));
  };
  opening.onmessage = ({ data }) => {
    heardAt = Date.now();
    dispatch(JSON.parse(data));
  };
  opening.onclose = () => {
    disconnect();
    dispatch({ type: "lost" });
  };
}

function disconnect() {
  if (socket) {
    socket.onclose = null;
    socket.onmessage = null;
    socket.close();
  }
  socket = undefined;
  isWelcome = false;
}

function pingOrReconnect() {
  if (socket && Date.now() - heardAt < SILENCE_MS) {
    sendIfConnected("ping");
    return;
  }
  const wasThere = Boolean(socket);
  connect();
  if (wasThere) dispatch({ type: "lost" });
}

export function start() {
  pairingCode = location.hash.slice(1);
  // The code is a secret, so it is taken out of the address bar and the history.
  history.replaceState(history.state, "", "/");
  connect();
}

/**
 * Makes an image that stays hidden until the hub has sent its data. The phone contacts no other host.
 * @param {"picture" | "web_picture" | "icon"} type
 * @param {object} which
 * @param {Partial<HTMLImageElement>} properties
 */
export function picture(type, which, properties) {
  const id = JSON.stringify([type, which]);
  const image = make("img", { hidden: true, ...properties });
  if (!pictures.has(id)) {
    if (pictures.size >= PICTURES_KEPT) {
      const [oldest] = pictures.keys();
      pictures.delete(oldest);
    }
    pictures.set(id, Promise.withResolvers());
    sendIfConnected(type, { id, ...which });
  }
  pictures.get(id)?.promise.then((address) => {
    if (!address) return;
    image.src = address;
    image.hidden = false;
  });
  return image;
}

on("picture", ({ id, address }) => pictures.get(id)?.resolve(address));
on("welcome", ({ token }) => {
  localStorage.setItem("token", token);
  pairingCode = "";
  isWelcome = true;
  pictures.clear();
});
on("refused", () => {
  if (!socket) return;
  // If it was only a code that the hub refused, the token of an earlier pairing may still be good.
  if (!pairingCode) localStorage.removeItem("token");
  pairingCode = "";
  connect();
});
setInterval(pingOrReconnect, PING_MS);
addEventListener("online", pingOrReconnect);
addEventListener("hashchange", start);
document.addEventListener("visibilitychange", pingOrReconnect);
