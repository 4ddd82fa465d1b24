// What shows before the program does: its download, or why it cannot run.

const cover = /** @type {HTMLElement} */ (document.querySelector("main"));
const message = /** @type {HTMLElement} */ (document.querySelector("#message"));
const progress = /** @type {HTMLProgressElement} */ (document.querySelector("progress"));
const button = /** @type {HTMLButtonElement} */ (document.querySelector("#start"));

const DESKTOP = "The desktop program opens the same link.";

/** @param {string} text */
function showInstead(text) {
  message.textContent = text;
  cover.hidden = false;
  progress.hidden = true;
}

/** @param {string} label */
function click(label) {
  button.textContent = label;
  button.hidden = false;
  return new Promise((resolve) => button.addEventListener("click", resolve, { once: true }));
}

/** @param {string} text */
async function fail(text) {
  showInstead(text);
  await click("Reload");
  location.reload();
}

function lack() {
  const canvas = document.createElement("canvas");
  if (!canvas.getContext("webgl2") && !canvas.getContext("webgl")) {
    return `This page needs WebGL, which is missing or switched off in this browser. ${DESKTOP}`;
  }
  if (!globalThis.WebAssembly || !("Suspending" in WebAssembly) || !("fromBase64" in Uint8Array)) {
    return `This page needs a recent browser with WebAssembly's JSPI, such as Chrome or Edge from version 140. ${DESKTOP}`;
  }
  return null;
}

async function download() {
  const response = await fetch(new URL("program.bin", import.meta.url));
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
  const counted = new TransformStream({
    transform(/** @type {Uint8Array} */ bytes, controller) {
      progress.value += bytes.length;
      message.textContent = `Loading the debugger… ${Math.floor(progress.position * 100)}%`;
      controller.enqueue(bytes);
    },
  });
  const program = response.body.pipeThrough(counted).pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(program, { headers: { "Content-Type": "application/wasm" } }));
}

async function launch() {
  const lacking = lack();
  if (lacking) return showInstead(lacking);
  if (window.top !== window && !new URLSearchParams(location.search).has("start")) {
    showInstead(`A time-travel debugger for games. It is a download of ${(progress.max / 1e6).toFixed(1)} MB.`);
    await click("Start");
    button.hidden = true;
    progress.hidden = false;
  }
  try {
    const [program, host] = await Promise.all([download(), import("./host.js")]);
    message.textContent = "Starting…";
    await host.start(program, { show: () => (cover.hidden = true), fail });
  } catch (error) {
    await fail(`The debugger could not be loaded: ${error instanceof Error ? error.message : error}.`);
  }
}

launch();
