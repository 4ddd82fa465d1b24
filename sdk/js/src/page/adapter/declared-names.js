// No API lists what scripts declare at their top with `let` and `const`, so the names are guessed from their text.

import { readField } from "../../core/values.js";
import { classicScripts, sourceOf } from "./scripts.js";

/** A name that follows `let`, `const` or a comma, as a declared one does. */
const DECLARED = /(?<=(?:\blet\s|\bconst\s|,)\s*)[A-Za-z_$][\w$]*(?=\s*[=,;\n])/g;
const MENTIONED = /(?<![.\w$])[A-Za-z_$][\w$]*/g;

/** @type {(source: string) => string[]} */
export const namesIn = (source) => [...new Set(source.match(MENTIONED))];

/** From file:// a page cannot read its scripts, but only the global functions that they made. */
function functionSources() {
  const values = Object.keys(window).map((name) => readField(window, name));
  return values.filter((value) => typeof value === "function").map((value) => Function.prototype.toString.call(value));
}

export async function declaredNames() {
  const names = [
    ...(await Promise.all(classicScripts().map(sourceOf))).flatMap((source) => source.match(DECLARED) ?? []),
    ...functionSources().flatMap(namesIn),
  ];
  return [...new Set(names)].sort();
}
