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
    statements.onPause(() => statements.resume());
    let deadline = realNow() + MAX_MILLISECONDS;
    for (const statement of statements) {
      if (realNow() > deadline) return statements.close();
      // A condition that is never true costs far less than a pause.
      statements.setBreakpoint(statement, `void globalThis[Symbol.for("${PROBE}")](${statement.type === "return"})`);
    }

    deadline = realNow() + MAX_MILLISECONDS;
    Reflect.set(globalThis, Symbol.for(PROBE), (/** @type {boolean} */ hasReturned) => {
      if (realNow() > deadline) {
        statements.deactivateBreakpoints();
        writes.settle();
        writes.statement = undefined;
      } else if (writes.isListening) {
        writes.settle();
        writes.statement = { stack: captureStack(), hasReturned };
      }
    });
    return () => statements.close();
  },
};
