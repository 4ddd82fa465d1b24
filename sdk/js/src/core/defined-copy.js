// One copy of a game that is defined by `create` and `step`.

/** @import { Definition } from "../types.js" */
/** @import { Input } from "./input.js" */
/** @import { Classes } from "./snapshot.js" */
/** @import { Change, Copy, Description, Saved, Setup } from "./wire.js" */
import { checkOptions, describe } from "./description.js";
import { Game } from "./game.js";
import { Scene } from "./scene.js";
import { knownClasses, restoreState, saveState } from "./snapshot.js";
import { editState } from "./state-edit.js";
import { merge, withChanges } from "./tuning.js";
import { decode } from "./values.js";
import { viewOf } from "./view.js";

/** @typedef {Definition<any, any, any>} AnyDefinition */

const OPTIONS = ["players", "pointer", "rawInput", "level", "restore", "classes", "draw", "picture"];

/** @type {(caller: string, definition: AnyDefinition) => Description} */
export function describeDefinition(caller, definition) {
  checkOptions(caller, definition, OPTIONS, ["create", "step"]);
  return describe(definition);
}

/** @implements {Copy} */
export class DefinedCopy {
  game = new Game();
  /** @type {any} */
  state;
  /** @type {Classes} */
  #classes = new Map();
  #definition;

  /**
   * @param {AnyDefinition} definition
   * @param {Description} description
   */
  constructor(definition, description) {
    this.#definition = definition;
    this.description = description;
  }

  /** @type {(setup: Setup, from?: Saved | null) => Promise<void>} */
  async start(setup, from) {
    const { game } = this;
    game.seed = BigInt(setup.seed);
    game.players = setup.players;
    this.edit(setup);
    // A restored game is created too, since that loads what it needs and shows which classes it has.
    this.state = await this.#definition.create(game);
    if (this.state === undefined) throw new Error("`create` must return the state");
    if (this.description.restores) this.#classes = knownClasses(this.state, this.#definition.classes ?? []);
    if (!from) return;
    this.state = restoreState(from.state.json, this.#classes, game);
    game.restoreStreams(from.streams ?? []);
    game.tick = from.tick ?? 0;
    if (game.tickLog) game.beginLog(game.visual.enabled);
  }

  /** @param {Input[]} inputs */
  step(inputs) {
    this.game.beginTick(inputs);
    /** @type {unknown} */
    const result = this.#definition.step(this.state, inputs, this.game);
    if (result instanceof Promise) throw new Error("`step` must not be async; adapt() takes a game that awaits");
  }

  subject() {
    return this.#definition.view ? this.#definition.view(this.state) : this.state;
  }

  draw() {
    const definition = this.#definition;
    if (!definition.draw && !definition.picture) return null;
    const scene = new Scene();
    this.game.aside(() => {
      if (definition.picture) scene.showPicture(definition.picture(this.state, this.game));
      definition.draw?.(this.state, scene, this.game);
    });
    return scene;
  }

  /** @param {Change} change */
  edit({ level, tuning, state }) {
    if (level) this.game.level = decode(level.json);
    if (tuning) this.game.tuning = merge(this.game.tuning, withChanges(this.#definition.tuning, decode(tuning.json)));
    if (state) this.state = editState(this.state, state.path, decode(state.value.json));
  }

  save() {
    const state = saveState(this.state, this.#classes, this.game);
    const view = viewOf(this.subject()).value;
    return {
      state: { json: state },
      streams: this.game.saveStreams(),
      tick: this.game.tick,
      view: JSON.stringify(view) === JSON.stringify(state) ? undefined : { json: view },
    };
  }
}
