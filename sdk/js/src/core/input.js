// One player's input for one tick.

/** @import { InputData, Point } from "../types.js" */
/** @import { Description } from "./wire.js" */
import { unknownName } from "./errors.js";
import { keyName, requireKeyName } from "./keys.js";

/** @type {Point} */
const STILL = Object.freeze([0, 0]);

export class Input {
  #description;
  #buttons;
  #axes;

  /**
   * @param {Description} description
   * @param {InputData} data As the protocol has it.
   */
  constructor(description, data) {
    this.#description = description;
    this.#buttons = data.buttons ?? [];
    this.#axes = new Map(Object.entries(data.axes ?? {}));
    this.keys = (data.keys ?? []).map((key) => keyName(key) ?? key).sort();
    this.pointer = data.pointer ?? null;
    this.motion = data.motion ?? STILL;
    this.wheel = data.wheel ?? STILL;
    this.text = data.text ?? "";
    this.dt = data.dt ?? 1 / (description.ticks_per_second ?? 60);
  }

  /** @param {string} button */
  held(button) {
    if (this.#buttons.includes(button)) return true;
    requireButton(this.#description, button);
    return false;
  }

  /** @param {string} name */
  axis(name) {
    requireAxis(this.#description, name);
    return this.#axes.get(name) ?? 0;
  }

  /** @param {string} name */
  key(name) {
    if (!this.#description.raw_input) throw new Error("input.key() needs `rawInput: true`; or bind it in `buttons`");
    return this.keys.includes(requireKeyName(name, "input.key()"));
  }
}

/** @type {(description: Description, name: string) => void} */
function requireButton({ buttons }, name) {
  if (!buttons.includes(name)) throw unknownName("button", name, buttons, "buttons");
}

/** @type {(description: Description, name: string) => void} */
function requireAxis({ axes }, name) {
  if (!axes.includes(name)) throw unknownName("axis", name, axes, "axes");
}

/**
 * Takes a half away from zero, and never gives -0 or NaN.
 * @param {number} value
 */
function round(value, steps = 1000) {
  return Number.isFinite(value) ? (Math.sign(value) * Math.round(Math.abs(value) * steps)) / steps + 0 : 0;
}

/** @type {(point: Point) => Point} */
const roundPoint = ([x, y]) => [round(x), round(y)];

/** @type {(point?: Point) => Point | undefined} */
const unlessStill = (point = STILL) => (roundPoint(point).some(Boolean) ? roundPoint(point) : undefined);

/** @type {<Item>(items: Item[]) => Item[] | undefined} */
const unlessEmpty = (items) => (items.length > 0 ? items : undefined);

/**
 * Real input as a recording holds it: with keys turned into controls, rounded, and without what the game does not take.
 * @type {(description: Description, real: InputData, player: number) => InputData}
 */
export function roundInput(description, real, player) {
  real.buttons?.forEach((name) => requireButton(description, name));
  Object.keys(real.axes ?? {}).forEach((name) => requireAxis(description, name));
  const keys = [...new Set(real.keys?.map((key) => requireKeyName(key, "step()")))];
  const bindings = description.keys.filter((binding) => binding.player === player && keys.includes(binding.key));
  /** @param {string} name */
  const isHeld = (name) => bindings.some(({ control }) => control === name);
  const axes = description.axes.flatMap((name) => {
    const value = real.axes?.[name] ?? Number(isHeld(`+${name}`)) - Number(isHeld(`-${name}`));
    const rounded = round(Math.max(-1, Math.min(1, value)));
    return rounded === 0 ? [] : [[name, rounded]];
  });
  return {
    buttons: unlessEmpty(description.buttons.filter((name) => real.buttons?.includes(name) || isHeld(name))),
    axes: unlessEmpty(axes) && Object.fromEntries(axes),
    pointer: description.pointer && real.pointer ? roundPoint(real.pointer) : undefined,
    ...(description.raw_input && {
      keys: unlessEmpty(keys),
      motion: unlessStill(real.motion),
      wheel: unlessStill(real.wheel),
      text: real.text?.toWellFormed() || undefined,
      dt: real.dt === undefined ? undefined : Math.max(1e-6, round(real.dt, 1e6)),
    }),
  };
}
