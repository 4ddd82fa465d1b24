// Paints a scene on a canvas, for real play.

/** @import { Picture, Point } from "../types.js" */
/** @import { Scene } from "../core/scene.js" */
/** @import { Shape } from "../core/wire.js" */

/** @param {number[]} color */
const css = ([red, green, blue, alpha]) => `rgb(${red} ${green} ${blue} / ${alpha / 255})`;

/** @type {WeakMap<Picture, CanvasImageSource>} */
const sources = new WeakMap();

/** @type {(picture: any) => CanvasImageSource} */
function sourceOf({ png, data, width, height }) {
  if (png) return Object.assign(new Image(), { src: URL.createObjectURL(new Blob([png], { type: "image/png" })) });
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d")?.putImageData(new ImageData(new Uint8ClampedArray(data), width), 0, 0);
  return canvas;
}

/** @type {(picture: any, mayChange: boolean) => any} */
function drawable(picture, mayChange) {
  if (!picture.png && !picture.data) return picture;
  if (!sources.has(picture) || (mayChange && picture.data)) sources.set(picture, sourceOf(picture));
  return sources.get(picture);
}

/** @type {(context: CanvasRenderingContext2D, points: number[][]) => void} */
function tracePath(context, points) {
  context.beginPath();
  for (const [x, y] of points) context.lineTo(x, y);
}

/** @type {Record<string, (context: CanvasRenderingContext2D, shape: Shape, scene: Scene) => void>} */
const PAINTERS = {
  rect(context, { corners: [[left, top], [right, bottom]], radius }) {
    context.roundRect(left, top, right - left, bottom - top, Math.max(radius, 0));
    context.fill();
  },
  circle(context, { center: [x, y], radius }) {
    context.arc(x, y, Math.max(radius, 0), 0, 2 * Math.PI);
    context.fill();
  },
  polygon(context, { points }) {
    tracePath(context, points);
    context.fill();
  },
  line(context, { points, width }) {
    tracePath(context, points);
    context.lineWidth = width;
    context.stroke();
  },
  mesh(context, { triangles }) {
    for (const triangle of triangles) {
      tracePath(context, triangle);
      context.fill();
    }
  },
  text(context, { center: [x, y], height, text, angle = 0 }, { yUp }) {
    // Browsers round small font sizes, so a large one is scaled.
    const scale = height / 100;
    context.translate(x, y);
    context.rotate(angle);
    context.scale(scale, yUp ? -scale : scale);
    Object.assign(context, { font: "100px sans-serif", textAlign: "center", textBaseline: "middle" });
    context.fillText(text, 0, 0);
  },
  image(context, { corner: [x, y], size: [width, height], image, angle = 0, region, tint, flip = [] }, scene) {
    const source = drawable(scene.images.get(image), image === "");
    const [left, top, regionWidth, regionHeight] = region ?? [0, 0, source.width, source.height];
    context.translate(x + width / 2, y + height / 2);
    context.rotate(angle);
    context.scale(flip[0] ? -1 : 1, Boolean(flip[1]) === scene.yUp ? 1 : -1);
    context.globalAlpha = tint ? tint[3] / 255 : 1;
    context.imageSmoothingEnabled = false;
    context.drawImage(source, left, top, regionWidth, regionHeight, -width / 2, -height / 2, width, height);
  },
};

export class Painter {
  #canvas = document.createElement("canvas");
  #context = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));
  #sceneToCanvas = new DOMMatrix();

  constructor() {
    this.#canvas.style.cssText = "position: fixed; inset: 0; width: 100%; height: 100%; touch-action: none";
    document.body.append(this.#canvas);
  }

  /** @type {(client: Point) => Point} */
  toScene([clientX, clientY]) {
    const pixel = { x: clientX * devicePixelRatio, y: clientY * devicePixelRatio };
    const { x, y } = this.#sceneToCanvas.inverse().transformPoint(pixel);
    return [x, y];
  }

  /** @param {Scene} scene */
  paint(scene) {
    const context = this.#context;
    const width = (this.#canvas.width = innerWidth * devicePixelRatio);
    const height = (this.#canvas.height = innerHeight * devicePixelRatio);
    context.fillStyle = css(scene.backgroundColor ?? [0, 0, 0, 255]);
    context.fillRect(0, 0, width, height);

    const [[left, top], [right, bottom]] = scene.area ?? [
      [0, 0],
      [innerWidth, innerHeight],
    ];
    const scale = Math.min(width / (right - left), height / (bottom - top));
    this.#sceneToCanvas = new DOMMatrix()
      .translate(width / 2, height / 2)
      .scale(scale, scene.yUp ? -scale : scale)
      .translate(-(left + right) / 2, -(top + bottom) / 2);
    for (const shape of scene.shapes) {
      context.save();
      context.setTransform(this.#sceneToCanvas);
      context.beginPath();
      if (shape.color) context.fillStyle = context.strokeStyle = css(shape.color);
      PAINTERS[shape.shape]?.(context, shape, scene);
      context.restore();
    }

    context.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(context, { font: "14px sans-serif", fillStyle: "#ccc" });
    scene.statusLines.toReversed().forEach((line, row) => context.fillText(line, 8, innerHeight - 8 - 18 * row));
  }
}
