// A worker's script: the same program as the page's, serving its games.

import { answer, initSync } from "./program.js";

const host = { reportPanic: (/** @type {string} */ panic) => postMessage({ panic }) };
Object.assign(globalThis, { tickscopeHost: host });

/** @param {Uint8Array | WebAssembly.Module} message */
function replyTo(message) {
  if (message instanceof Uint8Array) return answer(message);
  initSync({ module: message });
  return new Uint8Array();
}

onmessage = ({ data }) => {
  try {
    const reply = replyTo(data);
    postMessage({ reply }, { transfer: [reply.buffer] });
  } catch (error) {
    postMessage({ death: String(error) });
  }
};
