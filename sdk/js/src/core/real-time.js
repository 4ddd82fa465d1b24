// The real clock, taken before an adapter replaces it.

export const realNow = performance.now.bind(performance);

const realSetTimeout = setTimeout;

/** @type {(milliseconds: number) => Promise<void>} */
export const realSleep = (milliseconds) => new Promise((resolve) => realSetTimeout(resolve, milliseconds));

/** After a longer pause, such as a hidden tab's, the game goes on from where it was. */
const MAX_FRAME_SECONDS = 0.25;

/**
 * Gives a function that takes the time of a real frame, in milliseconds, and lists the lengths of the ticks that are
 * due. With a rate they are undefined, for they are all alike; without one, the frame is one tick.
 * @type {(rate: number | undefined) => (time: number) => (number | undefined)[]}
 */
export function pacer(rate) {
  /** @type {number | undefined} */
  let previous;
  // Starting from a half keeps a display of the same rate at one tick a frame, despite its jitter.
  let owed = 0.5;
  return (time) => {
    const seconds = Math.min((time - (previous ?? time)) / 1000, MAX_FRAME_SECONDS);
    previous = time;
    if (!rate) return seconds > 0 ? [seconds] : [];
    owed += seconds * rate;
    const due = Math.floor(owed);
    owed -= due;
    return Array(due).fill(undefined);
  };
}
