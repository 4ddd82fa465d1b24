// Paths as the debugger writes them, such as `units[2].hp` and `stock["iron ore"]`.

/** @import { Step } from "./wire.js" */
import { RequestError } from "./errors.js";

/** @typedef {Step | { field: string, id: Step }} PathStep */

const WORD = /^[A-Za-z_]\w*$/;
const STEP = /\.?([\p{L}\p{N}_]+)|\[(?:(\w+)=)?("(?:[^"\\]|\\.)*"|[^\]]+)\]/guy;

/** @param {readonly Step[]} steps */
export function pathText(steps) {
  const parts = steps.map((step) => (WORD.test(String(step)) ? `.${step}` : `[${JSON.stringify(step)}]`));
  return parts.join("").replace(/^\./, "") || "state";
}

/** @type {(text: string) => PathStep[]} */
export function parsePath(text) {
  const matches = [...text.matchAll(STEP)];
  if (matches.map(([whole]) => whole).join("") !== text) throw new RequestError(`\`${text}\` is not a path`);
  return matches.map(([, word, field, subscript]) => {
    const key = word ?? (subscript.startsWith('"') ? JSON.parse(subscript) : subscript);
    return field ? { field, id: key } : key;
  });
}
