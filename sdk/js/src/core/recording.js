// What `record` gives a game's own loop.

/** @import { Recording, RecordOptions } from "../types.js" */
/** @import { AnyDefinition } from "./defined-copy.js" */
/** @import { Sink } from "./recorder.js" */
import { DefinedCopy, describeDefinition } from "./defined-copy.js";
import { Recorder } from "./recorder.js";

/** @type {(definition: AnyDefinition, sink: Sink, options?: RecordOptions) => Promise<Recording<any, any, any>>} */
export async function startRecording(definition, sink, options) {
  const copy = new DefinedCopy(definition, describeDefinition("record", definition));
  const recorder = new Recorder(copy, sink, definition);
  await recorder.start(options);
  return {
    state: copy.state,
    game: copy.game,
    step: (...inputs) => void recorder.step(inputs),
    close: () => recorder.close(),
  };
}
