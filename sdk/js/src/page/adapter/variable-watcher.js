// A top-level `var` or `let` cannot have a setter. So for a watched tick, the top-level functions and methods that
// assign one are compiled again, at the same lines, in a scope where its name has a setter.

/** @import { Watcher } from "../../core/watch.js" */
import { namesIn } from "./declared-names.js";
import { classicScripts, sourceOf, textAt } from "./scripts.js";

/** @typedef {{ url: string, text: string, linesBefore: number }} Script */

const globalEval = eval;

/**
 * The new functions by the old, for callbacks that were scheduled before.
 * @type {Map<Function, Function>}
 */
export const recompiled = new Map();

/** @param {string} text */
const countLines = (text) => text.split("\n").length - 1;

/** @param {string} code */
function evaluate(code) {
  try {
    return globalEval(code);
  } catch {
    return undefined;
  }
}

/** @returns {Promise<Script[]>} */
async function readScripts() {
  const page = (await textAt(location.href)).replaceAll("\r\n", "\n");
  const scripts = classicScripts().map(async (script) => {
    const text = await sourceOf(script);
    if (script.src) return [{ url: script.src, text, linesBefore: 0 }];
    const start = page.indexOf(text);
    return start < 0 ? [] : [{ url: location.href, text, linesBefore: countLines(page.slice(0, start)) }];
  });
  return (await Promise.all(scripts)).flat();
}

/**
 * Where a function or a class is written, if that is at the top level: there the text before it is whole code.
 * @type {(declared: Function, scripts: Script[]) => { script: Script, start: number } | undefined}
 */
function findAtTopLevel(declared, scripts) {
  const text = Function.prototype.toString.call(declared);
  for (const script of scripts) {
    const start = script.text.indexOf(text);
    if (start >= 0 && evaluate(`(function () {${script.text.slice(0, start)}\nfunction end() {}})`)) {
      return { script, start };
    }
  }
}

/**
 * Compiles an expression as if it stood at that place.
 * @type {(code: string, script: Script, start: number, scope: object, isStrict: boolean) => any}
 */
function compile(code, { url, text, linesBefore }, start, scope, isStrict) {
  const padding = "\n".repeat(linesBefore + countLines(text.slice(0, start)));
  const body = `${isStrict ? '"use strict";' : ""} return (${padding}${code});`;
  return evaluate(`(function () { with (this) return (() => {${body}})(); })\n//# sourceURL=${url}`)?.call(scope);
}

/** @type {(name: string, declared: Function, scripts: Script[], scope: object) => void} */
function recompileFunction(name, declared, scripts, scope) {
  const place = findAtTopLevel(declared, scripts);
  if (!place) return;
  const isStrict = /^(\s|\/\/.*\n|\/\*[^]*?\*\/)*["']use strict["']/.test(place.script.text);
  const copy = compile(String(declared), place.script, place.start, scope, isStrict);
  if (!copy) return;
  Object.assign(copy, declared).prototype = declared.prototype;
  recompiled.set(declared, copy);
  evaluate(`(function () { ${name} = this; })`).call(copy);
}

/** @type {(declared: Function, scripts: Script[], scope: object, assigns: RegExp) => void} */
function recompileMethods(declared, scripts, scope, assigns) {
  const place = findAtTopLevel(declared, scripts);
  if (!place) return;
  for (const [key, { value }] of Object.entries(Object.getOwnPropertyDescriptors(declared.prototype))) {
    if (key === "constructor" || typeof value !== "function" || !assigns.test(String(value))) continue;
    const offset = String(declared).indexOf(String(value));
    const home = offset >= 0 && compile(`{${value}}`, place.script, place.start + offset, scope, true);
    // Its `super` is the prototype of the object that it was written in.
    if (home) declared.prototype[key] = Object.setPrototypeOf(home, Object.getPrototypeOf(declared.prototype))[key];
  }
}

/** @param {string} name It may be a keyword, or a local's. */
function isGlobalVariable(name) {
  const read = evaluate(`"use strict"; ({ ${name} })`);
  return read !== undefined && typeof read[name] !== "function";
}

/** @type {(view: Function | undefined) => Watcher} */
export const variableWatcher = (view) => ({
  blindSpot:
    "In a page, a global variable is seen only where a top-level `function` or a class's method assigns it, and not " +
    "as an event listener. Other variables, private fields, `delete`, `length =` and typed arrays' elements are not.",

  async begin(writes, setters, [first]) {
    const mentioned = namesIn(`${view ?? ""} ${first}`).filter(isGlobalVariable);
    setters.add(mentioned.map(evaluate));
    // Fewer functions are touched if the view shows the variable under its own name.
    const names =
      mentioned.includes(String(first)) && !String(view).includes(`${first}:`) ? [String(first)] : mentioned;
    if (names.length === 0) return;

    const scope = Object.create(null);
    for (const name of names) {
      const assign = evaluate(`(function () { ${name} = arguments[0]; })`);
      Object.defineProperty(scope, name, {
        get: evaluate(`() => ${name}`),
        set(value) {
          writes.write(() => assign(value));
          setters.add([value]);
        },
      });
    }
    const anyName = `(?<![.\\w$])(${names.join("|").replaceAll("$", "\\$")})(?![\\w$])`;
    const assigns = new RegExp(
      `${anyName}\\s*([-+*/%&|^?<>]*=(?!=)|\\+\\+|--|[,\\w\\s]*[\\]}]\\s*=(?!=))|(\\+\\+|--)\\s*${anyName}`,
    );
    const scripts = await readScripts();
    const declarations = scripts.flatMap(
      ({ text }) => text.match(/(?<=\b(function\*?|class)\s+)[A-Za-z_$][\w$]*/g) ?? [],
    );
    for (const name of new Set(declarations)) {
      const declared = evaluate(name);
      if (typeof declared !== "function" || !assigns.test(String(declared))) continue;
      if (String(declared).startsWith("class")) recompileMethods(declared, scripts, scope, assigns);
      else recompileFunction(name, declared, scripts, scope);
    }
  },
});
