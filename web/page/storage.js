// The program's own files, such as the journal of unsaved play, kept in the browser between visits.

/** @typedef {{ path: string, bytes: Uint8Array, modified: number }} StoredFile */

// Two viewers on one host have different games.
const PREFIX = `tickscope ${new URL("..", import.meta.url).pathname} `;

/** @type {Set<string>} */
const claimed = new Set();

/**
 * A journal that a tab is writing is not another's to recover. The browser ends the claim with the page.
 * @param {string} key
 */
function claim(key) {
  if (claimed.has(key) || !key.endsWith(".ticks")) return;
  claimed.add(key);
  navigator.locks?.request(key, { mode: "shared" }, () => new Promise(() => {}));
}

/**
 * Throws if the storage is full or refused.
 * @param {string} path
 * @param {Uint8Array} bytes
 */
export function store(path, bytes) {
  claim(PREFIX + path);
  localStorage.setItem(PREFIX + path, JSON.stringify({ modified: Date.now(), base64: bytes.toBase64() }));
}

/** @param {string} path */
export function forget(path) {
  localStorage.removeItem(PREFIX + path);
}

/** @returns {Promise<StoredFile[]>} */
export async function storedFiles() {
  try {
    const locks = (await navigator.locks?.query())?.held?.map((lock) => lock.name) ?? [];
    const own = Object.entries(localStorage).filter(([key]) => key.startsWith(PREFIX) && !locks.includes(key));
    return own.map(([key, text]) => {
      const { modified, base64 } = JSON.parse(text);
      return { path: key.slice(PREFIX.length), bytes: Uint8Array.fromBase64(base64), modified };
    });
  } catch (error) {
    // An embedded page may be refused storage. The program says so when it has something to keep.
    console.warn(error);
    return [];
  }
}
