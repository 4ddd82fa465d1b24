// The statements of the game's code, as Node's inspector knows them.

/** @import { Debugger, Session } from "node:inspector" */
import { findSourceMap } from "node:module";
import { ownFileOf } from "../core/stack.js";

/** @typedef {Debugger.BreakLocation & { url: string }} Statement */

export class Statements {
  /** @type {Map<string, string>} */
  #urlsById = new Map();
  #session;

  /** The inspector is loaded late, as Node can be built without it. */
  static async open() {
    const { Session } = await import("node:inspector");
    return new Statements(new Session());
  }

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    session.connect();
    session.on("Debugger.scriptParsed", ({ params: { scriptId, url } }) => {
      if (url.startsWith("file:") && ownFileOf(url)) this.#urlsById.set(scriptId, url);
    });
    this.#post("Debugger.enable");
  }

  /** @returns {Generator<Statement>} */
  *[Symbol.iterator]() {
    for (const [scriptId, url] of [...this.#urlsById]) {
      // A reply has a thousand places at most.
      for (let start = { scriptId, lineNumber: 0, columnNumber: 0 }; ;) {
        /** @type {Debugger.BreakLocation[]} */
        const found = this.#post("Debugger.getPossibleBreakpoints", { start })?.locations ?? [];
        const { lineNumber = -1, columnNumber = 0 } = found.at(-1) ?? {};
        if (lineNumber < start.lineNumber || (lineNumber === start.lineNumber && columnNumber < start.columnNumber)) {
          break;
        }
        yield* found.map((location) => ({ ...location, url }));
        start = { scriptId, lineNumber, columnNumber: columnNumber + 1 };
      }
    }
  }

  /** @type {(statement: Statement, condition?: string) => void} */
  setBreakpoint({ scriptId, lineNumber, columnNumber }, condition) {
    this.#post("Debugger.setBreakpoint", { location: { scriptId, lineNumber, columnNumber }, condition });
  }

  /** @param {() => void} listener */
  onPause(listener) {
    this.#session.on("Debugger.paused", listener);
  }

  /** Goes on from a pause, such as that of a `debugger` statement. */
  resume() {
    this.#post("Debugger.resume");
  }

  /** Removes the breakpoints. */
  close() {
    this.#post("Debugger.disable");
  }

  /**
   * A session in the same thread is answered at once. A request that fails gives undefined.
   * @type {(method: string, parameters?: object) => any}
   */
  #post(method, parameters) {
    let result;
    this.#session.post(method, parameters, (_, answer) => (result = answer));
    return result;
  }
}

/**
 * Its file and line as a stack gives them, which is through any source map.
 * @param {Statement} statement
 */
export function sourceLineOf({ url, lineNumber, columnNumber = 0 }) {
  const entry = findSourceMap(url)?.findEntry(lineNumber, columnNumber);
  const isMapped = entry && "originalSource" in entry;
  return {
    file: ownFileOf(isMapped ? entry.originalSource : url),
    line: (isMapped ? entry.originalLine : lineNumber) + 1,
  };
}
