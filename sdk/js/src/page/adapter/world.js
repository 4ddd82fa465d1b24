// A page as the world of an adapted game. Real play and a replay share it, and so behave alike.

/** @import { AdapterOptions } from "../../types.js" */
/** @import { AdaptedCopy, World } from "../../core/adapted-copy.js" */
/** @import { Input } from "../../core/input.js" */
/** @import { Level } from "./level.js" */
import { hookMedia, hookWebAudio } from "./audio.js";
import { declaredNames } from "./declared-names.js";
import { changeField } from "./forms.js";
import { resizeFrame } from "./frames.js";
import { Keyboard } from "./keyboard.js";
import { BUILT_IN_LEVEL } from "./level.js";
import { Loads } from "./loads.js";
import { Mouse } from "./mouse.js";
import { keepWebGlPixels, PagePicture } from "./picture.js";
import { hookResources } from "./resources.js";
import { shieldFromRealEvents } from "./shield.js";
import { hookStorage } from "./storage.js";
import * as hooks from "./window.js";

/** @typedef {{ level: Level, onPointerUnlocked: () => void }} RealPlay */

/** A syntax error has no stack, and one in a script from file:// has not even an object. */
function errorOf(/** @type {ErrorEvent} */ { error, message, filename, lineno, colno }) {
  const thrown = error ?? new Error(message);
  if (thrown instanceof Error && !thrown.stack?.includes(filename))
    thrown.stack = `  at ${filename}:${lineno}:${colno}`;
  return thrown;
}

/** Holds back the window's `load` event, which must follow the callbacks of the images that it waits for. */
function realLoadEvent() {
  return new Promise((resolve) => {
    /** @param {Event} event */
    function hold(event) {
      event.stopImmediatePropagation();
      resolve(true);
    }
    if (document.readyState === "complete") resolve(false);
    else addEventListener("load", hold, { once: true });
  });
}

/** @implements {World} */
export class PageWorld {
  traits = { level: { json: BUILT_IN_LEVEL }, pointer: true, picture: true, reusable: true };
  #channel = new MessageChannel();
  /** @type {(() => void)[]} */
  #waitingForTask = [];
  /**
   * What edits of the level have left for the next tick.
   * @type {(() => void)[]}
   */
  #changes = [];
  #windowSize = "";
  /** @type {{ copy: AdaptedCopy, loads: Loads, devices: (Keyboard | Mouse)[], loadMedia: () => void }} */
  #parts = /** @type {any} */ (undefined);
  #hasView;
  #real;

  /**
   * @param {AdapterOptions<any>} options
   * @param {RealPlay} [real]
   */
  constructor(options, real) {
    this.picture = new PagePicture(options.canvas);
    this.#hasView = Boolean(options.view);
    this.#real = real;
    this.#channel.port1.onmessage = () => this.#waitingForTask.shift()?.();
  }

  /** @param {AdaptedCopy} copy */
  install(copy) {
    const { clock, game } = copy;
    const isReal = this.#real !== undefined;
    const level = this.#real?.level ?? game.level;
    const loads = new Loads(copy);
    const devices = [
      new Keyboard(clock, () => this.picture.canvas()),
      new Mouse(clock, (pixel) => this.picture.surface().toClient(pixel)),
    ];
    this.#parts = { copy, loads, devices, loadMedia: hookMedia(clock, loads, isReal) };
    this.#windowSize = String(level.window);

    hooks.hookTimers(clock);
    hooks.hookSizeAndFocus(game);
    hooks.hookDialogs(game, level, isReal);
    hooks.hookPointerLock(clock, this.#real?.onPointerUnlocked);
    hooks.warnOfTheUncontrolled(game);
    if (!isReal) hooks.hookNavigation(copy);
    hookResources(loads);
    hookWebAudio(clock, loads);
    hookStorage(level, isReal);
    keepWebGlPixels();
    shieldFromRealEvents();
    addEventListener("error", (event) => copy.noteUncaught(errorOf(event)));
    addEventListener("unhandledrejection", (event) => copy.noteUncaught(event.reason));
  }

  /** @returns {Promise<void>} */
  nextTask() {
    this.#channel.port2.postMessage(null);
    return new Promise((resolve) => this.#waitingForTask.push(resolve));
  }

  async load() {
    const { copy, loads, loadMedia } = this.#parts;
    const wasHeld = await realLoadEvent();
    loadMedia();
    await loads.finish();
    if (wasHeld) await copy.run(() => dispatchEvent(new Event("load")));
    await loads.finish();
    if (this.#hasView) return;
    const globals = copy.globals.addLexical(copy.game.level.globals ?? (await declaredNames()));
    if (this.#real) this.#real.level.globals = globals;
  }

  finishLoads() {
    return this.#parts.loads.finish();
  }

  /** @param {Input} input */
  async beginTick(input) {
    const { copy, loads, devices } = this.#parts;
    await loads.deliver();
    for (const change of this.#changes.splice(0)) await copy.run(change);
    for (const device of devices) for (const send of device.events(input)) await copy.run(send);
  }

  endTick() {
    return this.#parts.loads.arrivals();
  }

  levelChanged() {
    const { window: size, field } = this.#parts.copy.game.level;
    if (field) this.#changes.push(() => changeField(field));
    if (String(size) === this.#windowSize) return;
    this.#windowSize = String(size);
    if (!this.#real) resizeFrame(/** @type {HTMLElement} */ (frameElement), size);
    this.#changes.push(() => dispatchEvent(new Event("resize")));
  }

  draw() {
    return this.picture.draw();
  }
}
