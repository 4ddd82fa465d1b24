// Puts the ways in which a page loads things under `Loads`.

/** @import { Loads } from "./loads.js" */
import { replaceProperty, wrapMethod } from "../../core/hooks.js";

/** @type {(owner: object, name: string) => { get(this: any): any, set(this: any, value: unknown): void }} */
export const accessorsOf = (owner, name) => /** @type {any} */ (Object.getOwnPropertyDescriptor(owner, name));

/**
 * Calls `onSet` in place of setting an element's `src`, whether as a property or as an attribute.
 * @type {(type: { prototype: object }, onSet: (element: any, url: string, set: () => void) => void) => void}
 */
export function hookSource({ prototype }, onSet) {
  const { get, set } = accessorsOf(prototype, "src");
  /** @type {(element: Element, url: string) => void} */
  const setSource = (element, url) =>
    element.ownerDocument === document ? onSet(element, url, () => set.call(element, url)) : set.call(element, url);
  replaceProperty(prototype, "src", get, function (url) {
    setSource(this, url);
  });
  wrapMethod(prototype, "setAttribute", function (original, name, value) {
    return name === "src" ? setSource(this, value) : original(name, value);
  });
}

/**
 * Gives a function that adds `listener` to an element. That is also done before the game adds one, so it is first.
 * @type {(type: { prototype: object }, events: string[], listener: EventListener) => (element: Element) => void}
 */
export function listenFirst({ prototype }, events, listener) {
  const { addEventListener } = EventTarget.prototype;
  /** @param {Element} element */
  const listen = (element) => events.forEach((event) => addEventListener.call(element, event, listener, true));
  wrapMethod(prototype, "addEventListener", function (original, ...args) {
    listen(this);
    original(...args);
  });
  return listen;
}

/** @param {Loads} loads */
function hookImages(loads) {
  const { prototype } = HTMLImageElement;
  const isComplete = accessorsOf(prototype, "complete").get;
  /**
   * Those whose load the game has not been told of.
   * @type {WeakMap<HTMLImageElement, (outcome?: string) => void>}
   */
  const loading = new WeakMap();
  const loadedUrls = new Set();

  /** @param {Event} event */
  function onOutcome(event) {
    const image = /** @type {HTMLImageElement} */ (event.target);
    if (!event.isTrusted || !loading.has(image)) return;
    event.stopImmediatePropagation();
    if (isComplete.call(image)) loading.get(image)?.(event.type);
  }

  const listen = listenFirst(HTMLImageElement, ["load", "error"], onOutcome);
  hookSource(HTMLImageElement, (image, _, set) => {
    loading.get(image)?.();
    /** @type {string | undefined} */
    let outcome;
    const arrival = new Promise((resolve) => loading.set(image, (type) => resolve((outcome = type))));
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
  wrapMethod(prototype, "removeAttribute", function (remove, name) {
    if (name === "src") loading.get(this)?.();
    remove(name);
  });

  // An image is known at once only if this page has had it before, whatever the browser has in its cache.
  for (const name of ["complete", "naturalWidth", "naturalHeight", "width", "height"]) {
    const { get } = accessorsOf(prototype, name);
    replaceProperty(prototype, name, function () {
      if (!loading.has(this) || loadedUrls.has(this.src) || this.hasAttribute(name)) return get.call(this);
      return name === "complete" ? false : 0;
    });
  }
}

/**
 * A script runs as soon as it arrives, so it is not even asked for until its turn.
 * @param {Loads} loads
 */
function hookScripts(loads) {
  const { get, set } = accessorsOf(HTMLScriptElement.prototype, "src");
  const waiting = new WeakMap();
  replaceProperty(
    HTMLScriptElement.prototype,
    "src",
    function () {
      return waiting.get(this) ?? get.call(this);
    },
    set,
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

/** @param {Loads} loads */
function hookRequests(loads) {
  const OUTCOMES = ["load", "error", "timeout"];
  globalThis.XMLHttpRequest = class extends XMLHttpRequest {
    #isAsync = true;
    /** @type {{ outcome?: ProgressEvent, arrive(value?: unknown): void } | undefined} */
    #pending;

    constructor() {
      super();
      for (const type of ["readystatechange", "progress", "loadend", ...OUTCOMES]) {
        this.addEventListener(type, (event) => this.#hold(/** @type {ProgressEvent} */ (event)));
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
      const arrival = new Promise((arrive) => (this.#pending = { arrive }));
      const sent = this.#pending;
      loads.add(arrival, () => this.#pending === sent && this.#deliver());
    }

    #forget() {
      this.#pending?.arrive();
      this.#pending = undefined;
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
      this.#pending = undefined;
      this.dispatchEvent(new Event("readystatechange"));
      for (const name of type === "load" ? ["progress", type, "loadend"] : [type, "loadend"]) {
        this.dispatchEvent(new ProgressEvent(name, { lengthComputable: loaded > 0, loaded, total: loaded }));
      }
    }
  };
}

/** @param {Loads} loads */
function hookPromises(loads) {
  /** @type {[object, string[]][]} */
  const methods = [
    [window, ["fetch", "createImageBitmap"]],
    [Response.prototype, ["arrayBuffer", "blob", "bytes", "json", "text"]],
    [Blob.prototype, ["arrayBuffer", "text"]],
    [ReadableStreamDefaultReader.prototype, ["read"]],
    [HTMLImageElement.prototype, ["decode"]],
    [FontFace.prototype, ["load"]],
    [document.fonts, ["load"]],
    [WebAssembly, ["compile", "instantiate", "compileStreaming", "instantiateStreaming"]],
  ];
  for (const [owner, names] of methods) {
    for (const name of names) wrapMethod(owner, name, (original, ...args) => loads.hold(original(...args)));
  }
}

/** @param {Loads} loads */
export function hookResources(loads) {
  hookImages(loads);
  hookScripts(loads);
  hookRequests(loads);
  hookPromises(loads);
  // Text would otherwise be measured in one font or another, as its own happened to arrive.
  loads.add(Promise.resolve(), () => document.fonts.forEach((face) => face.load().catch(() => {})));
}
