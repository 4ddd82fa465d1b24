// A page as the world of an adapted game. Real play and a replay share it, and so behave alike.

/** @import { AdapterOptions } from "../../types.js" */
/** @import { AdaptedCopy, World } from "../../core/adapted-copy.js" */
/** @import { Input } from "../../core/input.js" */
/** @import { Level } from "./level.js" */
import { Animations, renameLegacyEvents } from "./animations.js";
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
  if (thrown instanceof Error && !thrown.stack?.includes(filename)) {
    thrown.stack = `  at ${filename}:${lineno}:${colno}`;
  }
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
    // Handlers from a `<body>` tag that precedes the adapter must come after its listeners.
    for (const name of ["onload", "onresize", "onfocus", "onblur"]) {
      const handler = Reflect.get(window, name);
      Reflect.set(window, name, null);
      Reflect.set(window, name, handler);
    }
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
  #animations = new Animations();
  #copy;
  #hasView;
  #real;
  #picture;
  #loads;
  #devices;

  /**
   * @param {AdaptedCopy} copy
   * @param {AdapterOptions<any>} options
   * @param {RealPlay} [real]
   */
  constructor(copy, options, real) {
    this.#copy = copy;
    this.#hasView = Boolean(options.view);
    this.#real = real;
    this.#picture = new PagePicture(options.canvas);
    this.#loads = new Loads(copy);
    this.#devices = [
      new Keyboard(copy.clock, () => this.#picture.canvas()),
      new Mouse(copy.clock, (pixel) => this.#picture.surface().toClient(pixel)),
    ];
    this.#channel.port1.onmessage = () => this.#waitingForTask.shift()?.();
  }

  install() {
    const copy = this.#copy;
    const { clock, game } = copy;
    const isReal = this.#real !== undefined;
    const level = this.#real?.level ?? game.level;
    this.#windowSize = String(level.window);

    hooks.hookTimers(clock);
    hooks.hookSizeAndFocus(game);
    hooks.hookDialogs(game, level, isReal);
    hooks.hookPointerLock(clock, this.#real?.onPointerUnlocked);
    hooks.warnOfTheUncontrolled(game);
    if (!isReal) hooks.hookNavigation(copy);
    hookResources(this.#loads);
    hookMedia(clock, this.#loads, level, isReal);
    hookWebAudio(clock, this.#loads);
    hookStorage(level, isReal);
    keepWebGlPixels();
    renameLegacyEvents();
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
    const copy = this.#copy;
    const wasHeld = await realLoadEvent();
    await this.finishLoads();
    if (wasHeld) await copy.run(() => dispatchEvent(new Event("load")));
    await this.finishLoads();
    if (this.#hasView) return;
    const globals = copy.globals.addLexical(copy.game.level.globals ?? (await declaredNames()));
    if (this.#real) this.#real.level.globals = globals;
  }

  finishLoads() {
    return this.#loads.finish();
  }

  /** @param {Input} input */
  async beginTick(input) {
    await this.#loads.deliver();
    await this.#runEach(this.#changes.splice(0));
    for (const device of this.#devices) await this.#runEach(device.events(input));
  }

  async endTick() {
    await this.#runEach(this.#animations.advanceTo(this.#copy.clock.now()));
    await this.#loads.arrivals();
  }

  levelChanged() {
    const { window: size, field } = this.#copy.game.level;
    if (field) this.#changes.push(() => changeField(field));
    if (String(size) === this.#windowSize) return;
    this.#windowSize = String(size);
    if (!this.#real) resizeFrame(/** @type {HTMLElement} */ (frameElement), size);
    this.#changes.push(() => dispatchEvent(new Event("resize")));
  }

  draw() {
    return this.#picture.draw();
  }

  /** @param {Iterable<() => void>} callbacks */
  async #runEach(callbacks) {
    for (const callback of callbacks) await this.#copy.run(callback);
  }
}
