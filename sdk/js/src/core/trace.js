// The lines of a trace: views as plain JSON, with the `@` keys that tell of each step.

/** @import { TraceView } from "../types.js" */
import { Scene } from "./scene.js";
import { isObject, isRecord, protocolTagOf, real } from "./values.js";
import { textOf, viewOf } from "./view.js";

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

export class Trace {
  /** What is drawn with the next state. */
  scene = new Scene();
  #tick = 0;
  #yUp = false;
  /**
   * The `@` keys of the next line.
   * @type {Record<string, any>}
   */
  #extras = {};
  /** @type {Set<string>} */
  #writtenImages = new Set();
  #sink;

  /** @param {{ write(line: object): void, close(): void }} sink */
  constructor(sink) {
    this.#sink = sink;
    // A game may pass these on as callbacks.
    this.write = this.write.bind(this);
    this.close = this.close.bind(this);
  }

  /** @param {TraceView} view */
  view({ rate, plane, yUp, position, idFields, backdrop }) {
    if (this.#tick > 0) throw new Error("call view() before the first write()");
    this.#yUp = yUp ?? false;
    const scene = new Scene();
    backdrop?.(scene);
    this.#extras["@view"] = { rate, plane, y_up: yUp, position, id_fields: idFields, backdrop: this.#drawn(scene) };
  }

  /** @type {(name: string, fields?: object) => void} */
  event(name, fields) {
    const record = fields === undefined || isRecord(fields) ? { ...fields } : { value: fields };
    this.#add("@events", { name: textOf(name), fields: plain(viewOf(record).value) });
  }

  /** @param {object} input */
  input(input) {
    this.#extras["@input"] = plain(viewOf(input).value);
  }

  /** @param {unknown[]} parts */
  log(...parts) {
    this.#add("@log", parts.map(textOf).join(" "));
  }

  /** @type {(stream: string, result: number) => number} */
  random(stream, result) {
    this.#add("@rng", { stream: textOf(stream), result: real(result) });
    return result;
  }

  /** @param {unknown} state */
  write(state) {
    const drawn = this.#drawn(this.scene);
    this.#sink.write({ ...traceLine(state, this.#tick++), ...this.#extras, ...(drawn && { "@draw": drawn }) });
    this.#extras = {};
    this.scene = new Scene();
  }

  close() {
    this.#sink.close();
  }

  /** @type {(key: string, item: unknown) => void} */
  #add(key, item) {
    (this.#extras[key] ??= []).push(item);
  }

  /**
   * Shapes alone are a list, for the debugger marks the state's positions only over a list.
   * @type {(scene: Scene) => object | undefined}
   */
  #drawn(scene) {
    const { images, ...whole } = scene.toWire(this.#writtenImages);
    for (const [id, image] of Object.entries(images)) {
      this.#writtenImages.add(id);
      (this.#extras["@images"] ??= {})[id] = image;
    }
    const { background, camera, place, status, entities, shapes } = whole;
    if (background || camera || place || status.length > 0 || entities.length > 0) {
      return { ...whole, y_up: whole.y_up || this.#yUp };
    }
    return shapes.length > 0 ? shapes : undefined;
  }
}
