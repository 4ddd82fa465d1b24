// No API lists what scripts declare at their top with `let` and `const`, so the names are guessed from their text.

import { readField } from "../../core/values.js";

const realFetch = fetch.bind(window);
const realText = Response.prototype.text;

/** A name that follows `let`, `const` or a comma, as a declared one does. */
const DECLARED = /(?<=(?:\blet\s|\bconst\s|,)\s*)[A-Za-z_$][\w$]*(?=\s*[=,;\n])/g;
const MENTIONED = /(?<![.\w$])[A-Za-z_$][\w$]*/g;

/** @param {HTMLScriptElement} script */
async function sourceOf({ src, text }) {
  if (!src) return text;
  if (location.protocol === "file:" || new URL(src).origin !== location.origin) return "";
  return realFetch(src).then(
    (response) => realText.call(response),
    () => "",
  );
}

/** From file:// a page cannot read its scripts, but only the global functions that they made. */
function functionSources() {
  const values = Object.keys(window).map((name) => readField(window, name));
  return values.filter((value) => typeof value === "function").map((value) => Function.prototype.toString.call(value));
}

export async function declaredNames() {
  const scripts = [...document.scripts].filter(({ type, src }) => type !== "module" && !/tickscope\.js/.test(src));
  const names = [
    ...(await Promise.all(scripts.map(sourceOf))).flatMap((source) => source.match(DECLARED) ?? []),
    ...functionSources().flatMap((source) => source.match(MENTIONED) ?? []),
  ];
  return [...new Set(names)].sort();
}
