// Pictures in the protocol's forms.

/** @import { Picture } from "../types.js" */
/** @import { WireImage } from "./wire.js" */
import { toBase64 } from "./base64.js";
import { bytesOf } from "./values.js";

/** Where a PNG file has its width, and then its height. */
const PNG_SIZE_OFFSET = 16;

/** @type {WeakMap<Picture, { id: string, encoded: WireImage }>} */
const entries = new WeakMap();

/** @type {(picture: Picture) => [number, number]} */
export function sizeOf(picture) {
  if (!("png" in picture)) return [picture.width, picture.height];
  const header = new DataView(picture.png.buffer, picture.png.byteOffset + PNG_SIZE_OFFSET);
  return [header.getUint32(0), header.getUint32(4)];
}

/** @type {(picture: any) => WireImage} */
export function encodeImage(picture) {
  const { png, data, width, height } = picture;
  if (png) return { png: toBase64(png) };
  if (data) return { width, height, rgba: toBase64(bytesOf(data)) };
  if (picture.toDataURL) return { png: picture.toDataURL("image/png").split(",")[1] };
  const canvas = Object.assign(globalThis.document.createElement("canvas"), { width, height });
  canvas.getContext("2d")?.drawImage(picture, 0, 0, width, height);
  return encodeImage(canvas);
}

/**
 * Two 32-bit multiplicative hashes.
 * @param {string} text
 */
function fingerprint(text) {
  let [first, second] = [0x811c9dc5, text.length];
  for (let at = 0; at < text.length; at++) {
    first = Math.imul(first ^ text.charCodeAt(at), 0x01000193);
    second = Math.imul((second ^ (second >>> 15)) + text.charCodeAt(at), 0x85ebca6b);
  }
  return `${first >>> 0}-${second >>> 0}`;
}

/**
 * An image whose pixels stay the same, with an id that comes from them, and so is the same in every process.
 * @param {Picture} image
 */
export function imageEntry(image) {
  let entry = entries.get(image);
  if (!entry) {
    const encoded = encodeImage(image);
    entries.set(image, (entry = { id: fingerprint(JSON.stringify(encoded)), encoded }));
  }
  return entry;
}
