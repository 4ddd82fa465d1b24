// All that the program asks of the page, as `src/base/browser/host.rs` declares it, and the page's events.

import { download, fetchFile, pickFile, takeFiles } from "./files.js";
import { GameWorker } from "./game-worker.js";
import init, { addFile, open, runNextTask, showError, startPage } from "./program.js";
import { forget, store, storedFiles } from "./storage.js";
import { notify, rest, wait } from "./tasks.js";

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const description = /** @type {HTMLElement} */ (document.querySelector("#description"));

/**
 * The browser has its own use for these, such as reloading on F5.
 * @param {KeyboardEvent} event
 */
function isDebuggersKey({ code, altKey, ctrlKey, metaKey }) {
  if (ctrlKey || metaKey) return !altKey && /^(Digit[1-3]|Key[EG])$/.test(code);
  return /^F([1-9]|10)$/.test(code) || (altKey && code.startsWith("Key") && document.activeElement === canvas);
}

/** Where the density is emulated, as in a browser's tools, device pixels are miscounted. eframe then does without. */
async function distrustWrongPixelCounts() {
  /** @type {ResizeObserverEntry[]} */
  const [{ devicePixelContentBoxSize, contentRect }] = await new Promise((resolve) => {
    const observer = new ResizeObserver((entries) => {
      observer.disconnect();
      resolve(entries);
    });
    observer.observe(canvas);
  });
  if (Math.abs(devicePixelContentBoxSize?.[0].inlineSize - contentRect.width * devicePixelRatio) > 2) {
    Reflect.deleteProperty(ResizeObserverEntry.prototype, "devicePixelContentBoxSize");
  }
}

function listen() {
  const before = { capture: true };
  addEventListener("hashchange", () => open(location.href));
  addEventListener("keydown", (event) => isDebuggersKey(event) && event.preventDefault(), before);
  const onDrop = (/** @type {DragEvent} */ event) => {
    event.preventDefault();
    event.stopPropagation();
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length > 0) takeFiles(files).then(open, (error) => showError(error.message));
  };
  addEventListener("drop", onDrop, before);
}

/**
 * @param {WebAssembly.Module} program
 * @param {{ show: () => void, fail: (text: string) => void }} launcher
 */
export async function start(program, launcher) {
  const host = {
    ...{ notify, rest, wait, download, fetchFile, pickFile, store, forget },
    scheduleTask: () => rest().then(runNextTask),
    coreCount: () => navigator.hardwareConcurrency,
    startWorker: () => new GameWorker(program),
    describe: (/** @type {string} */ text) => (description.textContent = text),
    fail: launcher.fail,
    show() {
      launcher.show();
      listen();
      canvas.focus({ preventScroll: true });
    },
  };
  Object.assign(globalThis, { tickscopeHost: host });
  await init({ module_or_path: program });
  for (const { path, bytes, modified } of await storedFiles()) addFile(path, bytes, modified);
  await distrustWrongPixelCounts();
  startPage(canvas, location.href);
}
