// One copy of a game that owns its loop. It can be neither restored nor started twice in one global scope.

/** @import { AdapterOptions } from "../types.js" */
/** @import { Input } from "./input.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Change, Copy, Setup } from "./wire.js" */
import { Clock } from "./clock.js";
import { describe } from "./description.js";
import { RequestError } from "./errors.js";
import { Game } from "./game.js";
import { Globals } from "./globals.js";
import { hookRandomness, hookTime } from "./hooks.js";
import { realSleep } from "./real-time.js";
import { faultOf } from "./stack.js";
import { merge, withChanges } from "./tuning.js";
import { decode } from "./values.js";

/**
 * @typedef {object} World What surrounds the game: Node, or a page.
 * @property {object} traits What it adds to the game's options, with the built-in `level`.
 * @property {() => void} install Replaces its globals.
 * @property {() => Promise<void>} nextTask Resolves once the promises that can go on have done so.
 * @property {() => Promise<void>} [load] Resolves when the game's scripts have run.
 * @property {() => Promise<void>} [finishLoads] Runs the callbacks of all loads, and of those that they begin.
 * @property {(input: Input) => Promise<void>} [beginTick]
 * @property {() => Promise<unknown>} [endTick]
 * @property {() => void} [levelChanged]
 * @property {() => Scene | null} [draw]
 */

/** What `Date.now()` begins at when the debugger starts a game: noon on 1 January 2020, UTC. */
export const START_TIME = Date.UTC(2020, 0, 1, 12);

const MAX_START_WAITS = 1000;
const START_WAIT_MILLISECONDS = 5;

/** @implements {Copy} */
export class AdaptedCopy {
  game = new Game();
  clock = new Clock();
  globals = new Globals();
  /** Set when the game has left its page, after which ticks do nothing. */
  hasLeft = false;
  #options;
  #world;
  /** @type {unknown[]} */
  #errors = [];

  /**
   * @param {AdapterOptions<any>} options
   * @param {(copy: AdaptedCopy) => World} makeWorld
   */
  constructor(options, makeWorld) {
    this.#options = options;
    this.#world = makeWorld(this);
    if (typeof options.tuning !== "function") this.game.tuning = options.tuning ?? null;
    this.description = this.#describe();
  }

  /**
   * The hooks are in place by the time that this returns its promise.
   * @param {Setup} setup
   */
  async start(setup) {
    const { game } = this;
    game.seed = BigInt(setup.seed);
    game.level = withChanges(decode(this.description.level.json), decode(setup.level.json));
    this.edit({ tuning: setup.tuning });
    hookTime(this.clock, game.level.time);
    hookRandomness(game);
    this.#world.install();

    await this.#world.load?.();
    await this.#runStart();
    await this.#awaitReady();
    if (typeof this.#options.tuning === "function") {
      game.tuning = this.#options.tuning();
      this.description = this.#describe();
      this.edit({ tuning: setup.tuning });
    }
    const large = this.#options.view ? [] : this.globals.hideLarge();
    if (large.length > 0) game.warnings.add(`The view leaves out large globals: ${large.join(", ")}. Give a \`view\`.`);
  }

  /** @param {Input[]} inputs */
  async step(inputs) {
    this.game.beginTick(inputs);
    if (this.hasLeft) return;
    await this.#world.beginTick?.(inputs[0]);
    await this.#advance(inputs[0].dt);
    await this.#world.endTick?.();
    await this.#throwUncaught();
  }

  subject() {
    return this.#options.view ? this.#options.view() : this.globals.read();
  }

  draw() {
    return this.#world.draw?.() ?? null;
  }

  /** @param {Change} change */
  edit({ level, tuning, state }) {
    const { game } = this;
    if (state) throw new RequestError("the values of a game that owns its loop cannot be edited");
    if (tuning?.json && game.tuning) merge(game.tuning, decode(tuning.json));
    if (!level) return;
    game.level = withChanges(decode(this.description.level.json), decode(level.json));
    this.#world.levelChanged?.();
  }

  /**
   * Runs some of the game's code as a task of its own, so that the promises which it settles go on before the next.
   * @param {() => unknown} callback
   */
  run(callback) {
    try {
      callback();
    } catch (error) {
      this.noteUncaught(error);
    }
    return this.#world.nextTask();
  }

  /** @param {unknown} error */
  noteUncaught(error) {
    const ignored = this.#options.ignoredErrors;
    if (!ignored || faultOf(error).message.search(ignored) < 0) this.#errors.push(error);
  }

  #describe() {
    const { tuning } = this.game;
    // A tuning that the game itself holds is not there until it has loaded.
    const options = tuning ? this.#options : { ...this.#options, ranges: {}, presets: {} };
    const description = describe({ ...options, tuning, rawInput: true, restore: false });
    return { ...description, ...this.#world.traits };
  }

  /** @param {number} seconds */
  async #advance(seconds) {
    for (const callback of this.clock.advance(seconds)) if (!this.hasLeft) await this.run(callback);
  }

  /** An unhandled rejection is announced by a later task, which must still belong to this tick. */
  async #throwUncaught() {
    await this.#world.nextTask();
    if (this.#errors.length > 0) throw this.#errors.splice(0)[0];
  }

  /** `start` may be the game's endless loop, so it is awaited only until it waits for the clock. */
  async #runStart() {
    const { start } = this.#options;
    const scheduledBefore = this.clock.scheduledCount;
    let hasSettled = false;
    await this.run(async () => {
      try {
        await start?.(this.game);
      } catch (error) {
        this.noteUncaught(error);
      }
      hasSettled = true;
    });
    await this.#world.finishLoads?.();
    while (!hasSettled && this.clock.scheduledCount === scheduledBefore) {
      await realSleep(START_WAIT_MILLISECONDS);
      await this.#world.finishLoads?.();
    }
    await this.#throwUncaught();
  }

  async #awaitReady() {
    for (let waits = 0; ; waits++) {
      let reason = "it is false";
      try {
        if (!this.#options.ready || this.#options.ready()) return;
      } catch (error) {
        reason = faultOf(error).message;
      }
      if (waits === MAX_START_WAITS) throw new Error(`\`ready\` never became true: ${reason}`);
      if (this.clock.isIdle()) await realSleep(START_WAIT_MILLISECONDS);
      else await this.#advance(1 / (this.#options.rate ?? 60));
      await this.#world.finishLoads?.();
      await this.#throwUncaught();
    }
  }
}
