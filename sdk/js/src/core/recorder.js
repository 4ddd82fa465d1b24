// Plays a copy on real input, and writes the lines of a recording.

/** @import { InputData, Options, RecordOptions } from "../types.js" */
/** @import { Change, Copy, Data, Setup } from "./wire.js" */
import { encodeImage } from "./images.js";
import { Input, roundInput } from "./input.js";
import { keyName, requireKeyName } from "./keys.js";
import { faultOf } from "./stack.js";
import { tuningData } from "./tuning.js";
import { viewOf } from "./view.js";

/**
 * @typedef {object} Sink Where a recording goes.
 * @property {string} system
 * @property {(line: object) => void} write
 * @property {(ending: object[]) => void} saveCopy Keeps what has been written, and these lines, as a bug report.
 * @property {(crashed: boolean) => void} close
 */

const TICKS_BETWEEN_VIEWS = 64;

const randomSeed = () => crypto.getRandomValues(new BigUint64Array(1))[0];

export class Recorder {
  #copy;
  #sink;
  #ranges;
  #isInTick = true;
  #hasEnded = false;
  #viewedTick = -1;
  #tuningText = "";
  #wasReportKeyDown = false;
  /**
   * Reports that wait for the tick to end.
   * @type {string[]}
   */
  #notes = [];

  /**
   * @param {Copy} copy
   * @param {Sink} sink
   * @param {Options<unknown>} options
   */
  constructor(copy, sink, { ranges, reportKey = "F8" }) {
    this.#copy = copy;
    this.#sink = sink;
    this.#ranges = ranges;
    this.reportKey = requireKeyName(reportKey, "reportKey");
    copy.game.onReport = (note) => this.report(note);
  }

  /** @param {RecordOptions & { level?: Data }} options */
  async start(options = {}) {
    const { description } = this.#copy;
    const { seed = randomSeed(), players = description.players[0], level = description.level } = options;
    const { tuning } = description;
    const setup = { seed: String(BigInt.asUintN(64, BigInt(seed))), players, level, tuning };
    try {
      await this.#copy.start(setup);
    } catch (error) {
      this.#writeHeader(setup);
      this.#fail(error);
    }
    this.#writeHeader(setup);
    this.#tuningText = JSON.stringify(this.#tuning());
    this.#endTick();
  }

  /**
   * Plays a tick, and rethrows what it throws. It gives a promise if the copy's step does.
   * @param {InputData[]} real
   */
  step(real) {
    this.#watchReportKey(real);
    this.#watchTuning();
    const { description, game } = this.#copy;
    const inputs = Array.from({ length: game.players }, (_, player) => {
      const keys = real[player]?.keys?.filter((key) => keyName(key) !== this.reportKey);
      return roundInput(description, { ...real[player], keys }, player);
    });
    this.#write({ ticks: 1, inputs });
    this.#isInTick = true;
    try {
      const unfinished = this.#copy.step(inputs.map((data) => new Input(description, data)));
      return unfinished ? unfinished.then(() => this.#endTick()).catch((error) => this.#fail(error)) : this.#endTick();
    } catch (error) {
      this.#fail(error);
    }
  }

  /** @param {Change} change */
  edit(change) {
    this.#write({ edit: change });
    this.#copy.edit(change);
  }

  report(note = "reported by the player") {
    if (this.#hasEnded) return this.#sink.saveCopy([]);
    if (this.#isInTick) return void this.#notes.push(note);
    this.#writeView();
    this.#write({ mark: String(note).toWellFormed(), png: this.#screenshot() });
    this.#sink.saveCopy([{ end: true }]);
  }

  close(crashed = false) {
    if (this.#hasEnded) return;
    if (!this.#isInTick) this.#writeView();
    this.#write({ end: true });
    this.#hasEnded = true;
    this.#sink.close(crashed);
  }

  /**
   * It follows the start, since an adapted game's tuning may be known only then.
   * @param {Setup} setup
   */
  #writeHeader(setup) {
    const game = this.#copy.description;
    this.#write({ tickscope_recording: 1, game, setup: { ...setup, tuning: game.tuning }, system: this.#sink.system });
  }

  #tuning() {
    const { tuning } = this.#copy.game;
    return tuningData(tuning, tuning ? this.#ranges : {});
  }

  #watchTuning() {
    const tuning = this.#tuning();
    const text = JSON.stringify(tuning);
    if (text !== this.#tuningText) this.#write({ edit: { tuning } });
    this.#tuningText = text;
  }

  /** @param {InputData[]} real */
  #watchReportKey(real) {
    const isDown = real.some(({ keys }) => keys?.some((key) => keyName(key) === this.reportKey));
    if (isDown && !this.#wasReportKeyDown) this.report();
    this.#wasReportKeyDown = isDown;
  }

  #endTick() {
    if (this.#copy.game.tick % TICKS_BETWEEN_VIEWS === 0) this.#writeView();
    this.#isInTick = false;
    for (const note of this.#notes.splice(0)) this.report(note);
  }

  /** @type {(error: unknown) => never} */
  #fail(error) {
    this.#write({ fault: faultOf(error) });
    this.close(true);
    throw error;
  }

  #writeView() {
    const { tick } = this.#copy.game;
    if (tick !== this.#viewedTick) this.#write({ tick, view: viewOf(this.#copy.subject()).value });
    this.#viewedTick = tick;
  }

  #screenshot() {
    try {
      const picture = this.#copy.draw()?.images.get("");
      const encoded = picture && encodeImage(picture);
      return encoded && "png" in encoded ? encoded.png : undefined;
    } catch {
      // A canvas with an image from another origin cannot be read, and the report matters more.
      return undefined;
    }
  }

  /** @param {object} line */
  #write(line) {
    if (!this.#hasEnded) this.#sink.write(line);
  }
}

/** @param {object[]} lines */
export const jsonLines = (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");
