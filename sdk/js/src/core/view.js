// The view: any JavaScript value as a VALUE of the protocol. It depends on nothing but that value.

/** @import { Step, Value } from "./wire.js" */
import { pathText } from "./paths.js";
import {
  bytesOf,
  encodeBigInt,
  encodeNumber,
  forEachChild,
  isObject,
  kindOf,
  protocolTagOf,
  readField,
  setField,
  tagOf,
} from "./values.js";

export const MAX_DEPTH = 40;
/** A view may show this many values, or else this many times the values that there are. */
const SMALL_VIEW = 10_000;
const MAX_REPEATS = 10;

/** @typedef {(child: unknown, step: Step) => Value} ShowChild */

/** Showing each shared object in full would take too much. */
class Tangle extends Error {}

/** @type {(value: unknown) => value is Record<string, any>} */
export function isContainer(value) {
  return isObject(value) && kindOf(value) !== "opaque";
}

/** @type {(value: any) => Value} */
function showLeaf(value) {
  if (typeof value === "number") return encodeNumber(value);
  if (typeof value === "string") return value.toWellFormed();
  if (typeof value === "boolean") return value;
  if (typeof value === "bigint") return encodeBigInt(value);
  if (typeof value === "symbol") return showLeaf(value.description);
  if (!isObject(value)) return null;
  const tag = tagOf(value);
  if (tag === "Date") return value.toJSON();
  if (tag === "RegExp" || tag === "Error") return showLeaf(String(value));
  return `<${tag === "Object" ? value.constructor?.name : tag}>`;
}

/** @param {any} value */
function sortKey(value) {
  const number = typeof value === "number" ? value : Number(value?.$int ?? value?.$f64 ?? NaN);
  return { value, number, text: typeof value === "string" ? `"${value}` : JSON.stringify(value) };
}

/**
 * Numbers come first, by size, and then the rest by their text.
 * @type {(values: Value[]) => Value[]}
 */
function sorted(values) {
  const keys = values.map(sortKey);
  keys.sort(
    (a, b) =>
      Number(Number.isNaN(a.number)) - Number(Number.isNaN(b.number)) ||
      a.number - b.number ||
      Number(a.text > b.text) - Number(a.text < b.text),
  );
  return keys.map(({ value }) => value);
}

/** @type {(record: object, show: ShowChild) => Value} */
function showRecord(record, show) {
  /** @type {Record<string, Value>} */
  const shown = {};
  let mayLookTagged = false;
  for (const key of Object.keys(record)) {
    const field = readField(record, key);
    if (typeof field === "function") continue;
    setField(shown, key.toWellFormed(), show(field, key));
    mayLookTagged ||= key[0] === "$";
  }
  return mayLookTagged && protocolTagOf(shown) ? { $object: Object.entries(shown) } : shown;
}

/** @type {(map: Map<unknown, unknown>, show: ShowChild) => Value} */
function showMap(map, show) {
  const entries = [...map].map(([key, value], index) => {
    const step = typeof key === "string" || typeof key === "number" ? key : index;
    return [show(key, step), show(value, step)];
  });
  return { $map: entries };
}

/** @type {(items: ArrayLike<unknown>, show: ShowChild) => Value[]} */
function showList(items, show) {
  const shown = [];
  for (let index = 0; index < items.length; index++) shown.push(show(items[index], index));
  return shown;
}

/** @type {(container: any, show: ShowChild) => Value} */
function showContainer(container, show) {
  const kind = kindOf(container);
  if (kind === "record") return showRecord(container, show);
  if (kind === "map") return showMap(container, show);
  if (kind === "set") return sorted(showList([...container], show));
  return showList(kind === "bytes" ? bytesOf(container) : container, show);
}

/**
 * How many values there are, with those of a shared object counted once.
 * @param {unknown} root
 */
export function countValues(root) {
  let count = 1;
  const objects = new Set([root].filter(isObject));
  for (const object of objects) {
    if (kindOf(object) === "bytes") count += object.byteLength;
    forEachChild(object, (child) => {
      count++;
      if (isObject(child)) objects.add(child);
    });
  }
  return count;
}

/**
 * Shows a shared object in full at each place, and one that is its own ancestor as an arrow.
 * @param {unknown} value
 * @param {unknown[]} ancestors The objects that lead to it.
 * @param {Step[]} path The step from each of them.
 */
function showInFull(value, ancestors, path) {
  const root = ancestors[0] ?? value;
  let count = 0;
  let limit = 0;

  /** @type {(value: unknown) => Value} */
  function show(value) {
    if (++count > SMALL_VIEW && count > (limit ||= MAX_REPEATS * countValues(root))) throw new Tangle();
    if (!isContainer(value)) return showLeaf(value);
    const depth = ancestors.indexOf(value);
    if (depth >= 0) return `→ ${pathText(path.slice(0, depth))}`;
    if (ancestors.length >= MAX_DEPTH) throw new Tangle();
    ancestors.push(value);
    const shown = showContainer(value, showChild);
    ancestors.pop();
    return shown;
  }

  /** @type {ShowChild} */
  function showChild(child, step) {
    path.push(step);
    const shown = show(child);
    path.pop();
    return shown;
  }

  return show(value);
}

/**
 * Shows each object at its place nearest to the root, and as an arrow elsewhere.
 * @param {object} root
 */
function showEachOnce(root) {
  /** @type {Map<object, { parent?: object, path: Step[] }>} */
  const homes = new Map([[root, { path: [] }]]);
  for (const [parent, { path }] of homes) {
    if (path.length + 1 >= MAX_DEPTH) break;
    showContainer(parent, (child, step) => {
      if (isContainer(child) && !homes.has(child)) homes.set(child, { parent, path: [...path, step] });
      return null;
    });
  }

  /** @type {(parent: object) => Value} */
  const show = (parent) =>
    showContainer(parent, (child, step) => {
      if (!isContainer(child)) return showLeaf(child);
      const home = homes.get(child);
      if (!home) return "…";
      return home.parent === parent && home.path.at(-1) === step ? show(child) : `→ ${pathText(home.path)}`;
    });
  return show(root);
}

/**
 * A value's view. `tangledAt` is set if it could not be shown in full.
 * @type {(value: any, ancestors?: unknown[], path?: Step[]) => { value: Value, tangledAt?: string }}
 */
export function viewOf(value, ancestors = [], path = []) {
  try {
    return { value: showInFull(value, ancestors, path) };
  } catch (error) {
    if (!(error instanceof Tangle)) throw error;
    return { value: showEachOnce(value), tangledAt: pathText(path.slice(0, 1)) };
  }
}

/** @param {unknown} value */
export function textOf(value) {
  return isObject(value) && !(value instanceof Error)
    ? JSON.stringify(viewOf(value).value)
    : String(value).toWellFormed();
}
