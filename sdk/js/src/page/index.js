// The package in a page.

/** @import * as api from "../types.js" */
/** @import { Game } from "../core/game.js" */
import { DefinedCopy, describeDefinition } from "../core/defined-copy.js";
import { keyName } from "../core/keys.js";
import { jsonLines } from "../core/recorder.js";
import { startRecording } from "../core/recording.js";
import { Server } from "../core/server.js";
import { setProjectFolder } from "../core/stack.js";
import { Trace } from "../core/trace.js";
import { catchConsole, connect, isUnderDebugger } from "./connect.js";
import { download, recordingDownloads } from "./downloads.js";
import { play } from "./play.js";

export { adapt } from "./adapter/adapt.js";

setProjectFolder([location.protocol === "file:" ? new URL(".", location.href).href : `${location.origin}/`]);

/** @type {typeof api.serve} */
export function serve(definition) {
  const description = describeDefinition("serve", definition);
  if (!isUnderDebugger()) return void play(definition, description);
  /** @type {Game | undefined} */
  let game;
  catchConsole(() => game);
  const newCopy = () => {
    const copy = new DefinedCopy(definition, description);
    game = copy.game;
    return copy;
  };
  const server = new Server({ describe: () => description, newCopy });
  connect((message) => server.answer(message));
}

/** @type {typeof api.record} */
export async function record(definition, options) {
  const recording = await startRecording(definition, recordingDownloads(), options);
  /** @param {KeyboardEvent} event */
  function onKey({ code, repeat }) {
    if (!repeat && keyName(code) === keyName(definition.reportKey ?? "F8")) recording.game.report();
  }
  addEventListener("keydown", onKey);
  return {
    ...recording,
    close() {
      removeEventListener("keydown", onKey);
      recording.close();
    },
  };
}

/** @type {typeof api.trace} */
export function trace(name = "run.jsonl") {
  /** @type {string[]} */
  const lines = [];
  return new Trace({ write: (line) => void lines.push(jsonLines([line])), close: () => download(name, lines) });
}
