// Places in the game's code, read from stack traces, with files given from the project's folder.

/** @import { Fault, Site } from "./wire.js" */

/** @typedef {{ name: string, file: string, line: number, column: number }} Frame */

const V8_FRAME = /^\s+at (?:async )?(?:(.*?) \()?(.+?):(\d+):(\d+)\)?$/;
const OTHER_FRAME = /^([^@\s]*)@(.+):(\d+):(\d+)$/;

/** @type {(stack: string) => Frame[]} */
function parseFrames(stack) {
  return stack.split("\n").flatMap((text) => {
    const [, name = "", file, line, column] = V8_FRAME.exec(text) ?? OTHER_FRAME.exec(text) ?? [];
    return file ? [{ name, file, line: Number(line), column: Number(column) }] : [];
  });
}

const ownFile = parseFrames(new Error().stack ?? "")[0]?.file ?? "";
/** The SDK's folder, or its one file. It has neither where it is bundled with the game. */
const sdkPlace = /^.*(?=core[/\\]stack\.js)|^.*tickscope[^/\\]*\.js/.exec(ownFile)?.[0];

/** @type {string[]} */
let projectPrefixes = [];

/** @param {string[]} prefixes Each way in which a stack may spell the folder, with its last slash. */
export function setProjectFolder(prefixes) {
  projectPrefixes = prefixes;
}

/** @param {string} file */
function projectPath(file) {
  const prefix = projectPrefixes.find((prefix) => file.startsWith(prefix));
  const path = prefix ? file.slice(prefix.length).replaceAll("\\", "/") : file.replace(/^.*[/\\]/, "");
  const isUrl = file.includes("://");
  return isUrl ? path.replace(/[?#].*/, "").replace(/(%[\da-f]{2})+/gi, decodeURIComponent) || "index.html" : path;
}

/** @param {string} file */
const isOfRuntimeOrSdk = (file) => (sdkPlace && file.startsWith(sdkPlace)) || /^node:|<anonymous>/.test(file);

/** @param {string} path */
const isOfLibrary = (path) => /node_modules[/\\]/.test(path);

/**
 * Its path from the project's folder, if it is the game's own.
 * @param {string} file
 */
export function ownFileOf(file) {
  return isOfRuntimeOrSdk(file) || isOfLibrary(projectPath(file)) ? undefined : projectPath(file);
}

/** @type {(stack: string) => Frame[]} */
function gameFrames(stack) {
  return parseFrames(stack)
    .filter(({ file }) => !isOfRuntimeOrSdk(file))
    .map((frame) => ({ ...frame, file: projectPath(frame.file) }));
}

const DEEPEST_STACK = 64;

/** The stack is put into words only if it is read. */
export function captureStack() {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = DEEPEST_STACK;
  const error = new Error();
  Error.stackTraceLimit = limit;
  return error;
}

/**
 * The game's own frames, innermost first.
 * @param {Error} captured
 */
export function framesOf({ stack = "" }) {
  return gameFrames(stack)
    .filter(({ file }) => !isOfLibrary(file))
    .map(({ name, file, line }) => ({ function: name.replace(/^Object\.| \[as .*/g, "") || undefined, file, line }));
}

/** @type {Map<string, Site>} */
const sitesByStack = new Map();

/** The innermost place in the game's code that led to this call. */
export function callSite() {
  const stack = new Error().stack ?? "";
  let site = sitesByStack.get(stack);
  if (!site) {
    const { file = "unknown", line = 0, column = 0 } = gameFrames(stack)[0] ?? {};
    sitesByStack.set(stack, (site = [file, line, column]));
  }
  return site;
}

/** @param {unknown} thrown */
function messageOf(thrown) {
  if (thrown instanceof Error) return thrown.name === "Error" ? thrown.message : `${thrown.name}: ${thrown.message}`;
  try {
    return typeof thrown === "object" ? JSON.stringify(thrown) : String(thrown);
  } catch {
    return "an object was thrown";
  }
}

/** @type {(thrown: unknown) => Fault} */
export function faultOf(thrown) {
  const message = projectPrefixes.reduce((text, prefix) => text.replaceAll(prefix, ""), messageOf(thrown));
  const frames = gameFrames((thrown instanceof Error && thrown.stack) || "");
  const lines = frames.map(({ name, file, line, column }) => `at ${name || "<anonymous>"} (${file}:${line}:${column})`);
  const innermost = frames.find(({ file }) => !isOfLibrary(file)) ?? frames[0];
  return {
    message: message.toWellFormed(),
    ...(innermost && { location: `${innermost.file}:${innermost.line}`, stack: lines.join("\n") }),
  };
}
