// The real keyboard and mouse, gathered into one input for each tick.

/** @import { InputData, Point } from "../types.js" */
import { keyName, MOUSE_BUTTONS } from "../core/keys.js";

export const PIXELS_PER_WHEEL_LINE = 100;
/** The bit of `event.buttons` for each of the mouse's buttons. */
export const BUTTON_BITS = [1, 4, 2];

/** @typedef {{ key: string, isDown: boolean, text?: string, at?: Point }} Transition */

export class Controls {
  /** @type {Transition[]} */
  #transitions = [];
  /** The keys that are really down. */
  #down = new Set();
  /** Those that the last tick saw. */
  #held = new Set();
  /** @type {Point | null} */
  #pointer = null;
  #motion = [0, 0];
  #wheel = [0, 0];

  constructor() {
    addEventListener("keydown", (event) => this.#onKey(event, true), true);
    addEventListener("keyup", (event) => this.#onKey(event, false), true);
    for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
      addEventListener(type, (event) => this.#onPointer(event), true);
    }
    addEventListener("pointerout", (event) => this.#onPointerOut(event), true);
    addEventListener("wheel", (event) => this.#onWheel(event), true);
    addEventListener("blur", (event) => event.target === window && this.#releaseAll(), true);
  }

  /** Whether the next input would differ from the last by a key or a button. */
  hasTransitions() {
    return this.#transitions.length > 0;
  }

  /** @param {string} key */
  tap(key) {
    this.#change({ key, isDown: true });
    this.#change({ key, isDown: false });
  }

  /**
   * A key changes once in a tick at most, so a tap between two ticks is still seen. A click ends the tick's share, so
   * that it is seen where it was made.
   * @param {(client: Point) => Point} toScene
   * @returns {InputData}
   */
  take(toScene) {
    const changed = new Set();
    let typed = "";
    let clickedAt;
    while (this.#transitions.length > 0 && !changed.has(this.#transitions[0].key) && !clickedAt) {
      const [{ key, isDown, text = "", at }] = this.#transitions.splice(0, 1);
      if (isDown) this.#held.add(key);
      else this.#held.delete(key);
      changed.add(key);
      typed += text;
      clickedAt = at;
    }
    const pointer = clickedAt ?? this.#pointer;
    const [motionX, motionY] = this.#motion.splice(0, 2, 0, 0);
    const [wheelX, wheelY] = this.#wheel.splice(0, 2, 0, 0);
    return {
      keys: [...this.#held],
      text: typed,
      pointer: pointer && toScene(pointer),
      motion: [motionX, motionY],
      wheel: [wheelX, wheelY],
    };
  }

  /** @param {Transition} transition */
  #change(transition) {
    const { key, isDown } = transition;
    if (this.#down.has(key) === isDown) return;
    if (isDown) this.#down.add(key);
    else this.#down.delete(key);
    this.#transitions.push(transition);
  }

  #releaseAll() {
    for (const key of this.#down) this.#change({ key, isDown: false });
  }

  /** @type {(event: KeyboardEvent, isDown: boolean) => void} */
  #onKey(event, isDown) {
    const key = event.isTrusted && keyName(event.code);
    const isPassword = event.target instanceof HTMLInputElement && event.target.type === "password";
    if (!key || (isDown && isPassword)) return;
    const types = isDown && [...event.key].length === 1 && !event.ctrlKey && !event.metaKey;
    this.#change({ key, isDown, text: types ? event.key : "" });
    // macOS sends no keyup for a key that was let go under Command.
    if (!isDown && event.key === "Meta") this.#releaseAll();
  }

  /** @param {PointerEvent} event */
  #onPointer(event) {
    if (!event.isTrusted || !event.isPrimary) return;
    const at = (this.#pointer = /** @type {Point} */ ([event.clientX, event.clientY]));
    this.#motion[0] += event.movementX;
    this.#motion[1] += event.movementY;
    MOUSE_BUTTONS.forEach((key, index) =>
      this.#change({ key, isDown: (event.buttons & BUTTON_BITS[index]) !== 0, at }),
    );
  }

  /** @param {PointerEvent} event */
  #onPointerOut(event) {
    if (event.isTrusted && !event.relatedTarget) this.#pointer = null;
  }

  /** @param {WheelEvent} event */
  #onWheel(event) {
    if (!event.isTrusted) return;
    const perLine = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? PIXELS_PER_WHEEL_LINE : 3;
    this.#wheel[0] -= event.deltaX / perLine;
    this.#wheel[1] -= event.deltaY / perLine;
  }
}
