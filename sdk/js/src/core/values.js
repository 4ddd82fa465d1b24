// What kind of thing a JavaScript value is, and how plain ones are written in the protocol.

/** @import { Value } from "./wire.js" */

/** @typedef {"record" | "list" | "bytes" | "map" | "set" | "opaque"} Kind */

/** @type {Record<string, Kind | undefined>} */
const KINDS_BY_TAG = {
  Object: "record",
  Module: "record",
  EventTarget: "record",
  Map: "map",
  Set: "set",
  ArrayBuffer: "bytes",
  DataView: "bytes",
};

/** Node's timers, streams and sockets pass for ordinary objects, but are full of real time. */
const NODE_INTERNALS = ["_idleTimeout", "_onImmediate", "_readableState", "_writableState", "_handle"];

/** @type {WeakMap<object, Kind>} */
const kindsByPrototype = new WeakMap();

/** @param {object} object */
export const tagOf = (object) => Object.prototype.toString.call(object).slice("[object ".length, -1);

/** @type {(value: unknown) => value is Record<string, any>} */
export const isObject = (value) => typeof value === "object" && value !== null;

/** @type {(value: unknown) => value is Record<string, any>} */
export function isRecord(value) {
  return isObject(value) && kindOf(value) === "record";
}

/** @type {(object: object) => Kind} */
export function kindOf(object) {
  if (Array.isArray(object)) return "list";
  const prototype = Object.getPrototypeOf(object);
  if (prototype === Object.prototype || prototype === null) return "record";
  let kind = kindsByPrototype.get(prototype);
  if (!kind) {
    kind = KINDS_BY_TAG[tagOf(object)] ?? (ArrayBuffer.isView(object) ? "list" : "opaque");
    if (NODE_INTERNALS.some((field) => field in object)) kind = "opaque";
    kindsByPrototype.set(prototype, kind);
  }
  return kind;
}

/** @param {any} object An `ArrayBuffer`, or a view of one. */
export const bytesOf = (object) => new Uint8Array(object.buffer ?? object, object.byteOffset, object.byteLength);

/** @type {(object: any, key: string | number) => unknown} */
export function readField(object, key) {
  try {
    return object[key];
  } catch {
    return "<threw>";
  }
}

/** @type {(object: any, key: string, value: unknown) => void} */
export function setField(object, key, value) {
  if (key !== "__proto__") object[key] = value;
  else defineField(object, key, value);
}

/** @type {(object: object, key: string, value: unknown) => void} */
export function defineField(object, key, value) {
  Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

/**
 * Calls `visit` with each thing that an object holds directly.
 * @type {(object: any, visit: (child: unknown) => void) => void}
 */
export function forEachChild(object, visit) {
  const kind = kindOf(object);
  if (kind === "record") for (const key of Object.keys(object)) visit(readField(object, key));
  else if (kind === "map") for (const entry of object) entry.forEach((/** @type {unknown} */ part) => visit(part));
  else if (kind === "list" || kind === "set") for (const item of object) visit(item);
}

/** @param {number} number A float outside a VALUE, where JSON would write NaN as null. */
export const real = (number) => (Number.isFinite(number) ? number : String(number));

/** @type {(number: number) => Value} */
export function encodeNumber(number) {
  if (number === 0) return Object.is(number, -0) ? { $f64: "-0" } : 0;
  return Math.abs(number) <= Number.MAX_SAFE_INTEGER ? number : { $f64: real(number) };
}

/** @type {(integer: bigint) => Value} */
export function encodeBigInt(integer) {
  // The debugger's integers have 128 bits.
  return integer >= -(2n ** 127n) && integer < 2n ** 128n ? { $int: String(integer) } : String(integer);
}

/** @param {object} record */
export function protocolTagOf(record) {
  const keys = Object.keys(record);
  return keys.length === 1 && keys[0].startsWith("$") ? keys[0] : undefined;
}

/**
 * What a VALUE from the debugger stands for.
 * @type {(value: any) => any}
 */
export function decode(value) {
  if (!isObject(value)) return value;
  if (Array.isArray(value)) return value.map(decode);
  switch (protocolTagOf(value)) {
    case "$f64":
    case "$f32":
      return Number(value.$f64 ?? value.$f32);
    case "$int":
      return BigInt(value.$int);
    case "$map":
      return new Map(decode(value.$map));
    case "$object":
      return Object.fromEntries(decode(value.$object));
    case "$variant":
      return Array.isArray(value.$variant) ? Object.fromEntries([decode(value.$variant)]) : value.$variant;
    default:
      return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, decode(field)]));
  }
}
