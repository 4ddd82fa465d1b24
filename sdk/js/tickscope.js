"use strict";
var tickscope = (() => {
  var __defProp = Object.defineProperty;
  var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
  var __getOwnPropNames = Object.getOwnPropertyNames;
  var __hasOwnProp = Object.prototype.hasOwnProperty;
  var __export = (target, all) => {
    for (var name in all)
      __defProp(target, name, { get: all[name], enumerable: true });
  };
  var __copyProps = (to, from, except, desc) => {
    if (from && typeof from === "object" || typeof from === "function") {
      for (let key2 of __getOwnPropNames(from))
        if (!__hasOwnProp.call(to, key2) && key2 !== except)
          __defProp(to, key2, { get: () => from[key2], enumerable: !(desc = __getOwnPropDesc(from, key2)) || desc.enumerable });
    }
    return to;
  };
  var __toCommonJS = (mod) => __copyProps(__defProp({}, "__esModule", { value: true }), mod);

  // src/page/index.js
  var index_exports = {};
  __export(index_exports, {
    adapt: () => adapt,
    record: () => record,
    serve: () => serve,
    trace: () => trace
  });

  // src/core/keys.js
  var key = (name, code, keyCode, plain2 = code, shifted = plain2) => ({ name, code, keyCode, plain: plain2, shifted });
  var modifier = (name, browserName, keyCode) => ["Left", "Right"].map((side) => key(name + side, browserName + side, keyCode, browserName));
  var NAMED_ALIKE = { Enter: 13, Escape: 27, Tab: 9, Backspace: 8, Insert: 45, Delete: 46, CapsLock: 20, Pause: 19 };
  var KEYS = [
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
    key("NumpadDivide", "NumpadDivide", 111, "/")
  ];
  var MOUSE_BUTTONS = ["Click", "MiddleClick", "RightClick"];
  var NAMES = new Map(MOUSE_BUTTONS.map((name) => [name.toLowerCase(), name]));
  for (const { name, code } of KEYS) NAMES.set(name.toLowerCase(), name).set(code.toLowerCase(), name);
  function keyName(spelling) {
    return NAMES.get(String(spelling).toLowerCase()) ?? (/^Pad[A-Z]\w+$/.test(spelling) ? spelling : void 0);
  }
  function requireKeyName(spelling, place) {
    const name = keyName(spelling);
    if (name) return name;
    throw new Error(`${place}: there is no key "${spelling}". Keys have names such as "A", "KeyA", "Left" and "Space"`);
  }

  // src/core/errors.js
  var RequestError = class extends Error {
  };
  function unknownName(kind, name, known, option) {
    const names = [...known].join(", ") || "none";
    return new Error(`there is no ${kind} "${name}": the game has ${names}. Add it to \`${option}\``);
  }

  // src/core/paths.js
  var WORD = /^[A-Za-z_]\w*$/;
  var STEP = /\.?([\p{L}\p{N}_]+)|\[(?:(\w+)=)?("(?:[^"\\]|\\.)*"|[^\]]+)\]/guy;
  function pathText(steps) {
    const parts = steps.map((step) => WORD.test(String(step)) ? `.${step}` : `[${JSON.stringify(step)}]`);
    return parts.join("").replace(/^\./, "") || "state";
  }
  function parsePath(text) {
    const matches = [...text.matchAll(STEP)];
    if (matches.map(([whole]) => whole).join("") !== text) throw new RequestError(`\`${text}\` is not a path`);
    return matches.map(([, word, field, subscript]) => {
      const key2 = word ?? (subscript.startsWith('"') ? JSON.parse(subscript) : subscript);
      return field ? { field, id: key2 } : key2;
    });
  }

  // src/core/values.js
  var KINDS_BY_TAG = {
    Object: "record",
    Module: "record",
    EventTarget: "record",
    Map: "map",
    Set: "set",
    ArrayBuffer: "bytes",
    DataView: "bytes"
  };
  var NODE_INTERNALS = ["_idleTimeout", "_onImmediate", "_readableState", "_writableState", "_handle"];
  var kindsByPrototype = /* @__PURE__ */ new WeakMap();
  var tagOf = (object) => Object.prototype.toString.call(object).slice("[object ".length, -1);
  var isObject = (value) => typeof value === "object" && value !== null;
  function isRecord(value) {
    return isObject(value) && kindOf(value) === "record";
  }
  function kindOf(object) {
    if (Array.isArray(object)) return "list";
    const prototype = Object.getPrototypeOf(object);
    if (prototype === Object.prototype || prototype === null) return "record";
    let kind = kindsByPrototype.get(prototype);
    if (!kind) {
      kind = KINDS_BY_TAG[tagOf(object)] ?? (ArrayBuffer.isView(object) ? "list" : "opaque");
      if (NODE_INTERNALS.some((field) => field in object)) kind = "opaque";
      kindsByPrototype.set(prototype, kind);
    }
    return kind;
  }
  var bytesOf = (object) => new Uint8Array(object.buffer ?? object, object.byteOffset, object.byteLength);
  function readField(object, key2) {
    try {
      return object[key2];
    } catch {
      return "<threw>";
    }
  }
  function setField(object, key2, value) {
    if (key2 !== "__proto__") object[key2] = value;
    else defineField(object, key2, value);
  }
  function defineField(object, key2, value) {
    Object.defineProperty(object, key2, { value, enumerable: true, writable: true, configurable: true });
  }
  function forEachChild(object, visit) {
    const kind = kindOf(object);
    if (kind === "record") for (const key2 of Object.keys(object)) visit(readField(object, key2));
    else if (kind === "map") for (const entry of object) entry.forEach((part) => visit(part));
    else if (kind === "list" || kind === "set") for (const item of object) visit(item);
  }
  var real = (number) => Number.isFinite(number) ? number : String(number);
  function encodeNumber(number) {
    if (number === 0) return Object.is(number, -0) ? { $f64: "-0" } : 0;
    return Math.abs(number) <= Number.MAX_SAFE_INTEGER ? number : { $f64: real(number) };
  }
  function encodeBigInt(integer) {
    return integer >= -(2n ** 127n) && integer < 2n ** 128n ? { $int: String(integer) } : String(integer);
  }
  function protocolTagOf(record2) {
    const keys = Object.keys(record2);
    return keys.length === 1 && keys[0].startsWith("$") ? keys[0] : void 0;
  }
  function decode(value) {
    if (!isObject(value)) return value;
    if (Array.isArray(value)) return value.map(decode);
    switch (protocolTagOf(value)) {
      case "$f64":
      case "$f32":
        return Number(value.$f64 ?? value.$f32);
      case "$int":
        return BigInt(value.$int);
      case "$map":
        return new Map(decode(value.$map));
      case "$object":
        return Object.fromEntries(decode(value.$object));
      case "$variant":
        return Array.isArray(value.$variant) ? Object.fromEntries([decode(value.$variant)]) : value.$variant;
      default:
        return Object.fromEntries(Object.entries(value).map(([key2, field]) => [key2, decode(field)]));
    }
  }

  // src/core/view.js
  var MAX_DEPTH = 40;
  var SMALL_VIEW = 1e4;
  var MAX_REPEATS = 10;
  var Tangle = class extends Error {
  };
  function isContainer(value) {
    return isObject(value) && kindOf(value) !== "opaque";
  }
  function showLeaf(value) {
    if (typeof value === "number") return encodeNumber(value);
    if (typeof value === "string") return value.toWellFormed();
    if (typeof value === "boolean") return value;
    if (typeof value === "bigint") return encodeBigInt(value);
    if (typeof value === "symbol") return showLeaf(value.description);
    if (!isObject(value)) return null;
    const tag = tagOf(value);
    if (tag === "Date") return value.toJSON();
    if (tag === "RegExp" || tag === "Error") return showLeaf(String(value));
    return `<${tag === "Object" ? value.constructor?.name : tag}>`;
  }
  function sortKey(value) {
    const number = typeof value === "number" ? value : Number(value?.$int ?? value?.$f64 ?? NaN);
    return { value, number, text: typeof value === "string" ? `"${value}` : JSON.stringify(value) };
  }
  function sorted(values) {
    const keys = values.map(sortKey);
    keys.sort(
      (a, b) => Number(Number.isNaN(a.number)) - Number(Number.isNaN(b.number)) || a.number - b.number || Number(a.text > b.text) - Number(a.text < b.text)
    );
    return keys.map(({ value }) => value);
  }
  function showRecord(record2, show) {
    const shown = {};
    let mayLookTagged = false;
    for (const key2 of Object.keys(record2)) {
      const field = readField(record2, key2);
      if (typeof field === "function") continue;
      setField(shown, key2.toWellFormed(), show(field, key2));
      mayLookTagged ||= key2[0] === "$";
    }
    return mayLookTagged && protocolTagOf(shown) ? { $object: Object.entries(shown) } : shown;
  }
  function showMap(map, show) {
    const entries2 = [...map].map(([key2, value], index) => {
      const step = typeof key2 === "string" || typeof key2 === "number" ? key2 : index;
      return [show(key2, step), show(value, step)];
    });
    return { $map: entries2 };
  }
  function showList(items, show) {
    const shown = [];
    for (let index = 0; index < items.length; index++) shown.push(show(items[index], index));
    return shown;
  }
  function showContainer(container, show) {
    const kind = kindOf(container);
    if (kind === "record") return showRecord(container, show);
    if (kind === "map") return showMap(container, show);
    if (kind === "set") return sorted(showList([...container], show));
    return showList(kind === "bytes" ? bytesOf(container) : container, show);
  }
  function countValues(root) {
    let count = 1;
    const objects = new Set([root].filter(isObject));
    for (const object of objects) {
      if (kindOf(object) === "bytes") count += object.byteLength;
      forEachChild(object, (child) => {
        count++;
        if (isObject(child)) objects.add(child);
      });
    }
    return count;
  }
  function showInFull(value, ancestors, path) {
    const root = ancestors[0] ?? value;
    let count = 0;
    let limit = 0;
    function show(value2) {
      if (++count > SMALL_VIEW && count > (limit ||= MAX_REPEATS * countValues(root))) throw new Tangle();
      if (!isContainer(value2)) return showLeaf(value2);
      const depth = ancestors.indexOf(value2);
      if (depth >= 0) return `→ ${pathText(path.slice(0, depth))}`;
      if (ancestors.length >= MAX_DEPTH) throw new Tangle();
      ancestors.push(value2);
      const shown = showContainer(value2, showChild);
      ancestors.pop();
      return shown;
    }
    function showChild(child, step) {
      path.push(step);
      const shown = show(child);
      path.pop();
      return shown;
    }
    return show(value);
  }
  function showEachOnce(root) {
    const homes = /* @__PURE__ */ new Map([[root, { path: [] }]]);
    for (const [parent, { path }] of homes) {
      if (path.length + 1 >= MAX_DEPTH) break;
      showContainer(parent, (child, step) => {
        if (isContainer(child) && !homes.has(child)) homes.set(child, { parent, path: [...path, step] });
        return null;
      });
    }
    const show = (parent) => showContainer(parent, (child, step) => {
      if (!isContainer(child)) return showLeaf(child);
      const home = homes.get(child);
      if (!home) return "…";
      return home.parent === parent && home.path.at(-1) === step ? show(child) : `→ ${pathText(home.path)}`;
    });
    return show(root);
  }
  function viewOf(value, ancestors = [], path = []) {
    try {
      return { value: showInFull(value, ancestors, path) };
    } catch (error) {
      if (!(error instanceof Tangle)) throw error;
      return { value: showEachOnce(value), tangledAt: pathText(path.slice(0, 1)) };
    }
  }
  function textOf(value) {
    return isObject(value) && !(value instanceof Error) ? JSON.stringify(viewOf(value).value) : String(value).toWellFormed();
  }

  // src/core/tuning.js
  var looksTheSame = (a, b) => JSON.stringify(viewOf(a).value) === JSON.stringify(viewOf(b).value);
  function merge(target, changes) {
    if (looksTheSame(target, changes)) return target;
    const areLists = Array.isArray(target) && Array.isArray(changes);
    if (!areLists && !(isRecord(target) && isRecord(changes))) return changes;
    if (areLists) target.length = changes.length;
    for (const [key2, change] of Object.entries(changes)) {
      const old = Object.hasOwn(target, key2) ? Reflect.get(target, key2) : void 0;
      const merged = merge(old, change);
      if (!Object.is(merged, old)) setField(target, key2, merged);
    }
    return target;
  }
  var withChanges = (defaults, changes) => merge(decode(viewOf(defaults).value), changes);
  function tuningData(tuning, ranges = {}) {
    const data = { json: viewOf(tuning).value };
    for (const [path, range] of Object.entries(ranges)) {
      const steps = ["json", ...parsePath(path).map(String)];
      const field = steps[steps.length - 1];
      const owner = steps.slice(0, -1).reduce((value, step) => value?.[step], data);
      if (!isObject(owner) || !Object.hasOwn(owner, field)) {
        throw new Error(`\`ranges\` names "${path}", which is not in \`tuning\``);
      }
      if (Number.isInteger(owner[field]) && !range.every(Number.isInteger)) owner[field] = { $f64: owner[field] };
    }
    return data;
  }

  // src/core/description.js
  var SHARED_OPTIONS = [
    ...["name", "version", "rate", "buttons", "axes", "unexplored", "reportKey", "view"],
    ...["tuning", "ranges", "help", "presets", "aliases", "idFields", "machines", "unhashed"]
  ];
  function checkOptions(caller, options, own, required) {
    if (typeof options?.name !== "string") throw new TypeError(`${caller}() needs a \`name\``);
    const known = [...SHARED_OPTIONS, ...own, ...required];
    const unknown = Object.keys(options).find((option) => !known.includes(option));
    if (unknown) throw new TypeError(`${caller}() has no option \`${unknown}\`. It has ${known.sort().join(", ")}`);
    for (const option of options.view === void 0 ? required : [...required, "view"]) {
      if (typeof options[option] !== "function") throw new TypeError(`${caller}() needs \`${option}\` to be a function`);
    }
    const rate = options.rate ?? 1;
    if (!Number.isInteger(rate) || rate < 1) {
      throw new RangeError(`${caller}() needs \`rate\` to be a whole number above 0`);
    }
  }
  function bindings(control, keys = [], place) {
    if (!Array.isArray(keys)) throw new TypeError(`${place} must be a list of keys, such as ["Space"]`);
    const byPlayer = Array.isArray(keys[0]) ? keys : [keys];
    return byPlayer.flatMap((keys2, player) => keys2.map((key2) => ({ player, key: requireKeyName(key2, place), control })));
  }
  function allBindings({ buttons = {}, axes = {} }) {
    return [
      ...Object.entries(buttons).flatMap(([name, keys]) => bindings(name, keys, `buttons.${name}`)),
      ...Object.entries(axes).flatMap(([name, ends]) => {
        if (Array.isArray(ends)) throw new TypeError(`axes.${name} must be { negative: KEYS, positive: KEYS }`);
        return [
          ...bindings(`-${name}`, ends.negative, `axes.${name}.negative`),
          ...bindings(`+${name}`, ends.positive, `axes.${name}.positive`)
        ];
      })
    ];
  }
  function describe(options) {
    const { players = 1, tuning, ranges = {}, presets = {}, rate = 60 } = options;
    return {
      name: options.name,
      version: options.version?.toString(),
      ticks_per_second: rate,
      players: typeof players === "number" ? [players, players] : players,
      buttons: Object.keys(options.buttons ?? {}),
      axes: Object.keys(options.axes ?? {}),
      keys: allBindings(options),
      pointer: options.pointer ?? false,
      raw_input: options.rawInput ?? false,
      unexplored: options.unexplored,
      level: { json: viewOf(options.level).value },
      tuning: tuningData(tuning, ranges),
      presets: Object.entries(presets).map(([name, values]) => [name, tuningData(withChanges(tuning, values), ranges)]),
      tuning_ranges: Object.entries(ranges).map(([path, range]) => [path, ...range]),
      tuning_help: Object.entries(options.help ?? {}),
      aliases: Object.entries(options.aliases ?? {}),
      id_fields: options.idFields,
      machines: options.machines,
      unhashed: options.unhashed,
      restores: options.restore ?? true,
      reusable: options.restore ?? true,
      has_view: options.view !== void 0,
      picture: options.picture !== void 0
    };
  }

  // src/core/stack.js
  var V8_FRAME = /^\s+at (?:async )?(?:(.*?) \()?(.+?):(\d+):(\d+)\)?$/;
  var OTHER_FRAME = /^([^@\s]*)@(.+):(\d+):(\d+)$/;
  function parseFrames(stack) {
    return stack.split("\n").flatMap((text) => {
      const [, name = "", file, line, column] = V8_FRAME.exec(text) ?? OTHER_FRAME.exec(text) ?? [];
      return file ? [{ name, file, line: Number(line), column: Number(column) }] : [];
    });
  }
  var ownFile = parseFrames(new Error().stack ?? "")[0]?.file ?? "";
  var sdkPlace = /^.*(?=core[/\\]stack\.js)|^.*tickscope[^/\\]*\.js/.exec(ownFile)?.[0];
  var projectPrefixes = [];
  function setProjectFolder(prefixes) {
    projectPrefixes = prefixes;
  }
  function projectPath(file) {
    const prefix = projectPrefixes.find((prefix2) => file.startsWith(prefix2));
    const path = prefix ? file.slice(prefix.length).replaceAll("\\", "/") : file.replace(/^.*[/\\]/, "");
    const isUrl = file.includes("://");
    return isUrl ? path.replace(/[?#].*/, "").replace(/(%[\da-f]{2})+/gi, decodeURIComponent) || "index.html" : path;
  }
  var isOfRuntimeOrSdk = (file) => sdkPlace && file.startsWith(sdkPlace) || /^node:|<anonymous>/.test(file);
  var isOfLibrary = (path) => /node_modules[/\\]/.test(path);
  function gameFrames(stack) {
    return parseFrames(stack).filter(({ file }) => !isOfRuntimeOrSdk(file)).map((frame) => ({ ...frame, file: projectPath(frame.file) }));
  }
  var DEEPEST_STACK = 64;
  function captureStack() {
    const limit = Error.stackTraceLimit;
    Error.stackTraceLimit = DEEPEST_STACK;
    const error = new Error();
    Error.stackTraceLimit = limit;
    return error;
  }
  function framesOf({ stack = "" }) {
    return gameFrames(stack).filter(({ file }) => !isOfLibrary(file)).map(({ name, file, line }) => ({ function: name.replace(/^Object\.| \[as .*/g, "") || void 0, file, line }));
  }
  var sitesByStack = /* @__PURE__ */ new Map();
  function callSite() {
    const stack = new Error().stack ?? "";
    let site = sitesByStack.get(stack);
    if (!site) {
      const { file = "unknown", line = 0, column = 0 } = gameFrames(stack)[0] ?? {};
      sitesByStack.set(stack, site = [file, line, column]);
    }
    return site;
  }
  function messageOf(thrown) {
    if (thrown instanceof Error) return thrown.name === "Error" ? thrown.message : `${thrown.name}: ${thrown.message}`;
    try {
      return typeof thrown === "object" ? JSON.stringify(thrown) : String(thrown);
    } catch {
      return "an object was thrown";
    }
  }
  function faultOf(thrown) {
    const message = projectPrefixes.reduce((text, prefix) => text.replaceAll(prefix, ""), messageOf(thrown));
    const frames = gameFrames(thrown instanceof Error && thrown.stack || "");
    const lines = frames.map(({ name, file, line, column }) => `at ${name || "<anonymous>"} (${file}:${line}:${column})`);
    const innermost = frames.find(({ file }) => !isOfLibrary(file)) ?? frames[0];
    return {
      message: message.toWellFormed(),
      ...innermost && { location: `${innermost.file}:${innermost.line}`, stack: lines.join("\n") }
    };
  }

  // src/core/xxh3.js
  var MAX_HASHED_BYTES = 128;
  var SECRET_HEX = "b8fe6c3923a44bbe7c01812cf721ad1cded46de9839097db7240a4a4b7b3671fcb79e64eccc0e578825ad07dccff7221b8084674f743248ee03590e6813a264c3c2852bb91c300cb88d0658b1b532ea371644897a20df94e3819ef46a9deacd8a8fa763fe39c343ff9dcbbc7c70b4f1d8a51e04bcdb45931c89f7ec9d9787364";
  var SECRET = Uint8Array.from(SECRET_HEX.match(/../g) ?? [], (pair) => parseInt(pair, 16));
  var wrap = (value) => BigInt.asUintN(64, value);
  var read = (bytes, at, count = 8) => bytes.subarray(at, at + count).reduceRight((value, byte) => value << 8n | BigInt(byte), 0n);
  var secretPair = (at) => read(SECRET, at) ^ read(SECRET, at + 8);
  var rotate = (value, bits) => wrap(value << bits) | value >> 64n - bits;
  var swapBytes = (value) => read(new Uint8Array(BigUint64Array.of(value).buffer).reverse(), 0);
  var multiplyAndFold = (a, b) => wrap(a * b) ^ a * b >> 64n;
  var stir = (value, shift, factor) => wrap((value ^ value >> shift) * factor);
  var avalanche = (value) => stir(stir(wrap(value), 37n, 0x165667919e3779f9n), 32n, 1n);
  var xxh64Avalanche = (value) => stir(stir(stir(value, 33n, 0xc2b2ae3d27d4eb4fn), 29n, 0x165667b19e3779f9n), 32n, 1n);
  function hashUpTo3(bytes, seed) {
    const { length } = bytes;
    const combined = read(Uint8Array.of(bytes[length - 1], length, bytes[0], bytes[length >> 1]), 0);
    return xxh64Avalanche(combined ^ wrap((read(SECRET, 0, 4) ^ read(SECRET, 4, 4)) + seed));
  }
  function hashUpTo8(bytes, seed) {
    const factor = 0x9fb21c651e98df25n;
    const spreadSeed = seed ^ swapBytes(seed & 0xffffffffn);
    const ends = (read(bytes, 0, 4) << 32n) + read(bytes, bytes.length - 4, 4);
    const keyed = ends ^ wrap(secretPair(8) - spreadSeed);
    const mixed = wrap((keyed ^ rotate(keyed, 49n) ^ rotate(keyed, 24n)) * factor);
    return stir(wrap((mixed ^ (mixed >> 35n) + BigInt(bytes.length)) * factor), 28n, 1n);
  }
  function hashUpTo16(bytes, seed) {
    const low = read(bytes, 0) ^ wrap(secretPair(24) + seed);
    const high = read(bytes, bytes.length - 8) ^ wrap(secretPair(40) - seed);
    return avalanche(BigInt(bytes.length) + swapBytes(low) + high + multiplyAndFold(low, high));
  }
  function hashUpTo128(bytes, seed) {
    const mix = (at, secretAt) => multiplyAndFold(
      read(bytes, at) ^ wrap(read(SECRET, secretAt) + seed),
      read(bytes, at + 8) ^ wrap(read(SECRET, secretAt + 8) - seed)
    );
    let sum = BigInt(bytes.length) * 0x9e3779b185ebca87n;
    for (let at = 0; 2 * at < bytes.length; at += 16) {
      sum += mix(at, 2 * at) + mix(bytes.length - 16 - at, 2 * at + 16);
    }
    return avalanche(sum);
  }
  function xxh3(bytes, seed) {
    if (bytes.length === 0) return xxh64Avalanche(seed ^ secretPair(56));
    if (bytes.length <= 3) return hashUpTo3(bytes, seed);
    if (bytes.length <= 8) return hashUpTo8(bytes, seed);
    return bytes.length <= 16 ? hashUpTo16(bytes, seed) : hashUpTo128(bytes, seed);
  }

  // src/core/stream.js
  var MODULUS = 2 ** 31 - 1;
  var PERIOD = MODULUS - 1;
  function firstValue(name, seed) {
    const bytes = new TextEncoder().encode(name);
    if (typeof name !== "string" || bytes.length > MAX_HASHED_BYTES) {
      throw new TypeError(`a stream needs a name of at most ${MAX_HASHED_BYTES} bytes, as in game.rng("loot")`);
    }
    return Number((xxh3(bytes, seed) + BigInt(PERIOD - 1)) % BigInt(PERIOD)) + 1;
  }
  var Stream = class {
    #game;
    /**
     * @param {Game} game
     * @param {string} name
     */
    constructor(game, name) {
      this.#game = game;
      this.name = name;
      this.first = firstValue(name, game.seed);
      this.last = this.first;
    }
    get [Symbol.toStringTag]() {
      return "Stream";
    }
    float() {
      return this.between(0, 1);
    }
    /** @type {(low: number, high: number) => number} */
    between(low, high) {
      const result = low + (high - low) * this.#fraction();
      if (this.#game.tickLog) this.#report(result, { uniform: [low, high].map(real) });
      return result;
    }
    /** @type {(low: number, high: number) => number} */
    int(low, high) {
      if (!Number.isSafeInteger(low) || !Number.isSafeInteger(high) || low > high) {
        throw new RangeError(`int(${low}, ${high}) needs two whole numbers, the lower first; between() takes any`);
      }
      const result = high - low < PERIOD ? low + this.#below(high - low + 1) : this.#wideInt(BigInt(low), BigInt(high));
      if (this.#game.tickLog) this.#report(result, { integer: [String(low), String(high)] });
      return result;
    }
    /** @param {number} probability */
    chance(probability) {
      const result = this.#fraction() < probability;
      if (this.#game.tickLog) this.#report(Number(result), { chance: real(probability) });
      return result;
    }
    /** @param {readonly number[]} weights */
    weighted(weights) {
      const shares = weights.map((weight) => weight > 0 ? weight : 0);
      const last = shares.findLastIndex((share) => share > 0);
      if (last < 0) throw new RangeError(`weighted([${weights.join(", ")}]) needs a positive weight`);
      let left = this.#fraction() * shares.reduce((sum, share) => sum + share);
      const reached = shares.findIndex((share) => (left -= share) < 0);
      const result = reached < 0 ? last : reached;
      if (this.#game.tickLog) this.#report(result, { weighted: weights.map(real) });
      return result;
    }
    /** @type {<Item>(items: readonly Item[]) => Item} */
    pick(items) {
      if (items.length === 0) throw new RangeError("pick() needs a list that is not empty");
      return items[this.int(0, items.length - 1)];
    }
    /** @type {<Item>(items: Item[]) => Item[]} */
    shuffle(items) {
      for (let last = items.length - 1; last > 0; last--) {
        const other = this.int(0, last);
        [items[last], items[other]] = [items[other], items[last]];
      }
      return items;
    }
    #next() {
      this.last = this.last * 16807 % MODULUS;
      return this.last - 1;
    }
    #fraction() {
      return this.#next() / PERIOD;
    }
    /** @param {number} count */
    #below(count) {
      const share = Math.floor(PERIOD / count);
      for (; ; ) {
        const result = Math.floor(this.#next() / share);
        if (result < count) return result;
      }
    }
    /** @type {(low: bigint, high: bigint) => number} */
    #wideInt(low, high) {
      const count = high - low + 1n;
      for (; ; ) {
        let value = 0n;
        let span = 1n;
        for (; span < count; span *= BigInt(PERIOD)) value = value * BigInt(PERIOD) + BigInt(this.#next());
        const result = low + value / (span / count);
        if (result <= high) return Number(result);
      }
    }
    /** @type {(result: number, asked: object) => void} */
    #report(result, asked) {
      this.#game.addToLog("draws", { stream: this.name, raw: this.last, result: real(result), asked });
    }
  };

  // src/core/visual-log.js
  var MAX_ENTRIES = 2e3;
  var point = (x, y) => [real(Number(x)), real(Number(y))];
  var VisualLog = class {
    enabled = false;
    #count = 0;
    #game;
    /** @param {Game} game */
    constructor(game) {
      this.#game = game;
    }
    /** @type {(category: string, text: unknown) => void} */
    text(category, text) {
      if (this.enabled) this.#add(category, text);
    }
    /** @type {(category: string, x: number, y: number, text?: unknown) => void} */
    point(category, x, y, text) {
      if (this.enabled) this.#add(category, text, { point: point(x, y) });
    }
    /** @type {(category: string, fromX: number, fromY: number, toX: number, toY: number, text?: unknown) => void} */
    ray(category, fromX, fromY, toX, toY, text) {
      if (this.enabled) this.#add(category, text, { ray: [point(fromX, fromY), point(toX, toY)] });
    }
    /** @type {(category: string, x: number, y: number, width: number, height: number, text?: unknown) => void} */
    box(category, x, y, width, height, text) {
      if (this.enabled) this.#add(category, text, { box: [point(x, y), point(x + width, y + height)] });
    }
    /** @type {(category: string, x: number, y: number, radius: number, text?: unknown) => void} */
    circle(category, x, y, radius, text) {
      if (this.enabled) this.#add(category, text, { circle: [point(x, y), real(Number(radius))] });
    }
    /** @param {boolean} enabled */
    reset(enabled) {
      this.enabled = enabled;
      this.#count = 0;
    }
    /** @type {(category: string, text: unknown, shape?: object) => void} */
    #add(category, text = "", shape) {
      const leftOut = ++this.#count - MAX_ENTRIES;
      if (leftOut <= 1) this.#game.addToLog("visual", { category: textOf(category), text: textOf(text), shape });
      if (leftOut <= 0) return;
      const summary = `${leftOut} more left out: a tick has ${MAX_ENTRIES} entries at most.`;
      Object.assign(this.#game.tickLog?.visual?.at(-1) ?? {}, { text: summary, shape: void 0 });
    }
  };

  // src/core/game.js
  var Game = class {
    tick = 0;
    seed = 0n;
    players = 1;
    /** @type {any} */
    level = null;
    /** @type {any} */
    tuning = null;
    /** @type {readonly Input[]} */
    inputs = [];
    /**
     * Null unless the debugger wants this tick's log.
     * @type {Log | null}
     */
    tickLog = null;
    visual = new VisualLog(this);
    /**
     * What to tell the debugger about the game itself.
     * @type {Set<string>}
     */
    warnings = /* @__PURE__ */ new Set();
    /** @type {((note?: string) => void) | null} */
    onReport = null;
    /** @type {Map<string, Stream>} */
    #streams = /* @__PURE__ */ new Map();
    get [Symbol.toStringTag]() {
      return "Game";
    }
    /** @param {string} name */
    rng(name) {
      let stream = this.#streams.get(name);
      if (!stream) this.#streams.set(name, stream = new Stream(this, name));
      return stream;
    }
    routeMathRandom(name = "Math.random") {
      const stream = this.rng(name);
      Math.random = () => stream.float();
    }
    /** @type {(name: string, fields?: object) => void} */
    event(name, fields) {
      if (!this.tickLog) return;
      const record2 = fields === void 0 || isRecord(fields) ? { ...fields } : { value: fields };
      this.addToLog("events", { name: textOf(name), fields: viewOf(record2).value });
    }
    /** @type {(owner: any, field: PropertyKey, next: unknown, reason?: string) => void} */
    transition(owner, field, next, reason = "") {
      const previous = owner[field];
      if (previous === next) return;
      owner[field] = next;
      if (this.tickLog) {
        this.addToLog("transitions", { from: textOf(previous), to: textOf(next), reason: textOf(reason) });
      }
    }
    /** @type {(message: string, options?: { forced?: boolean }) => void} */
    breakpoint(message, options) {
      if (this.tickLog) this.addToLog("breaks", { message: textOf(message), forced: options?.forced ?? false });
    }
    /** @param {unknown[]} parts */
    log(...parts) {
      if (this.tickLog) this.addToLog("output", { text: parts.map(textOf).join(" ") });
    }
    /** @param {string} [note] */
    report(note) {
      this.onReport?.(note);
    }
    /** @type {(list: keyof Log, entry: object) => void} */
    addToLog(list, entry) {
      if (this.tickLog) (this.tickLog[list] ??= []).push({ ...entry, site: callSite() });
    }
    /** @param {boolean} [isVisual] */
    beginLog(isVisual = false) {
      this.tickLog = {};
      this.visual.reset(isVisual);
    }
    takeLog() {
      const log = this.tickLog;
      this.tickLog = null;
      this.visual.reset(false);
      return log;
    }
    /** @param {readonly Input[]} inputs */
    beginTick(inputs) {
      this.tick++;
      this.inputs = inputs;
    }
    /** @returns {[string, number][]} */
    saveStreams() {
      return [...this.#streams.values()].filter(({ first, last }) => first !== last).map(({ name, last }) => [name, last]);
    }
    /** @param {[string, number][]} saved */
    restoreStreams(saved) {
      for (const stream of this.#streams.values()) stream.last = stream.first;
      for (const [name, last] of saved) this.rng(name).last = last;
    }
    /**
     * Runs code that is no part of a tick, such as drawing, so that its random draws change nothing.
     * @type {<Result>(action: () => Result) => Result}
     */
    aside(action) {
      const streams = this.saveStreams();
      try {
        return action();
      } finally {
        this.restoreStreams(streams);
      }
    }
  };

  // src/core/base64.js
  var CHUNK_BYTES = 8192;
  function toBase64(bytes) {
    const { Buffer: Buffer2 } = globalThis;
    if (Buffer2) return Buffer2.from(bytes).toString("base64");
    let text = "";
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
      text += String.fromCharCode(...bytes.subarray(at, at + CHUNK_BYTES));
    }
    return btoa(text);
  }

  // src/core/images.js
  var PNG_SIZE_OFFSET = 16;
  var entries = /* @__PURE__ */ new WeakMap();
  function sizeOf(picture) {
    if (!("png" in picture)) return [picture.width, picture.height];
    const header = new DataView(picture.png.buffer, picture.png.byteOffset + PNG_SIZE_OFFSET);
    return [header.getUint32(0), header.getUint32(4)];
  }
  function encodeImage(picture) {
    const { png, data, width, height } = picture;
    if (png) return { png: toBase64(png) };
    if (data) return { width, height, rgba: toBase64(bytesOf(data)) };
    if (picture.toDataURL) return { png: picture.toDataURL("image/png").split(",")[1] };
    const canvas = Object.assign(globalThis.document.createElement("canvas"), { width, height });
    canvas.getContext("2d")?.drawImage(picture, 0, 0, width, height);
    return encodeImage(canvas);
  }
  function fingerprint(text) {
    let [first, second] = [2166136261, text.length];
    for (let at = 0; at < text.length; at++) {
      first = Math.imul(first ^ text.charCodeAt(at), 16777619);
      second = Math.imul((second ^ second >>> 15) + text.charCodeAt(at), 2246822507);
    }
    return `${first >>> 0}-${second >>> 0}`;
  }
  function imageEntry(image) {
    let entry = entries.get(image);
    if (!entry) {
      const encoded = encodeImage(image);
      entries.set(image, entry = { id: fingerprint(JSON.stringify(encoded)), encoded });
    }
    return entry;
  }

  // src/core/scene.js
  var HEX_COLOR = /^#(?:[\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/i;
  function colorBytes(color) {
    if (Array.isArray(color)) return [0, 1, 2, 3].map((at) => Uint8ClampedArray.of(color[at] ?? 255)[0]);
    if (typeof color !== "string" || !HEX_COLOR.test(color)) {
      throw new TypeError(`"${color}" is not a colour: write "#rgb", "#rrggbb", "#rrggbbaa" or [r, g, b, a]`);
    }
    const digits = color.length > 5 ? color.slice(1) : color.slice(1).replace(/./g, "$&$&");
    return [0, 2, 4, 6].map((at) => parseInt(digits.slice(at, at + 2) || "ff", 16));
  }
  var corners = (x, y, width, height) => [
    [x, y],
    [x + width, y + height]
  ];
  var isDrawable = (value) => Array.isArray(value) ? value.every(isDrawable) : typeof value !== "number" || Number.isFinite(value);
  var Scene = class {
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
    images = /* @__PURE__ */ new Map();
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
        shapes: this.shapes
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
  };

  // src/core/snapshot.js
  var MAX_NESTING = 24;
  var PRIVATE_FIELD = /\bthis\.#\w/;
  var TYPED_ARRAYS = new Map(
    [
      ...[Int8Array, Int16Array, Int32Array, BigInt64Array, Float32Array, Float64Array],
      ...[Uint8Array, Uint16Array, Uint32Array, BigUint64Array, Uint8ClampedArray]
    ].map((type) => [type.name, type])
  );
  var savedClasses = /* @__PURE__ */ new Map();
  var classNameOf = (prototype) => String(prototype.constructor?.name);
  var hasPrivateFields = (prototype) => prototype !== null && (PRIVATE_FIELD.test(String(prototype.constructor)) || hasPrivateFields(Object.getPrototypeOf(prototype)));
  function countReferences(root) {
    const counts = /* @__PURE__ */ new Map();
    const count = (value) => isObject(value) && counts.set(value, (counts.get(value) ?? 0) + 1);
    count(root);
    for (const object of counts.keys()) forEachChild(object, count);
    return counts;
  }
  function knownClasses(state, registered) {
    const held = [...countReferences(state).keys()].filter((object) => kindOf(object) === "record");
    const prototypes = /* @__PURE__ */ new Set([...held.map(Object.getPrototypeOf), ...registered.map((type) => type.prototype)]);
    const restorable = [...prototypes].filter((prototype) => prototype && !hasPrivateFields(prototype));
    return new Map(restorable.map((prototype) => [classNameOf(prototype), prototype]));
  }
  function tuningObjects(tuning) {
    const paths = new Map(isObject(tuning) ? [[tuning, "tuning"]] : []);
    for (const [object, path] of paths) {
      for (const [key2, child] of Object.entries(object)) if (isObject(child)) paths.set(child, `${path}.${key2}`);
    }
    return paths;
  }
  var Saver = class {
    /** @type {Map<object, { index: number, path: Step[] }>} */
    #graph = /* @__PURE__ */ new Map();
    /** @type {Step[]} */
    #path = [];
    #references;
    #classes;
    #game;
    #tuningPaths;
    /**
     * @param {unknown} state
     * @param {Classes} classes
     * @param {Game} game
     */
    constructor(state, classes, game) {
      this.#references = countReferences(state);
      this.#classes = classes;
      this.#game = game;
      this.#tuningPaths = tuningObjects(game.tuning);
    }
    /** @type {(state: unknown) => Value} */
    save(state) {
      const nodes = [this.#value(state, 0)];
      for (const [object, { path }] of this.#graph) {
        this.#path = path;
        nodes.push(this.#object(object, 0));
      }
      return nodes.length === 1 ? nodes[0] : { "@graph": nodes };
    }
    /** @type {(value: unknown, depth: number) => Value} */
    #value(value, depth) {
      if (value === null || typeof value === "boolean") return value;
      if (typeof value === "number") return encodeNumber(value);
      if (typeof value === "string") return value.isWellFormed() ? value : { "@text": JSON.stringify(value) };
      if (typeof value === "bigint") return { "@bigint": String(value) };
      if (value === void 0) return { "@undefined": true };
      if (!isObject(value)) throw this.#refusal(`is a ${typeof value}`);
      if (this.#references.get(value) === 1 && depth < MAX_NESTING) return this.#object(value, depth);
      const place = this.#graph.get(value) ?? { index: this.#graph.size + 1, path: this.#path.slice(0, MAX_NESTING) };
      this.#graph.set(value, place);
      return { "@ref": place.index };
    }
    /** @type {(object: any, depth: number) => Value} */
    #object(object, depth) {
      const child = (child2, step) => {
        this.#path.push(step);
        const saved = this.#value(child2, depth + 1);
        this.#path.pop();
        return saved;
      };
      const tag = tagOf(object);
      if (object === this.#game) return { "@game": true };
      if (this.#tuningPaths.has(object)) return { "@tuning": String(this.#tuningPaths.get(object)) };
      if (object instanceof Stream) return { "@stream": object.name };
      if (kindOf(object) === "record") return this.#record(object, child);
      if (TYPED_ARRAYS.has(tag)) return { "@typed": tag, items: Array.from(object, child) };
      if (tag === "ArrayBuffer") return { "@buffer": [...bytesOf(object)] };
      if (tag === "Date") return { "@date": encodeNumber(object.getTime()) };
      if (![Array, Map, Set].includes(object.constructor)) throw this.#refusal(`is a ${object.constructor?.name || tag}`);
      if (Object.keys(object).length > (object.length ?? 0)) throw this.#refusal("is a collection with fields");
      if (object instanceof Map) return { "@map": [...object].map((entry, at) => entry.map((part) => child(part, at))) };
      return object instanceof Set ? { "@set": Array.from(object, child) } : Array.from(object, child);
    }
    /** @type {(record: object, child: (child: unknown, step: Step) => Value) => Value} */
    #record(record2, child) {
      const prototype = Object.getPrototypeOf(record2);
      const fields = prototype === Object.prototype ? [] : [["@class", prototype && this.#className(prototype)]];
      for (const [key2, field] of Object.entries(Object.getOwnPropertyDescriptors(record2))) {
        if (!("value" in field)) throw this.#refusal(`has the getter \`${key2}\``);
        if (!field.enumerable) throw this.#refusal(`has the hidden field \`${key2}\``);
        const isPlain = !/^[@$]/.test(key2) && key2.isWellFormed();
        fields.push([isPlain ? key2 : `@${JSON.stringify(key2)}`, child(field.value, key2)]);
      }
      return Object.fromEntries(fields);
    }
    /** @param {object} prototype */
    #className(prototype) {
      const name = classNameOf(prototype);
      const known = this.#classes.get(name);
      if (known === prototype) return name;
      if (hasPrivateFields(prototype)) throw this.#refusal(`is a ${name}, which has private fields`);
      if (known) throw this.#refusal(`is of a second class called "${name}"`, "Give each class a name of its own");
      this.#classes.set(name, prototype);
      savedClasses.set(name, prototype);
      return name;
    }
    /** @param {string} problem */
    #refusal(problem, fix = "Keep it out of the state") {
      const path = pathText(this.#path);
      return new Error(`\`${path}\` cannot be saved: it ${problem}. ${fix}, or set \`restore: false\` to replay only`);
    }
  };
  var saveState = (state, classes, game) => new Saver(state, classes, game).save(state);
  function restoreState(saved, classes, game) {
    const nodes = saved?.["@graph"] ?? [saved];
    const fillers = [];
    const restored = /* @__PURE__ */ new Map();
    const restorable = new Map([...savedClasses, ...classes]);
    const tuningParts = new Map([...tuningObjects(game.tuning)].map(([object, path]) => [path, object]));
    function filledLater(made, fill) {
      fillers.push(() => fill(made));
      return made;
    }
    function typeNamed(known, name) {
      const type = known.get(name);
      if (!type) throw new RequestError(`a saved ${name} cannot be restored: add \`classes: [${name}]\` to the game`);
      return type;
    }
    function restoreRecord({ "@class": name, ...fields }) {
      const prototype = name === void 0 ? Object.prototype : name === null ? null : typeNamed(restorable, name);
      return filledLater(Object.create(prototype), (record2) => {
        for (const [key2, field] of Object.entries(fields)) {
          defineField(record2, key2.startsWith("@") ? JSON.parse(key2.slice(1)) : key2, restore(field));
        }
      });
    }
    function restore(node) {
      if (!isObject(node)) return node;
      if (Array.isArray(node)) return filledLater(Array(), (list) => node.forEach((item) => list.push(restore(item))));
      const [[tag, content] = []] = Object.entries(node);
      switch (tag) {
        case "@ref":
          if (!restored.has(content)) restored.set(content, restore(nodes[content]));
          return restored.get(content);
        case "@map":
          return filledLater(/* @__PURE__ */ new Map(), (map) => {
            for (const [key2, value] of content) map.set(restore(key2), restore(value));
          });
        case "@set":
          return filledLater(/* @__PURE__ */ new Set(), (set) => {
            for (const item of content) set.add(restore(item));
          });
        case "@typed":
          return new (typeNamed(TYPED_ARRAYS, content))(node.items.map(restore));
        case "@buffer":
          return Uint8Array.from(content).buffer;
        case "@date":
          return new Date(decode(content));
        case "@text":
          return JSON.parse(content);
        case "@bigint":
          return BigInt(content);
        case "@undefined":
          return void 0;
        case "@game":
          return game;
        case "@tuning":
          return tuningParts.get(content);
        case "@stream":
          return game.rng(content);
        default:
          return tag?.startsWith("$") ? decode(node) : restoreRecord(node);
      }
    }
    const state = restore(nodes[0]);
    for (const fill of fillers) fill();
    return state;
  }

  // src/core/column.js
  var ABSENT = /* @__PURE__ */ Symbol("absent");
  var { propertyIsEnumerable } = Object.prototype;
  var itemAt = (items, step) => typeof step === "number" && step >= 0 && step < items.length ? items[step] : ABSENT;
  var isKeyFor = (key2, step) => !isObject(key2) && String(key2) === String(step);
  function childOf(container, step) {
    const kind = kindOf(container);
    if (kind === "record") {
      const field = propertyIsEnumerable.call(container, step) ? readField(container, step) : ABSENT;
      return typeof field === "function" ? ABSENT : field;
    }
    if (kind === "list") return itemAt(container, step);
    if (kind === "bytes") return itemAt(bytesOf(container), step);
    if (kind !== "map") return ABSENT;
    if (container.has(step)) return container.get(step);
    const entry = [...container].find(([key2]) => isKeyFor(key2, step));
    return entry ? entry[1] : ABSENT;
  }
  function shownChildOf(shown, step) {
    if (!isObject(shown)) return ABSENT;
    const entries2 = shown.$map ?? shown.$object;
    return childOf(entries2 ? new Map(entries2) : shown, step);
  }
  var Column = class {
    #steps;
    /** @type {unknown[]} */
    #ancestors = [];
    /**
     * A number stands for itself, and anything else is in the protocol's list of one or none.
     * @type {(number | Value[])[]}
     */
    #cells = [];
    /** @param {Step[]} steps */
    constructor(steps) {
      this.#steps = steps;
    }
    /** @param {unknown} root */
    add(root) {
      this.#cells.push(this.read(root));
    }
    finish() {
      const cells = this.#cells;
      if (cells.every((cell) => typeof cell === "number")) return { number: toBase64(bytesOf(new Float64Array(cells))) };
      return { values: cells.map((cell) => typeof cell === "number" ? [encodeNumber(cell)] : cell) };
    }
    /** @type {(root: unknown) => number | Value[]} */
    read(root) {
      const steps = this.#steps;
      let value = root;
      let depth = 0;
      for (; depth < steps.length && this.#canEnter(value, depth); depth++) {
        this.#ancestors[depth] = value;
        value = childOf(value, steps[depth]);
        if (value === ABSENT) return [];
      }
      if (depth === steps.length && typeof value === "number") return value;
      const { value: shown } = viewOf(value, this.#ancestors.slice(0, depth), steps.slice(0, depth));
      const found = steps.slice(depth).reduce(shownChildOf, shown);
      return found === ABSENT ? [] : [found];
    }
    /**
     * A set has its order only in the view, and an ancestor is an arrow there.
     * @type {(value: unknown, depth: number) => boolean}
     */
    #canEnter(value, depth) {
      for (let above = 0; above < depth; above++) if (this.#ancestors[above] === value) return false;
      return depth < MAX_DEPTH && isContainer(value) && !(value instanceof Set);
    }
  };
  function indexOfId(list, { field, id }) {
    const items = list instanceof Set ? viewOf(list).value : list;
    if (!Array.isArray(items)) return -1;
    return items.findIndex((item) => isContainer(item) && isKeyFor(childOf(item, field), id));
  }
  function followPath(root, path) {
    const holders = [];
    const steps = [];
    let live = root;
    for (const step of path) {
      const plain2 = typeof step === "object" ? indexOfId(live, step) : step;
      steps.push(plain2);
      if (isContainer(live)) holders.push(live);
      live = isContainer(live) ? childOf(live, plain2) : ABSENT;
    }
    if (isContainer(live)) holders.push(live);
    const cell = new Column(steps).read(root);
    return { value: typeof cell === "number" ? encodeNumber(cell) : cell[0], holders };
  }

  // src/core/state-edit.js
  function keyFor(owner, step, path) {
    if (owner instanceof Set) throw new RequestError(`\`${path}\` is in a set, which can be replaced only as a whole`);
    const keys = owner instanceof Map ? [...owner.keys()] : Object.keys(isObject(owner) ? owner : {});
    const key2 = keys.find(
      (key3) => typeof step === "object" ? isKeyFor(valueAt(owner, key3)?.[step.field], step.id) : isKeyFor(key3, step)
    );
    if (key2 === void 0) throw new RequestError(`there is no field \`${path}\``);
    return key2;
  }
  var valueAt = (owner, key2) => owner instanceof Map ? owner.get(key2) : owner[key2];
  function replacement(old, value) {
    if (typeof old === "bigint" && Number.isInteger(value)) return BigInt(value);
    if (old instanceof Set && Array.isArray(value)) return new Set(value);
    return merge(old, value);
  }
  function editState(state, path, value) {
    const steps = parsePath(path);
    const last = steps.pop();
    if (last === void 0) return replacement(state, value);
    const owner = steps.reduce((parent, step) => valueAt(parent, keyFor(parent, step, path)), state);
    const key2 = keyFor(owner, last, path);
    const next = replacement(valueAt(owner, key2), value);
    if (owner instanceof Map) owner.set(key2, next);
    else setField(owner, key2, next);
    return state;
  }

  // src/core/defined-copy.js
  var OPTIONS = ["players", "pointer", "rawInput", "level", "restore", "classes", "draw", "picture"];
  function describeDefinition(caller, definition) {
    checkOptions(caller, definition, OPTIONS, ["create", "step"]);
    return describe(definition);
  }
  var DefinedCopy = class {
    game = new Game();
    /** @type {any} */
    state;
    /** @type {Classes} */
    #classes = /* @__PURE__ */ new Map();
    #definition;
    /**
     * @param {AnyDefinition} definition
     * @param {Description} description
     */
    constructor(definition, description) {
      this.#definition = definition;
      this.description = description;
    }
    /** @type {(setup: Setup, from?: Saved | null) => Promise<void>} */
    async start(setup, from) {
      const { game } = this;
      game.seed = BigInt(setup.seed);
      game.players = setup.players;
      this.edit(setup);
      this.state = await this.#definition.create(game);
      if (this.state === void 0) throw new Error("`create` must return the state");
      if (this.description.restores) this.#classes = knownClasses(this.state, this.#definition.classes ?? []);
      if (!from) return;
      this.state = restoreState(from.state.json, this.#classes, game);
      game.restoreStreams(from.streams ?? []);
      game.tick = from.tick ?? 0;
      if (game.tickLog) game.beginLog(game.visual.enabled);
    }
    /** @param {Input[]} inputs */
    step(inputs) {
      this.game.beginTick(inputs);
      const result = this.#definition.step(this.state, inputs, this.game);
      if (result instanceof Promise) throw new Error("`step` must not be async; adapt() takes a game that awaits");
    }
    subject() {
      return this.#definition.view ? this.#definition.view(this.state) : this.state;
    }
    draw() {
      const definition = this.#definition;
      if (!definition.draw && !definition.picture) return null;
      const scene = new Scene();
      this.game.aside(() => {
        if (definition.picture) scene.showPicture(definition.picture(this.state, this.game));
        definition.draw?.(this.state, scene, this.game);
      });
      return scene;
    }
    /** @param {Change} change */
    edit({ level, tuning, state }) {
      if (level) this.game.level = decode(level.json);
      if (tuning) this.game.tuning = merge(this.game.tuning, withChanges(this.#definition.tuning, decode(tuning.json)));
      if (state) this.state = editState(this.state, state.path, decode(state.value.json));
    }
    save() {
      const state = saveState(this.state, this.#classes, this.game);
      const view = viewOf(this.subject()).value;
      return {
        state: { json: state },
        streams: this.game.saveStreams(),
        tick: this.game.tick,
        view: JSON.stringify(view) === JSON.stringify(state) ? void 0 : { json: view }
      };
    }
  };

  // src/core/input.js
  var STILL = Object.freeze([0, 0]);
  var Input = class {
    #description;
    #buttons;
    #axes;
    /**
     * @param {Description} description
     * @param {InputData} data As the protocol has it.
     */
    constructor(description, data) {
      this.#description = description;
      this.#buttons = data.buttons ?? [];
      this.#axes = new Map(Object.entries(data.axes ?? {}));
      this.keys = (data.keys ?? []).map((key2) => keyName(key2) ?? key2).sort();
      this.pointer = data.pointer ?? null;
      this.motion = data.motion ?? STILL;
      this.wheel = data.wheel ?? STILL;
      this.text = data.text ?? "";
      this.dt = data.dt ?? 1 / (description.ticks_per_second ?? 60);
    }
    /** @param {string} button */
    held(button) {
      if (this.#buttons.includes(button)) return true;
      requireButton(this.#description, button);
      return false;
    }
    /** @param {string} name */
    axis(name) {
      requireAxis(this.#description, name);
      return this.#axes.get(name) ?? 0;
    }
    /** @param {string} name */
    key(name) {
      if (!this.#description.raw_input) throw new Error("input.key() needs `rawInput: true`; or bind it in `buttons`");
      return this.keys.includes(requireKeyName(name, "input.key()"));
    }
  };
  function requireButton({ buttons }, name) {
    if (!buttons.includes(name)) throw unknownName("button", name, buttons, "buttons");
  }
  function requireAxis({ axes }, name) {
    if (!axes.includes(name)) throw unknownName("axis", name, axes, "axes");
  }
  function round(value, steps = 1e3) {
    return Number.isFinite(value) ? Math.sign(value) * Math.round(Math.abs(value) * steps) / steps + 0 : 0;
  }
  var roundPoint = ([x, y]) => [round(x), round(y)];
  var unlessStill = (point2 = STILL) => roundPoint(point2).some(Boolean) ? roundPoint(point2) : void 0;
  var unlessEmpty = (items) => items.length > 0 ? items : void 0;
  function roundInput(description, real2, player) {
    real2.buttons?.forEach((name) => requireButton(description, name));
    Object.keys(real2.axes ?? {}).forEach((name) => requireAxis(description, name));
    const keys = [...new Set(real2.keys?.map((key2) => requireKeyName(key2, "step()")))];
    const bindings2 = description.keys.filter((binding) => binding.player === player && keys.includes(binding.key));
    const isHeld = (name) => bindings2.some(({ control }) => control === name);
    const axes = description.axes.flatMap((name) => {
      const value = real2.axes?.[name] ?? Number(isHeld(`+${name}`)) - Number(isHeld(`-${name}`));
      const rounded = round(Math.max(-1, Math.min(1, value)));
      return rounded === 0 ? [] : [[name, rounded]];
    });
    return {
      buttons: unlessEmpty(description.buttons.filter((name) => real2.buttons?.includes(name) || isHeld(name))),
      axes: unlessEmpty(axes) && Object.fromEntries(axes),
      pointer: description.pointer && real2.pointer ? roundPoint(real2.pointer) : void 0,
      ...description.raw_input && {
        keys: unlessEmpty(keys),
        motion: unlessStill(real2.motion),
        wheel: unlessStill(real2.wheel),
        text: real2.text?.toWellFormed() || void 0,
        dt: real2.dt === void 0 ? void 0 : Math.max(1e-6, round(real2.dt, 1e6))
      }
    };
  }

  // src/core/recorder.js
  var TICKS_BETWEEN_VIEWS = 64;
  var randomSeed = () => crypto.getRandomValues(new BigUint64Array(1))[0];
  var Recorder = class {
    #copy;
    #sink;
    #ranges;
    #isInTick = true;
    #hasEnded = false;
    #viewedTick = -1;
    #tuningText = "";
    #wasReportKeyDown = false;
    /**
     * Reports that wait for the tick to end.
     * @type {string[]}
     */
    #notes = [];
    /**
     * @param {Copy} copy
     * @param {Sink} sink
     * @param {Options<unknown>} options
     */
    constructor(copy, sink, { ranges, reportKey = "F8" }) {
      this.#copy = copy;
      this.#sink = sink;
      this.#ranges = ranges;
      this.reportKey = requireKeyName(reportKey, "reportKey");
      copy.game.onReport = (note) => this.report(note);
    }
    /** @param {RecordOptions & { level?: Data }} options */
    async start(options = {}) {
      const { description } = this.#copy;
      const { seed = randomSeed(), players = description.players[0], level = description.level } = options;
      const { tuning } = description;
      const setup = { seed: String(BigInt.asUintN(64, BigInt(seed))), players, level, tuning };
      try {
        await this.#copy.start(setup);
      } catch (error) {
        this.#writeHeader(setup);
        this.#fail(error);
      }
      this.#writeHeader(setup);
      this.#tuningText = JSON.stringify(this.#tuning());
      this.#endTick();
    }
    /**
     * Plays a tick, and rethrows what it throws. It gives a promise if the copy's step does.
     * @param {InputData[]} real
     */
    step(real2) {
      this.#watchReportKey(real2);
      this.#watchTuning();
      const { description, game } = this.#copy;
      const inputs = Array.from({ length: game.players }, (_, player) => {
        const keys = real2[player]?.keys?.filter((key2) => keyName(key2) !== this.reportKey);
        return roundInput(description, { ...real2[player], keys }, player);
      });
      this.#write({ ticks: 1, inputs });
      this.#isInTick = true;
      try {
        const unfinished = this.#copy.step(inputs.map((data) => new Input(description, data)));
        return unfinished ? unfinished.then(() => this.#endTick()).catch((error) => this.#fail(error)) : this.#endTick();
      } catch (error) {
        this.#fail(error);
      }
    }
    /** @param {Change} change */
    edit(change) {
      this.#write({ edit: change });
      this.#copy.edit(change);
    }
    report(note = "reported by the player") {
      if (this.#hasEnded) return this.#sink.saveCopy([]);
      if (this.#isInTick) return void this.#notes.push(note);
      this.#writeView();
      this.#write({ mark: String(note).toWellFormed(), png: this.#screenshot() });
      this.#sink.saveCopy([{ end: true }]);
    }
    close(crashed = false) {
      if (this.#hasEnded) return;
      if (!this.#isInTick) this.#writeView();
      this.#write({ end: true });
      this.#hasEnded = true;
      this.#sink.close(crashed);
    }
    /**
     * It follows the start, since an adapted game's tuning may be known only then.
     * @param {Setup} setup
     */
    #writeHeader(setup) {
      const game = this.#copy.description;
      this.#write({ tickscope_recording: 1, game, setup: { ...setup, tuning: game.tuning }, system: this.#sink.system });
    }
    #tuning() {
      const { tuning } = this.#copy.game;
      return tuningData(tuning, tuning ? this.#ranges : {});
    }
    #watchTuning() {
      const tuning = this.#tuning();
      const text = JSON.stringify(tuning);
      if (text !== this.#tuningText) this.#write({ edit: { tuning } });
      this.#tuningText = text;
    }
    /** @param {InputData[]} real */
    #watchReportKey(real2) {
      const isDown = real2.some(({ keys }) => keys?.some((key2) => keyName(key2) === this.reportKey));
      if (isDown && !this.#wasReportKeyDown) this.report();
      this.#wasReportKeyDown = isDown;
    }
    #endTick() {
      if (this.#copy.game.tick % TICKS_BETWEEN_VIEWS === 0) this.#writeView();
      this.#isInTick = false;
      for (const note of this.#notes.splice(0)) this.report(note);
    }
    /** @type {(error: unknown) => never} */
    #fail(error) {
      this.#write({ fault: faultOf(error) });
      this.close(true);
      throw error;
    }
    #writeView() {
      const { tick } = this.#copy.game;
      if (tick !== this.#viewedTick) this.#write({ tick, view: viewOf(this.#copy.subject()).value });
      this.#viewedTick = tick;
    }
    #screenshot() {
      try {
        const picture = this.#copy.draw()?.images.get("");
        const encoded = picture && encodeImage(picture);
        return encoded && "png" in encoded ? encoded.png : void 0;
      } catch {
        return void 0;
      }
    }
    /** @param {object} line */
    #write(line) {
      if (!this.#hasEnded) this.#sink.write(line);
    }
  };
  var jsonLines = (lines) => lines.map((line) => `${JSON.stringify(line)}
`).join("");

  // src/core/recording.js
  async function startRecording(definition, sink, options) {
    const copy = new DefinedCopy(definition, describeDefinition("record", definition));
    const recorder = new Recorder(copy, sink, definition);
    await recorder.start(options);
    return {
      state: copy.state,
      game: copy.game,
      step: (...inputs) => void recorder.step(inputs),
      close: () => recorder.close()
    };
  }

  // src/core/real-time.js
  var realNow = performance.now.bind(performance);
  var realSetTimeout = setTimeout;
  var realSleep = (milliseconds) => new Promise((resolve) => realSetTimeout(resolve, milliseconds));
  var MAX_FRAME_SECONDS = 0.25;
  function pacer(rate) {
    let previous;
    let owed = 0.5;
    return (time) => {
      const seconds = Math.min((time - (previous ?? time)) / 1e3, MAX_FRAME_SECONDS);
      previous = time;
      if (!rate) return seconds > 0 ? [seconds] : [];
      owed += seconds * rate;
      const due = Math.floor(owed);
      owed -= due;
      return Array(due).fill(void 0);
    };
  }

  // src/core/setters.js
  var MAX_FIELDS = 2e5;
  var MUTATORS = "push pop shift unshift splice sort reverse fill copyWithin set add delete clear".split(" ");
  var Setters = class {
    /** @type {WeakSet<object>} */
    #hooked = /* @__PURE__ */ new WeakSet();
    /** @type {Map<object, object | null>} */
    #prototypes = /* @__PURE__ */ new Map();
    #fieldsLeft = MAX_FIELDS;
    #writes;
    /** @param {Writes} writes */
    constructor(writes) {
      this.#writes = writes;
    }
    /**
     * Hooks all that the values lead to.
     * @param {unknown[]} values
     */
    add(values) {
      const { holders, value } = this.#writes.latest;
      const waiting = new Set(values.filter(isContainer));
      for (const object of waiting) {
        if (this.#hooked.has(object) || this.#fieldsLeft <= 0) continue;
        this.#hooked.add(object);
        if (kindOf(object) !== "record") this.#hookMethods(object);
        if (ArrayBuffer.isView(object)) continue;
        this.#hookFields(object);
        forEachChild(object, (child) => isContainer(child) && waiting.add(child));
      }
      const last = holders.at(-1);
      if (last && (value === void 0 || isObject(value))) this.#hookNewFields(last);
    }
    restorePrototypes() {
      for (const [object, prototype] of this.#prototypes) Reflect.setPrototypeOf(object, prototype);
    }
    /** @param {object} owner */
    #hookFields(owner) {
      for (const key2 of Object.keys(owner)) this.#hookField(owner, key2);
    }
    /** @type {(owner: object, key: string) => void} */
    #hookField(owner, key2) {
      const field = Object.getOwnPropertyDescriptor(owner, key2);
      if (!field?.writable || !field.configurable || this.#fieldsLeft-- <= 0) return;
      let { value } = field;
      const assign = (next) => {
        if (Object.is(value, next)) return;
        this.#writes.write(() => value = next);
        if (isObject(next)) this.add([next]);
      };
      Object.defineProperty(owner, key2, {
        get: () => value,
        set(next) {
          if (Object.prototype.isPrototypeOf.call(owner, this)) defineField(this, key2, next);
          else assign(next);
        }
      });
    }
    /** @param {any} collection */
    #hookMethods(collection) {
      for (const name of MUTATORS) {
        const method = collection[name];
        if (typeof method !== "function" || !String(method).includes("[native code]")) continue;
        const call2 = (receiver, args) => {
          const result = this.#writes.write(() => method.apply(receiver, args));
          if (Array.isArray(collection)) this.#hookFields(collection);
          this.add(args);
          return result;
        };
        Reflect.defineProperty(collection, name, {
          value(...args) {
            return call2(this, args);
          },
          writable: true,
          configurable: true
        });
      }
    }
    /**
     * A write to a field that an object lacks goes to its prototype. A game can see that prototype change, so this is
     * only for where the path ends.
     * @param {object} owner
     */
    #hookNewFields(owner) {
      if (this.#prototypes.has(owner) || !(Array.isArray(owner) || kindOf(owner) === "record")) return;
      const prototype = Object.getPrototypeOf(owner);
      const trap = new Proxy(Object.create(prototype), {
        set: (target, key2, value, receiver) => {
          if (key2 in target || typeof key2 === "symbol") return Reflect.set(target, key2, value, receiver);
          const isSet = this.#writes.write(() => Reflect.set(target, key2, value, receiver));
          this.#hookField(receiver, key2);
          this.add([value]);
          return isSet;
        }
      });
      if (Reflect.setPrototypeOf(owner, trap)) this.#prototypes.set(owner, prototype);
    }
  };

  // src/core/writes.js
  var MAX_WRITES = 1e3;
  var MAX_MILLISECONDS = 2e4;
  var Writes = class {
    /** @type {{ old?: Value, new?: Value, stack: object[] }[]} */
    found = [];
    /** Whether the value has changed at an unknown place. */
    hasMissed = false;
    hasGivenUp = false;
    /**
     * The statement that is running, where that is known. It is blamed for a change that no setter sees.
     * @type {Place | undefined}
     */
    statement;
    #isBusy = false;
    #deadline = realNow() + MAX_MILLISECONDS;
    #subject;
    #path;
    #latest;
    /**
     * @param {() => unknown} subject
     * @param {PathStep[]} path
     */
    constructor(subject, path) {
      this.#subject = subject;
      this.#path = path;
      this.#latest = followPath(subject(), path);
    }
    /** Where the path led when it was last followed. */
    get latest() {
      return this.#latest;
    }
    /** While this is false, the code that runs is the view's, or is part of one write. */
    get isListening() {
      return !this.#isBusy && !this.hasGivenUp;
    }
    /**
     * Carries out one write of the game's.
     * @type {<Result>(action: () => Result) => Result}
     */
    write(action) {
      if (!this.isListening) return action();
      this.settle();
      this.#isBusy = true;
      try {
        return action();
      } finally {
        this.#check(() => ({ stack: captureStack() }));
      }
    }
    /** Accounts for any change since the last look. */
    settle() {
      if (this.isListening) this.#check(() => this.statement);
    }
    /** @param {() => Place | undefined} blame */
    #check(blame) {
      const old = this.#latest.value;
      this.#isBusy = true;
      try {
        this.#latest = followPath(this.#subject(), this.#path);
      } catch {
      }
      this.#isBusy = false;
      this.hasGivenUp ||= realNow() > this.#deadline;
      const { value } = this.#latest;
      if (JSON.stringify(value) === JSON.stringify(old)) return;
      const place = blame();
      const stack = place ? framesOf(place.stack).slice(place.hasReturned ? 1 : 0) : [];
      if (stack.length === 0) this.hasMissed = true;
      else if (this.found.length === MAX_WRITES) this.hasGivenUp = true;
      else this.found.push({ old, new: value, stack });
    }
  };

  // src/core/watch.js
  var BLIND_SPOT = "In a page, `delete`, a write to an array's `length` or a typed array's element, and one to a private field or to a variable of a closure or a module are not seen.";
  async function watch(copy, path, inputs, { begin, blindSpot = BLIND_SPOT } = {}) {
    const writes = new Writes(() => copy.subject(), path);
    const setters = new Setters(writes);
    setters.add([...writes.latest.holders.toReversed(), copy.state]);
    const end = await begin?.(writes, setters, path);
    try {
      await copy.step(inputs);
      writes.settle();
    } finally {
      end?.();
      setters.restorePrototypes();
    }
    let missing = null;
    if (writes.hasGivenUp) missing = "The tick has too many writes to follow to its end. Ask about a smaller value.";
    else if (writes.hasMissed) missing = `The value also changed where it could not be watched. ${blindSpot}`;
    return { writes: writes.found, missing };
  }

  // src/core/server.js
  var greeting = (token2) => JSON.stringify({ protocol: 1, token: token2 });
  async function reply(action) {
    try {
      const result = await action();
      return JSON.stringify(result === void 0 ? "unsupported" : { ok: result });
    } catch (error) {
      const isMisfit = error instanceof RequestError;
      return JSON.stringify(isMisfit ? { error: { message: error.message } } : { fault: faultOf(error) });
    }
  }
  var Server = class {
    /** @type {Copy | undefined} */
    #running;
    /** @type {{ has(id: string): boolean }} */
    #sentImages = /* @__PURE__ */ new Set();
    /** @type {DebuggedStep | undefined} */
    #debugged;
    #host;
    /**
     * @param {object} host
     * @param {() => Description} host.describe
     * @param {() => Copy} host.newCopy
     * @param {() => void} [host.endOutput] Marks where a logged tick's output ends.
     * @param {Watcher} [host.watcher]
     * @param {(request: DebugRequest) => Promise<DebuggedStep>} [host.debug]
     */
    constructor(host) {
      this.#host = host;
    }
    /** @param {string} message */
    answer(message) {
      return reply(() => this.#result(JSON.parse(message)));
    }
    get #copy() {
      if (!this.#running) throw new RequestError("no game has been created");
      return this.#running;
    }
    /** @param {Request} request */
    #result(request) {
      switch (request.request) {
        case "describe":
          return { games: [this.#host.describe()] };
        case "create":
          return this.#create(request);
        case "run":
          return this.#run(request);
        case "view":
          return this.#view().value;
        case "draw":
          return this.#scene();
        case "edit":
          return this.#copy.edit(request.change) ?? null;
        case "save":
          return this.#copy.description.restores ? this.#copy.save?.() : void 0;
        case "watch": {
          const inputs = request.inputs.map((data) => new Input(this.#copy.description, data));
          return watch(this.#copy, request.path, inputs, this.#host.watcher);
        }
        case "debug":
          return this.#debug(request);
      }
    }
    /** @param {DebugRequest} request */
    async #debug(request) {
      this.#debugged = await this.#host.debug?.(request);
      return this.#debugged?.target;
    }
    /** @type {(debugged: DebuggedStep, inputs: Input[]) => Promise<void>} */
    #stepInDebugger(debugged, inputs) {
      this.#debugged = void 0;
      return debugged.run(() => this.#copy.step(inputs));
    }
    /** @param {CreateRequest} request */
    async #create({ setup, from, log, visual }) {
      const copy = this.#running = this.#host.newCopy();
      this.#sentImages = /* @__PURE__ */ new Set();
      if (log) copy.game.beginLog(visual);
      await copy.start(setup, from);
      return { log: copy.game.takeLog() ?? void 0, warnings: this.#takeWarnings() };
    }
    /** @param {RunRequest} request */
    async #run({ steps, gather, milliseconds }) {
      const deadline = realNow() + milliseconds;
      const copy = this.#copy;
      const paths = gather.paths ?? [];
      const wantsViews = gather.view || paths.length > 0 && this.#view().tangledAt !== void 0;
      const columns = wantsViews ? [] : paths.map((path) => new Column(path.steps));
      const gathered = { logs: [], views: [], scenes: [] };
      let ticks = 0;
      let fault;
      try {
        playing: for (const held of steps) {
          const inputs = held.inputs.map((data) => new Input(copy.description, data));
          for (let left = held.ticks; left > 0; left--) {
            if (gather.log) copy.game.beginLog(gather.visual);
            const unfinished = this.#debugged ? this.#stepInDebugger(this.#debugged, inputs) : copy.step(inputs);
            if (unfinished) await unfinished;
            const log = copy.game.takeLog();
            if (wantsViews) gathered.views.push(this.#view().value);
            if (columns.length > 0) this.#addTo(columns);
            if (gather.scene) gathered.scenes.push(this.#sceneOrNull());
            if (log) gathered.logs.push(log);
            if (log) this.#host.endOutput?.();
            ticks++;
            if (realNow() >= deadline) break playing;
          }
        }
      } catch (error) {
        fault = faultOf(error);
      }
      const scenes = gathered.scenes.includes(void 0) ? void 0 : gathered.scenes;
      const finished = columns.map((column) => column.finish());
      return { ticks, fault, ...gathered, scenes, columns: finished, warnings: this.#takeWarnings() };
    }
    /** @param {Column[]} columns */
    #addTo(columns) {
      const subject = this.#copy.subject();
      for (const column of columns) column.add(subject);
    }
    #view() {
      const view = viewOf(this.#copy.subject());
      if (view.tangledAt) {
        this.#copy.game.warnings.add(
          `\`${view.tangledAt}\` is too deep or too interlinked to show in full, so each object is shown once, and searches are slow. Give a \`view\` that leaves the links out.`
        );
      }
      return view;
    }
    #scene() {
      const scene = this.#copy.draw();
      if (!scene) return void 0;
      const wire = scene.toWire(this.#sentImages);
      this.#sentImages = scene.images;
      return wire;
    }
    /** A failure is left for the `draw` request that follows, so that it is not blamed on the step. */
    #sceneOrNull() {
      try {
        return this.#scene();
      } catch {
        return null;
      }
    }
    #takeWarnings() {
      const { warnings } = this.#copy.game;
      const taken = [...warnings];
      warnings.clear();
      return taken;
    }
  };

  // src/core/trace.js
  function plainRecord(entries2) {
    const keyText = (key2) => typeof key2 === "string" ? key2 : JSON.stringify(key2);
    return Object.fromEntries(entries2.map(([key2, value]) => [keyText(plain(key2)), plain(value)]));
  }
  function plain(value) {
    if (!isObject(value)) return value;
    if (Array.isArray(value)) return value.map(plain);
    switch (protocolTagOf(value)) {
      case "$f64":
        return value.$f64 === "-0" ? 0 : value.$f64;
      case "$int":
        return Number.isSafeInteger(Number(value.$int)) ? Number(value.$int) : value.$int;
      default:
        return plainRecord(protocolTagOf(value) ? value.$map ?? value.$object : Object.entries(value));
    }
  }
  function traceLine(state, tick) {
    const shown = plain(viewOf(state).value);
    const fields = isObject(shown) && !Array.isArray(shown) ? shown : { value: shown };
    return { ["tick" in fields ? "@tick" : "tick"]: tick, ...fields };
  }
  var Trace = class {
    /** What is drawn with the next state. */
    scene = new Scene();
    #tick = 0;
    #yUp = false;
    /**
     * The `@` keys of the next line.
     * @type {Record<string, any>}
     */
    #extras = {};
    /** @type {Set<string>} */
    #writtenImages = /* @__PURE__ */ new Set();
    #sink;
    /** @param {{ write(line: object): void, close(): void }} sink */
    constructor(sink) {
      this.#sink = sink;
      this.write = this.write.bind(this);
      this.close = this.close.bind(this);
    }
    /** @param {TraceView} view */
    view({ rate, plane, yUp, position, idFields, backdrop }) {
      if (this.#tick > 0) throw new Error("call view() before the first write()");
      this.#yUp = yUp ?? false;
      const scene = new Scene();
      backdrop?.(scene);
      this.#extras["@view"] = { rate, plane, y_up: yUp, position, id_fields: idFields, backdrop: this.#drawn(scene) };
    }
    /** @type {(name: string, fields?: object) => void} */
    event(name, fields) {
      const record2 = fields === void 0 || isRecord(fields) ? { ...fields } : { value: fields };
      this.#add("@events", { name: textOf(name), fields: plain(viewOf(record2).value) });
    }
    /** @param {object} input */
    input(input) {
      this.#extras["@input"] = plain(viewOf(input).value);
    }
    /** @param {unknown[]} parts */
    log(...parts) {
      this.#add("@log", parts.map(textOf).join(" "));
    }
    /** @type {(stream: string, result: number) => number} */
    random(stream, result) {
      this.#add("@rng", { stream: textOf(stream), result: real(result) });
      return result;
    }
    /** @param {unknown} state */
    write(state) {
      const drawn = this.#drawn(this.scene);
      this.#sink.write({ ...traceLine(state, this.#tick++), ...this.#extras, ...drawn && { "@draw": drawn } });
      this.#extras = {};
      this.scene = new Scene();
    }
    close() {
      this.#sink.close();
    }
    /** @type {(key: string, item: unknown) => void} */
    #add(key2, item) {
      (this.#extras[key2] ??= []).push(item);
    }
    /**
     * Shapes alone are a list, for the debugger marks the state's positions only over a list.
     * @type {(scene: Scene) => object | undefined}
     */
    #drawn(scene) {
      const { images, ...whole } = scene.toWire(this.#writtenImages);
      for (const [id, image] of Object.entries(images)) {
        this.#writtenImages.add(id);
        (this.#extras["@images"] ??= {})[id] = image;
      }
      const { background, camera, place, status, entities, shapes } = whole;
      if (background || camera || place || status.length > 0 || entities.length > 0) {
        return { ...whole, y_up: whole.y_up || this.#yUp };
      }
      return shapes.length > 0 ? shapes : void 0;
    }
  };

  // src/core/hooks.js
  function replaceProperty(owner, name, get, set) {
    Object.defineProperty(owner, name, {
      get,
      set: set ?? Object.getOwnPropertyDescriptor(owner, name)?.set,
      configurable: true
    });
  }
  function wrapMethod(owner, name, replacement2) {
    const original = owner?.[name];
    if (!original) return;
    owner[name] = function(...args) {
      return replacement2.call(this, original.bind(this), ...args);
    };
  }
  function hookTime(clock, startTime) {
    const RealDate = Date;
    const now = () => startTime + Math.floor(clock.now());
    RealDate.now = now;
    globalThis.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
      construct: (type, args, newTarget) => Reflect.construct(type, args.length > 0 ? args : [now()], newTarget),
      apply: () => new RealDate(now()).toString()
    });
    performance.now = () => clock.now();
    replaceProperty(performance, "timeOrigin", () => startTime);
    replaceProperty(Event.prototype, "timeStamp", () => clock.now());
  }
  function hookRandomness(game) {
    game.routeMathRandom();
    const byte = () => game.rng("crypto").int(0, 255);
    wrapMethod(crypto, "getRandomValues", (_, array) => {
      const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
      bytes.set(bytes.map(byte));
      return array;
    });
    wrapMethod(
      crypto,
      "randomUUID",
      () => "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replaceAll("x", () => (byte() % 16).toString(16))
    );
  }

  // src/page/connect.js
  var [, port, token] = /^#tickscope=(\d+):(.+)$/.exec(location.hash) ?? [];
  var isUnderDebugger = () => port !== void 0;
  function connect(answer) {
    const socket = new WebSocket(`ws://127.0.0.1:${port}`);
    socket.onopen = () => socket.send(greeting(token));
    socket.onmessage = async ({ data }) => socket.send(await answer(data));
    socket.onclose = () => window.close();
  }
  function catchConsole(currentGame) {
    for (const level of ["log", "info", "warn", "error", "debug"]) {
      wrapMethod(console, level, (_, ...parts) => currentGame()?.log(...parts));
    }
  }

  // src/page/downloads.js
  var KEEP_MILLISECONDS = 6e4;
  function download(name, parts) {
    const href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    realSleep(KEEP_MILLISECONDS).then(() => URL.revokeObjectURL(href));
  }
  function recordingDownloads() {
    const lines = [];
    let reports = 0;
    return {
      system: navigator.userAgent,
      write: (line) => void lines.push(line),
      saveCopy: (ending) => download(`bug-${++reports}.ticks`, [jsonLines(lines), jsonLines(ending)]),
      close: (crashed) => download(crashed ? "crash.ticks" : "last-run.ticks", [jsonLines(lines)])
    };
  }

  // src/page/controls.js
  var PIXELS_PER_WHEEL_LINE = 100;
  var BUTTON_BITS = [1, 4, 2];
  var Controls = class {
    /** @type {Transition[]} */
    #transitions = [];
    /** The keys that are really down. */
    #down = /* @__PURE__ */ new Set();
    /** Those that the last tick saw. */
    #held = /* @__PURE__ */ new Set();
    /** @type {Point | null} */
    #pointer = null;
    #motion = [0, 0];
    #wheel = [0, 0];
    constructor() {
      addEventListener("keydown", (event) => this.#onKey(event, true), true);
      addEventListener("keyup", (event) => this.#onKey(event, false), true);
      for (
        const type of
        /** @type {const} */
        ["pointerdown", "pointermove", "pointerup", "pointercancel"]
      ) {
        addEventListener(type, (event) => this.#onPointer(event), true);
      }
      addEventListener("pointerout", (event) => this.#onPointerOut(event), true);
      addEventListener("wheel", (event) => this.#onWheel(event), true);
      addEventListener("blur", (event) => event.target === window && this.#releaseAll(), true);
    }
    /** Whether the next input would differ from the last by a key or a button. */
    hasTransitions() {
      return this.#transitions.length > 0;
    }
    /** @param {string} key */
    tap(key2) {
      this.#change({ key: key2, isDown: true });
      this.#change({ key: key2, isDown: false });
    }
    /**
     * A key changes once in a tick at most, so a tap between two ticks is still seen. A click ends the tick's share, so
     * that it is seen where it was made.
     * @param {(client: Point) => Point} toScene
     * @returns {InputData}
     */
    take(toScene) {
      const changed = /* @__PURE__ */ new Set();
      let typed = "";
      let clickedAt;
      while (this.#transitions.length > 0 && !changed.has(this.#transitions[0].key) && !clickedAt) {
        const [{ key: key2, isDown, text = "", at }] = this.#transitions.splice(0, 1);
        if (isDown) this.#held.add(key2);
        else this.#held.delete(key2);
        changed.add(key2);
        typed += text;
        clickedAt = at;
      }
      const pointer = clickedAt ?? this.#pointer;
      const [motionX, motionY] = this.#motion.splice(0, 2, 0, 0);
      const [wheelX, wheelY] = this.#wheel.splice(0, 2, 0, 0);
      return {
        keys: [...this.#held],
        text: typed,
        pointer: pointer && toScene(pointer),
        motion: [motionX, motionY],
        wheel: [wheelX, wheelY]
      };
    }
    /** @param {Transition} transition */
    #change(transition) {
      const { key: key2, isDown } = transition;
      if (this.#down.has(key2) === isDown) return;
      if (isDown) this.#down.add(key2);
      else this.#down.delete(key2);
      this.#transitions.push(transition);
    }
    #releaseAll() {
      for (const key2 of this.#down) this.#change({ key: key2, isDown: false });
    }
    /** @type {(event: KeyboardEvent, isDown: boolean) => void} */
    #onKey(event, isDown) {
      const key2 = event.isTrusted && keyName(event.code);
      const isPassword = event.target instanceof HTMLInputElement && event.target.type === "password";
      if (!key2 || isDown && isPassword) return;
      const types = isDown && [...event.key].length === 1 && !event.ctrlKey && !event.metaKey;
      this.#change({ key: key2, isDown, text: types ? event.key : "" });
      if (!isDown && event.key === "Meta") this.#releaseAll();
    }
    /** @param {PointerEvent} event */
    #onPointer(event) {
      if (!event.isTrusted || !event.isPrimary) return;
      const at = this.#pointer = /** @type {Point} */
      [event.clientX, event.clientY];
      this.#motion[0] += event.movementX;
      this.#motion[1] += event.movementY;
      MOUSE_BUTTONS.forEach(
        (key2, index) => this.#change({ key: key2, isDown: (event.buttons & BUTTON_BITS[index]) !== 0, at })
      );
    }
    /** @param {PointerEvent} event */
    #onPointerOut(event) {
      if (event.isTrusted && !event.relatedTarget) this.#pointer = null;
    }
    /** @param {WheelEvent} event */
    #onWheel(event) {
      if (!event.isTrusted) return;
      const perLine = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? PIXELS_PER_WHEEL_LINE : 3;
      this.#wheel[0] -= event.deltaX / perLine;
      this.#wheel[1] -= event.deltaY / perLine;
    }
  };

  // src/page/painter.js
  var css = ([red, green, blue, alpha]) => `rgb(${red} ${green} ${blue} / ${alpha / 255})`;
  var sources = /* @__PURE__ */ new WeakMap();
  function sourceOf({ png, data, width, height }) {
    if (png) return Object.assign(new Image(), { src: URL.createObjectURL(new Blob([png], { type: "image/png" })) });
    const canvas = new OffscreenCanvas(width, height);
    canvas.getContext("2d")?.putImageData(new ImageData(new Uint8ClampedArray(data), width), 0, 0);
    return canvas;
  }
  function drawable(picture, mayChange) {
    if (!picture.png && !picture.data) return picture;
    if (!sources.has(picture) || mayChange && picture.data) sources.set(picture, sourceOf(picture));
    return sources.get(picture);
  }
  function tracePath(context, points) {
    context.beginPath();
    for (const [x, y] of points) context.lineTo(x, y);
  }
  var PAINTERS = {
    rect(context, { corners: [[left, top], [right, bottom]], radius }) {
      context.roundRect(left, top, right - left, bottom - top, Math.max(radius, 0));
      context.fill();
    },
    circle(context, { center: [x, y], radius }) {
      context.arc(x, y, Math.max(radius, 0), 0, 2 * Math.PI);
      context.fill();
    },
    polygon(context, { points }) {
      tracePath(context, points);
      context.fill();
    },
    line(context, { points, width }) {
      tracePath(context, points);
      context.lineWidth = width;
      context.stroke();
    },
    mesh(context, { triangles }) {
      for (const triangle of triangles) {
        tracePath(context, triangle);
        context.fill();
      }
    },
    text(context, { center: [x, y], height, text, angle = 0 }, { yUp }) {
      const scale = height / 100;
      context.translate(x, y);
      context.rotate(angle);
      context.scale(scale, yUp ? -scale : scale);
      Object.assign(context, { font: "100px sans-serif", textAlign: "center", textBaseline: "middle" });
      context.fillText(text, 0, 0);
    },
    image(context, { corner: [x, y], size: [width, height], image, angle = 0, region, tint, flip = [] }, scene) {
      const source = drawable(scene.images.get(image), image === "");
      const [left, top, regionWidth, regionHeight] = region ?? [0, 0, source.width, source.height];
      context.translate(x + width / 2, y + height / 2);
      context.rotate(angle);
      context.scale(flip[0] ? -1 : 1, Boolean(flip[1]) === scene.yUp ? 1 : -1);
      context.globalAlpha = tint ? tint[3] / 255 : 1;
      context.imageSmoothingEnabled = false;
      context.drawImage(source, left, top, regionWidth, regionHeight, -width / 2, -height / 2, width, height);
    }
  };
  var Painter = class {
    #canvas = document.createElement("canvas");
    #context = (
      /** @type {CanvasRenderingContext2D} */
      this.#canvas.getContext("2d")
    );
    #sceneToCanvas = new DOMMatrix();
    constructor() {
      this.#canvas.style.cssText = "position: fixed; inset: 0; width: 100%; height: 100%; touch-action: none";
      document.body.append(this.#canvas);
    }
    /** @type {(client: Point) => Point} */
    toScene([clientX, clientY]) {
      const pixel = { x: clientX * devicePixelRatio, y: clientY * devicePixelRatio };
      const { x, y } = this.#sceneToCanvas.inverse().transformPoint(pixel);
      return [x, y];
    }
    /** @param {Scene} scene */
    paint(scene) {
      const context = this.#context;
      const width = this.#canvas.width = innerWidth * devicePixelRatio;
      const height = this.#canvas.height = innerHeight * devicePixelRatio;
      context.fillStyle = css(scene.backgroundColor ?? [0, 0, 0, 255]);
      context.fillRect(0, 0, width, height);
      const [[left, top], [right, bottom]] = scene.area ?? [
        [0, 0],
        [innerWidth, innerHeight]
      ];
      const scale = Math.min(width / (right - left), height / (bottom - top));
      this.#sceneToCanvas = new DOMMatrix().translate(width / 2, height / 2).scale(scale, scene.yUp ? -scale : scale).translate(-(left + right) / 2, -(top + bottom) / 2);
      for (const shape of scene.shapes) {
        context.save();
        context.setTransform(this.#sceneToCanvas);
        context.beginPath();
        if (shape.color) context.fillStyle = context.strokeStyle = css(shape.color);
        PAINTERS[shape.shape]?.(context, shape, scene);
        context.restore();
      }
      context.scale(devicePixelRatio, devicePixelRatio);
      Object.assign(context, { font: "14px sans-serif", fillStyle: "#ccc" });
      scene.statusLines.toReversed().forEach((line, row) => context.fillText(line, 8, innerHeight - 8 - 18 * row));
    }
  };

  // src/page/surface.js
  function surfaceOf(canvas) {
    const isSeen = canvas && canvas.clientWidth > 0 && canvas.clientHeight > 0 && canvas.width > 0 && canvas.height > 0;
    const box = isSeen ? canvas.getBoundingClientRect() : void 0;
    let [left, top, scaleX, scaleY] = [-scrollX, -scrollY, 1, 1];
    if (canvas && box?.width && box.height) {
      left = box.left + canvas.clientLeft;
      top = box.top + canvas.clientTop;
      scaleX = (box.width - (canvas.offsetWidth - canvas.clientWidth)) / canvas.width;
      scaleY = (box.height - (canvas.offsetHeight - canvas.clientHeight)) / canvas.height;
    }
    return {
      /** @type {(client: Point) => Point} */
      toPixels: ([x, y]) => [(x - left) / scaleX, (y - top) / scaleY],
      /** @type {(pixel: Point) => Point} */
      toClient: ([x, y]) => [left + x * scaleX, top + y * scaleY]
    };
  }

  // src/page/play.js
  async function play(definition, description) {
    const copy = new DefinedCopy(definition, description);
    const recorder = new Recorder(copy, recordingDownloads(), definition);
    console.info(`Recording: ${recorder.reportKey} downloads the run. To debug it, run \`tickscope --project . FILE\`.`);
    await recorder.start();
    const controls = new Controls();
    addEventListener("keydown", (event) => {
      const isBound = description.keys.some(({ key: key2 }) => key2 === keyName(event.code));
      if (isBound && !event.ctrlKey && !event.metaKey) event.preventDefault();
    });
    let painter;
    let toScene = (client) => client;
    function show() {
      const scene = copy.draw();
      const picture = scene?.images.get("");
      if (picture instanceof HTMLCanvasElement && picture.isConnected) {
        toScene = surfaceOf(picture).toPixels;
      } else if (scene) {
        painter ??= new Painter();
        painter.paint(scene);
        toScene = painter.toScene.bind(painter);
      }
    }
    const rate = description.ticks_per_second;
    const dueTicks = rate ? pacer(rate) : () => controls.hasTransitions() ? [void 0] : [];
    for (; ; ) {
      const ticks = dueTicks(await new Promise(requestAnimationFrame)).length;
      for (let tick = 0; tick < ticks; tick++) {
        const real2 = controls.take(toScene);
        recorder.step(Array.from({ length: copy.game.players }, (_, player) => player ? { keys: real2.keys } : real2));
      }
      show();
    }
  }

  // src/core/clock.js
  var FAST_CHAIN_LENGTH = 5;
  var CHAINED_DELAY = 4e3;
  var Clock = class {
    /** The ids that have been given out. */
    scheduledCount = 0;
    #microseconds = 0;
    #depth = 0;
    /** @type {Map<number, Timer>} */
    #timers = /* @__PURE__ */ new Map();
    /** @type {Map<number, (time: number) => void>} */
    #frames = /* @__PURE__ */ new Map();
    /** In milliseconds. */
    now() {
      return this.#microseconds / 1e3;
    }
    isIdle() {
      return this.#timers.size === 0 && this.#frames.size === 0;
    }
    /** @type {(run: () => void, milliseconds?: unknown, repeats?: boolean) => number} */
    setTimer(run, milliseconds, repeats = false) {
      const shortest = repeats || this.#depth >= FAST_CHAIN_LENGTH ? CHAINED_DELAY : 0;
      const delay = Math.max(Math.round(Number(milliseconds) * 1e3) || 0, shortest);
      const id = ++this.scheduledCount;
      const due = this.#microseconds + delay;
      this.#timers.set(id, { id, due, period: repeats ? delay : null, depth: this.#depth + 1, run });
      return id;
    }
    /** @param {unknown} id */
    clearTimer(id) {
      this.#timers.delete(Number(id));
    }
    /** @param {(time: number) => void} callback */
    requestFrame(callback) {
      this.#frames.set(++this.scheduledCount, callback);
      return this.scheduledCount;
    }
    /** @param {number} id */
    cancelFrame(id) {
      this.#frames.delete(id);
    }
    /**
     * Yields each timer that is due, at its own time, and then the frame's callbacks. The caller runs them.
     * @param {number} seconds
     * @returns {Generator<() => void>}
     */
    *advance(seconds) {
      const end = this.#microseconds + Math.round(seconds * 1e6);
      for (let timer; timer = this.#takeTimerDueBy(end); ) yield timer.run;
      this.#microseconds = end;
      this.#depth = 0;
      for (const [id, callback] of [...this.#frames]) if (this.#frames.delete(id)) yield () => callback(this.now());
    }
    /** @param {number} end */
    #takeTimerDueBy(end) {
      let first;
      for (const timer of this.#timers.values()) if (!first || timer.due < first.due) first = timer;
      if (!first || first.due > end) return void 0;
      this.#microseconds = first.due;
      this.#depth = first.depth;
      if (first.period === null) this.#timers.delete(first.id);
      else first.due += first.period;
      return first;
    }
  };

  // src/core/globals.js
  var MAX_VALUES = 2e4;
  var Globals = class {
    #hidden = /* @__PURE__ */ new Set([...Object.getOwnPropertyNames(globalThis), "tickscope"]);
    /** @type {[string, () => unknown][]} */
    #lexical = [];
    /**
     * Adds those of the names that a script declared at its top with `let` or `const`, which `globalThis` lacks.
     * @param {string[]} names
     */
    addLexical(names) {
      for (const name of names) {
        if (!/^[A-Za-z_$][\w$]*$/.test(name) || name in globalThis || name === "arguments") continue;
        try {
          const read2 = (
            /** @type {() => unknown} */
            new Function(`return () => ({ ${name} }).${name}`)()
          );
          read2();
          this.#lexical.push([name, read2]);
        } catch {
        }
      }
      return this.#lexical.map(([name]) => name);
    }
    /** Leaves out for good those that are large now, and names them. */
    hideLarge() {
      const large = Object.entries(this.read()).filter(([, value]) => countValues(value) > MAX_VALUES);
      for (const [name] of large) this.#hidden.add(name);
      return large.map(([name]) => name);
    }
    read() {
      const added = Object.keys(globalThis).filter((name) => !this.#hidden.has(name) && !/^\d/.test(name));
      const entries2 = [
        ...added.sort().map((name) => [name, readField(globalThis, name)]),
        ...this.#lexical.filter(([name]) => !this.#hidden.has(name)).map(([name, read2]) => [name, read2()])
      ];
      return Object.fromEntries(entries2.filter(([, value]) => !isObject(value) || isContainer(value)));
    }
  };

  // src/core/adapted-copy.js
  var START_TIME = Date.UTC(2020, 0, 1, 12);
  var MAX_START_WAITS = 1e3;
  var START_WAIT_MILLISECONDS = 5;
  var AdaptedCopy = class {
    game = new Game();
    clock = new Clock();
    globals = new Globals();
    /** Set when the game has left its page, after which ticks do nothing. */
    hasLeft = false;
    #options;
    #world;
    /** @type {unknown[]} */
    #errors = [];
    /**
     * @param {AdapterOptions<any>} options
     * @param {(copy: AdaptedCopy) => World} makeWorld
     */
    constructor(options, makeWorld) {
      this.#options = options;
      this.#world = makeWorld(this);
      if (typeof options.tuning !== "function") this.game.tuning = options.tuning ?? null;
      this.description = this.#describe();
    }
    /**
     * The hooks are in place by the time that this returns its promise.
     * @param {Setup} setup
     */
    async start(setup) {
      const { game } = this;
      game.seed = BigInt(setup.seed);
      game.level = withChanges(decode(this.description.level.json), decode(setup.level.json));
      this.edit({ tuning: setup.tuning });
      hookTime(this.clock, game.level.time);
      hookRandomness(game);
      this.#world.install();
      await this.#world.load?.();
      await this.#runStart();
      await this.#awaitReady();
      if (typeof this.#options.tuning === "function") {
        game.tuning = this.#options.tuning();
        this.description = this.#describe();
        this.edit({ tuning: setup.tuning });
      }
      const large = this.#options.view ? [] : this.globals.hideLarge();
      if (large.length > 0) game.warnings.add(`The view leaves out large globals: ${large.join(", ")}. Give a \`view\`.`);
    }
    /** @param {Input[]} inputs */
    async step(inputs) {
      this.game.beginTick(inputs);
      if (this.hasLeft) return;
      await this.#world.beginTick?.(inputs[0]);
      await this.#advance(inputs[0].dt);
      await this.#world.endTick?.();
      await this.#throwUncaught();
    }
    subject() {
      return this.#options.view ? this.#options.view() : this.globals.read();
    }
    draw() {
      return this.#world.draw?.() ?? null;
    }
    /** @param {Change} change */
    edit({ level, tuning, state }) {
      const { game } = this;
      if (state) throw new RequestError("the values of a game that owns its loop cannot be edited");
      if (tuning?.json && game.tuning) merge(game.tuning, decode(tuning.json));
      if (!level) return;
      game.level = withChanges(decode(this.description.level.json), decode(level.json));
      this.#world.levelChanged?.();
    }
    /**
     * Runs some of the game's code as a task of its own, so that the promises which it settles go on before the next.
     * @param {() => unknown} callback
     */
    run(callback) {
      try {
        callback();
      } catch (error) {
        this.noteUncaught(error);
      }
      return this.#world.nextTask();
    }
    /** @param {unknown} error */
    noteUncaught(error) {
      const ignored = this.#options.ignoredErrors;
      if (!ignored || faultOf(error).message.search(ignored) < 0) this.#errors.push(error);
    }
    #describe() {
      const { tuning } = this.game;
      const options = tuning ? this.#options : { ...this.#options, ranges: {}, presets: {} };
      const description = describe({ ...options, tuning, rawInput: true, restore: false });
      return { ...description, ...this.#world.traits };
    }
    /** @param {number} seconds */
    async #advance(seconds) {
      for (const callback of this.clock.advance(seconds)) if (!this.hasLeft) await this.run(callback);
    }
    /** An unhandled rejection is announced by a later task, which must still belong to this tick. */
    async #throwUncaught() {
      await this.#world.nextTask();
      if (this.#errors.length > 0) throw this.#errors.splice(0)[0];
    }
    /** `start` may be the game's endless loop, so it is awaited only until it waits for the clock. */
    async #runStart() {
      const { start } = this.#options;
      const scheduledBefore = this.clock.scheduledCount;
      let hasSettled = false;
      await this.run(async () => {
        try {
          await start?.(this.game);
        } catch (error) {
          this.noteUncaught(error);
        }
        hasSettled = true;
      });
      await this.#world.finishLoads?.();
      while (!hasSettled && this.clock.scheduledCount === scheduledBefore) {
        await realSleep(START_WAIT_MILLISECONDS);
        await this.#world.finishLoads?.();
      }
      await this.#throwUncaught();
    }
    async #awaitReady() {
      for (let waits = 0; ; waits++) {
        let reason = "it is false";
        try {
          if (!this.#options.ready || this.#options.ready()) return;
        } catch (error) {
          reason = faultOf(error).message;
        }
        if (waits === MAX_START_WAITS) throw new Error(`\`ready\` never became true: ${reason}`);
        if (this.clock.isIdle()) await realSleep(START_WAIT_MILLISECONDS);
        else await this.#advance(1 / (this.#options.rate ?? 60));
        await this.#world.finishLoads?.();
        await this.#throwUncaught();
      }
    }
  };

  // src/page/adapter/level.js
  var BUILT_IN_LEVEL = {
    time: START_TIME,
    query: "",
    window: [1280, 720],
    screen: [1920, 1080],
    pixelRatio: 1,
    /** @type {Record<string, string>} */
    localStorage: {},
    /** @type {Record<string, string>} */
    sessionStorage: {},
    cookies: "",
    /**
     * The length of each sound in seconds, which can depend on the server that it came from.
     * @type {Record<string, number>}
     */
    sounds: {},
    /**
     * What `confirm` and `prompt` returned, in order.
     * @type {(boolean | string | null)[]}
     */
    answers: [],
    /**
     * The top-level `let` and `const` of the default view, or null to look for them.
     * @type {string[] | null}
     */
    globals: null,
    /**
     * In an edit: the index of a form field that the player changed, and its value.
     * @type {[number, string] | null}
     */
    field: null
  };
  function realLevel() {
    return {
      ...structuredClone(BUILT_IN_LEVEL),
      time: Date.now(),
      query: location.search,
      window: [innerWidth, innerHeight],
      screen: [screen.width, screen.height],
      pixelRatio: devicePixelRatio
    };
  }

  // src/page/adapter/frames.js
  var HOST = /* @__PURE__ */ Symbol.for("tickscope.host");
  function resizeFrame(frame, [width, height]) {
    frame.style.cssText = `position: fixed; left: 0; top: 0; border: 0; width: ${width}px; height: ${height}px`;
  }
  function hostOfThisFrame() {
    return Reflect.get(frameElement ?? {}, HOST);
  }
  function createInFrame(request) {
    const level = { ...BUILT_IN_LEVEL, ...decode(request.setup.level.json) };
    const frame = document.createElement("iframe");
    frame.src = Object.assign(new URL(location.href), { hash: "", search: level.query || location.search }).href;
    resizeFrame(frame, level.window);
    return new Promise((resolve) => {
      frame.onload = () => resolve({ created: JSON.stringify({ fault: { message: "the page did not call adapt()" } }) });
      Reflect.set(frame, HOST, (server) => {
        frame.onload = null;
        server.answer(JSON.stringify(request)).then((created) => resolve({ server, created }));
      });
      document.documentElement.replaceChildren(frame);
    });
  }
  function hostFrames(withoutFrame, description, mustLoadToDescribe) {
    window.stop();
    let server = withoutFrame;
    async function create(request) {
      const loaded = await createInFrame(request);
      server = loaded.server ?? withoutFrame;
      return loaded.created;
    }
    connect(async (message) => {
      const request = JSON.parse(message);
      if (request.request === "create") return create(request);
      if (request.request === "describe" && mustLoadToDescribe) {
        const { level, tuning } = description;
        const created = await create({ request: "create", setup: { seed: "1", players: 1, level, tuning } });
        if (!JSON.parse(created).ok) return created;
      }
      return server.answer(message);
    });
    addEventListener("error", (event) => event.preventDefault());
    throw new Error("Tickscope runs this page in a frame");
  }

  // src/page/adapter/forms.js
  var CLICKED_TYPES = ["button", "submit", "reset", "image", "checkbox", "radio", "file"];
  var formFields = () => [...document.querySelectorAll("input, select, textarea")];
  function isFormField(target) {
    if (target instanceof HTMLInputElement) return !CLICKED_TYPES.includes(target.type);
    return target instanceof HTMLSelectElement || target instanceof HTMLTextAreaElement;
  }
  function changeField([index, value]) {
    const field = formFields()[index];
    if (!isFormField(field)) return;
    if (field.value !== value) field.value = value;
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
  }

  // src/page/adapter/picture.js
  var BUTTONS = "button, input[type=button], input[type=submit], [role=button]";
  var isVisible = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  var shownArea = (canvas) => canvas.offsetWidth * canvas.offsetHeight;
  var layerOf = (element) => Number(getComputedStyle(element).zIndex) || 0;
  var colorsBehind = (element) => element ? [...colorsBehind(element.parentElement), getComputedStyle(element).backgroundColor] : ["white"];
  function keepWebGlPixels() {
    wrapMethod(
      HTMLCanvasElement.prototype,
      "getContext",
      (getContext, type, options) => getContext(type, /webgl/.test(type) ? { ...options, preserveDrawingBuffer: true } : options)
    );
  }
  var PagePicture = class {
    #choice;
    /** @param {AdapterOptions["canvas"]} choice */
    constructor(choice) {
      this.#choice = choice;
    }
    canvas() {
      const choice = this.#choice;
      if (!choice) return [...document.querySelectorAll("canvas")].sort((a, b) => shownArea(b) - shownArea(a))[0];
      const chosen = typeof choice === "string" ? document.querySelector(choice) : choice();
      return chosen instanceof HTMLCanvasElement ? chosen : void 0;
    }
    surface() {
      return surfaceOf(this.canvas());
    }
    draw() {
      const canvas = this.canvas();
      if (!canvas?.width || !canvas.height) return null;
      const scene = new Scene();
      scene.showPicture(this.#flatten(canvas));
      for (const button of [...document.querySelectorAll(BUTTONS)].filter(isVisible)) {
        const [x, y, width, height] = this.#boxOf(button);
        const label = button instanceof HTMLInputElement ? button.value : button.textContent.trim();
        scene.rect(x, y, width, height, "#eeed", height / 8);
        scene.text(x + width / 2, y + height / 2, Math.min(height * 0.6, 1.6 * width / label.length), label, "#111");
      }
      return scene;
    }
    /** @param {HTMLCanvasElement} canvas */
    #flatten(canvas) {
      const { width, height } = canvas;
      const flat = Object.assign(document.createElement("canvas"), { width, height });
      const context = (
        /** @type {CanvasRenderingContext2D} */
        flat.getContext("2d")
      );
      for (const color of colorsBehind(canvas)) {
        context.fillStyle = color;
        context.fillRect(0, 0, width, height);
      }
      const layers = this.#choice ? [canvas] : [...document.querySelectorAll("canvas")];
      for (const layer of layers.sort((a, b) => layerOf(a) - layerOf(b))) {
        if (layer === canvas) context.drawImage(canvas, 0, 0);
        else if (layer.width && layer.height && isVisible(layer)) context.drawImage(layer, ...this.#boxOf(layer));
      }
      return flat;
    }
    /** @type {(element: Element) => [x: number, y: number, width: number, height: number]} */
    #boxOf(element) {
      const { toPixels } = this.surface();
      const { left, top, right, bottom } = element.getBoundingClientRect();
      const [[x, y], [endX, endY]] = [toPixels([left, top]), toPixels([right, bottom])];
      return [x, y, endX - x, endY - y];
    }
  };

  // src/page/adapter/animations.js
  var LEGACY_TYPES = /* @__PURE__ */ new Map([
    ["webkitAnimationEnd", "animationend"],
    ["webkitTransitionEnd", "transitionend"],
    ["mousewheel", "wheel"]
  ]);
  function renameLegacyEvents() {
    for (const name of ["addEventListener", "removeEventListener"]) {
      wrapMethod(
        EventTarget.prototype,
        name,
        (original, type, ...rest) => original(LEGACY_TYPES.get(type) ?? type, ...rest)
      );
    }
  }
  function endEvent(animation, elapsedTime) {
    const init = { bubbles: true, elapsedTime };
    return animation instanceof CSSAnimation ? new AnimationEvent("animationend", { ...init, animationName: animation.animationName }) : new TransitionEvent("transitionend", { ...init, propertyName: animation.transitionProperty });
  }
  var Animations = class {
    /**
     * When each began; null once it has ended.
     * @type {WeakMap<Animation, number | null>}
     */
    #starts = /* @__PURE__ */ new WeakMap();
    /**
     * Moves each to this time, and yields the events of those that end.
     * @param {number} now
     * @returns {Generator<() => void>}
     */
    *advanceTo(now) {
      for (const animation of document.getAnimations()) {
        if (!(animation instanceof CSSAnimation || animation instanceof CSSTransition)) continue;
        const effect = (
          /** @type {KeyframeEffect} */
          animation.effect
        );
        const length = Number(effect.getComputedTiming().endTime);
        if (!this.#starts.has(animation) && length < Infinity && animation.playState !== "paused") {
          this.#starts.set(animation, now);
          animation.pause();
        }
        const start = this.#starts.get(animation);
        if (typeof start !== "number") continue;
        animation.currentTime = now - start;
        if (now - start < length) continue;
        this.#starts.set(animation, null);
        animation.finish();
        yield () => effect.target?.dispatchEvent(endEvent(animation, length / 1e3));
      }
    }
  };

  // src/page/adapter/resources.js
  var accessorsOf = (owner, name) => (
    /** @type {any} */
    Object.getOwnPropertyDescriptor(owner, name)
  );
  function hookSource({ prototype }, onSet) {
    const { get, set } = accessorsOf(prototype, "src");
    const setSource = (element, url) => element.ownerDocument === document ? onSet(element, url, () => set.call(element, url)) : set.call(element, url);
    replaceProperty(prototype, "src", get, function(url) {
      setSource(this, url);
    });
    wrapMethod(prototype, "setAttribute", function(original, name, value) {
      return name === "src" ? setSource(this, value) : original(name, value);
    });
  }
  function listenFirst({ prototype }, events, listener) {
    const { addEventListener: addEventListener2 } = EventTarget.prototype;
    const listen = (element) => events.forEach((event) => addEventListener2.call(element, event, listener, true));
    wrapMethod(prototype, "addEventListener", function(original, ...args) {
      listen(this);
      original(...args);
    });
    return listen;
  }
  function hookImages(loads) {
    const { prototype } = HTMLImageElement;
    const isComplete = accessorsOf(prototype, "complete").get;
    const loading = /* @__PURE__ */ new WeakMap();
    const loadedUrls = /* @__PURE__ */ new Set();
    function onOutcome(event) {
      const image = (
        /** @type {HTMLImageElement} */
        event.target
      );
      if (!event.isTrusted || !loading.has(image)) return;
      event.stopImmediatePropagation();
      if (isComplete.call(image)) loading.get(image)?.(event.type);
    }
    const listen = listenFirst(HTMLImageElement, ["load", "error"], onOutcome);
    hookSource(HTMLImageElement, (image, _, set) => {
      loading.get(image)?.();
      let outcome;
      const arrival = new Promise((resolve) => loading.set(image, (type) => resolve(outcome = type)));
      const settle = loading.get(image);
      listen(image);
      if (image.loading === "lazy") image.loading = "eager";
      set();
      loads.add(arrival, () => {
        if (loading.get(image) !== settle || !outcome) return;
        loading.delete(image);
        if (outcome === "load") loadedUrls.add(image.src);
        image.dispatchEvent(new Event(outcome));
      });
    });
    wrapMethod(prototype, "removeAttribute", function(remove, name) {
      if (name === "src") loading.get(this)?.();
      remove(name);
    });
    for (const name of ["complete", "naturalWidth", "naturalHeight", "width", "height"]) {
      const { get } = accessorsOf(prototype, name);
      replaceProperty(prototype, name, function() {
        if (!loading.has(this) || loadedUrls.has(this.src) || this.hasAttribute(name)) return get.call(this);
        return name === "complete" ? false : 0;
      });
    }
  }
  function hookScripts(loads) {
    const { get, set } = accessorsOf(HTMLScriptElement.prototype, "src");
    const waiting = /* @__PURE__ */ new WeakMap();
    replaceProperty(
      HTMLScriptElement.prototype,
      "src",
      function() {
        return waiting.get(this) ?? get.call(this);
      },
      set
    );
    hookSource(HTMLScriptElement, (script, url, setSource) => {
      const willRun = !script.src && !script.text;
      waiting.set(script, new URL(url, document.baseURI).href);
      loads.add(Promise.resolve(), () => {
        waiting.delete(script);
        setSource();
        if (!willRun || !script.isConnected || script.noModule || !/^$|script|module/.test(script.type)) return;
        return new Promise((resolve) => ["load", "error"].forEach((type) => script.addEventListener(type, resolve)));
      });
    });
  }
  function hookRequests(loads) {
    const OUTCOMES = ["load", "error", "timeout"];
    globalThis.XMLHttpRequest = class extends XMLHttpRequest {
      #isAsync = true;
      /** @type {{ outcome?: ProgressEvent, arrive(value?: unknown): void } | undefined} */
      #pending;
      constructor() {
        super();
        for (const type of ["readystatechange", "progress", "loadend", ...OUTCOMES]) {
          this.addEventListener(type, (event) => this.#hold(
            /** @type {ProgressEvent} */
            event
          ));
        }
      }
      get readyState() {
        return this.#pending ? this.OPENED : super.readyState;
      }
      /** @type {(method: string, url: string, ...rest: any[]) => void} */
      open(method, url, ...rest) {
        this.#forget();
        this.#isAsync = rest.length === 0 || Boolean(rest[0]);
        super.open(method, url, this.#isAsync, rest[1], rest[2]);
      }
      abort() {
        this.#forget();
        super.abort();
      }
      /** @param {XMLHttpRequestBodyInit | null} [body] */
      send(body) {
        super.send(body);
        if (!this.#isAsync) return;
        const arrival = new Promise((arrive) => this.#pending = { arrive });
        const sent = this.#pending;
        loads.add(arrival, () => this.#pending === sent && this.#deliver());
      }
      #forget() {
        this.#pending?.arrive();
        this.#pending = void 0;
      }
      /** @param {ProgressEvent} event */
      #hold(event) {
        if (!this.#pending || !event.isTrusted) return;
        event.stopImmediatePropagation();
        if (OUTCOMES.includes(event.type)) this.#pending.outcome = event;
        if (event.type === "loadend") this.#pending.arrive();
      }
      #deliver() {
        const { type = "error", loaded = 0 } = this.#pending?.outcome ?? {};
        this.#pending = void 0;
        this.dispatchEvent(new Event("readystatechange"));
        for (const name of type === "load" ? ["progress", type, "loadend"] : [type, "loadend"]) {
          this.dispatchEvent(new ProgressEvent(name, { lengthComputable: loaded > 0, loaded, total: loaded }));
        }
      }
    };
  }
  function hookPromises(loads) {
    const methods = [
      [window, ["fetch", "createImageBitmap"]],
      [Response.prototype, ["arrayBuffer", "blob", "bytes", "json", "text"]],
      [Blob.prototype, ["arrayBuffer", "text"]],
      [ReadableStreamDefaultReader.prototype, ["read"]],
      [HTMLImageElement.prototype, ["decode"]],
      [FontFace.prototype, ["load"]],
      [document.fonts, ["load"]],
      [WebAssembly, ["compile", "instantiate", "compileStreaming", "instantiateStreaming"]]
    ];
    for (const [owner, names] of methods) {
      for (const name of names) wrapMethod(owner, name, (original, ...args) => loads.hold(original(...args)));
    }
  }
  function hookResources(loads) {
    hookImages(loads);
    hookScripts(loads);
    hookRequests(loads);
    hookPromises(loads);
    loads.add(Promise.resolve(), () => document.fonts.forEach((face) => face.load().catch(() => {
    })));
  }

  // src/page/adapter/audio.js
  var LOADED_EVENTS = ["durationchange", "loadedmetadata", "loadeddata", "canplay", "canplaythrough"];
  var REAL_EVENTS = [
    ...LOADED_EVENTS,
    ...["loadstart", "progress", "suspend", "stalled", "abort", "emptied", "error", "waiting"],
    ...["play", "playing", "pause", "timeupdate", "seeking", "seeked", "ended", "volumechange", "ratechange"]
  ];
  var PROBE_MILLISECONDS = 3e3;
  var RealAudio = Audio;
  var realSource = accessorsOf(HTMLMediaElement.prototype, "src");
  var realDuration = accessorsOf(HTMLMediaElement.prototype, "duration").get;
  var stopIfReal = (event) => event.isTrusted && event.stopImmediatePropagation();
  function measure(url) {
    const probe = new RealAudio();
    realSource.set.call(probe, url);
    return new Promise((resolve) => {
      probe.onloadedmetadata = () => resolve(Math.round(realDuration.call(probe) * 100) / 100);
      probe.onerror = () => resolve(NaN);
      realSleep(PROBE_MILLISECONDS).then(() => resolve(Infinity));
    });
  }
  function durationFinder({ sounds }) {
    const folder = new URL(".", location.href).href;
    const measured = /* @__PURE__ */ new Map();
    return async (url) => {
      const name = url.replace(folder, "");
      if (Object.hasOwn(sounds, name)) return sounds[name];
      const duration = measured.get(url) ?? measure(url);
      measured.set(url, duration);
      if (url.startsWith(folder)) sounds[name] = await duration;
      return duration;
    };
  }
  var Playback = class {
    duration = NaN;
    paused = true;
    ended = false;
    hasBegunLoading = false;
    #position = 0;
    #positionTime = 0;
    #endTimer = 0;
    #element;
    #clock;
    /**
     * @param {HTMLMediaElement} element
     * @param {Clock} clock
     */
    constructor(element, clock) {
      this.#element = element;
      this.#clock = clock;
    }
    get readyState() {
      return Number.isNaN(this.duration) ? HTMLMediaElement.HAVE_NOTHING : HTMLMediaElement.HAVE_ENOUGH_DATA;
    }
    get currentTime() {
      if (this.paused || !this.duration) return this.#position;
      const played = this.#position + (this.#clock.now() - this.#positionTime) / 1e3;
      return this.#element.loop ? played % this.duration : Math.min(played, this.duration);
    }
    /** @type {(loads: Loads, durationOf: (url: string) => Promise<number>) => void} */
    load(loads, durationOf) {
      const element = this.#element;
      const playable = [...element.querySelectorAll("source")].find(({ type }) => !type || element.canPlayType(type));
      const url = element.src || playable?.src;
      if (!url) return;
      this.hasBegunLoading = true;
      const duration = durationOf(url);
      loads.add(duration, async () => {
        this.duration = await duration;
        this.seek(this.#position);
        for (const type of Number.isNaN(this.duration) ? ["error"] : LOADED_EVENTS) this.#send(type);
      });
    }
    /** @param {boolean} paused */
    setPaused(paused) {
      if (paused === this.paused) return;
      const position = this.ended ? 0 : this.currentTime;
      this.paused = paused;
      this.seek(position);
      this.#clock.setTimer(() => (paused ? ["pause"] : ["play", "playing"]).forEach((type) => this.#send(type)));
    }
    /** @param {number} position */
    seek(position) {
      this.#position = position;
      this.#positionTime = this.#clock.now();
      this.ended = false;
      this.#clock.clearTimer(this.#endTimer);
      if (this.paused || !Number.isFinite(this.duration)) return;
      this.#endTimer = this.#clock.setTimer(() => this.#end(), (this.duration - position) * 1e3);
    }
    #end() {
      if (this.#element.loop) return this.seek(0);
      this.#position = this.duration;
      this.paused = this.ended = true;
      this.#send("ended");
    }
    /** @param {string} type */
    #send(type) {
      this.#element.dispatchEvent(new Event(type));
    }
  };
  function hookMedia(clock, loads, level, isAudible) {
    const durationOf = durationFinder(level);
    const { prototype } = HTMLMediaElement;
    const playbacks = /* @__PURE__ */ new WeakMap();
    const stopRealEvents = listenFirst(HTMLMediaElement, REAL_EVENTS, stopIfReal);
    function playbackOf(element) {
      let playback = playbacks.get(element);
      if (!playback) {
        playbacks.set(element, playback = new Playback(element, clock));
        stopRealEvents(element);
      }
      return playback;
    }
    const loadOnce = (element) => playbackOf(element).hasBegunLoading || playbackOf(element).load(loads, durationOf);
    function loadAfresh(element) {
      const playback = playbackOf(element);
      playback.paused = true;
      playback.seek(0);
      playback.load(loads, durationOf);
    }
    for (const type of REAL_EVENTS) {
      addEventListener(type, (event) => event.target instanceof HTMLMediaElement && stopIfReal(event), true);
    }
    for (
      const name of
      /** @type {const} */
      ["duration", "paused", "ended", "readyState"]
    ) {
      replaceProperty(prototype, name, function() {
        return playbackOf(this)[name];
      });
    }
    const realTime = accessorsOf(prototype, "currentTime");
    replaceProperty(
      prototype,
      "currentTime",
      function() {
        return playbackOf(this).currentTime;
      },
      function(seconds) {
        realTime.set.call(this, seconds);
        playbackOf(this).seek(Number(seconds));
      }
    );
    wrapMethod(prototype, "play", function(original) {
      if (isAudible) original().catch(() => {
      });
      loadOnce(this);
      playbackOf(this).setPaused(false);
      return Promise.resolve();
    });
    wrapMethod(prototype, "pause", function(original) {
      original();
      playbackOf(this).setPaused(true);
    });
    wrapMethod(prototype, "load", function(original) {
      original();
      loadAfresh(this);
    });
    hookSource(HTMLMediaElement, (element, _, set) => {
      set();
      loadAfresh(element);
    });
    globalThis.Audio = new Proxy(RealAudio, {
      construct: (type, [src], newTarget) => Object.assign(Reflect.construct(type, [], newTarget), src && { src })
    });
    const inMarkup = () => [...document.querySelectorAll("audio"), ...document.querySelectorAll("video")];
    loads.add(Promise.resolve(), () => inMarkup().forEach(loadOnce));
  }
  function hookWebAudio(clock, loads) {
    wrapMethod(BaseAudioContext.prototype, "decodeAudioData", (original, data, onDecoded, onError) => {
      const decoded = loads.hold(original(data));
      decoded.then(onDecoded, onError ?? (() => {
      }));
      return decoded;
    });
    for (const name of ["resume", "suspend"]) {
      wrapMethod(AudioContext.prototype, name, async (original) => void original().catch(() => {
      }));
    }
    wrapMethod(BaseAudioContext.prototype, "createBufferSource", (create) => {
      const source = create();
      let endTimer = 0;
      function endAfter(seconds) {
        clock.clearTimer(endTimer);
        endTimer = clock.setTimer(() => source.dispatchEvent(new Event("ended")), Math.round(seconds * 100) * 10);
      }
      source.addEventListener("ended", stopIfReal);
      wrapMethod(source, "start", (start, when, offset = 0, duration) => {
        start(when, offset, duration);
        if (!source.loop) endAfter(duration ?? (source.buffer?.duration ?? 0) - offset);
      });
      wrapMethod(source, "stop", (stop2, when) => {
        stop2(when);
        if (!when) endAfter(0);
      });
      return source;
    });
  }

  // src/page/adapter/scripts.js
  var realFetch = fetch.bind(window);
  var realText = Response.prototype.text;
  var classicScripts = () => [...document.scripts].filter(({ type, src }) => type !== "module" && !/tickscope\.js/.test(src));
  async function textAt(url) {
    if (location.protocol === "file:" || new URL(url).origin !== location.origin) return "";
    return realFetch(url).then(
      (response) => realText.call(response),
      () => ""
    );
  }
  var sourceOf2 = async ({ src, text }) => src ? textAt(src) : text;

  // src/page/adapter/declared-names.js
  var DECLARED = /(?<=(?:\blet\s|\bconst\s|,)\s*)[A-Za-z_$][\w$]*(?=\s*[=,;\n])/g;
  var MENTIONED = /(?<![.\w$])[A-Za-z_$][\w$]*/g;
  var namesIn = (source) => [...new Set(source.match(MENTIONED))];
  function functionSources() {
    const values = Object.keys(window).map((name) => readField(window, name));
    return values.filter((value) => typeof value === "function").map((value) => Function.prototype.toString.call(value));
  }
  async function declaredNames() {
    const names = [
      ...(await Promise.all(classicScripts().map(sourceOf2))).flatMap((source) => source.match(DECLARED) ?? []),
      ...functionSources().flatMap(namesIn)
    ];
    return [...new Set(names)].sort();
  }

  // src/page/adapter/keyboard.js
  var REPEAT_DELAY = 500;
  var REPEAT_PERIOD = 33;
  var ENTER_CHARACTER = 13;
  var isPrintable = (key2) => key2.plain.length === 1;
  var isModifier = (key2) => /^(Shift|Control|Alt|Super|CapsLock)/.test(key2.name);
  function modifiersOf(held) {
    const isDown = (name) => held.includes(`${name}Left`) || held.includes(`${name}Right`);
    return { shiftKey: isDown("Shift"), ctrlKey: isDown("Control"), altKey: isDown("Alt"), metaKey: isDown("Super") };
  }
  function withFields(event, fields) {
    for (const [name, value] of Object.entries(fields)) Object.defineProperty(event, name, { value, enumerable: true });
    return event;
  }
  var keyThatTypes = (character) => KEYS.find(({ plain: plain2, shifted }) => character === plain2 || character === shifted) ?? {
    ...{ name: character, code: "", keyCode: 0 },
    ...{ plain: character, shifted: character }
  };
  var Keyboard = class {
    /**
     * Each key that is down, with its `event.key`.
     * @type {Map<Key, string>}
     */
    #down = /* @__PURE__ */ new Map();
    /** @type {{ key: Key, due: number } | undefined} */
    #repeating;
    #clock;
    #canvas;
    /**
     * @param {Clock} clock
     * @param {() => HTMLCanvasElement | undefined} canvas
     */
    constructor(clock, canvas) {
      this.#clock = clock;
      this.#canvas = canvas;
    }
    /**
     * @param {Input} input
     * @returns {Generator<() => void>}
     */
    *events({ keys, text }) {
      for (const key2 of this.#down.keys()) if (!keys.includes(key2.name)) yield () => this.#release(key2);
      const pressed = keys.length > 0 ? KEYS.filter((key2) => keys.includes(key2.name) && !this.#down.has(key2)) : [];
      const typed = [...text];
      const printable = pressed.filter(isPrintable);
      const layoutsOwn = printable.length === 1 ? typed[0] : void 0;
      const { shiftKey } = modifiersOf(keys);
      for (const key2 of pressed) {
        yield () => this.#press(key2, isPrintable(key2) && layoutsOwn || (shiftKey ? key2.shifted : key2.plain));
      }
      for (const character of typed.slice(printable.length)) {
        const key2 = keyThatTypes(character);
        yield () => this.#press(key2, character);
        yield () => this.#release(key2);
      }
      const repeating = this.#repeating;
      if (repeating && repeating.due <= this.#clock.now()) {
        repeating.due = this.#clock.now() + REPEAT_PERIOD;
        yield () => this.#strike(repeating.key, true);
      }
    }
    /** @type {(key: Key, value: string) => void} */
    #press(key2, value) {
      this.#down.set(key2, value);
      if (!isModifier(key2)) this.#repeating = { key: key2, due: this.#clock.now() + REPEAT_DELAY };
      this.#strike(key2, false);
    }
    /** @type {(key: Key, repeat: boolean) => void} */
    #strike(key2, repeat) {
      const value = this.#down.get(key2) ?? key2.plain;
      const { ctrlKey, metaKey } = this.#modifiers();
      if (!this.#send("keydown", key2, { key: value, repeat }) || ctrlKey || metaKey) return;
      if (value !== "Enter" && [...value].length > 1) return;
      const charCode = value === "Enter" ? ENTER_CHARACTER : value.charCodeAt(0);
      const isWanted = this.#send("keypress", key2, { key: value, repeat, charCode, keyCode: charCode, which: charCode });
      if (!isWanted || value !== "Enter") return;
      const focused = document.activeElement;
      if (focused instanceof HTMLButtonElement) focused.click();
      else if (focused instanceof HTMLInputElement) focused.form?.requestSubmit();
    }
    /** @param {Key} key */
    #release(key2) {
      const value = this.#down.get(key2);
      this.#down.delete(key2);
      if (this.#repeating?.key === key2) this.#repeating = void 0;
      this.#send("keyup", key2, { key: value });
    }
    #modifiers() {
      return modifiersOf([...this.#down.keys()].map(({ name }) => name));
    }
    /** @type {(type: string, key: Key, fields: object) => boolean} */
    #send(type, { code, keyCode }, fields) {
      const init = { bubbles: true, cancelable: true, composed: true, view: window, code, ...this.#modifiers() };
      const event = withFields(new KeyboardEvent(type, init), { keyCode, which: keyCode, charCode: 0, ...fields });
      return this.#target().dispatchEvent(event);
    }
    /** A canvas that can have the focus gets keys without being clicked first. */
    #target() {
      const focused = document.activeElement ?? document.documentElement;
      const canvas = focused === document.body ? this.#canvas() : void 0;
      return canvas?.isConnected && canvas.hasAttribute("tabindex") ? canvas : focused;
    }
  };

  // src/page/adapter/loads.js
  var MAX_ROUNDS = 200;
  var Loads = class {
    /** @type {Load[]} */
    #queue = [];
    #copy;
    /** @param {AdaptedCopy} copy */
    constructor(copy) {
      this.#copy = copy;
    }
    /** @type {(arrival: Promise<unknown>, deliver: () => unknown) => void} */
    add(arrival, deliver) {
      this.#queue.push({ arrival, deliver });
    }
    /**
     * A promise that settles as `real` did, but in its turn.
     * @type {<Result>(real: Promise<Result>) => Promise<Result>}
     */
    hold(real2) {
      return new Promise((resolve, reject) => this.add(Promise.allSettled([real2]), () => real2.then(resolve, reject)));
    }
    async arrivals() {
      for (const { arrival } of this.#queue) await arrival;
    }
    async deliver() {
      for (const { arrival, deliver } of this.#queue.splice(0)) {
        await arrival;
        let delivery;
        await this.#copy.run(() => delivery = deliver());
        await delivery;
      }
    }
    async finish() {
      for (let round2 = 0; round2 < MAX_ROUNDS && this.#queue.length > 0; round2++) await this.deliver();
      await this.arrivals();
    }
  };

  // src/page/adapter/mouse.js
  var DOUBLE_CLICK_MILLISECONDS = 400;
  var LEGACY_WHEEL_NOTCH = 120;
  var FOCUSABLE = "a[href], button, input, select, textarea, [tabindex]";
  var withAncestors = (element) => element ? [element, ...withAncestors(element.parentElement)] : [];
  var Mouse = class {
    /** @type {Point | null} */
    #pointer = null;
    #client = [0, 0];
    #buttons = 0;
    #modifiers = {};
    /** @type {Element | null} */
    #hovered = null;
    /** @type {Element | null} */
    #pressed = null;
    #lastClickTime = -Infinity;
    #clock;
    #toClient;
    /**
     * @param {Clock} clock
     * @param {(pixel: Point) => Point} toClient
     */
    constructor(clock, toClient) {
      this.#clock = clock;
      this.#toClient = toClient;
    }
    /**
     * @param {Input} input
     * @returns {Generator<() => void>}
     */
    *events({ pointer, motion, wheel, keys }) {
      this.#modifiers = modifiersOf(keys);
      const hasMoved = String(pointer) !== String(this.#pointer) || motion.some(Boolean);
      this.#pointer = pointer;
      if (hasMoved) yield () => this.#move(motion);
      for (const [button, name] of MOUSE_BUTTONS.entries()) {
        const wasDown = (this.#buttons & BUTTON_BITS[button]) !== 0;
        if (keys.includes(name) !== wasDown) yield () => wasDown ? this.#release(button) : this.#press(button);
      }
      if (wheel.some(Boolean)) yield () => this.#turn(wheel);
    }
    /** Finds what is under the pointer now, since the page may have changed under a still one. */
    #locate() {
      if (document.pointerLockElement) return document.pointerLockElement;
      if (!this.#pointer) return this.#hovered ?? document.documentElement;
      const [x, y] = this.#toClient(this.#pointer);
      const shift = (at, size) => at < 0 || at >= size ? at - size / 2 : 0;
      if (!this.#buttons) scrollBy({ left: shift(x, innerWidth), top: shift(y, innerHeight), behavior: "instant" });
      this.#client = this.#toClient(this.#pointer).map(Math.round);
      return document.elementFromPoint(this.#client[0], this.#client[1]) ?? document.documentElement;
    }
    /** @param {Element | null} target */
    #hover(target) {
      const previous = this.#hovered;
      if (target === previous) return;
      this.#hovered = target;
      const [before, after] = [withAncestors(previous), withAncestors(target)];
      if (previous) this.#sendBoth(previous, "out", { relatedTarget: target });
      for (const left of before) if (!after.includes(left)) this.#sendBoth(left, "leave", { bubbles: false });
      if (target) this.#sendBoth(target, "over", { relatedTarget: previous });
      for (const entered of after.reverse()) {
        if (!before.includes(entered)) this.#sendBoth(entered, "enter", { bubbles: false });
      }
    }
    /** @param {Point} motion */
    #move(motion) {
      if (!this.#pointer && !motion.some(Boolean)) return this.#hover(null);
      const [oldX, oldY] = this.#client;
      const wasOver = this.#hovered !== null;
      const target = this.#locate();
      const travel = wasOver ? [this.#client[0] - oldX, this.#client[1] - oldY] : [0, 0];
      const [movementX, movementY] = motion.some(Boolean) ? motion : travel;
      this.#hover(target);
      this.#sendBoth(target, "move", { movementX, movementY });
    }
    /** @param {number} button */
    #press(button) {
      const target = this.#pressed = this.#locate();
      this.#buttons |= BUTTON_BITS[button];
      if (this.#sendBoth(target, "down", { button, detail: 1 })) {
        const focusable = target.closest(FOCUSABLE);
        if (focusable instanceof HTMLElement) focusable.focus({ preventScroll: true });
        else if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
      }
      if (MOUSE_BUTTONS[button] === "RightClick") this.#send(target, MouseEvent, "contextmenu", { button });
    }
    /** @param {number} button */
    #release(button) {
      const target = this.#locate();
      this.#buttons &= ~BUTTON_BITS[button];
      this.#sendBoth(target, "up", { button, detail: 1 });
      const clicked = withAncestors(this.#pressed).find((element) => element.contains(target));
      if (!clicked || clicked.closest(":disabled")) return;
      if (button !== 0) return void this.#send(clicked, MouseEvent, "auxclick", { button, detail: 1 });
      const isDouble = this.#clock.now() - this.#lastClickTime < DOUBLE_CLICK_MILLISECONDS;
      this.#lastClickTime = isDouble ? -Infinity : this.#clock.now();
      this.#send(clicked, MouseEvent, "click", { detail: isDouble ? 2 : 1 });
      if (isDouble) this.#send(clicked, MouseEvent, "dblclick", { detail: 2 });
    }
    /** @param {Point} lines */
    #turn([x, y]) {
      const target = this.#locate();
      const deltas = { deltaX: 0 - x * PIXELS_PER_WHEEL_LINE, deltaY: 0 - y * PIXELS_PER_WHEEL_LINE };
      const event = new WheelEvent("wheel", this.#init(deltas));
      target.dispatchEvent(withFields(event, { wheelDelta: (y || x) * LEGACY_WHEEL_NOTCH }));
    }
    /** @type {(target: Element, action: string, fields: object) => boolean} */
    #sendBoth(target, action, fields) {
      const pointer = { pointerId: 1, pointerType: "mouse", isPrimary: true, pressure: this.#buttons ? 0.5 : 0 };
      this.#send(target, PointerEvent, `pointer${action}`, { ...pointer, button: -1, ...fields });
      return this.#send(target, MouseEvent, `mouse${action}`, fields);
    }
    /** @type {(target: Element, Kind: typeof MouseEvent, type: string, fields: object) => boolean} */
    #send(target, Kind, type, fields) {
      return target.dispatchEvent(new Kind(type, this.#init(fields)));
    }
    /** @param {object} fields */
    #init(fields) {
      const [x, y] = this.#client;
      const place = { clientX: x, clientY: y, screenX: x, screenY: y };
      const spread = { bubbles: true, cancelable: true, composed: true, view: window };
      return { ...spread, ...place, ...this.#modifiers, buttons: this.#buttons, ...fields };
    }
  };

  // src/page/adapter/shield.js
  var words = (text) => text.trim().split(/\s+/);
  var STOPPED = words(`
  keydown keypress keyup click auxclick dblclick contextmenu wheel
  mousedown mousemove mouseup mouseover mouseout mouseenter mouseleave
  pointerdown pointermove pointerup pointerover pointerout pointerenter pointerleave pointercancel pointerrawupdate
  touchstart touchmove touchend touchcancel dragstart
  focus blur focusin focusout visibilitychange webkitvisibilitychange pageshow resize scroll orientationchange
  animationend transitionend fullscreenchange fullscreenerror pointerlockchange pointerlockerror
  deviceorientation devicemotion gamepadconnected gamepaddisconnected online offline storage
`);
  function isForTheGameAlone(event) {
    const { type, target } = event;
    if (event instanceof KeyboardEvent) {
      if (event.ctrlKey || event.metaKey || event.altKey || /^F\d/.test(event.code)) return false;
      return !isFormField(target) || event.key === "Tab" || event.key === "Enter" && target.type !== "textarea";
    }
    if (["mousedown", "click", "auxclick"].includes(type)) {
      return !isFormField(target) && !(target instanceof HTMLOptionElement);
    }
    return ["wheel", "contextmenu", "touchmove"].includes(type) && target instanceof HTMLCanvasElement;
  }
  function stop(event) {
    if (!event.isTrusted) return;
    event.stopImmediatePropagation();
    if (event.cancelable && isForTheGameAlone(event)) event.preventDefault();
  }
  function shieldFromRealEvents() {
    addEventListener("mousedown", (event) => event.isTrusted && window.focus(), true);
    for (const type of STOPPED) addEventListener(type, stop, { capture: true, passive: false });
    for (const type of ["input", "change"]) {
      addEventListener(type, (event) => isFormField(event.target) && stop(event), true);
    }
  }

  // src/page/adapter/storage.js
  function virtualStorage(initial, real2) {
    const items = new Map(Object.entries(initial).map(([key2, value]) => [key2, String(value)]));
    const known = /* @__PURE__ */ new Set();
    function read2(key2) {
      const value = known.has(key2) ? null : real2?.getItem(key2) ?? null;
      known.add(key2);
      if (value !== null) {
        items.set(key2, value);
        setField(initial, key2, value);
      }
      return items.get(key2);
    }
    function keys() {
      Object.keys(real2 ?? {}).forEach(read2);
      return [...items.keys()].sort();
    }
    const methods = {
      getItem: (key2) => read2(String(key2)) ?? null,
      /** @type {(key: unknown, value: unknown) => void} */
      setItem(key2, value) {
        real2?.setItem(String(key2), String(value));
        known.add(String(key2));
        items.set(String(key2), String(value));
      },
      /** @param {unknown} key */
      removeItem(key2) {
        real2?.removeItem(String(key2));
        items.delete(String(key2));
      },
      clear() {
        real2?.clear();
        items.clear();
      },
      key: (index) => keys()[index] ?? null,
      get length() {
        return keys().length;
      },
      [Symbol.toStringTag]: "Storage"
    };
    return new Proxy(Object.create(methods), {
      get: (_, key2) => key2 in methods || typeof key2 === "symbol" ? Reflect.get(methods, key2) : read2(key2),
      set: (_, key2, value) => (methods.setItem(key2, value), true),
      deleteProperty: (_, key2) => (methods.removeItem(key2), true),
      has: (_, key2) => key2 in methods || read2(String(key2)) !== void 0,
      ownKeys: keys,
      getOwnPropertyDescriptor(_, key2) {
        const value = read2(String(key2));
        return value === void 0 ? void 0 : { value, enumerable: true, writable: true, configurable: true };
      }
    });
  }
  function realStorage(name) {
    try {
      return window[name];
    } catch {
      return void 0;
    }
  }
  function nameAndValue(text) {
    const [name, ...value] = text.split("=");
    return (
      /** @type {[string, string]} */
      [name.trim(), value.join("=").trim()]
    );
  }
  function hookCookies(level, isReal) {
    const real2 = accessorsOf(Document.prototype, "cookie");
    let jar;
    function openJar() {
      if (!jar && isReal) level.cookies = real2.get.call(document);
      return jar ??= new Map(level.cookies.split(";").filter(Boolean).map(nameAndValue));
    }
    function write(cookie) {
      const [[name, value], ...attributes] = String(cookie).split(";").map(nameAndValue);
      const { expires, "max-age": maxAge } = Object.fromEntries(
        attributes.map(([key2, text]) => [key2.toLowerCase(), text])
      );
      if (Number(maxAge) <= 0 || Date.parse(expires) <= Date.now()) openJar().delete(name);
      else openJar().set(name, value);
      if (isReal) real2.set.call(document, cookie);
    }
    replaceProperty(document, "cookie", () => [...openJar()].map((pair) => pair.join("=")).join("; "), write);
  }
  function hookStorage(level, isReal) {
    for (
      const name of
      /** @type {const} */
      ["localStorage", "sessionStorage"]
    ) {
      const storage = virtualStorage(level[name], isReal ? realStorage(name) : void 0);
      replaceProperty(window, name, () => storage);
    }
    hookCookies(level, isReal);
  }

  // src/page/adapter/variable-watcher.js
  var globalEval = eval;
  var recompiled = /* @__PURE__ */ new Map();
  var countLines = (text) => text.split("\n").length - 1;
  function evaluate(code) {
    try {
      return globalEval(code);
    } catch {
      return void 0;
    }
  }
  async function readScripts() {
    const page = (await textAt(location.href)).replaceAll("\r\n", "\n");
    const scripts = classicScripts().map(async (script) => {
      const text = await sourceOf2(script);
      if (script.src) return [{ url: script.src, text, linesBefore: 0 }];
      const start = page.indexOf(text);
      return start < 0 ? [] : [{ url: location.href, text, linesBefore: countLines(page.slice(0, start)) }];
    });
    return (await Promise.all(scripts)).flat();
  }
  function findAtTopLevel(declared, scripts) {
    const text = Function.prototype.toString.call(declared);
    for (const script of scripts) {
      const start = script.text.indexOf(text);
      if (start >= 0 && evaluate(`(function () {${script.text.slice(0, start)}
function end() {}})`)) {
        return { script, start };
      }
    }
  }
  function compile(code, { url, text, linesBefore }, start, scope, isStrict) {
    const padding = "\n".repeat(linesBefore + countLines(text.slice(0, start)));
    const body = `${isStrict ? '"use strict";' : ""} return (${padding}${code});`;
    return evaluate(`(function () { with (this) return (() => {${body}})(); })
//# sourceURL=${url}`)?.call(scope);
  }
  function recompileFunction(name, declared, scripts, scope) {
    const place = findAtTopLevel(declared, scripts);
    if (!place) return;
    const isStrict = /^(\s|\/\/.*\n|\/\*[^]*?\*\/)*["']use strict["']/.test(place.script.text);
    const copy = compile(String(declared), place.script, place.start, scope, isStrict);
    if (!copy) return;
    Object.assign(copy, declared).prototype = declared.prototype;
    recompiled.set(declared, copy);
    evaluate(`(function () { ${name} = this; })`).call(copy);
  }
  function recompileMethods(declared, scripts, scope, assigns) {
    const place = findAtTopLevel(declared, scripts);
    if (!place) return;
    for (const [key2, { value }] of Object.entries(Object.getOwnPropertyDescriptors(declared.prototype))) {
      if (key2 === "constructor" || typeof value !== "function" || !assigns.test(String(value))) continue;
      const offset = String(declared).indexOf(String(value));
      const home = offset >= 0 && compile(`{${value}}`, place.script, place.start + offset, scope, true);
      if (home) declared.prototype[key2] = Object.setPrototypeOf(home, Object.getPrototypeOf(declared.prototype))[key2];
    }
  }
  function isGlobalVariable(name) {
    const read2 = evaluate(`"use strict"; ({ ${name} })`);
    return read2 !== void 0 && typeof read2[name] !== "function";
  }
  var variableWatcher = (view) => ({
    blindSpot: "In a page, a global variable is seen only where a top-level `function` or a class's method assigns it, and not as an event listener. Other variables, private fields, `delete`, `length =` and typed arrays' elements are not.",
    async begin(writes, setters, [first]) {
      const mentioned = namesIn(`${view ?? ""} ${first}`).filter(isGlobalVariable);
      setters.add(mentioned.map(evaluate));
      const names = mentioned.includes(String(first)) && !String(view).includes(`${first}:`) ? [String(first)] : mentioned;
      if (names.length === 0) return;
      const scope = /* @__PURE__ */ Object.create(null);
      for (const name of names) {
        const assign = evaluate(`(function () { ${name} = arguments[0]; })`);
        Object.defineProperty(scope, name, {
          get: evaluate(`() => ${name}`),
          set(value) {
            writes.write(() => assign(value));
            setters.add([value]);
          }
        });
      }
      const anyName = `(?<![.\\w$])(${names.join("|").replaceAll("$", "\\$")})(?![\\w$])`;
      const assigns = new RegExp(
        `${anyName}\\s*([-+*/%&|^?<>]*=(?!=)|\\+\\+|--|[,\\w\\s]*[\\]}]\\s*=(?!=))|(\\+\\+|--)\\s*${anyName}`
      );
      const scripts = await readScripts();
      const declarations = scripts.flatMap(
        ({ text }) => text.match(/(?<=\b(function\*?|class)\s+)[A-Za-z_$][\w$]*/g) ?? []
      );
      for (const name of new Set(declarations)) {
        const declared = evaluate(name);
        if (typeof declared !== "function" || !assigns.test(String(declared))) continue;
        if (String(declared).startsWith("class")) recompileMethods(declared, scripts, scope, assigns);
        else recompileFunction(name, declared, scripts, scope);
      }
    }
  });

  // src/page/adapter/window.js
  var call = (callback, args) => (recompiled.get(callback) ?? callback).apply(window, args);
  function hookTimers(clock) {
    const setter = (repeats) => (handler, delay, ...args) => {
      const run = typeof handler === "function" ? () => call(handler, args) : () => window.eval(handler);
      return clock.setTimer(run, delay, repeats);
    };
    const clear = clock.clearTimer.bind(clock);
    const request = (callback) => clock.requestFrame((time) => call(callback, [time]));
    const cancel = clock.cancelFrame.bind(clock);
    const idleDeadline = { didTimeout: true, timeRemaining: () => 0 };
    Object.assign(window, {
      setTimeout: setter(false),
      setInterval: setter(true),
      clearTimeout: clear,
      clearInterval: clear,
      requestAnimationFrame: request,
      webkitRequestAnimationFrame: request,
      mozRequestAnimationFrame: request,
      cancelAnimationFrame: cancel,
      webkitCancelAnimationFrame: cancel,
      mozCancelAnimationFrame: cancel,
      requestIdleCallback: (callback) => request(() => callback(idleDeadline)),
      cancelIdleCallback: cancel
    });
  }
  function hookSizeAndFocus(game) {
    for (const [axis, name] of ["Width", "Height"].entries()) {
      for (const edge of ["inner", "outer"]) replaceProperty(window, edge + name, () => game.level.window[axis]);
      for (const field of [name.toLowerCase(), `avail${name}`]) {
        replaceProperty(screen, field, () => game.level.screen[axis]);
      }
    }
    replaceProperty(window, "devicePixelRatio", () => game.level.pixelRatio);
    replaceProperty(document, "hidden", () => false);
    replaceProperty(document, "visibilityState", () => "visible");
    document.hasFocus = () => true;
    navigator.getGamepads = () => [];
  }
  function hookDialogs(game, { answers }, isReal) {
    let asked = 0;
    wrapMethod(window, "alert", (alert, message = "") => isReal ? alert(message) : game.log(`alert: ${message}`));
    for (const name of ["confirm", "prompt"]) {
      wrapMethod(window, name, (ask, message = "", suggestion = "") => {
        if (isReal) answers.push(ask(message, suggestion));
        const answer = asked < answers.length ? answers[asked++] : name === "confirm" || String(suggestion);
        game.log(`${name}: ${message}`, answer);
        return answer;
      });
    }
  }
  function hookPointerLock(clock, onRealUnlock) {
    const realLocked = accessorsOf(Document.prototype, "pointerLockElement");
    let locked = null;
    function lock(element) {
      if (element === locked) return;
      locked = element;
      clock.setTimer(() => document.dispatchEvent(new Event("pointerlockchange", { bubbles: true })));
    }
    replaceProperty(document, "pointerLockElement", () => locked);
    wrapMethod(Element.prototype, "requestPointerLock", async function(request) {
      if (onRealUnlock) request()?.catch(() => {
      });
      lock(this);
    });
    wrapMethod(document, "exitPointerLock", (exit) => {
      exit();
      lock(null);
    });
    wrapMethod(
      Element.prototype,
      "requestFullscreen",
      async (request) => void (onRealUnlock && request().catch(() => {
      }))
    );
    wrapMethod(document, "exitFullscreen", async (exit) => void exit().catch(() => {
    }));
    for (const name of ["setPointerCapture", "releasePointerCapture"]) wrapMethod(Element.prototype, name, () => {
    });
    addEventListener("keydown", (event) => !event.isTrusted && event.code === "Escape" && lock(null), true);
    addEventListener(
      "pointerlockchange",
      (event) => event.isTrusted && locked && !realLocked.get.call(document) && onRealUnlock?.(),
      true
    );
  }
  function hookNavigation(copy) {
    window.open = () => null;
    Reflect.get(window, "navigation")?.addEventListener("navigate", (event) => {
      if (event.destination.sameDocument) return;
      event.preventDefault();
      if (typeof event.downloadRequest === "string") return;
      copy.game.event("left_page");
      copy.hasLeft = true;
    });
  }
  function warnOfTheUncontrolled(game) {
    const warn = (name) => game.warnings.add(`The game uses ${name}, whose timing a replay cannot repeat.`);
    for (const name of ["Worker", "WebSocket", "EventSource"]) {
      const handler = { construct: (...args) => (warn(name), Reflect.construct(...args)) };
      Reflect.set(window, name, new Proxy(Reflect.get(window, name), handler));
    }
    wrapMethod(IDBFactory.prototype, "open", (open, ...args) => (warn("IndexedDB"), open(...args)));
  }

  // src/page/adapter/world.js
  function errorOf({ error, message, filename, lineno, colno }) {
    const thrown = error ?? new Error(message);
    if (thrown instanceof Error && !thrown.stack?.includes(filename)) {
      thrown.stack = `  at ${filename}:${lineno}:${colno}`;
    }
    return thrown;
  }
  function realLoadEvent() {
    return new Promise((resolve) => {
      function hold(event) {
        event.stopImmediatePropagation();
        resolve(true);
      }
      if (document.readyState === "complete") resolve(false);
      else addEventListener("load", hold, { once: true });
      for (const name of ["onload", "onresize", "onfocus", "onblur"]) {
        const handler = Reflect.get(window, name);
        Reflect.set(window, name, null);
        Reflect.set(window, name, handler);
      }
    });
  }
  var PageWorld = class {
    traits = { level: { json: BUILT_IN_LEVEL }, pointer: true, picture: true, reusable: true };
    #channel = new MessageChannel();
    /** @type {(() => void)[]} */
    #waitingForTask = [];
    /**
     * What edits of the level have left for the next tick.
     * @type {(() => void)[]}
     */
    #changes = [];
    #windowSize = "";
    #animations = new Animations();
    #copy;
    #hasView;
    #real;
    #picture;
    #loads;
    #devices;
    /**
     * @param {AdaptedCopy} copy
     * @param {AdapterOptions<any>} options
     * @param {RealPlay} [real]
     */
    constructor(copy, options, real2) {
      this.#copy = copy;
      this.#hasView = Boolean(options.view);
      this.#real = real2;
      this.#picture = new PagePicture(options.canvas);
      this.#loads = new Loads(copy);
      this.#devices = [
        new Keyboard(copy.clock, () => this.#picture.canvas()),
        new Mouse(copy.clock, (pixel) => this.#picture.surface().toClient(pixel))
      ];
      this.#channel.port1.onmessage = () => this.#waitingForTask.shift()?.();
    }
    install() {
      const copy = this.#copy;
      const { clock, game } = copy;
      const isReal = this.#real !== void 0;
      const level = this.#real?.level ?? game.level;
      this.#windowSize = String(level.window);
      hookTimers(clock);
      hookSizeAndFocus(game);
      hookDialogs(game, level, isReal);
      hookPointerLock(clock, this.#real?.onPointerUnlocked);
      warnOfTheUncontrolled(game);
      if (!isReal) hookNavigation(copy);
      hookResources(this.#loads);
      hookMedia(clock, this.#loads, level, isReal);
      hookWebAudio(clock, this.#loads);
      hookStorage(level, isReal);
      keepWebGlPixels();
      renameLegacyEvents();
      shieldFromRealEvents();
      addEventListener("error", (event) => copy.noteUncaught(errorOf(event)));
      addEventListener("unhandledrejection", (event) => copy.noteUncaught(event.reason));
    }
    /** @returns {Promise<void>} */
    nextTask() {
      this.#channel.port2.postMessage(null);
      return new Promise((resolve) => this.#waitingForTask.push(resolve));
    }
    async load() {
      const copy = this.#copy;
      const wasHeld = await realLoadEvent();
      await this.finishLoads();
      if (wasHeld) await copy.run(() => dispatchEvent(new Event("load")));
      await this.finishLoads();
      if (this.#hasView) return;
      const globals = copy.globals.addLexical(copy.game.level.globals ?? await declaredNames());
      if (this.#real) this.#real.level.globals = globals;
    }
    finishLoads() {
      return this.#loads.finish();
    }
    /** @param {Input} input */
    async beginTick(input) {
      await this.#loads.deliver();
      await this.#runEach(this.#changes.splice(0));
      for (const device of this.#devices) await this.#runEach(device.events(input));
    }
    async endTick() {
      await this.#runEach(this.#animations.advanceTo(this.#copy.clock.now()));
      await this.#loads.arrivals();
    }
    levelChanged() {
      const { window: size, field } = this.#copy.game.level;
      if (field) this.#changes.push(() => changeField(field));
      if (String(size) === this.#windowSize) return;
      this.#windowSize = String(size);
      if (!this.#real) resizeFrame(
        /** @type {HTMLElement} */
        frameElement,
        size
      );
      this.#changes.push(() => dispatchEvent(new Event("resize")));
    }
    draw() {
      return this.#picture.draw();
    }
    /** @param {Iterable<() => void>} callbacks */
    async #runEach(callbacks) {
      for (const callback of callbacks) await this.#copy.run(callback);
    }
  };

  // src/page/adapter/real-play.js
  var realRequestFrame = requestAnimationFrame.bind(window);
  function realWindowProperty(name) {
    const get = Object.getOwnPropertyDescriptor(window, name)?.get;
    return () => get?.call(window);
  }
  var realWindowSize = [realWindowProperty("innerWidth"), realWindowProperty("innerHeight")];
  var levelData = (level) => ({
    get json() {
      return viewOf(level).value;
    }
  });
  function playAdapted(options) {
    const level = realLevel();
    const controls = new Controls();
    const changedFields = /* @__PURE__ */ new Map();
    addEventListener(
      "input",
      ({ isTrusted, target }) => {
        if (isTrusted && isFormField(target) && target.type !== "password") changedFields.set(target, target.value);
      },
      true
    );
    const real2 = { level, onPointerUnlocked: () => controls.tap("Escape") };
    const copy = new AdaptedCopy(options, (copy2) => new PageWorld(copy2, options, real2));
    const picture = new PagePicture(options.canvas);
    const recorder = new Recorder(copy, recordingDownloads(), options);
    const editLevel = (change) => recorder.edit({ level: levelData({ ...level, window: copy.game.level.window, ...change }) });
    function recordSurroundings() {
      const size = realWindowSize.map((read2) => read2());
      if (String(size) !== String(copy.game.level.window)) editLevel({ window: size });
      for (const [field, value] of changedFields) editLevel({ field: [formFields().indexOf(field), value] });
      changedFields.clear();
    }
    async function tick(dt) {
      recordSurroundings();
      await recorder.step([{ ...controls.take((client) => picture.surface().toPixels(client)), dt }]);
    }
    async function loop() {
      await recorder.start({ level: levelData(level) }).catch(console.error);
      const dueTicks = pacer(options.rate);
      for (; ; ) {
        for (const dt of dueTicks(await new Promise(realRequestFrame))) await tick(dt).catch(console.error);
      }
    }
    loop();
    return copy.game;
  }

  // src/page/adapter/adapt.js
  function adapt(options) {
    checkOptions("adapt", options, ["start", "ready", "ignoredErrors", "canvas"], []);
    const host = hostOfThisFrame();
    if (!host && !isUnderDebugger()) return playAdapted(options);
    const copy = new AdaptedCopy(options, (copy2) => new PageWorld(copy2, options));
    const server = new Server({
      describe: () => copy.description,
      newCopy: () => copy,
      watcher: variableWatcher(options.view)
    });
    if (!host) return hostFrames(server, copy.description, typeof options.tuning === "function");
    catchConsole(() => copy.game);
    host(server);
    return copy.game;
  }

  // src/page/index.js
  setProjectFolder([location.protocol === "file:" ? new URL(".", location.href).href : `${location.origin}/`]);
  function serve(definition) {
    const description = describeDefinition("serve", definition);
    if (!isUnderDebugger()) return void play(definition, description);
    let game;
    catchConsole(() => game);
    const newCopy = () => {
      const copy = new DefinedCopy(definition, description);
      game = copy.game;
      return copy;
    };
    const server = new Server({ describe: () => description, newCopy });
    connect((message) => server.answer(message));
  }
  async function record(definition, options) {
    const recording = await startRecording(definition, recordingDownloads(), options);
    function onKey({ code, repeat }) {
      if (!repeat && keyName(code) === keyName(definition.reportKey ?? "F8")) recording.game.report();
    }
    addEventListener("keydown", onKey);
    return {
      ...recording,
      close() {
        removeEventListener("keydown", onKey);
        recording.close();
      }
    };
  }
  function trace(name = "run.jsonl") {
    const lines = [];
    return new Trace({ write: (line) => void lines.push(jsonLines([line])), close: () => download(name, lines) });
  }
  return __toCommonJS(index_exports);
})();
