// Recordings and traces on disk.

/** @import { Sink } from "../core/recorder.js" */
import { appendFileSync, closeSync, constants, copyFileSync, existsSync, mkdirSync, openSync } from "node:fs";
import { dirname, join } from "node:path";
import { jsonLines } from "../core/recorder.js";

/**
 * The game goes on after a failure, which is only said.
 * @type {(path: string, write: () => void) => boolean}
 */
function tryWriting(path, write) {
  try {
    write();
    return true;
  } catch (error) {
    console.error(`tickscope: cannot write ${path}: ${/** @type {Error} */ (error).message}`);
    return false;
  }
}

/** Each line is with the system by the time that `write` returns, so a crash loses none. */
export class LineFile {
  /** @type {number | undefined} */
  #descriptor;
  #path;

  /** @param {string} path */
  constructor(path) {
    this.#path = path;
    tryWriting(path, () => {
      mkdirSync(dirname(path), { recursive: true });
      this.#descriptor = openSync(path, "w");
    });
  }

  /** @param {object} line */
  write(line) {
    const descriptor = this.#descriptor;
    if (descriptor === undefined) return;
    if (!tryWriting(this.#path, () => appendFileSync(descriptor, jsonLines([line])))) this.close();
  }

  close() {
    const descriptor = this.#descriptor;
    this.#descriptor = undefined;
    if (descriptor !== undefined) tryWriting(this.#path, () => closeSync(descriptor));
  }
}

/** @param {string} folder */
function unusedReportPath(folder) {
  for (let number = 1; ; number++) {
    const path = join(folder, `bug-${number}.ticks`);
    if (!existsSync(path)) return path;
  }
}

/** @type {(path?: string) => Sink} */
export function recordingFile(path = join("replays", "last-run.ticks")) {
  const file = new LineFile(path);
  return {
    system: `node ${process.versions.node} ${process.platform}`,
    write: (line) => file.write(line),
    close: () => file.close(),
    saveCopy(ending) {
      const report = unusedReportPath(dirname(path));
      tryWriting(report, () => {
        copyFileSync(path, report, constants.COPYFILE_EXCL);
        appendFileSync(report, jsonLines(ending));
        console.error(`tickscope: saved ${report}`);
      });
    },
  };
}

/**
 * Calls `close` on an exit or Ctrl+C. The function that it gives does so at once instead.
 * @param {() => void} close
 */
export function closeOnExit(close) {
  /** @param {NodeJS.Signals} signal */
  function onSignal(signal) {
    // A game that handles the signal decides for itself whether to exit.
    if (process.listenerCount(signal) > 1) return;
    closeNow();
    process.kill(process.pid, signal);
  }
  function closeNow() {
    process.off("exit", closeNow).off("SIGINT", onSignal).off("SIGTERM", onSignal);
    close();
  }
  process.on("exit", closeNow).on("SIGINT", onSignal).on("SIGTERM", onSignal);
  return closeNow;
}
