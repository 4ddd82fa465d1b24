// The adapter in Node.

/** @import * as api from "../types.js" */
/** @import { World } from "../core/adapted-copy.js" */
import { AdaptedCopy, START_TIME } from "../core/adapted-copy.js";
import { checkOptions } from "../core/description.js";
import { pacer, realNow, realSleep } from "../core/real-time.js";
import { Recorder } from "../core/recorder.js";
import { connect, isUnderDebugger } from "./connect.js";
import { closeOnExit, recordingFile } from "./files.js";
import { hookTimers } from "./timers.js";

const realSetImmediate = setImmediate;

/** @type {(copy: AdaptedCopy) => World} */
const nodeWorld = (copy) => ({
  traits: { level: { json: { time: START_TIME } } },
  nextTask: () => new Promise((resolve) => realSetImmediate(resolve)),
  install() {
    hookTimers(copy.clock);
    process.on("uncaughtException", (error) => copy.noteUncaught(error));
    process.on("unhandledRejection", (error) => copy.noteUncaught(error));
  },
});

/** @type {(copy: AdaptedCopy, options: api.AdapterOptions<any>) => Promise<void>} */
async function play(copy, options) {
  const recorder = new Recorder(copy, recordingFile(), options);
  closeOnExit(() => recorder.close());
  await recorder.start({ level: { json: { time: Date.now() } } });
  const dueTicks = pacer(options.rate);
  while (!copy.clock.isIdle()) {
    for (const dt of dueTicks(realNow())) await recorder.step([{ ...options.input?.(), dt }]);
    await realSleep(1000 / (options.rate ?? 60));
  }
}

/** @type {typeof api.adapt} */
export function adapt(options) {
  checkOptions("adapt", options, ["ready", "ignoredErrors", "input"], ["start"]);
  if (typeof options.tuning === "function") throw new TypeError("in Node, adapt() needs `tuning` to be an object");
  const copy = new AdaptedCopy(options, nodeWorld);
  if (isUnderDebugger()) {
    connect(copy.description, () => copy);
  } else {
    // It waits, so that `start` can use what this call returns.
    queueMicrotask(() =>
      play(copy, options).catch((error) => {
        console.error(error);
        process.exit(1);
      }),
    );
  }
  return copy.game;
}
