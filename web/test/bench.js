// Prints what a search of an hour costs in the page and natively, and the longest that the page is held up by it.

import { writeFileSync } from "node:fs";
import { browse, host, scratch, tickscope } from "./harness.js";

const endings = [];
const run = { after: (ending) => endings.push(ending) };
const [{ origin }, viewer, path] = [await host(run), await browse(run), scratch(run)];
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
// Each reads a path that the others have not, so that none is answered from memory.
const CONDITIONS = ["x", "y", "vx", "vy", "coins"].map((field) => `player.${field} > 9999`);

const moves = ["right", "left", "right, jump", "left, jump", "up", "down"];
const script = Array.from({ length: 10_800 }, (_, index) => `10 ${moves[((index * index) >> 3) % moves.length]}\n`);
writeFileSync(path("inputs.txt"), script.join(""));
tickscope("run", "--inputs", path("inputs.txt"), "-o", path("hour.ticks"));
const native = CONDITIONS.map((condition) => {
  const began = performance.now();
  tickscope("find", path("hour.ticks"), condition);
  return performance.now() - began;
});

await viewer.page.goto(`${origin}/viewer/`);
await viewer.expect(/^Demo/);
await viewer.pick(path("hour.ticks"));
await viewer.expect(/^hour.ticks: tick 0 of 108000/);
await viewer.page.evaluate(() => {
  // Drawing by software is no part of it.
  const isOurs = (script) => script.invoker !== "FrameRequestCallback";
  const note = (list) =>
    globalThis.holds.push(...list.getEntries().flatMap((frame) => frame.scripts.filter(isOurs).map((s) => s.duration)));
  globalThis.holds = [0];
  new PerformanceObserver(note).observe({ type: "long-animation-frame" });
});
await viewer.expect(/^hour.ticks.*(?![^]*Working)$/, 600_000);
await viewer.press("F9");
const inPage = [];
for (const condition of CONDITIONS) {
  const began = performance.now();
  await viewer.page.keyboard.insertText(condition);
  await viewer.expect(/^Typed condition: 0 hits/);
  inPage.push(performance.now() - began);
  await viewer.press("Control+a");
  await viewer.press("Backspace");
}
const longest = await viewer.page.evaluate(() => Math.max(...globalThis.holds));
console.log(`find on an hour, natively: ${median(native).toFixed(0)} ms`);
console.log(`in the page: ${median(inPage).toFixed(0)} ms, ${(median(inPage) / median(native)).toFixed(1)}x`);
console.log(`the longest turn of background work, indexing included: ${longest.toFixed(0)} ms`);
for (const ending of endings) await ending();
