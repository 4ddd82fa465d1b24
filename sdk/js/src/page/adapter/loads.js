// Loads take no time on the game's clock: a tick waits for those that it began, and the next runs their callbacks,
// in the order in which they were begun.

/** @import { AdaptedCopy } from "../../core/adapted-copy.js" */

/**
 * @typedef {object} Load
 * @property {Promise<unknown>} arrival It never rejects.
 * @property {() => unknown} deliver Tells the game. If it gives a promise, nothing else runs meanwhile.
 */

/** A game that begins a load whenever one ends would otherwise never finish starting. */
const MAX_ROUNDS = 200;

export class Loads {
  /** @type {Load[]} */
  #queue = [];
  #copy;

  /** @param {AdaptedCopy} copy */
  constructor(copy) {
    this.#copy = copy;
  }

  /** @type {(arrival: Promise<unknown>, deliver: () => unknown) => void} */
  add(arrival, deliver) {
    this.#queue.push({ arrival, deliver });
  }

  /**
   * A promise that settles as `real` did, but in its turn.
   * @type {<Result>(real: Promise<Result>) => Promise<Result>}
   */
  hold(real) {
    return new Promise((resolve, reject) => this.add(Promise.allSettled([real]), () => real.then(resolve, reject)));
  }

  async arrivals() {
    for (const { arrival } of this.#queue) await arrival;
  }

  async deliver() {
    for (const { arrival, deliver } of this.#queue.splice(0)) {
      await arrival;
      let delivery;
      await this.#copy.run(() => (delivery = deliver()));
      await delivery;
    }
  }

  async finish() {
    for (let round = 0; round < MAX_ROUNDS && this.#queue.length > 0; round++) await this.deliver();
    await this.arrivals();
  }
}
