// Tuning values, to and from the debugger.

/** @import { Options } from "../types.js" */
/** @import { Data } from "./wire.js" */
import { parsePath } from "./paths.js";
import { decode, isObject, isRecord, setField } from "./values.js";
import { viewOf } from "./view.js";

/** @type {(a: unknown, b: unknown) => boolean} */
const looksTheSame = (a, b) => JSON.stringify(viewOf(a).value) === JSON.stringify(viewOf(b).value);

/**
 * Copies `changes` into `target`, in place and at any depth. A value that looks the same is left as it is, since a
 * game's own object may hold functions and images, which the debugger cannot send back.
 * @type {(target: any, changes: unknown) => any}
 */
export function merge(target, changes) {
  if (looksTheSame(target, changes)) return target;
  const areLists = Array.isArray(target) && Array.isArray(changes);
  if (!areLists && !(isRecord(target) && isRecord(changes))) return changes;
  if (areLists) target.length = changes.length;
  for (const [key, change] of Object.entries(changes)) {
    const old = Object.hasOwn(target, key) ? Reflect.get(target, key) : undefined;
    const merged = merge(old, change);
    if (!Object.is(merged, old)) setField(target, key, merged);
  }
  return target;
}

/**
 * A copy of `defaults` with `changes`, so that a session which is older than a value still gets it.
 * @type {(defaults: unknown, changes: unknown) => any}
 */
export const withChanges = (defaults, changes) => merge(decode(viewOf(defaults).value), changes);

/**
 * The window drags an integer in whole steps, so a whole value is sent as a float if its range has a fraction.
 * @type {(tuning: unknown, ranges: Options<unknown>["ranges"]) => Data}
 */
export function tuningData(tuning, ranges = {}) {
  const data = { json: viewOf(tuning).value };
  for (const [path, range] of Object.entries(ranges)) {
    const steps = ["json", ...parsePath(path).map(String)];
    const field = steps[steps.length - 1];
    const owner = steps.slice(0, -1).reduce((/** @type {any} */ value, step) => value?.[step], data);
    if (!isObject(owner) || !Object.hasOwn(owner, field)) {
      throw new Error(`\`ranges\` names "${path}", which is not in \`tuning\``);
    }
    if (Number.isInteger(owner[field]) && !range.every(Number.isInteger)) owner[field] = { $f64: owner[field] };
  }
  return data;
}
