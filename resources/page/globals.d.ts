/** From DevTools' command-line API, which Errand lends to `main-world.js` alone. */
declare function getEventListeners(
  target: EventTarget,
): Record<string, { listener: Function }[] | undefined>;

/** The binding through which the isolated world tells Errand what a field holds, or the title. */
declare function errandReport(json: string): void;
