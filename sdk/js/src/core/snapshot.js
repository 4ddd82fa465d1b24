// A state as plain data, and back. A plain tree is saved as its view. Anything else is an object whose first key
// begins with `@`, and a state with shared objects is `{"@graph": [ROOT, …]}`, into which `{"@ref": INDEX}` points.

/** @import { Game } from "./game.js" */
/** @import { Step, Value } from "./wire.js" */
import { RequestError } from "./errors.js";
import { pathText } from "./paths.js";
import { Stream } from "./stream.js";
import { bytesOf, decode, defineField, encodeNumber, forEachChild, isObject, kindOf, tagOf } from "./values.js";

/** @typedef {Map<string, object>} Classes The prototypes that may be restored, by name. */

/** Anything deeper gets its own place in the graph, because a message can nest only so far. */
const MAX_NESTING = 24;
const PRIVATE_FIELD = /\bthis\.#\w/;

/** @type {Map<string, new (items: any) => object>} */
const TYPED_ARRAYS = new Map(
  [
    ...[Int8Array, Int16Array, Int32Array, BigInt64Array, Float32Array, Float64Array],
    ...[Uint8Array, Uint16Array, Uint32Array, BigUint64Array, Uint8ClampedArray],
  ].map((type) => [type.name, type]),
);

/**
 * Those that this process has saved, which it can therefore restore.
 * @type {Classes}
 */
const savedClasses = new Map();

/** @param {any} prototype */
const classNameOf = (prototype) => String(prototype.constructor?.name);

/** @type {(prototype: any) => boolean} */
const hasPrivateFields = (prototype) =>
  prototype !== null &&
  (PRIVATE_FIELD.test(String(prototype.constructor)) || hasPrivateFields(Object.getPrototypeOf(prototype)));

/**
 * How many places hold each object.
 * @param {unknown} root
 */
function countReferences(root) {
  /** @type {Map<object, number>} */
  const counts = new Map();
  /** @param {unknown} value */
  const count = (value) => isObject(value) && counts.set(value, (counts.get(value) ?? 0) + 1);
  count(root);
  for (const object of counts.keys()) forEachChild(object, count);
  return counts;
}

/** @type {(state: unknown, registered: readonly { prototype: object }[]) => Classes} */
export function knownClasses(state, registered) {
  const held = [...countReferences(state).keys()].filter((object) => kindOf(object) === "record");
  const prototypes = new Set([...held.map(Object.getPrototypeOf), ...registered.map((type) => type.prototype)]);
  const restorable = [...prototypes].filter((prototype) => prototype && !hasPrivateFields(prototype));
  return new Map(restorable.map((prototype) => [classNameOf(prototype), prototype]));
}

/**
 * The objects in a tuning, by path. A state that holds one must still see it change after a restore.
 * @param {unknown} tuning
 */
function tuningObjects(tuning) {
  /** @type {Map<object, string>} */
  const paths = new Map(isObject(tuning) ? [[tuning, "tuning"]] : []);
  for (const [object, path] of paths) {
    for (const [key, child] of Object.entries(object)) if (isObject(child)) paths.set(child, `${path}.${key}`);
  }
  return paths;
}

class Saver {
  /** @type {Map<object, { index: number, path: Step[] }>} */
  #graph = new Map();
  /** @type {Step[]} */
  #path = [];
  #references;
  #classes;
  #game;
  #tuningPaths;

  /**
   * @param {unknown} state
   * @param {Classes} classes
   * @param {Game} game
   */
  constructor(state, classes, game) {
    this.#references = countReferences(state);
    this.#classes = classes;
    this.#game = game;
    this.#tuningPaths = tuningObjects(game.tuning);
  }

  /** @type {(state: unknown) => Value} */
  save(state) {
    const nodes = [this.#value(state, 0)];
    for (const [object, { path }] of this.#graph) {
      this.#path = path;
      nodes.push(this.#object(object, 0));
    }
    return nodes.length === 1 ? nodes[0] : { "@graph": nodes };
  }

  /** @type {(value: unknown, depth: number) => Value} */
  #value(value, depth) {
    if (value === null || typeof value === "boolean") return value;
    if (typeof value === "number") return encodeNumber(value);
    if (typeof value === "string") return value.isWellFormed() ? value : { "@text": JSON.stringify(value) };
    if (typeof value === "bigint") return { "@bigint": String(value) };
    if (value === undefined) return { "@undefined": true };
    if (!isObject(value)) throw this.#refusal(`is a ${typeof value}`);
    if (this.#references.get(value) === 1 && depth < MAX_NESTING) return this.#object(value, depth);
    const place = this.#graph.get(value) ?? { index: this.#graph.size + 1, path: this.#path.slice(0, MAX_NESTING) };
    this.#graph.set(value, place);
    return { "@ref": place.index };
  }

  /** @type {(object: any, depth: number) => Value} */
  #object(object, depth) {
    /** @type {(child: unknown, step: Step) => Value} */
    const child = (child, step) => {
      this.#path.push(step);
      const saved = this.#value(child, depth + 1);
      this.#path.pop();
      return saved;
    };
    const tag = tagOf(object);
    if (object === this.#game) return { "@game": true };
    if (this.#tuningPaths.has(object)) return { "@tuning": String(this.#tuningPaths.get(object)) };
    if (object instanceof Stream) return { "@stream": object.name };
    if (kindOf(object) === "record") return this.#record(object, child);
    if (TYPED_ARRAYS.has(tag)) return { "@typed": tag, items: Array.from(object, child) };
    if (tag === "ArrayBuffer") return { "@buffer": [...bytesOf(object)] };
    if (tag === "Date") return { "@date": encodeNumber(object.getTime()) };
    if (![Array, Map, Set].includes(object.constructor)) throw this.#refusal(`is a ${object.constructor?.name || tag}`);
    if (Object.keys(object).length > (object.length ?? 0)) throw this.#refusal("is a collection with fields");
    if (object instanceof Map) return { "@map": [...object].map((entry, at) => entry.map((part) => child(part, at))) };
    return object instanceof Set ? { "@set": Array.from(object, child) } : Array.from(object, child);
  }

  /** @type {(record: object, child: (child: unknown, step: Step) => Value) => Value} */
  #record(record, child) {
    const prototype = Object.getPrototypeOf(record);
    /** @type {[string, Value][]} */
    const fields = prototype === Object.prototype ? [] : [["@class", prototype && this.#className(prototype)]];
    for (const [key, field] of Object.entries(Object.getOwnPropertyDescriptors(record))) {
      if (!("value" in field)) throw this.#refusal(`has the getter \`${key}\``);
      if (!field.enumerable) throw this.#refusal(`has the hidden field \`${key}\``);
      const isPlain = !/^[@$]/.test(key) && key.isWellFormed();
      fields.push([isPlain ? key : `@${JSON.stringify(key)}`, child(field.value, key)]);
    }
    return Object.fromEntries(fields);
  }

  /** @param {object} prototype */
  #className(prototype) {
    const name = classNameOf(prototype);
    const known = this.#classes.get(name);
    if (known === prototype) return name;
    if (hasPrivateFields(prototype)) throw this.#refusal(`is a ${name}, which has private fields`);
    if (known) throw this.#refusal(`is of a second class called "${name}"`, "Give each class a name of its own");
    this.#classes.set(name, prototype);
    savedClasses.set(name, prototype);
    return name;
  }

  /** @param {string} problem */
  #refusal(problem, fix = "Keep it out of the state") {
    const path = pathText(this.#path);
    return new Error(`\`${path}\` cannot be saved: it ${problem}. ${fix}, or set \`restore: false\` to replay only`);
  }
}

/** @type {(state: unknown, classes: Classes, game: Game) => Value} */
export const saveState = (state, classes, game) => new Saver(state, classes, game).save(state);

/** @type {(saved: any, classes: Classes, game: Game) => unknown} */
export function restoreState(saved, classes, game) {
  /** @type {any[]} */
  const nodes = saved?.["@graph"] ?? [saved];
  /**
   * Objects are made empty and filled later, so that they can hold each other.
   * @type {(() => void)[]}
   */
  const fillers = [];
  const restored = new Map();
  const restorable = new Map([...savedClasses, ...classes]);
  const tuningParts = new Map([...tuningObjects(game.tuning)].map(([object, path]) => [path, object]));

  /** @type {<Made>(made: Made, fill: (made: Made) => void) => Made} */
  function filledLater(made, fill) {
    fillers.push(() => fill(made));
    return made;
  }

  /** @type {<Known>(known: Map<string, Known>, name: string) => Known} */
  function typeNamed(known, name) {
    const type = known.get(name);
    if (!type) throw new RequestError(`a saved ${name} cannot be restored: add \`classes: [${name}]\` to the game`);
    return type;
  }

  /** @param {Record<string, any>} node */
  function restoreRecord({ "@class": name, ...fields }) {
    const prototype = name === undefined ? Object.prototype : name === null ? null : typeNamed(restorable, name);
    return filledLater(Object.create(prototype), (record) => {
      for (const [key, field] of Object.entries(fields)) {
        defineField(record, key.startsWith("@") ? JSON.parse(key.slice(1)) : key, restore(field));
      }
    });
  }

  /** @type {(node: any) => any} */
  function restore(node) {
    if (!isObject(node)) return node;
    if (Array.isArray(node)) return filledLater(Array(), (list) => node.forEach((item) => list.push(restore(item))));
    const [[tag, content] = []] = Object.entries(node);
    switch (tag) {
      case "@ref":
        if (!restored.has(content)) restored.set(content, restore(nodes[content]));
        return restored.get(content);
      case "@map":
        return filledLater(new Map(), (map) => {
          for (const [key, value] of content) map.set(restore(key), restore(value));
        });
      case "@set":
        return filledLater(new Set(), (set) => {
          for (const item of content) set.add(restore(item));
        });
      case "@typed":
        return new (typeNamed(TYPED_ARRAYS, content))(node.items.map(restore));
      case "@buffer":
        return Uint8Array.from(content).buffer;
      case "@date":
        return new Date(decode(content));
      case "@text":
        return JSON.parse(content);
      case "@bigint":
        return BigInt(content);
      case "@undefined":
        return undefined;
      case "@game":
        return game;
      case "@tuning":
        return tuningParts.get(content);
      case "@stream":
        return game.rng(content);
      default:
        return tag?.startsWith("$") ? decode(node) : restoreRecord(node);
    }
  }

  const state = restore(nodes[0]);
  for (const fill of fillers) fill();
  return state;
}
