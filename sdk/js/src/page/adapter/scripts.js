// The text of the page's classic scripts.

const realFetch = fetch.bind(window);
const realText = Response.prototype.text;

export const classicScripts = () =>
  [...document.scripts].filter(({ type, src }) => type !== "module" && !/tickscope\.js/.test(src));

/**
 * It is empty where the page may not read it.
 * @param {string} url
 */
export async function textAt(url) {
  if (location.protocol === "file:" || new URL(url).origin !== location.origin) return "";
  return realFetch(url).then(
    (response) => realText.call(response),
    () => "",
  );
}

/** @param {HTMLScriptElement} script */
export const sourceOf = async ({ src, text }) => (src ? textAt(src) : text);
