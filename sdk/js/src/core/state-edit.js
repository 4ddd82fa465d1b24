// Sets a value in a live state, by its path in the view.

/** @import { PathStep } from "./paths.js" */
import { isKeyFor } from "./column.js";
import { RequestError } from "./errors.js";
import { parsePath } from "./paths.js";
import { merge } from "./tuning.js";
import { isObject, setField } from "./values.js";

/** @type {(owner: unknown, step: PathStep, path: string) => any} */
function keyFor(owner, step, path) {
  if (owner instanceof Set) throw new RequestError(`\`${path}\` is in a set, which can be replaced only as a whole`);
  const keys = owner instanceof Map ? [...owner.keys()] : Object.keys(isObject(owner) ? owner : {});
  const key = keys.find((key) =>
    typeof step === "object" ? isKeyFor(valueAt(owner, key)?.[step.field], step.id) : isKeyFor(key, step),
  );
  if (key === undefined) throw new RequestError(`there is no field \`${path}\``);
  return key;
}

/** @type {(owner: any, key: any) => any} */
const valueAt = (owner, key) => (owner instanceof Map ? owner.get(key) : owner[key]);

/**
 * The view does not tell every type apart, so the new value takes the old one's.
 * @type {(old: unknown, value: any) => unknown}
 */
function replacement(old, value) {
  if (typeof old === "bigint" && Number.isInteger(value)) return BigInt(value);
  if (old instanceof Set && Array.isArray(value)) return new Set(value);
  return merge(old, value);
}

/**
 * Returns the state, which is another only if the path is empty.
 * @type {(state: unknown, path: string, value: unknown) => unknown}
 */
export function editState(state, path, value) {
  const steps = parsePath(path);
  const last = steps.pop();
  if (last === undefined) return replacement(state, value);
  const owner = steps.reduce((parent, step) => valueAt(parent, keyFor(parent, step, path)), state);
  const key = keyFor(owner, last, path);
  const next = replacement(valueAt(owner, key), value);
  if (owner instanceof Map) owner.set(key, next);
  else setField(owner, key, next);
  return state;
}
