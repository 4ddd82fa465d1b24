// A clock that moves only when a tick moves it, with the timers and frame callbacks that depend on it.

/**
 * @typedef {object} Timer
 * @property {number} id
 * @property {number} due In microseconds, as is the period.
 * @property {number | null} period
 * @property {number} depth How many timers led to this one.
 * @property {() => void} run
 */

/** As in a browser, a chain of timers slows down, which keeps `setTimeout(loop, 0)` from spinning. */
const FAST_CHAIN_LENGTH = 5;
const CHAINED_DELAY = 4000;

export class Clock {
  /** The ids that have been given out. */
  scheduledCount = 0;
  #microseconds = 0;
  #depth = 0;
  /** @type {Map<number, Timer>} */
  #timers = new Map();
  /** @type {Map<number, (time: number) => void>} */
  #frames = new Map();

  /** In milliseconds. */
  now() {
    return this.#microseconds / 1000;
  }

  isIdle() {
    return this.#timers.size === 0 && this.#frames.size === 0;
  }

  /** @type {(run: () => void, milliseconds?: unknown, repeats?: boolean) => number} */
  setTimer(run, milliseconds, repeats = false) {
    const shortest = repeats || this.#depth >= FAST_CHAIN_LENGTH ? CHAINED_DELAY : 0;
    const delay = Math.max(Math.round(Number(milliseconds) * 1000) || 0, shortest);
    const id = ++this.scheduledCount;
    const due = this.#microseconds + delay;
    this.#timers.set(id, { id, due, period: repeats ? delay : null, depth: this.#depth + 1, run });
    return id;
  }

  /** @param {unknown} id */
  clearTimer(id) {
    this.#timers.delete(Number(id));
  }

  /** @param {(time: number) => void} callback */
  requestFrame(callback) {
    this.#frames.set(++this.scheduledCount, callback);
    return this.scheduledCount;
  }

  /** @param {number} id */
  cancelFrame(id) {
    this.#frames.delete(id);
  }

  /**
   * Yields each timer that is due, at its own time, and then the frame's callbacks. The caller runs them.
   * @param {number} seconds
   * @returns {Generator<() => void>}
   */
  *advance(seconds) {
    const end = this.#microseconds + Math.round(seconds * 1e6);
    for (let timer; (timer = this.#takeTimerDueBy(end));) yield timer.run;
    this.#microseconds = end;
    this.#depth = 0;
    for (const [id, callback] of [...this.#frames]) if (this.#frames.delete(id)) yield () => callback(this.now());
  }

  /** @param {number} end */
  #takeTimerDueBy(end) {
    let first;
    for (const timer of this.#timers.values()) if (!first || timer.due < first.due) first = timer;
    if (!first || first.due > end) return undefined;
    this.#microseconds = first.due;
    this.#depth = first.depth;
    if (first.period === null) this.#timers.delete(first.id);
    else first.due += first.period;
    return first;
  }
}
