// Named random streams, which give the same values in every SDK.

/** @import { Game } from "./game.js" */
import { real } from "./values.js";
import { MAX_HASHED_BYTES, xxh3 } from "./xxh3.js";

const MODULUS = 2 ** 31 - 1;
const PERIOD = MODULUS - 1;

/** @type {(name: string, seed: bigint) => number} */
export function firstValue(name, seed) {
  const bytes = new TextEncoder().encode(name);
  if (typeof name !== "string" || bytes.length > MAX_HASHED_BYTES) {
    throw new TypeError(`a stream needs a name of at most ${MAX_HASHED_BYTES} bytes, as in game.rng("loot")`);
  }
  return Number((xxh3(bytes, seed) + BigInt(PERIOD - 1)) % BigInt(PERIOD)) + 1;
}

export class Stream {
  #game;

  /**
   * @param {Game} game
   * @param {string} name
   */
  constructor(game, name) {
    this.#game = game;
    this.name = name;
    this.first = firstValue(name, game.seed);
    this.last = this.first;
  }

  get [Symbol.toStringTag]() {
    return "Stream";
  }

  float() {
    return this.between(0, 1);
  }

  /** @type {(low: number, high: number) => number} */
  between(low, high) {
    const result = low + (high - low) * this.#fraction();
    if (this.#game.tickLog) this.#report(result, { uniform: [low, high].map(real) });
    return result;
  }

  /** @type {(low: number, high: number) => number} */
  int(low, high) {
    if (!Number.isSafeInteger(low) || !Number.isSafeInteger(high) || low > high) {
      throw new RangeError(`int(${low}, ${high}) needs two whole numbers, the lower first; between() takes any`);
    }
    const result = high - low < PERIOD ? low + this.#below(high - low + 1) : this.#wideInt(BigInt(low), BigInt(high));
    if (this.#game.tickLog) this.#report(result, { integer: [String(low), String(high)] });
    return result;
  }

  /** @param {number} probability */
  chance(probability) {
    const result = this.#fraction() < probability;
    if (this.#game.tickLog) this.#report(Number(result), { chance: real(probability) });
    return result;
  }

  /** @param {readonly number[]} weights */
  weighted(weights) {
    const shares = weights.map((weight) => (weight > 0 ? weight : 0));
    const last = shares.findLastIndex((share) => share > 0);
    if (last < 0) throw new RangeError(`weighted([${weights.join(", ")}]) needs a positive weight`);
    let left = this.#fraction() * shares.reduce((sum, share) => sum + share);
    const reached = shares.findIndex((share) => (left -= share) < 0);
    const result = reached < 0 ? last : reached;
    if (this.#game.tickLog) this.#report(result, { weighted: weights.map(real) });
    return result;
  }

  /** @type {<Item>(items: readonly Item[]) => Item} */
  pick(items) {
    if (items.length === 0) throw new RangeError("pick() needs a list that is not empty");
    return items[this.int(0, items.length - 1)];
  }

  /** @type {<Item>(items: Item[]) => Item[]} */
  shuffle(items) {
    for (let last = items.length - 1; last > 0; last--) {
      const other = this.int(0, last);
      [items[last], items[other]] = [items[other], items[last]];
    }
    return items;
  }

  #next() {
    this.last = (this.last * 16807) % MODULUS;
    return this.last - 1;
  }

  #fraction() {
    return this.#next() / PERIOD;
  }

  /** @param {number} count */
  #below(count) {
    const share = Math.floor(PERIOD / count);
    for (;;) {
      const result = Math.floor(this.#next() / share);
      if (result < count) return result;
    }
  }

  /** @type {(low: bigint, high: bigint) => number} */
  #wideInt(low, high) {
    const count = high - low + 1n;
    for (;;) {
      let value = 0n;
      let span = 1n;
      for (; span < count; span *= BigInt(PERIOD)) value = value * BigInt(PERIOD) + BigInt(this.#next());
      const result = low + value / (span / count);
      if (result <= high) return Number(result);
    }
  }

  /** @type {(result: number, asked: object) => void} */
  #report(result, asked) {
    this.#game.addToLog("draws", { stream: this.name, raw: this.last, result: real(result), asked });
  }
}
