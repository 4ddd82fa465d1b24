// The connection to the debugger, by WebSocket.

/** @import { Game } from "../core/game.js" */
import { wrapMethod } from "../core/hooks.js";
import { greeting } from "../core/server.js";

/** It is read at once, since a game may change the fragment. */
const [, port, token] = /^#tickscope=(\d+):(.+)$/.exec(location.hash) ?? [];

export const isUnderDebugger = () => port !== undefined;

/** @param {(message: string) => Promise<string>} answer */
export function connect(answer) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}`);
  socket.onopen = () => socket.send(greeting(token));
  socket.onmessage = async ({ data }) => socket.send(await answer(data));
  socket.onclose = () => window.close();
}

/**
 * A page has no standard output, so what it prints goes to the tick's log instead.
 * @param {() => Game | undefined} currentGame
 */
export function catchConsole(currentGame) {
  for (const level of ["log", "info", "warn", "error", "debug"]) {
    wrapMethod(console, level, (_, ...parts) => currentGame()?.log(...parts));
  }
}
