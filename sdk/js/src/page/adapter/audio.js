// Sounds play in real play and are silent in a replay. What the game can learn of them follows its own clock in both.

/** @import { Clock } from "../../core/clock.js" */
/** @import { Level } from "./level.js" */
/** @import { Loads } from "./loads.js" */
import { replaceProperty, wrapMethod } from "../../core/hooks.js";
import { realSleep } from "../../core/real-time.js";
import { accessorsOf, hookSource, listenFirst } from "./resources.js";

const LOADED_EVENTS = ["durationchange", "loadedmetadata", "loadeddata", "canplay", "canplaythrough"];
const REAL_EVENTS = [
  ...LOADED_EVENTS,
  ...["loadstart", "progress", "suspend", "stalled", "abort", "emptied", "error", "waiting"],
  ...["play", "playing", "pause", "timeupdate", "seeking", "seeked", "ended", "volumechange", "ratechange"],
];
/** Some browsers load no sound before a click. */
const PROBE_MILLISECONDS = 3000;

const RealAudio = Audio;
const realSource = accessorsOf(HTMLMediaElement.prototype, "src");
const realDuration = accessorsOf(HTMLMediaElement.prototype, "duration").get;

/** @param {Event} event */
const stopIfReal = (event) => event.isTrusted && event.stopImmediatePropagation();

/**
 * In seconds, or NaN if it cannot be played.
 * @type {(url: string) => Promise<number>}
 */
function measure(url) {
  const probe = new RealAudio();
  realSource.set.call(probe, url);
  return new Promise((resolve) => {
    probe.onloadedmetadata = () => resolve(Math.round(realDuration.call(probe) * 100) / 100);
    probe.onerror = () => resolve(NaN);
    realSleep(PROBE_MILLISECONDS).then(() => resolve(Infinity));
  });
}

/** @type {(level: Level) => (url: string) => Promise<number>} */
function durationFinder({ sounds }) {
  const folder = new URL(".", location.href).href;
  /** @type {Map<string, Promise<number>>} */
  const measured = new Map();
  return async (url) => {
    const name = url.replace(folder, "");
    if (Object.hasOwn(sounds, name)) return sounds[name];
    const duration = measured.get(url) ?? measure(url);
    measured.set(url, duration);
    if (url.startsWith(folder)) sounds[name] = await duration;
    return duration;
  };
}

/** What the game sees of one `<audio>` or `<video>`. */
class Playback {
  duration = NaN;
  paused = true;
  ended = false;
  hasBegunLoading = false;
  #position = 0;
  #positionTime = 0;
  #endTimer = 0;
  #element;
  #clock;

  /**
   * @param {HTMLMediaElement} element
   * @param {Clock} clock
   */
  constructor(element, clock) {
    this.#element = element;
    this.#clock = clock;
  }

  get readyState() {
    return Number.isNaN(this.duration) ? HTMLMediaElement.HAVE_NOTHING : HTMLMediaElement.HAVE_ENOUGH_DATA;
  }

  get currentTime() {
    if (this.paused || !this.duration) return this.#position;
    const played = this.#position + (this.#clock.now() - this.#positionTime) / 1000;
    return this.#element.loop ? played % this.duration : Math.min(played, this.duration);
  }

  /** @type {(loads: Loads, durationOf: (url: string) => Promise<number>) => void} */
  load(loads, durationOf) {
    const element = this.#element;
    const playable = [...element.querySelectorAll("source")].find(({ type }) => !type || element.canPlayType(type));
    const url = element.src || playable?.src;
    if (!url) return;
    this.hasBegunLoading = true;
    const duration = durationOf(url);
    loads.add(duration, async () => {
      this.duration = await duration;
      this.seek(this.#position);
      for (const type of Number.isNaN(this.duration) ? ["error"] : LOADED_EVENTS) this.#send(type);
    });
  }

  /** @param {boolean} paused */
  setPaused(paused) {
    if (paused === this.paused) return;
    const position = this.ended ? 0 : this.currentTime;
    this.paused = paused;
    this.seek(position);
    this.#clock.setTimer(() => (paused ? ["pause"] : ["play", "playing"]).forEach((type) => this.#send(type)));
  }

  /** @param {number} position */
  seek(position) {
    this.#position = position;
    this.#positionTime = this.#clock.now();
    this.ended = false;
    this.#clock.clearTimer(this.#endTimer);
    if (this.paused || !Number.isFinite(this.duration)) return;
    this.#endTimer = this.#clock.setTimer(() => this.#end(), (this.duration - position) * 1000);
  }

  #end() {
    if (this.#element.loop) return this.seek(0);
    this.#position = this.duration;
    this.paused = this.ended = true;
    this.#send("ended");
  }

  /** @param {string} type */
  #send(type) {
    this.#element.dispatchEvent(new Event(type));
  }
}

/** @type {(clock: Clock, loads: Loads, level: Level, isAudible: boolean) => void} */
export function hookMedia(clock, loads, level, isAudible) {
  const durationOf = durationFinder(level);
  const { prototype } = HTMLMediaElement;
  /** @type {WeakMap<HTMLMediaElement, Playback>} */
  const playbacks = new WeakMap();
  const stopRealEvents = listenFirst(HTMLMediaElement, REAL_EVENTS, stopIfReal);

  /** @param {HTMLMediaElement} element */
  function playbackOf(element) {
    let playback = playbacks.get(element);
    if (!playback) {
      playbacks.set(element, (playback = new Playback(element, clock)));
      stopRealEvents(element);
    }
    return playback;
  }

  /** @param {HTMLMediaElement} element */
  const loadOnce = (element) => playbackOf(element).hasBegunLoading || playbackOf(element).load(loads, durationOf);

  /** @param {HTMLMediaElement} element */
  function loadAfresh(element) {
    const playback = playbackOf(element);
    playback.paused = true;
    playback.seek(0);
    playback.load(loads, durationOf);
  }

  for (const type of REAL_EVENTS) {
    addEventListener(type, (event) => event.target instanceof HTMLMediaElement && stopIfReal(event), true);
  }
  for (const name of /** @type {const} */ (["duration", "paused", "ended", "readyState"])) {
    replaceProperty(prototype, name, function () {
      return playbackOf(this)[name];
    });
  }
  const realTime = accessorsOf(prototype, "currentTime");
  replaceProperty(
    prototype,
    "currentTime",
    function () {
      return playbackOf(this).currentTime;
    },
    function (seconds) {
      realTime.set.call(this, seconds);
      playbackOf(this).seek(Number(seconds));
    },
  );
  wrapMethod(prototype, "play", function (original) {
    if (isAudible) original().catch(() => {});
    loadOnce(this);
    playbackOf(this).setPaused(false);
    return Promise.resolve();
  });
  wrapMethod(prototype, "pause", function (original) {
    original();
    playbackOf(this).setPaused(true);
  });
  wrapMethod(prototype, "load", function (original) {
    original();
    loadAfresh(this);
  });
  hookSource(HTMLMediaElement, (element, _, set) => {
    set();
    loadAfresh(element);
  });
  globalThis.Audio = new Proxy(RealAudio, {
    construct: (type, [src], newTarget) => Object.assign(Reflect.construct(type, [], newTarget), src && { src }),
  });
  // The first load is delivered when the page has been parsed, which is the time to load the elements in its markup.
  const inMarkup = () => [...document.querySelectorAll("audio"), ...document.querySelectorAll("video")];
  loads.add(Promise.resolve(), () => inMarkup().forEach(loadOnce));
}

/** @type {(clock: Clock, loads: Loads) => void} */
export function hookWebAudio(clock, loads) {
  wrapMethod(BaseAudioContext.prototype, "decodeAudioData", (original, data, onDecoded, onError) => {
    const decoded = loads.hold(original(data));
    decoded.then(onDecoded, onError ?? (() => {}));
    return decoded;
  });
  // Without a click these would never settle.
  for (const name of ["resume", "suspend"]) {
    wrapMethod(AudioContext.prototype, name, async (original) => void original().catch(() => {}));
  }
  wrapMethod(BaseAudioContext.prototype, "createBufferSource", (create) => {
    const source = create();
    let endTimer = 0;
    /** @param {number} seconds */
    function endAfter(seconds) {
      clock.clearTimer(endTimer);
      endTimer = clock.setTimer(() => source.dispatchEvent(new Event("ended")), Math.round(seconds * 100) * 10);
    }
    source.addEventListener("ended", stopIfReal);
    wrapMethod(source, "start", (start, when, offset = 0, duration) => {
      start(when, offset, duration);
      if (!source.loop) endAfter(duration ?? (source.buffer?.duration ?? 0) - offset);
    });
    wrapMethod(source, "stop", (stop, when) => {
      stop(when);
      if (!when) endAfter(0);
    });
    return source;
  });
}
