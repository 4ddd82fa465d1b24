// CSS animations and transitions that end, on the game's clock, since a game may wait for their end.

import { wrapMethod } from "../../core/hooks.js";

/** A browser gives these listeners only its own events. */
const LEGACY_TYPES = new Map([
  ["webkitAnimationEnd", "animationend"],
  ["webkitTransitionEnd", "transitionend"],
  ["mousewheel", "wheel"],
]);

export function renameLegacyEvents() {
  for (const name of ["addEventListener", "removeEventListener"]) {
    wrapMethod(EventTarget.prototype, name, (original, type, ...rest) =>
      original(LEGACY_TYPES.get(type) ?? type, ...rest),
    );
  }
}

/** @type {(animation: CSSAnimation | CSSTransition, elapsedTime: number) => Event} */
function endEvent(animation, elapsedTime) {
  const init = { bubbles: true, elapsedTime };
  return animation instanceof CSSAnimation
    ? new AnimationEvent("animationend", { ...init, animationName: animation.animationName })
    : new TransitionEvent("transitionend", { ...init, propertyName: animation.transitionProperty });
}

export class Animations {
  /**
   * When each began; null once it has ended.
   * @type {WeakMap<Animation, number | null>}
   */
  #starts = new WeakMap();

  /**
   * Moves each to this time, and yields the events of those that end.
   * @param {number} now
   * @returns {Generator<() => void>}
   */
  *advanceTo(now) {
    for (const animation of document.getAnimations()) {
      if (!(animation instanceof CSSAnimation || animation instanceof CSSTransition)) continue;
      const effect = /** @type {KeyframeEffect} */ (animation.effect);
      const length = Number(effect.getComputedTiming().endTime);
      if (!this.#starts.has(animation) && length < Infinity && animation.playState !== "paused") {
        this.#starts.set(animation, now);
        animation.pause();
      }
      const start = this.#starts.get(animation);
      if (typeof start !== "number") continue;
      animation.currentTime = now - start;
      if (now - start < length) continue;
      this.#starts.set(animation, null);
      animation.finish();
      yield () => effect.target?.dispatchEvent(endEvent(animation, length / 1000));
    }
  }
}
