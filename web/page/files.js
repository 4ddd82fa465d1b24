// The user's files: in by picker, drop or URL, and out as downloads.

import { addFile } from "./program.js";

const LIMIT_BYTES = 256 << 20;
const TOO_LARGE = "is larger than the limit of 256 MiB in a browser; the desktop program takes more";
/** Of several files, the one to open. The rest are what it refers to. */
const OPENED_FIRST = [/\.(tmx|tmj|ldtk)$/i, /\.ticks$/i, /(?<!mapping)\.(ron|json|jsonl|csv)$/i];
const DOWNLOAD_LIFE_MILLISECONDS = 60_000;

/**
 * Hands them to the program, and gives the name of the one to open.
 * @param {File[]} files
 */
export async function takeFiles(files) {
  for (const file of files) {
    if (file.size > LIMIT_BYTES) throw new Error(`${file.name} ${TOO_LARGE}`);
    const bytes = await file.arrayBuffer().catch(() => {
      throw new Error(`${file.name} cannot be read. If it is a folder, give the files in it`);
    });
    addFile(file.name, new Uint8Array(bytes), Date.now());
  }
  const names = files.map((file) => file.name);
  return OPENED_FIRST.flatMap((pattern) => names.filter((name) => pattern.test(name)))[0] ?? names[0];
}

/** @returns {Promise<string | undefined>} */
export async function pickFile() {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true, hidden: true });
  // Outside the document, it could be collected while the picker is open.
  document.body.append(input);
  await new Promise((resolve) => {
    input.onchange = input.oncancel = resolve;
    input.click();
  });
  input.remove();
  return takeFiles([...(input.files ?? [])]);
}

/** @param {URL} url */
async function mayFetch(url) {
  const dialog = /** @type {HTMLDialogElement} */ (document.querySelector("dialog"));
  /** @type {HTMLElement} */ (dialog.querySelector("code")).textContent = url.href;
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => (dialog.onclose = resolve));
  document.querySelector("canvas")?.focus();
  return dialog.returnValue === "yes";
}

/** @param {ReadableStream<Uint8Array>} body */
function readUpToLimit(body) {
  let length = 0;
  const limited = new TransformStream({
    transform(/** @type {Uint8Array} */ bytes, controller) {
      length += bytes.length;
      if (length > LIMIT_BYTES) throw new Error(`it ${TOO_LARGE}`);
      controller.enqueue(bytes);
    },
  });
  return new Response(body.pipeThrough(limited)).blob().catch((error) => {
    throw length > LIMIT_BYTES ? new Error(`it ${TOO_LARGE}`) : error;
  });
}

/**
 * The address comes from a stranger's link.
 * @param {string} address
 */
export async function fetchFile(address) {
  const url = new URL(address, location.href);
  if (!["http:", "https:"].includes(url.protocol)) throw new Error("only an http or https address is fetched");
  const isOwn = url.origin === location.origin;
  if (!isOwn && !(await mayFetch(url))) throw new Error("you chose not to fetch it");
  // "same-origin" also refuses a redirect to another.
  const response = await fetch(url, { mode: isOwn ? "same-origin" : "cors" }).catch(() => {
    throw new Error("it cannot be reached, or its site does not let this page read it. Download it, and drop it here");
  });
  if (!response.ok || !response.body) throw new Error(`its server answered ${response.status}`);
  return takeFiles([new File([await readUpToLimit(response.body)], url.pathname.split("/").pop() || "run")]);
}

/**
 * @param {string} name
 * @param {Uint8Array} bytes
 */
export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes.slice()], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_LIFE_MILLISECONDS);
}
