// The rest of what a window tells a game: its timers, size, focus, dialogs and devices.

/** @import { AdaptedCopy } from "../../core/adapted-copy.js" */
/** @import { Clock } from "../../core/clock.js" */
/** @import { Game } from "../../core/game.js" */
/** @import { Level } from "./level.js" */
import { replaceProperty, wrapMethod } from "../../core/hooks.js";
import { accessorsOf } from "./resources.js";
import { recompiled } from "./variable-watcher.js";

/** @type {(callback: Function, args: unknown[]) => unknown} */
const call = (callback, args) => (recompiled.get(callback) ?? callback).apply(window, args);

/** @param {Clock} clock */
export function hookTimers(clock) {
  /** @type {(repeats: boolean) => (handler: TimerHandler, delay?: number, ...args: unknown[]) => number} */
  const setter =
    (repeats) =>
    (handler, delay, ...args) => {
      const run = typeof handler === "function" ? () => call(handler, args) : () => window.eval(handler);
      return clock.setTimer(run, delay, repeats);
    };
  const clear = clock.clearTimer.bind(clock);
  /** @param {FrameRequestCallback} callback */
  const request = (callback) => clock.requestFrame((time) => call(callback, [time]));
  const cancel = clock.cancelFrame.bind(clock);
  const idleDeadline = { didTimeout: true, timeRemaining: () => 0 };
  Object.assign(window, {
    setTimeout: setter(false),
    setInterval: setter(true),
    clearTimeout: clear,
    clearInterval: clear,
    requestAnimationFrame: request,
    webkitRequestAnimationFrame: request,
    mozRequestAnimationFrame: request,
    cancelAnimationFrame: cancel,
    webkitCancelAnimationFrame: cancel,
    mozCancelAnimationFrame: cancel,
    requestIdleCallback: (/** @type {Function} */ callback) => request(() => callback(idleDeadline)),
    cancelIdleCallback: cancel,
  });
}

/** @param {Game} game */
export function hookSizeAndFocus(game) {
  for (const [axis, name] of ["Width", "Height"].entries()) {
    for (const edge of ["inner", "outer"]) replaceProperty(window, edge + name, () => game.level.window[axis]);
    for (const field of [name.toLowerCase(), `avail${name}`]) {
      replaceProperty(screen, field, () => game.level.screen[axis]);
    }
  }
  replaceProperty(window, "devicePixelRatio", () => game.level.pixelRatio);
  replaceProperty(document, "hidden", () => false);
  replaceProperty(document, "visibilityState", () => "visible");
  document.hasFocus = () => true;
  navigator.getGamepads = () => [];
}

/** @type {(game: Game, level: Level, isReal: boolean) => void} */
export function hookDialogs(game, { answers }, isReal) {
  let asked = 0;
  wrapMethod(window, "alert", (alert, message = "") => (isReal ? alert(message) : game.log(`alert: ${message}`)));
  for (const name of ["confirm", "prompt"]) {
    wrapMethod(window, name, (ask, message = "", suggestion = "") => {
      if (isReal) answers.push(ask(message, suggestion));
      const answer = asked < answers.length ? answers[asked++] : name === "confirm" || String(suggestion);
      game.log(`${name}: ${message}`, answer);
      return answer;
    });
  }
}

/**
 * The game always gets the pointer lock that it asks for, and loses it on Escape.
 * @type {(clock: Clock, onRealUnlock?: () => void) => void}
 */
export function hookPointerLock(clock, onRealUnlock) {
  const realLocked = accessorsOf(Document.prototype, "pointerLockElement");
  /** @type {Element | null} */
  let locked = null;

  /** @param {Element | null} element */
  function lock(element) {
    if (element === locked) return;
    locked = element;
    clock.setTimer(() => document.dispatchEvent(new Event("pointerlockchange", { bubbles: true })));
  }

  replaceProperty(document, "pointerLockElement", () => locked);
  wrapMethod(Element.prototype, "requestPointerLock", async function (request) {
    if (onRealUnlock) request()?.catch(() => {});
    lock(this);
  });
  wrapMethod(document, "exitPointerLock", (exit) => {
    exit();
    lock(null);
  });
  wrapMethod(
    Element.prototype,
    "requestFullscreen",
    async (request) => void (onRealUnlock && request().catch(() => {})),
  );
  wrapMethod(document, "exitFullscreen", async (exit) => void exit().catch(() => {}));
  for (const name of ["setPointerCapture", "releasePointerCapture"]) wrapMethod(Element.prototype, name, () => {});
  addEventListener("keydown", (event) => !event.isTrusted && event.code === "Escape" && lock(null), true);
  addEventListener(
    "pointerlockchange",
    (event) => event.isTrusted && locked && !realLocked.get.call(document) && onRealUnlock?.(),
    true,
  );
}

/**
 * Under the debugger a reload or a link would take the game away, so the run ends there instead.
 * @param {AdaptedCopy} copy
 */
export function hookNavigation(copy) {
  window.open = () => null;
  Reflect.get(window, "navigation")?.addEventListener("navigate", (/** @type {any} */ event) => {
    if (event.destination.sameDocument) return;
    event.preventDefault();
    if (typeof event.downloadRequest === "string") return;
    copy.game.event("left_page");
    copy.hasLeft = true;
  });
}

/** @param {Game} game */
export function warnOfTheUncontrolled(game) {
  /** @param {string} name */
  const warn = (name) => game.warnings.add(`The game uses ${name}, whose timing a replay cannot repeat.`);
  for (const name of ["Worker", "WebSocket", "EventSource"]) {
    /** @type {ProxyHandler<any>} */
    const handler = { construct: (...args) => (warn(name), Reflect.construct(...args)) };
    Reflect.set(window, name, new Proxy(Reflect.get(window, name), handler));
  }
  wrapMethod(IDBFactory.prototype, "open", (open, ...args) => (warn("IndexedDB"), open(...args)));
}
