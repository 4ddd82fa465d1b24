// A page cannot write files, so it keeps a recording in memory and offers it as a download.

/** @import { Sink } from "../core/recorder.js" */
import { realSleep } from "../core/real-time.js";
import { jsonLines } from "../core/recorder.js";

/** A browser may ask where to save before it reads the data. */
const KEEP_MILLISECONDS = 60_000;

/** @type {(name: string, parts: string[]) => void} */
export function download(name, parts) {
  const href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  realSleep(KEEP_MILLISECONDS).then(() => URL.revokeObjectURL(href));
}

/**
 * Lines become text only for a download, by when an adapted game's level has all that the game has read.
 * @returns {Sink}
 */
export function recordingDownloads() {
  /** @type {object[]} */
  const lines = [];
  let reports = 0;
  return {
    system: navigator.userAgent,
    write: (line) => void lines.push(line),
    saveCopy: (ending) => download(`bug-${++reports}.ticks`, [jsonLines(lines), jsonLines(ending)]),
    close: (crashed) => download(crashed ? "crash.ticks" : "last-run.ticks", [jsonLines(lines)]),
  };
}
