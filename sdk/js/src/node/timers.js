// Node's timers, on the adapter's clock.

/** @import { Clock } from "../core/clock.js" */
import { syncBuiltinESMExports } from "node:module";
import timers from "node:timers";
import timerPromises from "node:timers/promises";

class Timeout {
  #restart;
  #id;

  /** @param {(replaced?: number) => number} restart */
  constructor(restart) {
    this.#restart = restart;
    this.#id = restart();
  }

  refresh() {
    this.#id = this.#restart(this.#id);
    return this;
  }

  ref() {
    return this;
  }

  unref() {
    return this;
  }

  [Symbol.toPrimitive]() {
    return this.#id;
  }
}

/** @param {Clock} clock */
export function hookTimers(clock) {
  /** @type {(repeats: boolean) => (callback: Function, delay?: number, ...args: unknown[]) => Timeout} */
  const setter =
    (repeats) =>
    (callback, delay, ...args) =>
      new Timeout((replaced) => {
        clock.clearTimer(replaced);
        return clock.setTimer(() => callback(...args), delay, repeats);
      });
  const setTimeout = setter(false);
  /** @param {unknown} timer */
  const clear = (timer) => clock.clearTimer(timer);
  /** @type {(delay?: number, value?: unknown) => Promise<unknown>} */
  const sleep = (delay, value) => new Promise((resolve) => setTimeout(resolve, delay, value));

  const replacements = {
    setTimeout,
    setInterval: setter(true),
    /** @type {(callback: Function, ...args: unknown[]) => Timeout} */
    setImmediate: (callback, ...args) => setTimeout(callback, 0, ...args),
    clearTimeout: clear,
    clearInterval: clear,
    clearImmediate: clear,
  };
  Object.assign(globalThis, replacements);
  Object.assign(timers, replacements);
  Object.assign(timerPromises, { setTimeout: sleep, setImmediate: (/** @type {unknown} */ value) => sleep(0, value) });

  const nanoseconds = () => Math.round(clock.now() * 1e6);
  const hrtime = ([seconds, rest] = [0, 0]) => {
    const since = nanoseconds() - seconds * 1e9 - rest;
    return /** @type {[number, number]} */ ([Math.floor(since / 1e9), since % 1e9]);
  };
  process.hrtime = Object.assign(hrtime, { bigint: () => BigInt(nanoseconds()) });
  process.uptime = () => clock.now() / 1000;
  syncBuiltinESMExports();
}
