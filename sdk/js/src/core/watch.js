// Answers `watch`: plays one tick, and notes the writes that change one value of the view.

/** @import { Input } from "./input.js" */
/** @import { PathStep } from "./paths.js" */
/** @import { Copy } from "./wire.js" */
import { Setters } from "./setters.js";
import { Writes } from "./writes.js";

/**
 * @typedef {object} Watcher What Node or a page adds to the setters.
 * @property {(writes: Writes, setters: Setters, path: PathStep[]) => Promise<(() => void) | void>} [begin] It may give
 *   a function that ends it.
 * @property {string} [blindSpot] What it does not see, as a sentence.
 */

const BLIND_SPOT =
  "In a page, `delete`, a write to an array's `length` or a typed array's element, and one to a private field or to " +
  "a variable of a closure or a module are not seen.";

/** @type {(copy: Copy, path: PathStep[], inputs: Input[], watcher?: Watcher) => Promise<object>} */
export async function watch(copy, path, inputs, { begin, blindSpot = BLIND_SPOT } = {}) {
  const writes = new Writes(() => copy.subject(), path);
  const setters = new Setters(writes);
  setters.add([...writes.latest.holders.toReversed(), copy.state]);
  const end = await begin?.(writes, setters, path);
  try {
    await copy.step(inputs);
    writes.settle();
  } finally {
    end?.();
    setters.restorePrototypes();
  }
  let missing = null;
  if (writes.hasGivenUp) missing = "The tick has too many writes to follow to its end. Ask about a smaller value.";
  else if (writes.hasMissed) missing = `The value also changed where it could not be watched. ${blindSpot}`;
  return { writes: writes.found, missing };
}
