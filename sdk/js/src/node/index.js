// The package in Node.

/** @import * as api from "../types.js" */
import { sep } from "node:path";
import { pathToFileURL } from "node:url";
import { DefinedCopy, describeDefinition } from "../core/defined-copy.js";
import { startRecording } from "../core/recording.js";
import { setProjectFolder } from "../core/stack.js";
import { Trace } from "../core/trace.js";
import { connect, isUnderDebugger } from "./connect.js";
import { closeOnExit, LineFile, recordingFile } from "./files.js";

export { adapt } from "./adapt.js";

setProjectFolder([pathToFileURL(process.cwd() + sep).href, process.cwd() + sep]);

/** @type {typeof api.serve} */
export function serve(definition) {
  const description = describeDefinition("serve", definition);
  if (isUnderDebugger()) return connect(description, () => new DefinedCopy(definition, description));
  console.error(
    `${definition.name} is a game for the Tickscope debugger. Start it with \`tickscope --project .\`, ` +
      'in a folder whose tickscope.ron says (run: ["node", "FILE"]).',
  );
  process.exit(2);
}

/** @type {typeof api.record} */
export async function record(definition, options = {}) {
  const recording = await startRecording(definition, recordingFile(options.file), options);
  return { ...recording, close: closeOnExit(recording.close) };
}

/** @type {typeof api.trace} */
export function trace(path = "run.jsonl") {
  return new Trace(new LineFile(path));
}
