// Answers the debugger's requests, whatever carries them.

/** @import { Watcher } from "./watch.js" */
/** @import { Copy, CreateRequest, DebuggedStep, DebugRequest, Description, Request, RunRequest } from "./wire.js" */
import { Column } from "./column.js";
import { RequestError } from "./errors.js";
import { Input } from "./input.js";
import { realNow } from "./real-time.js";
import { faultOf } from "./stack.js";
import { viewOf } from "./view.js";
import { watch } from "./watch.js";

/** @param {string} token */
export const greeting = (token) => JSON.stringify({ protocol: 1, token });

/**
 * A reply with the result of `action`, or with what it threw.
 * @param {() => unknown} action It gives undefined for a request that is not supported.
 */
async function reply(action) {
  try {
    const result = await action();
    return JSON.stringify(result === undefined ? "unsupported" : { ok: result });
  } catch (error) {
    const isMisfit = error instanceof RequestError;
    return JSON.stringify(isMisfit ? { error: { message: error.message } } : { fault: faultOf(error) });
  }
}

export class Server {
  /** @type {Copy | undefined} */
  #running;
  /** @type {{ has(id: string): boolean }} */
  #sentImages = new Set();
  /** @type {DebuggedStep | undefined} */
  #debugged;
  #host;

  /**
   * @param {object} host
   * @param {() => Description} host.describe
   * @param {() => Copy} host.newCopy
   * @param {() => void} [host.endOutput] Marks where a logged tick's output ends.
   * @param {Watcher} [host.watcher]
   * @param {(request: DebugRequest) => Promise<DebuggedStep>} [host.debug]
   */
  constructor(host) {
    this.#host = host;
  }

  /** @param {string} message */
  answer(message) {
    return reply(() => this.#result(JSON.parse(message)));
  }

  get #copy() {
    if (!this.#running) throw new RequestError("no game has been created");
    return this.#running;
  }

  /** @param {Request} request */
  #result(request) {
    switch (request.request) {
      case "describe":
        return { games: [this.#host.describe()] };
      case "create":
        return this.#create(request);
      case "run":
        return this.#run(request);
      case "view":
        return this.#view().value;
      case "draw":
        return this.#scene();
      case "edit":
        return this.#copy.edit(request.change) ?? null;
      case "save":
        return this.#copy.description.restores ? this.#copy.save?.() : undefined;
      case "watch": {
        const inputs = request.inputs.map((data) => new Input(this.#copy.description, data));
        return watch(this.#copy, request.path, inputs, this.#host.watcher);
      }
      case "debug":
        return this.#debug(request);
    }
  }

  /** @param {DebugRequest} request */
  async #debug(request) {
    this.#debugged = await this.#host.debug?.(request);
    return this.#debugged?.target;
  }

  /** @type {(debugged: DebuggedStep, inputs: Input[]) => Promise<void>} */
  #stepInDebugger(debugged, inputs) {
    this.#debugged = undefined;
    return debugged.run(() => this.#copy.step(inputs));
  }

  /** @param {CreateRequest} request */
  async #create({ setup, from, log, visual }) {
    const copy = (this.#running = this.#host.newCopy());
    this.#sentImages = new Set();
    if (log) copy.game.beginLog(visual);
    await copy.start(setup, from);
    return { log: copy.game.takeLog() ?? undefined, warnings: this.#takeWarnings() };
  }

  /** @param {RunRequest} request */
  async #run({ steps, gather, milliseconds }) {
    const deadline = realNow() + milliseconds;
    const copy = this.#copy;
    const paths = gather.paths ?? [];
    const wantsViews = gather.view || (paths.length > 0 && this.#view().tangledAt !== undefined);
    const columns = wantsViews ? [] : paths.map((path) => new Column(path.steps));
    /** @type {Record<"logs" | "views" | "scenes", unknown[]>} */
    const gathered = { logs: [], views: [], scenes: [] };
    let ticks = 0;
    let fault;
    try {
      playing: for (const held of steps) {
        const inputs = held.inputs.map((data) => new Input(copy.description, data));
        for (let left = held.ticks; left > 0; left--) {
          if (gather.log) copy.game.beginLog(gather.visual);
          const unfinished = this.#debugged ? this.#stepInDebugger(this.#debugged, inputs) : copy.step(inputs);
          if (unfinished) await unfinished;
          const log = copy.game.takeLog();
          if (wantsViews) gathered.views.push(this.#view().value);
          if (columns.length > 0) this.#addTo(columns);
          if (gather.scene) gathered.scenes.push(this.#sceneOrNull());
          if (log) gathered.logs.push(log);
          if (log) this.#host.endOutput?.();
          ticks++;
          if (realNow() >= deadline) break playing;
        }
      }
    } catch (error) {
      fault = faultOf(error);
    }
    const scenes = gathered.scenes.includes(undefined) ? undefined : gathered.scenes;
    const finished = columns.map((column) => column.finish());
    return { ticks, fault, ...gathered, scenes, columns: finished, warnings: this.#takeWarnings() };
  }

  /** @param {Column[]} columns */
  #addTo(columns) {
    const subject = this.#copy.subject();
    for (const column of columns) column.add(subject);
  }

  #view() {
    const view = viewOf(this.#copy.subject());
    if (view.tangledAt) {
      this.#copy.game.warnings.add(
        `\`${view.tangledAt}\` is too deep or too interlinked to show in full, so each object is shown once, ` +
          "and searches are slow. Give a `view` that leaves the links out.",
      );
    }
    return view;
  }

  #scene() {
    const scene = this.#copy.draw();
    if (!scene) return undefined;
    const wire = scene.toWire(this.#sentImages);
    this.#sentImages = scene.images;
    return wire;
  }

  /** A failure is left for the `draw` request that follows, so that it is not blamed on the step. */
  #sceneOrNull() {
    try {
      return this.#scene();
    } catch {
      return null;
    }
  }

  #takeWarnings() {
    const { warnings } = this.#copy.game;
    const taken = [...warnings];
    warnings.clear();
    return taken;
  }
}
