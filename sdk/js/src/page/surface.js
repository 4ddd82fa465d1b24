// Between a canvas's pixels and the window's client coordinates.

/** @import { Point } from "../types.js" */

/**
 * Where a canvas's pixels are, and how large each is. Without a canvas to be seen, they are those of the page.
 * @param {HTMLCanvasElement | undefined} canvas
 */
export function surfaceOf(canvas) {
  const isSeen = canvas && canvas.clientWidth > 0 && canvas.clientHeight > 0 && canvas.width > 0 && canvas.height > 0;
  const box = isSeen ? canvas.getBoundingClientRect() : undefined;
  let [left, top, scaleX, scaleY] = [-scrollX, -scrollY, 1, 1];
  if (canvas && box?.width && box.height) {
    left = box.left + canvas.clientLeft;
    top = box.top + canvas.clientTop;
    scaleX = (box.width - (canvas.offsetWidth - canvas.clientWidth)) / canvas.width;
    scaleY = (box.height - (canvas.offsetHeight - canvas.clientHeight)) / canvas.height;
  }
  return {
    /** @type {(client: Point) => Point} */
    toPixels: ([x, y]) => [(x - left) / scaleX, (y - top) / scaleY],
    /** @type {(pixel: Point) => Point} */
    toClient: ([x, y]) => [left + x * scaleX, top + y * scaleY],
  };
}
