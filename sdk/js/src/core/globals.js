// The view of an adapted game that gives none: the globals that it has added.

import { isObject, readField } from "./values.js";
import { countValues, isContainer } from "./view.js";

/** More values than this are a library or a map, and would slow every tick. */
const MAX_VALUES = 20_000;

export class Globals {
  #hidden = new Set([...Object.getOwnPropertyNames(globalThis), "tickscope"]);
  /** @type {[string, () => unknown][]} */
  #lexical = [];

  /**
   * Adds those of the names that a script declared at its top with `let` or `const`, which `globalThis` lacks.
   * @param {string[]} names
   */
  addLexical(names) {
    for (const name of names) {
      // A level can supply the names, so nothing but a name may be compiled.
      if (!/^[A-Za-z_$][\w$]*$/.test(name) || name in globalThis || name === "arguments") continue;
      try {
        const read = /** @type {() => unknown} */ (new Function(`return () => ({ ${name} }).${name}`)());
        read();
        this.#lexical.push([name, read]);
      } catch {
        // It is a keyword, or local to some function.
      }
    }
    return this.#lexical.map(([name]) => name);
  }

  /** Leaves out for good those that are large now, and names them. */
  hideLarge() {
    const large = Object.entries(this.read()).filter(([, value]) => countValues(value) > MAX_VALUES);
    for (const [name] of large) this.#hidden.add(name);
    return large.map(([name]) => name);
  }

  read() {
    const added = Object.keys(globalThis).filter((name) => !this.#hidden.has(name) && !/^\d/.test(name));
    const entries = [
      ...added.sort().map((name) => [name, readField(globalThis, name)]),
      ...this.#lexical.filter(([name]) => !this.#hidden.has(name)).map(([name, read]) => [name, read()]),
    ];
    return Object.fromEntries(entries.filter(([, value]) => !isObject(value) || isContainer(value)));
  }
}
