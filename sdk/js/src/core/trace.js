// The lines of a trace: views as plain JSON.

import { isObject, protocolTagOf } from "./values.js";
import { viewOf } from "./view.js";

/** @type {(entries: [unknown, unknown][]) => object} */
function plainRecord(entries) {
  const keyText = (/** @type {unknown} */ key) => (typeof key === "string" ? key : JSON.stringify(key));
  return Object.fromEntries(entries.map(([key, value]) => [keyText(plain(key)), plain(value)]));
}

/** @type {(value: any) => any} */
function plain(value) {
  if (!isObject(value)) return value;
  if (Array.isArray(value)) return value.map(plain);
  switch (protocolTagOf(value)) {
    case "$f64":
      return value.$f64 === "-0" ? 0 : value.$f64;
    case "$int":
      return Number.isSafeInteger(Number(value.$int)) ? Number(value.$int) : value.$int;
    default:
      return plainRecord(protocolTagOf(value) ? (value.$map ?? value.$object) : Object.entries(value));
  }
}

/** @type {(state: unknown, tick: number) => object} */
export function traceLine(state, tick) {
  const shown = plain(viewOf(state).value);
  const fields = isObject(shown) && !Array.isArray(shown) ? shown : { value: shown };
  return { ["tick" in fields ? "@tick" : "tick"]: tick, ...fields };
}
