// The connection to the debugger: messages over TCP, each after its length.

/** @import { Copy, Description } from "../core/wire.js" */
import { createConnection } from "node:net";
import { greeting, Server } from "../core/server.js";
import { debug } from "./debug.js";
import { statementWatcher } from "./watch.js";

const LENGTH_BYTES = 4;
const END_OF_TICK = "\x1e";

export const isUnderDebugger = () => Boolean(process.env.TICKSCOPE_CONNECT);

/** @param {AsyncIterable<Buffer>} socket */
async function* messages(socket) {
  let unread = Buffer.alloc(0);
  for await (const chunk of socket) {
    unread = Buffer.concat([unread, chunk]);
    while (unread.length >= LENGTH_BYTES) {
      const end = LENGTH_BYTES + unread.readUInt32LE();
      if (unread.length < end) break;
      yield unread.toString("utf8", LENGTH_BYTES, end);
      unread = unread.subarray(end);
    }
  }
}

/** @param {string} message */
function framed(message) {
  const length = Buffer.byteLength(message);
  const bytes = Buffer.allocUnsafe(LENGTH_BYTES + length);
  bytes.writeUInt32LE(length);
  bytes.write(message, LENGTH_BYTES);
  return bytes;
}

/** @param {Server} server */
async function converse(server) {
  const [port, token] = String(process.env.TICKSCOPE_CONNECT).split(":");
  const socket = createConnection({ host: "127.0.0.1", port: Number(port), noDelay: true });
  socket.write(framed(greeting(token)));
  for await (const message of messages(socket)) socket.write(framed(await server.answer(message)));
}

/**
 * Serves until the connection closes, and then exits, whatever timers the game has left.
 * @type {(description: Description, newCopy: () => Copy) => void}
 */
export function connect(description, newCopy) {
  const endOutput = () => void process.stdout.write(END_OF_TICK);
  converse(new Server({ describe: () => description, newCopy, endOutput, watcher: statementWatcher, debug })).then(
    () => process.exit(0),
    (error) => {
      console.error(`tickscope: the connection to the debugger failed: ${error.message}`);
      process.exit(1);
    },
  );
}
