// Answers `debug`: opens Node's inspector, and stops the next step in the game's own code.

/** @import { DebugRequest, DebuggedStep } from "../core/wire.js" */
import { RequestError } from "../core/errors.js";
import { sourceLineOf, Statements } from "./statements.js";

/** Where editors look by default. */
const ATTACH_PORT = 9229;

/** @type {(request: DebugRequest) => Promise<DebuggedStep>} */
export async function debug({ at, attach }) {
  const inspector = await import("node:inspector");
  const statements = await Statements.open();
  // Without `at`, the stop is at whichever of the game's statements runs first.
  const stops = [...statements].filter((statement) => {
    if (!at) return true;
    const { file, line } = sourceLineOf(statement);
    return file === at[0].replace(/^\.\//, "") && line === at[1];
  });
  if (at && stops.length === 0) throw new RequestError(`the game has loaded no statement at ${at.join(":")}`);

  if (!inspector.url()) inspector.open(attach ? ATTACH_PORT : 0, "127.0.0.1");
  const url = inspector.url();
  if (!url) throw new RequestError(`Node's inspector cannot listen on port ${ATTACH_PORT}. Close what is using it`);

  let hasStopped = false;
  statements.onPause(() => {
    // From here on the client alone decides where to stop.
    hasStopped = true;
    statements.close();
  });
  return {
    target: { inspector: Number(new URL(url).port) },
    async run(step) {
      inspector.waitForDebugger();
      for (const stop of stops) statements.setBreakpoint(stop);
      try {
        await step();
      } finally {
        statements.close();
        if (!hasStopped) console.error(`This tick did not reach ${at?.join(":") ?? "any of the game's code"}.`);
        // Node would not exit while a client is connected.
        inspector.close();
      }
    },
  };
}
