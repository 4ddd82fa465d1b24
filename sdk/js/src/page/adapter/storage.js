// Storage and cookies. A replay reads them from the level, and real play adds to the level what the game reads.

/** @import { Level } from "./level.js" */
import { replaceProperty } from "../../core/hooks.js";
import { setField } from "../../core/values.js";
import { accessorsOf } from "./resources.js";

/** @type {(initial: Record<string, string>, real?: Storage) => object} */
function virtualStorage(initial, real) {
  const items = new Map(Object.entries(initial).map(([key, value]) => [key, String(value)]));
  const known = new Set();

  /** @param {string} key */
  function read(key) {
    const value = known.has(key) ? null : (real?.getItem(key) ?? null);
    known.add(key);
    if (value !== null) {
      items.set(key, value);
      setField(initial, key, value);
    }
    return items.get(key);
  }

  function keys() {
    Object.keys(real ?? {}).forEach(read);
    return [...items.keys()].sort();
  }

  const methods = {
    getItem: (/** @type {unknown} */ key) => read(String(key)) ?? null,
    /** @type {(key: unknown, value: unknown) => void} */
    setItem(key, value) {
      real?.setItem(String(key), String(value));
      known.add(String(key));
      items.set(String(key), String(value));
    },
    /** @param {unknown} key */
    removeItem(key) {
      real?.removeItem(String(key));
      items.delete(String(key));
    },
    clear() {
      real?.clear();
      items.clear();
    },
    key: (/** @type {number} */ index) => keys()[index] ?? null,
    get length() {
      return keys().length;
    },
    [Symbol.toStringTag]: "Storage",
  };

  return new Proxy(Object.create(methods), {
    get: (_, key) => (key in methods || typeof key === "symbol" ? Reflect.get(methods, key) : read(key)),
    set: (_, key, value) => (methods.setItem(key, value), true),
    deleteProperty: (_, key) => (methods.removeItem(key), true),
    has: (_, key) => key in methods || read(String(key)) !== undefined,
    ownKeys: keys,
    getOwnPropertyDescriptor(_, key) {
      const value = read(String(key));
      return value === undefined ? undefined : { value, enumerable: true, writable: true, configurable: true };
    },
  });
}

/** @param {"localStorage" | "sessionStorage"} name */
function realStorage(name) {
  try {
    return window[name];
  } catch {
    // The player has forbidden it.
    return undefined;
  }
}

/** @param {string} text */
function nameAndValue(text) {
  const [name, ...value] = text.split("=");
  return /** @type {[string, string]} */ ([name.trim(), value.join("=").trim()]);
}

/** @type {(level: Level, isReal: boolean) => void} */
function hookCookies(level, isReal) {
  const real = accessorsOf(Document.prototype, "cookie");
  /** @type {Map<string, string> | undefined} */
  let jar;

  function openJar() {
    if (!jar && isReal) level.cookies = real.get.call(document);
    return (jar ??= new Map(level.cookies.split(";").filter(Boolean).map(nameAndValue)));
  }

  /** @param {string} cookie */
  function write(cookie) {
    const [[name, value], ...attributes] = String(cookie).split(";").map(nameAndValue);
    const { expires, "max-age": maxAge } = Object.fromEntries(
      attributes.map(([key, text]) => [key.toLowerCase(), text]),
    );
    if (Number(maxAge) <= 0 || Date.parse(expires) <= Date.now()) openJar().delete(name);
    else openJar().set(name, value);
    if (isReal) real.set.call(document, cookie);
  }

  replaceProperty(document, "cookie", () => [...openJar()].map((pair) => pair.join("=")).join("; "), write);
}

/** @type {(level: Level, isReal: boolean) => void} */
export function hookStorage(level, isReal) {
  for (const name of /** @type {const} */ (["localStorage", "sessionStorage"])) {
    const storage = virtualStorage(level[name], isReal ? realStorage(name) : undefined);
    replaceProperty(window, name, () => storage);
  }
  hookCookies(level, isReal);
}
