const realFetch = fetch.bind(window);
const realText = Response.prototype.text;

/** A name that follows `let`, `const` or a comma, as a declared one does. */
const CANDIDATE = /(?:\blet\s|\bconst\s|,)\s*([A-Za-z_$][\w$]*)(?=\s*[=,;\n])/g;

/** @param {HTMLScriptElement} script */
async function sourceOf({ src, text }) {
  if (!src) return text;
  // From file:// a page may run a script, but not read it.
  if (location.protocol === "file:" || new URL(src).origin !== location.origin) return "";
  return realFetch(src).then(
    (response) => realText.call(response),
    () => "",
  );
}

/** Names that the page's classic scripts may have declared at their top. No API lists those. */
export async function declaredNames() {
  const scripts = [...document.scripts].filter(({ type, src }) => type !== "module" && !/tickscope\.js/.test(src));
  const sources = await Promise.all(scripts.map(sourceOf));
  const names = sources.flatMap((source) => [...source.matchAll(CANDIDATE)].map(([, name]) => name));
  return [...new Set(names)].sort();
}
