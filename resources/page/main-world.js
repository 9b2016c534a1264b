// Runs beside the page's own scripts, since only there can their listeners and timers be seen.
// It answers yes-or-no questions from the isolated world: a cancelled event is a yes.

/* global getEventListeners */

(() => {
  /** How long after an input the timers that it led to are waited for. */
  const PATIENCE_MS = 1000;
  /** A timer that is further off than this does not belong to a page's start. */
  const LONGEST_START_MS = 30000;
  /** Timers that an input began count as that much younger, since typing puts them off key by key. */
  const OWN_CHAIN_MS = 5000;
  const PRESSES = [
    "click",
    "dblclick",
    "mousedown",
    "mouseup",
    "pointerdown",
    "pointerup",
  ];
  const TYPING = ["keydown", "keypress", "keyup", "beforeinput", "input"];
  /** A node that listens for more kinds of event than this serves a whole app. */
  const MOST_KINDS = 12;

  const listenersOf = getEventListeners;
  const now = performance.now.bind(performance);
  const afterMicrotasks = queueMicrotask.bind(window);
  /** Each message on this channel takes one turn of the event loop. */
  const turns = new MessageChannel();
  /** When the input happened that led to the code now running, or 0. */
  let cause = 0;
  let turnsLeft = 0;
  let madeClosedRoot = false;
  let lastInput = Infinity;
  /** When the chain of timers began that the running code belongs to. It is 0 outside timers. */
  let chainStart = 0;
  /** Whether the running timer was already repeating before the last input. */
  let isRoutine = false;
  /** When the last timer that the page has set is due. */
  let lastDue = 0;
  /** @type {Map<string, number>} Each timer that an input led to, and when to give up on it. */
  const pending = new Map();

  /** @param {number} time */
  function setCause(time) {
    cause = time;
    if (!time) return;
    if (!turnsLeft) turns.port2.postMessage(0);
    // Two turns, since frameworks run their effects in a task of their own.
    turnsLeft = 2;
  }
  turns.port1.onmessage = () => {
    turnsLeft--;
    if (turnsLeft) turns.port2.postMessage(0);
    else cause = 0;
  };
  /** @param {Event} event */
  function onInput(event) {
    if (!event.isTrusted) return;
    lastInput = now();
    setCause(lastInput);
  }
  for (const type of [
    ...PRESSES,
    ...TYPING,
    "change",
    "contextmenu",
    "drop",
    "pointerover",
    "scroll",
    "wheel",
  ]) {
    addEventListener(type, onInput, { capture: true, passive: true });
  }

  /**
   * @param {any} owner
   * @param {string} name
   * @param {(native: Function, self: unknown, args: any[]) => unknown} apply
   */
  function wrap(owner, name, apply) {
    owner[name] = new Proxy(owner[name], { apply });
  }

  /**
   * Errand looks for this name in the stack of a request or an error. See `cause.rs`.
   * @param {Function} callback
   * @param {unknown} self
   * @param {unknown[]} args
   */
  function runRoutineTimer(callback, self, args) {
    return Reflect.apply(callback, self, args);
  }

  function leaveTimer() {
    chainStart = 0;
    isRoutine = false;
  }

  /**
   * Passes the cause on from the code that starts a timer to the timer's callback.
   * @param {string} start
   * @param {string} stop
   * @param {string} pool The timers that share one series of ids.
   */
  function followTimers(start, stop, pool) {
    wrap(window, start, (native, self, args) => {
      const [callback, delay] = args;
      if (typeof callback !== "function") {
        return Reflect.apply(native, self, args);
      }

      const due = now() + (Number(delay) || 0);
      const from = due - cause <= PATIENCE_MS ? cause : 0;
      const repeats = start === "setInterval" || chainStart > 0;
      const began = cause ? cause + OWN_CHAIN_MS : chainStart || now();
      const plan = () => {
        if (pool !== "timer" || Number(delay) > LONGEST_START_MS) return;
        lastDue = Math.max(lastDue, now() + (Number(delay) || 0));
      };
      plan();
      args[0] = /** @this {unknown} @param {unknown[]} given */ function (
        ...given
      ) {
        if (start === "setInterval") plan();
        else pending.delete(pool + id);
        setCause(from);
        chainStart = began;
        isRoutine = repeats && began < lastInput;
        try {
          const run = isRoutine ? runRoutineTimer : Reflect.apply;
          return run(callback, this, given);
        } finally {
          // Observers of the timer's changes run before this does, and may ask about it.
          afterMicrotasks(leaveTimer);
        }
      };
      const id = Reflect.apply(native, self, args);
      if (from) pending.set(pool + id, from + PATIENCE_MS + 50);
      return id;
    });
    wrap(window, stop, (native, self, args) => {
      pending.delete(pool + args[0]);
      return Reflect.apply(native, self, args);
    });
  }
  followTimers("setTimeout", "clearTimeout", "timer");
  followTimers("setInterval", "clearInterval", "timer");
  followTimers("requestAnimationFrame", "cancelAnimationFrame", "frame");

  wrap(Element.prototype, "attachShadow", (native, self, args) => {
    madeClosedRoot ||= args[0]?.mode === "closed";
    return Reflect.apply(native, self, args);
  });

  /** @param {EventTarget} node */
  function listensForTyping(node) {
    const listeners = listenersOf(node);
    return TYPING.some((kind) =>
      listeners[kind]?.some(({ listener }) => listener !== onInput),
    );
  }

  /** @type {Record<string, (path: EventTarget[]) => boolean>} */
  const answers = {
    presses([target]) {
      const kinds = Object.keys(listenersOf(target));
      return (
        kinds.length <= MOST_KINDS &&
        kinds.some((kind) => PRESSES.includes(kind))
      );
    },
    typing: (path) => path.some(listensForTyping),
    timers() {
      for (const [timer, limit] of pending) {
        if (now() > limit) pending.delete(timer);
      }
      return pending.size > 0 || turnsLeft > 0;
    },
    closedRoots: () => madeClosedRoot,
    routine: () => isRoutine,
    plans: () => lastDue + PATIENCE_MS > now(),
    // What Errand's script does next to a field counts as input, so its timers are followed too.
    acting() {
      setCause(now());
      return true;
    },
  };
  for (const [question, answer] of Object.entries(answers)) {
    const reply = (/** @type {Event} */ event) => {
      event.stopImmediatePropagation();
      if (answer(event.composedPath())) event.preventDefault();
    };
    addEventListener(`errand:${question}`, reply, true);
  }
})();
