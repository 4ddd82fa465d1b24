// A page's scripts run before a connection can bring the seed. So under the debugger the page that it opened only
// keeps the connection, and each `create` loads that page again in a frame, whose adapter finds the request waiting.

/** @import { Server } from "../../core/server.js" */
/** @import { Description, Setup } from "../../core/wire.js" */
import { decode } from "../../core/values.js";
import { connect } from "../connect.js";
import { BUILT_IN_LEVEL } from "./level.js";

const HOST = Symbol.for("tickscope.host");

/** @type {(frame: HTMLElement, size: number[]) => void} */
export function resizeFrame(frame, [width, height]) {
  frame.style.cssText = `position: fixed; left: 0; top: 0; border: 0; width: ${width}px; height: ${height}px`;
}

/** @returns {((server: Server) => void) | undefined} */
export function hostOfThisFrame() {
  return Reflect.get(frameElement ?? {}, HOST);
}

/**
 * Resolves when the adapter in a new frame has answered the request.
 * @type {(request: { request: string, setup: Setup }) => Promise<{ server?: Server, created: string }>}
 */
function createInFrame(request) {
  const level = { ...BUILT_IN_LEVEL, ...decode(request.setup.level.json) };
  const frame = document.createElement("iframe");
  frame.src = Object.assign(new URL(location.href), { hash: "", search: level.query || location.search }).href;
  resizeFrame(frame, level.window);
  return new Promise((resolve) => {
    frame.onload = () => resolve({ created: JSON.stringify({ fault: { message: "the page did not call adapt()" } }) });
    Reflect.set(frame, HOST, (/** @type {Server} */ server) => {
      frame.onload = null;
      server.answer(JSON.stringify(request)).then((created) => resolve({ server, created }));
    });
    document.documentElement.replaceChildren(frame);
  });
}

/**
 * It throws, to keep the rest of the calling script from running here.
 * @param {Server} withoutFrame It answers until a game is created.
 * @param {Description} description
 * @param {boolean} mustLoadToDescribe
 * @returns {never}
 */
export function hostFrames(withoutFrame, description, mustLoadToDescribe) {
  window.stop();
  let server = withoutFrame;

  /** @param {{ request: string, setup: Setup }} request */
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
