import assert from "node:assert/strict";
import test from "node:test";
import { Clock } from "../src/core/clock.js";
import { pacer } from "../src/core/real-time.js";

function advance(clock, seconds) {
  for (const callback of clock.advance(seconds)) callback();
}

test("timers run in order at their own times, and then the frame", () => {
  const clock = new Clock();
  const seen = [];
  const note = (name) => () => seen.push(`${name} ${clock.now()}`);
  clock.requestFrame(() => clock.requestFrame(note("next frame")));
  clock.requestFrame(note("frame"));
  clock.setTimer(note("interval"), 8, true);
  clock.setTimer(note("timeout"), 8);
  clock.clearTimer(clock.setTimer(note("cleared"), 1));
  advance(clock, 0.02);
  assert.deepEqual(seen, ["interval 8", "timeout 8", "interval 16", "frame 20"]);
});

test("an interval of a frame runs once in every tick", () => {
  const clock = new Clock();
  let count = 0;
  clock.setTimer(() => count++, 1000 / 60, true);
  for (let tick = 1; tick <= 1000; tick++) {
    advance(clock, 1 / 60);
    assert.equal(count, tick);
  }
});

test("a chain of timers without delay lets the tick end", () => {
  const clock = new Clock();
  let count = 0;
  const loop = () => clock.setTimer(loop, 0 * count++);
  loop();
  advance(clock, 0.016);
  assert.equal(count, 10);
});

test("real frames become ticks", () => {
  assert.deepEqual([0, 20, 5000].map(pacer(undefined)), [[], [0.02], [0.25]]);
  assert.deepEqual(
    [0, 16, 34, 83].map(pacer(60)).map((due) => due.length),
    [0, 1, 1, 3],
  );
});
