// The adapter in a page.

/** @import * as api from "../../types.js" */
import { AdaptedCopy } from "../../core/adapted-copy.js";
import { checkOptions } from "../../core/description.js";
import { Server } from "../../core/server.js";
import { catchConsole, isUnderDebugger } from "../connect.js";
import { hostFrames, hostOfThisFrame } from "./frames.js";
import { playAdapted } from "./real-play.js";
import { variableWatcher } from "./variable-watcher.js";
import { PageWorld } from "./world.js";

/** @type {typeof api.adapt} */
export function adapt(options) {
  checkOptions("adapt", options, ["start", "ready", "ignoredErrors", "canvas"], []);
  const host = hostOfThisFrame();
  if (!host && !isUnderDebugger()) return playAdapted(options);

  const copy = new AdaptedCopy(options, (copy) => new PageWorld(copy, options));
  const server = new Server({
    describe: () => copy.description,
    newCopy: () => copy,
    watcher: variableWatcher(options.view),
  });
  if (!host) return hostFrames(server, copy.description, typeof options.tuning === "function");

  catchConsole(() => copy.game);
  host(server);
  return copy.game;
}
