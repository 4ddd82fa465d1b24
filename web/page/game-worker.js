// The page's end of a worker that runs one copy of a game.

import { notify } from "./tasks.js";

/** @typedef {{ reply?: Uint8Array, panic?: string, death?: string }} WorkerMessage */

export class GameWorker {
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  /** @type {Uint8Array[]} */
  #replies = [];
  /** @type {string | undefined} The fault, as JSON. */
  panic;
  /** @type {string | undefined} Why it has ended. */
  death;

  /**
   * Its first reply is empty, and says that it is ready.
   * @param {WebAssembly.Module} program
   */
  constructor(program) {
    this.#worker.onmessage = (event) => this.#receive(event.data);
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#receive({ death: event.message || "its script could not be loaded; reload the page" });
    };
    this.#worker.postMessage(program);
  }

  /** @param {WorkerMessage} message */
  #receive({ reply, panic, death }) {
    if (reply) this.#replies.push(reply);
    this.panic ??= panic;
    this.death ??= death;
    notify();
  }

  /** @param {Uint8Array} request A view of the program's memory, all of which would otherwise be sent. */
  send(request) {
    const copy = request.slice();
    this.#worker.postMessage(copy, [copy.buffer]);
  }

  takeReply() {
    return this.#replies.shift();
  }

  terminate() {
    this.#worker.terminate();
  }
}
