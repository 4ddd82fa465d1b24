// An adapted page's level is what its game can learn of the world outside, so that a replay learns the same.

import { START_TIME } from "../../core/adapted-copy.js";

export const BUILT_IN_LEVEL = {
  time: START_TIME,
  query: "",
  window: [1280, 720],
  screen: [1920, 1080],
  pixelRatio: 1,
  /** @type {Record<string, string>} */
  localStorage: {},
  /** @type {Record<string, string>} */
  sessionStorage: {},
  cookies: "",
  /**
   * The length of each sound in seconds, which can depend on the server that it came from.
   * @type {Record<string, number>}
   */
  sounds: {},
  /**
   * What `confirm` and `prompt` returned, in order.
   * @type {(boolean | string | null)[]}
   */
  answers: [],
  /**
   * The top-level `let` and `const` of the default view, or null to look for them.
   * @type {string[] | null}
   */
  globals: null,
  /**
   * In an edit: the index of a form field that the player changed, and its value.
   * @type {[number, string] | null}
   */
  field: null,
};

/** @typedef {typeof BUILT_IN_LEVEL} Level */

/**
 * Storage, cookies, sounds and answers are added as the game reads them, so a recording holds no more than it needs.
 * @returns {Level}
 */
export function realLevel() {
  return {
    ...structuredClone(BUILT_IN_LEVEL),
    time: Date.now(),
    query: location.search,
    window: [innerWidth, innerHeight],
    screen: [screen.width, screen.height],
    pixelRatio: devicePixelRatio,
  };
}
