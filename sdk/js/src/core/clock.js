// A clock that moves only when a tick moves it, with the timers and frame callbacks that depend on it.

/** @typedef {{ due: number, period: number | null, depth: number, run: () => void }} Timer Times are in microseconds. */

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
    const timer = { due: this.#microseconds + delay, period: repeats ? delay : null, depth: this.#depth + 1, run };
    this.#timers.set(++this.scheduledCount, timer);
    return this.scheduledCount;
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
    for (const [id, timer] of this.#timers)
      if (timer.due <= end && !(first && first.timer.due <= timer.due)) first = { id, timer };
    if (!first) return undefined;
    const { id, timer } = first;
    this.#microseconds = timer.due;
    this.#depth = timer.depth;
    if (timer.period === null) this.#timers.delete(id);
    else timer.due += timer.period;
    return timer;
  }
}
