// Runs beside the page's own scripts, since only there can their listeners and timers be seen.
// It answers yes-or-no questions from the isolated world: a cancelled event is a yes.
(() => {
  /** How long after an input the timers that it led to are waited for. */
  const PATIENCE_MS = 1000;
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
  const turn = new MessageChannel();
  /** When the input happened that led to the code now running, or 0. */
  let cause = 0;
  let turnsLeft = 0;
  let madeClosedRoot = false;
  /** @type {Map<string, number>} Each timer that an input led to, and when to give up on it. */
  const pending = new Map();

  /** @param {number} time */
  function enter(time) {
    cause = time;
    if (!time) return;
    if (!turnsLeft) turn.port2.postMessage(0);
    // Two turns, since frameworks run their effects in a task of their own.
    turnsLeft = 2;
  }
  turn.port1.onmessage = () => {
    if (--turnsLeft) turn.port2.postMessage(0);
    else cause = 0;
  };
  /** @param {Event} event */
  function onInput(event) {
    if (event.isTrusted) enter(now());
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

  for (const [start, stop, pool] of [
    ["setTimeout", "clearTimeout", "timer"],
    ["setInterval", "clearInterval", "timer"],
    ["requestAnimationFrame", "cancelAnimationFrame", "frame"],
  ]) {
    wrap(window, start, (native, self, args) => {
      const [callback, delay] = args;
      if (typeof callback !== "function")
        return Reflect.apply(native, self, args);
      const from =
        now() + (Number(delay) || 0) - cause <= PATIENCE_MS ? cause : 0;
      args[0] = /** @this {unknown} @param {unknown[]} given */ function (
        ...given
      ) {
        if (start !== "setInterval") pending.delete(pool + id);
        enter(from);
        return Reflect.apply(callback, this, given);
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
  wrap(Element.prototype, "attachShadow", (native, self, args) => {
    madeClosedRoot ||= args[0]?.mode === "closed";
    return Reflect.apply(native, self, args);
  });

  /** @type {Record<string, (path: EventTarget[]) => boolean>} */
  const answers = {
    presses([target]) {
      const kinds = Object.keys(listenersOf(target));
      return (
        kinds.length <= MOST_KINDS &&
        kinds.some((kind) => PRESSES.includes(kind))
      );
    },
    typing: (path) =>
      path
        .map((node) => listenersOf(node))
        .some((all) =>
          TYPING.some((kind) =>
            all[kind]?.some((one) => one.listener !== onInput),
          ),
        ),
    timers() {
      for (const [timer, limit] of pending)
        if (now() > limit) pending.delete(timer);
      return pending.size > 0 || turnsLeft > 0;
    },
    closedRoots: () => madeClosedRoot,
  };
  for (const [question, answer] of Object.entries(answers)) {
    const reply = (/** @type {Event} */ event) => {
      event.stopImmediatePropagation();
      if (answer(event.composedPath())) event.preventDefault();
    };
    addEventListener(`errand:${question}`, reply, true);
  }
})();
