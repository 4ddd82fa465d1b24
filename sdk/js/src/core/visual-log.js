// Lines of text and shapes that a game writes during a tick. They are made only when the debugger looks at it.

/** @import { Game } from "./game.js" */
import { real } from "./values.js";
import { textOf } from "./view.js";

const MAX_ENTRIES = 2000;

/** @type {(x: number, y: number) => unknown[]} */
const point = (x, y) => [real(Number(x)), real(Number(y))];

export class VisualLog {
  enabled = false;
  #count = 0;
  #game;

  /** @param {Game} game */
  constructor(game) {
    this.#game = game;
  }

  /** @type {(category: string, text: unknown) => void} */
  text(category, text) {
    if (this.enabled) this.#add(category, text);
  }

  /** @type {(category: string, x: number, y: number, text?: unknown) => void} */
  point(category, x, y, text) {
    if (this.enabled) this.#add(category, text, { point: point(x, y) });
  }

  /** @type {(category: string, fromX: number, fromY: number, toX: number, toY: number, text?: unknown) => void} */
  ray(category, fromX, fromY, toX, toY, text) {
    if (this.enabled) this.#add(category, text, { ray: [point(fromX, fromY), point(toX, toY)] });
  }

  /** @type {(category: string, x: number, y: number, width: number, height: number, text?: unknown) => void} */
  box(category, x, y, width, height, text) {
    if (this.enabled) this.#add(category, text, { box: [point(x, y), point(x + width, y + height)] });
  }

  /** @type {(category: string, x: number, y: number, radius: number, text?: unknown) => void} */
  circle(category, x, y, radius, text) {
    if (this.enabled) this.#add(category, text, { circle: [point(x, y), real(Number(radius))] });
  }

  /** @param {boolean} enabled */
  reset(enabled) {
    this.enabled = enabled;
    this.#count = 0;
  }

  /** @type {(category: string, text: unknown, shape?: object) => void} */
  #add(category, text = "", shape) {
    const leftOut = ++this.#count - MAX_ENTRIES;
    // The first that is left out gives its category and its site to the line that counts them.
    if (leftOut <= 1) this.#game.addToLog("visual", { category: textOf(category), text: textOf(text), shape });
    if (leftOut <= 0) return;
    const summary = `${leftOut} more left out: a tick has ${MAX_ENTRIES} entries at most.`;
    Object.assign(this.#game.tickLog?.visual?.at(-1) ?? {}, { text: summary, shape: undefined });
  }
}
