// An adapted page's picture: its canvas, with those that overlap it and the page's colour behind.

/** @import { AdapterOptions } from "../../types.js" */
import { wrapMethod } from "../../core/hooks.js";
import { Scene } from "../../core/scene.js";
import { surfaceOf } from "../surface.js";

const BUTTONS = "button, input[type=button], input[type=submit], [role=button]";

/** @param {Element} element */
const isVisible = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });

/** @param {HTMLCanvasElement} canvas */
const shownArea = (canvas) => canvas.offsetWidth * canvas.offsetHeight;

/** @param {Element} element */
const layerOf = (element) => Number(getComputedStyle(element).zIndex) || 0;

/** @type {(element: Element | null) => string[]} */
const colorsBehind = (element) =>
  element ? [...colorsBehind(element.parentElement), getComputedStyle(element).backgroundColor] : ["white"];

/** WebGL throws its pixels away once they are shown, unless it is told not to. */
export function keepWebGlPixels() {
  wrapMethod(HTMLCanvasElement.prototype, "getContext", (getContext, type, options) =>
    getContext(type, /webgl/.test(type) ? { ...options, preserveDrawingBuffer: true } : options),
  );
}

export class PagePicture {
  #choice;

  /** @param {AdapterOptions["canvas"]} choice */
  constructor(choice) {
    this.#choice = choice;
  }

  canvas() {
    const choice = this.#choice;
    if (!choice) return [...document.querySelectorAll("canvas")].sort((a, b) => shownArea(b) - shownArea(a))[0];
    const chosen = typeof choice === "string" ? document.querySelector(choice) : choice();
    return chosen instanceof HTMLCanvasElement ? chosen : undefined;
  }

  surface() {
    return surfaceOf(this.canvas());
  }

  draw() {
    const canvas = this.canvas();
    if (!canvas?.width || !canvas.height) return null;
    const scene = new Scene();
    scene.showPicture(this.#flatten(canvas));
    // The page's buttons are sketched, so that they can be clicked in the debugger's window.
    for (const button of [...document.querySelectorAll(BUTTONS)].filter(isVisible)) {
      const [x, y, width, height] = this.#boxOf(button);
      const label = button instanceof HTMLInputElement ? button.value : button.textContent.trim();
      scene.rect(x, y, width, height, "#eeed", height / 8);
      scene.text(x + width / 2, y + height / 2, Math.min(height * 0.6, (1.6 * width) / label.length), label, "#111");
    }
    return scene;
  }

  /** @param {HTMLCanvasElement} canvas */
  #flatten(canvas) {
    const { width, height } = canvas;
    const flat = Object.assign(document.createElement("canvas"), { width, height });
    const context = /** @type {CanvasRenderingContext2D} */ (flat.getContext("2d"));
    for (const color of colorsBehind(canvas)) {
      context.fillStyle = color;
      context.fillRect(0, 0, width, height);
    }
    const layers = this.#choice ? [canvas] : [...document.querySelectorAll("canvas")];
    for (const layer of layers.sort((a, b) => layerOf(a) - layerOf(b))) {
      if (layer === canvas) context.drawImage(canvas, 0, 0);
      else if (layer.width && layer.height && isVisible(layer)) context.drawImage(layer, ...this.#boxOf(layer));
    }
    return flat;
  }

  /** @type {(element: Element) => [x: number, y: number, width: number, height: number]} */
  #boxOf(element) {
    const { toPixels } = this.surface();
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const [[x, y], [endX, endY]] = [toPixels([left, top]), toPixels([right, bottom])];
    return [x, y, endX - x, endY - y];
  }
}
