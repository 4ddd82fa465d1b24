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

/** @type {(stack: string) => Frame[]} */
function gameFrames(stack) {
  return parseFrames(stack)
    .filter(({ file }) => !(sdkPlace && file.startsWith(sdkPlace)) && !/^node:|<anonymous>/.test(file))
    .map((frame) => ({ ...frame, file: projectPath(frame.file) }));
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
  const innermost = frames.find(({ file }) => !file.includes("node_modules/")) ?? frames[0];
  return {
    message: message.toWellFormed(),
    ...(innermost && { location: `${innermost.file}:${innermost.line}`, stack: lines.join("\n") }),
  };
}
