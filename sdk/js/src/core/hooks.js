// Replaces the globals that Node and pages share.

/** @import { Clock } from "./clock.js" */
/** @import { Game } from "./game.js" */

/** @type {(owner: object, name: string, get: (this: any) => unknown, set?: (this: any, value: any) => void) => void} */
export function replaceProperty(owner, name, get, set) {
  Object.defineProperty(owner, name, {
    get,
    set: set ?? Object.getOwnPropertyDescriptor(owner, name)?.set,
    configurable: true,
  });
}

/**
 * Puts a function in a method's place, if this browser has the method.
 * @type {(owner: any, name: string, replacement: (this: any, original: Function, ...args: any[]) => unknown) => void}
 */
export function wrapMethod(owner, name, replacement) {
  const original = owner?.[name];
  if (!original) return;
  owner[name] = function (/** @type {unknown[]} */ ...args) {
    return replacement.call(this, original.bind(this), ...args);
  };
}

/** @type {(clock: Clock, startTime: number) => void} */
export function hookTime(clock, startTime) {
  const RealDate = Date;
  const now = () => startTime + Math.floor(clock.now());
  RealDate.now = now;
  globalThis.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
    construct: (type, args, newTarget) => Reflect.construct(type, args.length > 0 ? args : [now()], newTarget),
    apply: () => new RealDate(now()).toString(),
  });
  performance.now = () => clock.now();
  replaceProperty(performance, "timeOrigin", () => startTime);
  replaceProperty(Event.prototype, "timeStamp", () => clock.now());
}

/** @param {Game} game */
export function hookRandomness(game) {
  game.routeMathRandom();
  const byte = () => game.rng("crypto").int(0, 255);
  wrapMethod(crypto, "getRandomValues", (_, array) => {
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    bytes.set(bytes.map(byte));
    return array;
  });
  wrapMethod(crypto, "randomUUID", () =>
    "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replaceAll("x", () => (byte() % 16).toString(16)),
  );
}
