// Sees the writes that no setter does, such as those to variables, by looking at the value before each statement.

/** @import { Watcher } from "../core/watch.js" */
import { realNow } from "../core/real-time.js";
import { captureStack } from "../core/stack.js";
import { Statements } from "./statements.js";

const PROBE = "tickscope.probe";
/** For setting the breakpoints, and again for the step. After that the setters go on alone. */
const MAX_MILLISECONDS = 4000;

/** @type {Watcher} */
export const statementWatcher = {
  blindSpot: "The game is too large or too slow to follow each statement, so only writes to fields were seen.",

  async begin(writes) {
    const statements = await Statements.open();
    let deadline = realNow() + MAX_MILLISECONDS;
    for (const statement of statements) {
      if (realNow() > deadline) return statements.close();
      // A condition costs far less than a pause.
      statements.setBreakpoint(statement, `globalThis[Symbol.for("${PROBE}")](${statement.type === "return"})`);
    }

    deadline = realNow() + MAX_MILLISECONDS;
    let isTimeUp = false;
    Reflect.set(globalThis, Symbol.for(PROBE), (/** @type {boolean} */ hasReturned) => {
      if (!writes.isListening && !writes.hasGivenUp) return false;
      writes.settle();
      isTimeUp = writes.hasGivenUp || realNow() > deadline;
      writes.statement = isTimeUp ? undefined : { stack: captureStack(), hasReturned };
      return isTimeUp;
    });
    // V8 crashes if a condition removes its own breakpoint, so that is done in a pause.
    statements.onPause(() => (isTimeUp ? statements.close() : statements.resume()));
    return () => statements.close();
  },
};
