// Makes mouse, pointer and wheel events from the difference between one tick's input and the next.

/** @import { Point } from "../../types.js" */
/** @import { Clock } from "../../core/clock.js" */
/** @import { Input } from "../../core/input.js" */
import { MOUSE_BUTTONS } from "../../core/keys.js";
import { BUTTON_BITS, PIXELS_PER_WHEEL_LINE } from "../controls.js";
import { modifiersOf, withFields } from "./keyboard.js";

const DOUBLE_CLICK_MILLISECONDS = 400;
const LEGACY_WHEEL_NOTCH = 120;
const FOCUSABLE = "a[href], button, input, select, textarea, [tabindex]";

/** @type {(element: Element | null) => Element[]} */
const withAncestors = (element) => (element ? [element, ...withAncestors(element.parentElement)] : []);

export class Mouse {
  /** @type {Point | null} */
  #pointer = null;
  #client = [0, 0];
  #buttons = 0;
  #modifiers = {};
  /** @type {Element | null} */
  #hovered = null;
  /** @type {Element | null} */
  #pressed = null;
  #lastClickTime = -Infinity;
  #clock;
  #toClient;

  /**
   * @param {Clock} clock
   * @param {(pixel: Point) => Point} toClient
   */
  constructor(clock, toClient) {
    this.#clock = clock;
    this.#toClient = toClient;
  }

  /**
   * @param {Input} input
   * @returns {Generator<() => void>}
   */
  *events({ pointer, motion, wheel, keys }) {
    this.#modifiers = modifiersOf(keys);
    const hasMoved = String(pointer) !== String(this.#pointer) || motion.some(Boolean);
    this.#pointer = pointer;
    if (hasMoved) yield () => this.#move(motion);
    for (const [button, name] of MOUSE_BUTTONS.entries()) {
      const wasDown = (this.#buttons & BUTTON_BITS[button]) !== 0;
      if (keys.includes(name) !== wasDown) yield () => (wasDown ? this.#release(button) : this.#press(button));
    }
    if (wheel.some(Boolean)) yield () => this.#turn(wheel);
  }

  /** Finds what is under the pointer now, since the page may have changed under a still one. */
  #locate() {
    if (document.pointerLockElement) return document.pointerLockElement;
    if (!this.#pointer) return this.#hovered ?? document.documentElement;
    // Real play may have been scrolled to where the pointer is.
    const [x, y] = this.#toClient(this.#pointer);
    /** @type {(at: number, size: number) => number} */
    const shift = (at, size) => (at < 0 || at >= size ? at - size / 2 : 0);
    if (!this.#buttons) scrollBy({ left: shift(x, innerWidth), top: shift(y, innerHeight), behavior: "instant" });
    this.#client = this.#toClient(this.#pointer).map(Math.round);
    return document.elementFromPoint(this.#client[0], this.#client[1]) ?? document.documentElement;
  }

  /** @param {Element | null} target */
  #hover(target) {
    const previous = this.#hovered;
    if (target === previous) return;
    this.#hovered = target;
    const [before, after] = [withAncestors(previous), withAncestors(target)];
    if (previous) this.#sendBoth(previous, "out", { relatedTarget: target });
    for (const left of before) if (!after.includes(left)) this.#sendBoth(left, "leave", { bubbles: false });
    if (target) this.#sendBoth(target, "over", { relatedTarget: previous });
    for (const entered of after.reverse()) {
      if (!before.includes(entered)) this.#sendBoth(entered, "enter", { bubbles: false });
    }
  }

  /** @param {Point} motion */
  #move(motion) {
    if (!this.#pointer && !motion.some(Boolean)) return this.#hover(null);
    const [oldX, oldY] = this.#client;
    const wasOver = this.#hovered !== null;
    const target = this.#locate();
    const travel = wasOver ? [this.#client[0] - oldX, this.#client[1] - oldY] : [0, 0];
    const [movementX, movementY] = motion.some(Boolean) ? motion : travel;
    this.#hover(target);
    this.#sendBoth(target, "move", { movementX, movementY });
  }

  /** @param {number} button */
  #press(button) {
    const target = (this.#pressed = this.#locate());
    this.#buttons |= BUTTON_BITS[button];
    if (this.#sendBoth(target, "down", { button, detail: 1 })) {
      const focusable = target.closest(FOCUSABLE);
      if (focusable instanceof HTMLElement) focusable.focus({ preventScroll: true });
      else if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    }
    if (MOUSE_BUTTONS[button] === "RightClick") this.#send(target, MouseEvent, "contextmenu", { button });
  }

  /** @param {number} button */
  #release(button) {
    const target = this.#locate();
    this.#buttons &= ~BUTTON_BITS[button];
    this.#sendBoth(target, "up", { button, detail: 1 });
    const clicked = withAncestors(this.#pressed).find((element) => element.contains(target));
    if (!clicked || clicked.closest(":disabled")) return;
    if (button !== 0) return void this.#send(clicked, MouseEvent, "auxclick", { button, detail: 1 });
    const isDouble = this.#clock.now() - this.#lastClickTime < DOUBLE_CLICK_MILLISECONDS;
    this.#lastClickTime = isDouble ? -Infinity : this.#clock.now();
    this.#send(clicked, MouseEvent, "click", { detail: isDouble ? 2 : 1 });
    if (isDouble) this.#send(clicked, MouseEvent, "dblclick", { detail: 2 });
  }

  /** @param {Point} lines */
  #turn([x, y]) {
    const target = this.#locate();
    const deltas = { deltaX: 0 - x * PIXELS_PER_WHEEL_LINE, deltaY: 0 - y * PIXELS_PER_WHEEL_LINE };
    const event = new WheelEvent("wheel", this.#init(deltas));
    target.dispatchEvent(withFields(event, { wheelDelta: (y || x) * LEGACY_WHEEL_NOTCH }));
  }

  /** @type {(target: Element, action: string, fields: object) => boolean} */
  #sendBoth(target, action, fields) {
    const pointer = { pointerId: 1, pointerType: "mouse", isPrimary: true, pressure: this.#buttons ? 0.5 : 0 };
    this.#send(target, PointerEvent, `pointer${action}`, { ...pointer, button: -1, ...fields });
    return this.#send(target, MouseEvent, `mouse${action}`, fields);
  }

  /** @type {(target: Element, Kind: typeof MouseEvent, type: string, fields: object) => boolean} */
  #send(target, Kind, type, fields) {
    return target.dispatchEvent(new Kind(type, this.#init(fields)));
  }

  /** @param {object} fields */
  #init(fields) {
    const [x, y] = this.#client;
    const place = { clientX: x, clientY: y, screenX: x, screenY: y };
    const spread = { bubbles: true, cancelable: true, composed: true, view: window };
    return { ...spread, ...place, ...this.#modifiers, buttons: this.#buttons, ...fields };
  }
}
