// The values of one path over a batch. It walks only that path, and gives what the view has there.

/** @import { PathStep } from "./paths.js" */
/** @import { Step, Value } from "./wire.js" */
import { toBase64 } from "./base64.js";
import { bytesOf, encodeNumber, isObject, kindOf, readField } from "./values.js";
import { isContainer, MAX_DEPTH, viewOf } from "./view.js";

const ABSENT = Symbol("absent");
const { propertyIsEnumerable } = Object.prototype;

/** @type {(items: ArrayLike<unknown>, step: Step) => unknown} */
const itemAt = (items, step) => (typeof step === "number" && step >= 0 && step < items.length ? items[step] : ABSENT);

/** @type {(key: unknown, step: Step) => boolean} */
export const isKeyFor = (key, step) => !isObject(key) && String(key) === String(step);

/** @type {(container: any, step: Step) => unknown} */
function childOf(container, step) {
  const kind = kindOf(container);
  if (kind === "record") {
    const field = propertyIsEnumerable.call(container, step) ? readField(container, step) : ABSENT;
    return typeof field === "function" ? ABSENT : field;
  }
  if (kind === "list") return itemAt(container, step);
  if (kind === "bytes") return itemAt(bytesOf(container), step);
  if (kind !== "map") return ABSENT;
  if (container.has(step)) return container.get(step);
  const entry = [...container].find(([key]) => isKeyFor(key, step));
  return entry ? entry[1] : ABSENT;
}

/**
 * Takes a step in what is a view already.
 * @type {(shown: any, step: Step) => any}
 */
function shownChildOf(shown, step) {
  if (!isObject(shown)) return ABSENT;
  const entries = shown.$map ?? shown.$object;
  return childOf(entries ? new Map(entries) : shown, step);
}

export class Column {
  #steps;
  /** @type {unknown[]} */
  #ancestors = [];
  /**
   * A number stands for itself, and anything else is in the protocol's list of one or none.
   * @type {(number | Value[])[]}
   */
  #cells = [];

  /** @param {Step[]} steps */
  constructor(steps) {
    this.#steps = steps;
  }

  /** @param {unknown} root */
  add(root) {
    this.#cells.push(this.read(root));
  }

  finish() {
    const cells = this.#cells;
    if (cells.every((cell) => typeof cell === "number")) return { number: toBase64(bytesOf(new Float64Array(cells))) };
    return { values: cells.map((cell) => (typeof cell === "number" ? [encodeNumber(cell)] : cell)) };
  }

  /** @type {(root: unknown) => number | Value[]} */
  read(root) {
    const steps = this.#steps;
    let value = root;
    let depth = 0;
    for (; depth < steps.length && this.#canEnter(value, depth); depth++) {
      this.#ancestors[depth] = value;
      value = childOf(value, steps[depth]);
      if (value === ABSENT) return [];
    }
    if (depth === steps.length && typeof value === "number") return value;
    const { value: shown } = viewOf(value, this.#ancestors.slice(0, depth), steps.slice(0, depth));
    const found = steps.slice(depth).reduce(shownChildOf, shown);
    return found === ABSENT ? [] : [found];
  }

  /**
   * A set has its order only in the view, and an ancestor is an arrow there.
   * @type {(value: unknown, depth: number) => boolean}
   */
  #canEnter(value, depth) {
    for (let above = 0; above < depth; above++) if (this.#ancestors[above] === value) return false;
    return depth < MAX_DEPTH && isContainer(value) && !(value instanceof Set);
  }
}

/** @type {(list: any, step: { field: string, id: Step }) => number} */
function indexOfId(list, { field, id }) {
  const items = list instanceof Set ? viewOf(list).value : list;
  if (!Array.isArray(items)) return -1;
  return items.findIndex((item) => isContainer(item) && isKeyFor(childOf(item, field), id));
}

/**
 * What the view has at a path, or undefined; and the game's objects on the way there, with the value if it is one.
 * @type {(root: unknown, path: PathStep[]) => { value: Value | undefined, holders: object[] }}
 */
export function followPath(root, path) {
  const holders = [];
  const steps = [];
  let live = root;
  for (const step of path) {
    const plain = typeof step === "object" ? indexOfId(live, step) : step;
    steps.push(plain);
    if (isContainer(live)) holders.push(live);
    live = isContainer(live) ? childOf(live, plain) : ABSENT;
  }
  if (isContainer(live)) holders.push(live);
  const cell = new Column(steps).read(root);
  return { value: typeof cell === "number" ? encodeNumber(cell) : cell[0], holders };
}
