// The changes of one value in the view during a tick, each with the place in the game that made it.

/** @import { PathStep } from "./paths.js" */
/** @import { Value } from "./wire.js" */
import { followPath } from "./column.js";
import { realNow } from "./real-time.js";
import { captureStack, framesOf } from "./stack.js";

const MAX_WRITES = 1000;
const MAX_MILLISECONDS = 20_000;

/** @typedef {{ stack: Error, hasReturned?: boolean }} Place */

export class Writes {
  /** @type {{ old?: Value, new?: Value, stack: object[] }[]} */
  found = [];
  /** Whether the value has changed at an unknown place. */
  hasMissed = false;
  hasGivenUp = false;
  /**
   * The statement that is running, where that is known. It is blamed for a change that no setter sees.
   * @type {Place | undefined}
   */
  statement;
  #isBusy = false;
  #deadline = realNow() + MAX_MILLISECONDS;
  #subject;
  #path;
  #latest;

  /**
   * @param {() => unknown} subject
   * @param {PathStep[]} path
   */
  constructor(subject, path) {
    this.#subject = subject;
    this.#path = path;
    this.#latest = followPath(subject(), path);
  }

  /** Where the path led when it was last followed. */
  get latest() {
    return this.#latest;
  }

  /** While this is false, the code that runs is the view's, or is part of one write. */
  get isListening() {
    return !this.#isBusy && !this.hasGivenUp;
  }

  /**
   * Carries out one write of the game's.
   * @type {<Result>(action: () => Result) => Result}
   */
  write(action) {
    if (!this.isListening) return action();
    this.settle();
    this.#isBusy = true;
    try {
      return action();
    } finally {
      this.#check(() => ({ stack: captureStack() }));
    }
  }

  /** Accounts for any change since the last look. */
  settle() {
    if (this.isListening) this.#check(() => this.statement);
  }

  /** @param {() => Place | undefined} blame */
  #check(blame) {
    const old = this.#latest.value;
    this.#isBusy = true;
    try {
      this.#latest = followPath(this.#subject(), this.#path);
    } catch {
      // A view need not work on a state that is half way through a step.
    }
    this.#isBusy = false;
    this.hasGivenUp ||= realNow() > this.#deadline;
    const { value } = this.#latest;
    if (JSON.stringify(value) === JSON.stringify(old)) return;
    const place = blame();
    const stack = place ? framesOf(place.stack).slice(place.hasReturned ? 1 : 0) : [];
    if (stack.length === 0) this.hasMissed = true;
    else if (this.found.length === MAX_WRITES) this.hasGivenUp = true;
    else this.found.push({ old, new: value, stack });
  }
}
