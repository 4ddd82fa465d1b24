// The page has no threads, so the program's are tasks that take turns. These are their ways to wait.

/** @type {Set<() => void>} */
const waiting = new Set();
/** @type {(() => void)[]} */
const resting = [];

// Unlike a timer, a message is not delayed.
const channel = new MessageChannel();
channel.port1.onmessage = () => resting.shift()?.();

/** Has every waiting task look again. */
export function notify() {
  for (const wake of [...waiting]) wake();
}

/**
 * Until `notify`, or for this long.
 * @param {number | undefined} milliseconds
 * @returns {Promise<void>}
 */
export function wait(milliseconds) {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      waiting.delete(wake);
      resolve();
    };
    const timer = milliseconds === undefined ? undefined : setTimeout(wake, Math.ceil(milliseconds));
    waiting.add(wake);
  });
}

/**
 * Until the browser has had its turn.
 * @returns {Promise<void>}
 */
export function rest() {
  return new Promise((resolve) => {
    resting.push(resolve);
    channel.port2.postMessage(null);
  });
}
