// Reports the writes to a game's objects. They are changed in place, so each keeps its identity and its order of keys.

/** @import { Writes } from "./writes.js" */
import { defineField, forEachChild, isObject, kindOf } from "./values.js";
import { isContainer } from "./view.js";

/** The fields that get a setter, nearest to the watched value first. */
const MAX_FIELDS = 200_000;

/** A call of one of these is one write, however many elements it moves. */
const MUTATORS = "push pop shift unshift splice sort reverse fill copyWithin set add delete clear".split(" ");

export class Setters {
  /** @type {WeakSet<object>} */
  #hooked = new WeakSet();
  /** @type {Map<object, object | null>} */
  #prototypes = new Map();
  #fieldsLeft = MAX_FIELDS;
  #writes;

  /** @param {Writes} writes */
  constructor(writes) {
    this.#writes = writes;
  }

  /**
   * Hooks all that the values lead to.
   * @param {unknown[]} values
   */
  add(values) {
    const { holders, value } = this.#writes.latest;
    const waiting = new Set(values.filter(isContainer));
    for (const object of waiting) {
      if (this.#hooked.has(object) || this.#fieldsLeft <= 0) continue;
      this.#hooked.add(object);
      if (kindOf(object) !== "record") this.#hookMethods(object);
      if (ArrayBuffer.isView(object)) continue;
      this.#hookFields(object);
      forEachChild(object, (child) => isContainer(child) && waiting.add(child));
    }
    const last = holders.at(-1);
    if (last && (value === undefined || isObject(value))) this.#hookNewFields(last);
  }

  restorePrototypes() {
    for (const [object, prototype] of this.#prototypes) Reflect.setPrototypeOf(object, prototype);
  }

  /** @param {object} owner */
  #hookFields(owner) {
    for (const key of Object.keys(owner)) this.#hookField(owner, key);
  }

  /** @type {(owner: object, key: string) => void} */
  #hookField(owner, key) {
    const field = Object.getOwnPropertyDescriptor(owner, key);
    if (!field?.writable || !field.configurable || this.#fieldsLeft-- <= 0) return;
    let { value } = field;
    /** @param {unknown} next */
    const assign = (next) => {
      if (Object.is(value, next)) return;
      this.#writes.write(() => (value = next));
      if (isObject(next)) this.add([next]);
    };
    Object.defineProperty(owner, key, {
      get: () => value,
      set(next) {
        // An object that inherits the field gets one of its own.
        if (Object.prototype.isPrototypeOf.call(owner, this)) defineField(this, key, next);
        else assign(next);
      },
    });
  }

  /** @param {any} collection */
  #hookMethods(collection) {
    for (const name of MUTATORS) {
      const method = collection[name];
      // A subclass's own method is the game's code, whose lines are wanted.
      if (typeof method !== "function" || !String(method).includes("[native code]")) continue;
      /** @type {(receiver: unknown, args: unknown[]) => unknown} */
      const call = (receiver, args) => {
        const result = this.#writes.write(() => method.apply(receiver, args));
        if (Array.isArray(collection)) this.#hookFields(collection);
        this.add(args);
        return result;
      };
      Reflect.defineProperty(collection, name, {
        value(/** @type {unknown[]} */ ...args) {
          return call(this, args);
        },
        writable: true,
        configurable: true,
      });
    }
  }

  /**
   * A write to a field that an object lacks goes to its prototype. A game can see that prototype change, so this is
   * only for where the path ends.
   * @param {object} owner
   */
  #hookNewFields(owner) {
    if (this.#prototypes.has(owner) || !(Array.isArray(owner) || kindOf(owner) === "record")) return;
    const prototype = Object.getPrototypeOf(owner);
    const trap = new Proxy(Object.create(prototype), {
      set: (target, key, value, receiver) => {
        if (key in target || typeof key === "symbol") return Reflect.set(target, key, value, receiver);
        const isSet = this.#writes.write(() => Reflect.set(target, key, value, receiver));
        this.#hookField(receiver, key);
        this.add([value]);
        return isSet;
      },
    });
    if (Reflect.setPrototypeOf(owner, trap)) this.#prototypes.set(owner, prototype);
  }
}
