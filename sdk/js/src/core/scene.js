// What a game draws, gathered as the protocol's shapes.

/** @import { Color, ImageOptions, Picture, Point } from "../types.js" */
/** @import { Shape } from "./wire.js" */
import { encodeImage, imageEntry, sizeOf } from "./images.js";

const HEX_COLOR = /^#(?:[\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/i;

/** @type {(color: Color) => number[]} */
function colorBytes(color) {
  if (Array.isArray(color)) return [0, 1, 2, 3].map((at) => Uint8ClampedArray.of(color[at] ?? 255)[0]);
  if (typeof color !== "string" || !HEX_COLOR.test(color)) {
    throw new TypeError(`"${color}" is not a colour: write "#rgb", "#rrggbb", "#rrggbbaa" or [r, g, b, a]`);
  }
  const digits = color.length > 5 ? color.slice(1) : color.slice(1).replace(/./g, "$&$&");
  return [0, 2, 4, 6].map((at) => parseInt(digits.slice(at, at + 2) || "ff", 16));
}

/** @type {(x: number, y: number, width: number, height: number) => Point[]} */
const corners = (x, y, width, height) => [
  [x, y],
  [x + width, y + height],
];

/** @type {(value: unknown) => boolean} */
const isDrawable = (value) =>
  Array.isArray(value) ? value.every(isDrawable) : typeof value !== "number" || Number.isFinite(value);

export class Scene {
  /** @type {number[] | undefined} */
  backgroundColor;
  /** @type {Point[] | undefined} */
  area;
  yUp = false;
  /** @type {Shape[]} */
  shapes = [];
  /** @type {string[]} */
  statusLines = [];
  /**
   * By id. That of the game's own picture is empty.
   * @type {Map<string, Picture>}
   */
  images = new Map();
  /** @type {{ path: string, at: Point }[]} */
  #entities = [];
  /** @type {number | undefined} */
  #openEntity;
  /** @type {[name: string, path: string] | undefined} */
  #place;

  /** @param {Color} color */
  background(color) {
    this.backgroundColor = colorBytes(color);
  }

  /** @type {(x: number, y: number, width: number, height: number, options?: { yUp?: boolean }) => void} */
  camera(x, y, width, height, options) {
    if (isDrawable([x, y, width, height])) this.area = corners(x, y, width, height);
    this.yUp = options?.yUp ?? false;
  }

  /** @type {(name: string, path: string) => void} */
  place(name, path) {
    this.#place = [String(name).toWellFormed(), path];
  }

  /** @param {string} line */
  status(line) {
    this.statusLines.push(String(line).toWellFormed());
  }

  /** @type {(path: string, x: number, y: number, draw: () => void) => void} */
  entity(path, x, y, draw) {
    const outer = this.#openEntity;
    if (isDrawable([x, y])) this.#openEntity = this.#entities.push({ path, at: [x, y] }) - 1;
    draw();
    this.#openEntity = outer;
  }

  /** @type {(x: number, y: number, width: number, height: number, color: Color, radius?: number) => void} */
  rect(x, y, width, height, color, radius = 0) {
    this.#add({ shape: "rect", corners: corners(x, y, width, height), radius, color: colorBytes(color) });
  }

  /** @type {(x: number, y: number, radius: number, color: Color) => void} */
  circle(x, y, radius, color) {
    this.#add({ shape: "circle", center: [x, y], radius, color: colorBytes(color) });
  }

  /** @type {(points: readonly Point[], color: Color) => void} */
  polygon(points, color) {
    this.#add({ shape: "polygon", points: points.map(([x, y]) => [x, y]), color: colorBytes(color) });
  }

  /** @type {(points: readonly Point[], width: number, color: Color) => void} */
  line(points, width, color) {
    this.#add({ shape: "line", points: points.map(([x, y]) => [x, y]), width, color: colorBytes(color) });
  }

  /** @type {(x: number, y: number, height: number, text: string, color: Color, angle?: number) => void} */
  text(x, y, height, text, color, angle) {
    const shown = String(text).toWellFormed();
    this.#add({ shape: "text", center: [x, y], height, text: shown, color: colorBytes(color), angle });
  }

  /** @type {(x: number, y: number, width: number, height: number, image: Picture, options?: ImageOptions) => void} */
  image(x, y, width, height, image, { angle, region, tint, flip } = {}) {
    const placed = { corner: [x, y], size: [width, height], angle, region, flip };
    this.#add({ shape: "image", ...placed, image: this.#use(image), tint: tint && colorBytes(tint) });
  }

  /** @type {(triangles: readonly (readonly (readonly number[])[])[], color: Color, image?: Picture) => void} */
  mesh(triangles, color, image) {
    const look = { color: colorBytes(color), image: image && this.#use(image) };
    this.#add({ shape: "mesh", triangles: structuredClone(triangles), ...look });
  }

  /** @type {(x: number, y: number, width: number, height: number) => void} */
  hitBox(x, y, width, height) {
    this.#add({ shape: "hit_box", corners: corners(x, y, width, height) });
  }

  /** @type {(x: number, y: number, label: string) => void} */
  marker(x, y, label) {
    this.#add({ shape: "marker", at: [x, y], label: String(label).toWellFormed() });
  }

  /**
   * Shows the game's own picture, so that the scene's coordinates are its pixels.
   * @param {Picture} picture
   */
  showPicture(picture) {
    const [width, height] = sizeOf(picture);
    this.images.set("", picture);
    this.camera(0, 0, width, height);
    this.#add({ shape: "image", corner: [0, 0], size: [width, height], image: "" });
  }

  /** @param {{ has(id: string): boolean }} sent The images that the debugger has already. */
  toWire(sent) {
    const unsent = [...this.images].filter(([id]) => id === "" || !sent.has(id));
    const images = unsent.map(([id, image]) => [id, id === "" ? encodeImage(image) : imageEntry(image).encoded]);
    return {
      background: this.backgroundColor,
      camera: this.area,
      y_up: this.yUp,
      place: this.#place,
      status: this.statusLines,
      entities: this.#entities,
      images: Object.fromEntries(images),
      shapes: this.shapes,
    };
  }

  /** @param {Picture} image */
  #use(image) {
    const { id } = imageEntry(image);
    this.images.set(id, image);
    return id;
  }

  /**
   * A shape at NaN is left out, so that the rest of a broken game can still be seen.
   * @param {Shape} shape
   */
  #add(shape) {
    if (!isDrawable(Object.values(shape))) return;
    shape.entity = this.#openEntity;
    this.shapes.push(shape);
  }
}
