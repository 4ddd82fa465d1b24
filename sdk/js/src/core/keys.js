// The debugger's names for keys, and what a browser calls each on a US keyboard.

/**
 * @typedef {object} Key
 * @property {string} name The debugger's.
 * @property {string} code
 * @property {number} keyCode
 * @property {string} plain Its `event.key`.
 * @property {string} shifted
 */

/** @type {(name: string, code: string, keyCode: number, plain?: string, shifted?: string) => Key} */
const key = (name, code, keyCode, plain = code, shifted = plain) => ({ name, code, keyCode, plain, shifted });

/** @type {(name: string, browserName: string, keyCode: number) => Key[]} */
const modifier = (name, browserName, keyCode) =>
  ["Left", "Right"].map((side) => key(name + side, browserName + side, keyCode, browserName));

const NAMED_ALIKE = { Enter: 13, Escape: 27, Tab: 9, Backspace: 8, Insert: 45, Delete: 46, CapsLock: 20, Pause: 19 };

/** Modifiers are first, since that is the order in which the keys of one tick go down. */
export const KEYS = [
  ...modifier("Shift", "Shift", 16),
  ...modifier("Control", "Control", 17),
  ...modifier("Alt", "Alt", 18),
  ...modifier("Super", "Meta", 91),
  ...[..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].map((name, at) => key(name, `Key${name}`, 65 + at, name.toLowerCase(), name)),
  ...[...")!@#$%^&*("].map((shifted, digit) => key(`${digit}`, `Digit${digit}`, 48 + digit, `${digit}`, shifted)),
  ...[..."0123456789"].map((digit, at) => key(`Numpad${digit}`, `Numpad${digit}`, 96 + at, digit)),
  ...Array.from({ length: 12 }, (_, at) => key(`F${at + 1}`, `F${at + 1}`, 112 + at)),
  ...["Left", "Up", "Right", "Down"].map((name, at) => key(name, `Arrow${name}`, 37 + at)),
  ...["PageUp", "PageDown", "End", "Home"].map((name, at) => key(name, name, 33 + at)),
  ...Object.entries(NAMED_ALIKE).map(([name, keyCode]) => key(name, name, keyCode)),
  key("Space", "Space", 32, " "),
  key("Comma", "Comma", 188, ",", "<"),
  key("Period", "Period", 190, ".", ">"),
  key("Minus", "Minus", 189, "-", "_"),
  key("Equals", "Equal", 187, "=", "+"),
  key("Semicolon", "Semicolon", 186, ";", ":"),
  key("Quote", "Quote", 222, "'", '"'),
  key("Slash", "Slash", 191, "/", "?"),
  key("Backslash", "Backslash", 220, "\\", "|"),
  key("Backtick", "Backquote", 192, "`", "~"),
  key("OpenBracket", "BracketLeft", 219, "[", "{"),
  key("CloseBracket", "BracketRight", 221, "]", "}"),
  key("NumpadEnter", "NumpadEnter", 13, "Enter"),
  key("NumpadMultiply", "NumpadMultiply", 106, "*"),
  key("NumpadAdd", "NumpadAdd", 107, "+"),
  key("NumpadSubtract", "NumpadSubtract", 109, "-"),
  key("NumpadDecimal", "NumpadDecimal", 110, "."),
  key("NumpadDivide", "NumpadDivide", 111, "/"),
];

/** In the order of `event.button`. */
export const MOUSE_BUTTONS = ["Click", "MiddleClick", "RightClick"];

const NAMES = new Map(MOUSE_BUTTONS.map((name) => [name.toLowerCase(), name]));
for (const { name, code } of KEYS) NAMES.set(name.toLowerCase(), name).set(code.toLowerCase(), name);

/**
 * The debugger's name for a key that is spelt its way or a browser's, in any case.
 * @param {string} spelling
 */
export function keyName(spelling) {
  return NAMES.get(String(spelling).toLowerCase()) ?? (/^Pad[A-Z]\w+$/.test(spelling) ? spelling : undefined);
}

/** @type {(spelling: string, place: string) => string} */
export function requireKeyName(spelling, place) {
  const name = keyName(spelling);
  if (name) return name;
  throw new Error(`${place}: there is no key "${spelling}". Keys have names such as "A", "KeyA", "Left" and "Space"`);
}
