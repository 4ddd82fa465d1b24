// Makes keyboard events from the difference between one tick's input and the next.

/** @import { Clock } from "../../core/clock.js" */
/** @import { Input } from "../../core/input.js" */
/** @import { Key } from "../../core/keys.js" */
import { KEYS } from "../../core/keys.js";

const REPEAT_DELAY = 500;
const REPEAT_PERIOD = 33;
const ENTER_CHARACTER = 13;

/** @param {Key} key */
const isPrintable = (key) => key.plain.length === 1;
/** @param {Key} key */
const isModifier = (key) => /^(Shift|Control|Alt|Super|CapsLock)/.test(key.name);

/** @param {string[]} held */
export function modifiersOf(held) {
  /** @param {string} name */
  const isDown = (name) => held.includes(`${name}Left`) || held.includes(`${name}Right`);
  return { shiftKey: isDown("Shift"), ctrlKey: isDown("Control"), altKey: isDown("Alt"), metaKey: isDown("Super") };
}

/**
 * Gives an event fields that its constructor would not take.
 * @type {(event: Event, fields: object) => Event}
 */
export function withFields(event, fields) {
  for (const [name, value] of Object.entries(fields)) Object.defineProperty(event, name, { value, enumerable: true });
  return event;
}

/** @type {(character: string) => Key} */
const keyThatTypes = (character) =>
  KEYS.find(({ plain, shifted }) => character === plain || character === shifted) ?? {
    ...{ name: character, code: "", keyCode: 0 },
    ...{ plain: character, shifted: character },
  };

export class Keyboard {
  /**
   * Each key that is down, with its `event.key`.
   * @type {Map<Key, string>}
   */
  #down = new Map();
  /** @type {{ key: Key, due: number } | undefined} */
  #repeating;
  #clock;
  #canvas;

  /**
   * @param {Clock} clock
   * @param {() => HTMLCanvasElement | undefined} canvas
   */
  constructor(clock, canvas) {
    this.#clock = clock;
    this.#canvas = canvas;
  }

  /**
   * @param {Input} input
   * @returns {Generator<() => void>}
   */
  *events({ keys, text }) {
    for (const key of this.#down.keys()) if (!keys.includes(key.name)) yield () => this.#release(key);

    // Text says what the player's own layout made of the keys. Any that no key accounts for is typed as it is.
    const pressed = keys.length > 0 ? KEYS.filter((key) => keys.includes(key.name) && !this.#down.has(key)) : [];
    const typed = [...text];
    const printable = pressed.filter(isPrintable);
    const layoutsOwn = printable.length === 1 ? typed[0] : undefined;
    const { shiftKey } = modifiersOf(keys);
    for (const key of pressed) {
      yield () => this.#press(key, (isPrintable(key) && layoutsOwn) || (shiftKey ? key.shifted : key.plain));
    }
    for (const character of typed.slice(printable.length)) {
      const key = keyThatTypes(character);
      yield () => this.#press(key, character);
      yield () => this.#release(key);
    }

    const repeating = this.#repeating;
    if (repeating && repeating.due <= this.#clock.now()) {
      repeating.due = this.#clock.now() + REPEAT_PERIOD;
      yield () => this.#strike(repeating.key, true);
    }
  }

  /** @type {(key: Key, value: string) => void} */
  #press(key, value) {
    this.#down.set(key, value);
    if (!isModifier(key)) this.#repeating = { key, due: this.#clock.now() + REPEAT_DELAY };
    this.#strike(key, false);
  }

  /** @type {(key: Key, repeat: boolean) => void} */
  #strike(key, repeat) {
    const value = this.#down.get(key) ?? key.plain;
    const { ctrlKey, metaKey } = this.#modifiers();
    if (!this.#send("keydown", key, { key: value, repeat }) || ctrlKey || metaKey) return;
    if (value !== "Enter" && [...value].length > 1) return;
    const charCode = value === "Enter" ? ENTER_CHARACTER : value.charCodeAt(0);
    const isWanted = this.#send("keypress", key, { key: value, repeat, charCode, keyCode: charCode, which: charCode });
    if (!isWanted || value !== "Enter") return;
    const focused = document.activeElement;
    if (focused instanceof HTMLButtonElement) focused.click();
    else if (focused instanceof HTMLInputElement) focused.form?.requestSubmit();
  }

  /** @param {Key} key */
  #release(key) {
    const value = this.#down.get(key);
    this.#down.delete(key);
    if (this.#repeating?.key === key) this.#repeating = undefined;
    this.#send("keyup", key, { key: value });
  }

  #modifiers() {
    return modifiersOf([...this.#down.keys()].map(({ name }) => name));
  }

  /** @type {(type: string, key: Key, fields: object) => boolean} */
  #send(type, { code, keyCode }, fields) {
    const init = { bubbles: true, cancelable: true, composed: true, view: window, code, ...this.#modifiers() };
    const event = withFields(new KeyboardEvent(type, init), { keyCode, which: keyCode, charCode: 0, ...fields });
    return this.#target().dispatchEvent(event);
  }

  /** A canvas that can have the focus gets keys without being clicked first. */
  #target() {
    const focused = document.activeElement ?? document.documentElement;
    const canvas = focused === document.body ? this.#canvas() : undefined;
    return canvas?.isConnected && canvas.hasAttribute("tabindex") ? canvas : focused;
  }
}
