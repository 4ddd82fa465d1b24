// Keeps real events from the game.

import { isFormField } from "./forms.js";

const words = (/** @type {string} */ text) => text.trim().split(/\s+/);

const STOPPED = words(`
  keydown keypress keyup click auxclick dblclick contextmenu wheel
  mousedown mousemove mouseup mouseover mouseout mouseenter mouseleave
  pointerdown pointermove pointerup pointerover pointerout pointerenter pointerleave pointercancel pointerrawupdate
  touchstart touchmove touchend touchcancel dragstart
  focus blur focusin focusout visibilitychange webkitvisibilitychange pageshow resize scroll orientationchange
  animationend transitionend fullscreenchange fullscreenerror pointerlockchange pointerlockerror
  deviceorientation devicemotion gamepadconnected gamepaddisconnected online offline storage
`);

/**
 * The game cannot say in time whether it wants the browser's own response, so this decides for it.
 * @param {Event} event
 */
function isForTheGameAlone(event) {
  const { type, target } = event;
  if (event instanceof KeyboardEvent) {
    if (event.ctrlKey || event.metaKey || event.altKey || /^F\d/.test(event.code)) return false;
    return !isFormField(target) || event.key === "Tab" || (event.key === "Enter" && target.type !== "textarea");
  }
  if (["mousedown", "click", "auxclick"].includes(type)) {
    return !isFormField(target) && !(target instanceof HTMLOptionElement);
  }
  return ["wheel", "contextmenu", "touchmove"].includes(type) && target instanceof HTMLCanvasElement;
}

/** @param {Event} event */
function stop(event) {
  if (!event.isTrusted) return;
  event.stopImmediatePropagation();
  if (event.cancelable && isForTheGameAlone(event)) event.preventDefault();
}

export function shieldFromRealEvents() {
  // A game in another site's frame gets its keys by being clicked, which `stop` would prevent.
  addEventListener("mousedown", (event) => event.isTrusted && window.focus(), true);
  for (const type of STOPPED) addEventListener(type, stop, { capture: true, passive: false });
  for (const type of ["input", "change"]) {
    addEventListener(type, (event) => isFormField(event.target) && stop(event), true);
  }
}
