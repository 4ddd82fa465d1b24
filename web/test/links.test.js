import assert from "node:assert/strict";
import { copyFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";
import { ROOT, browse, host, scratch, tickscope } from "./harness.js";

const REPORT = "sample-sessions/reports/ladder-bug.ticks";
const link = (origin, ...words) => tickscope("link", "--viewer", `${origin}/viewer/`, ...words);

test("a link from the native program shows the bug, and nothing is uploaded", async (t) => {
  const [{ origin, asked }, viewer] = await Promise.all([host(t), browse(t)]);
  await viewer.page.goto(link(origin, REPORT, "--select", "player.y"));
  await viewer.expect(/^Still in this build: The player falls through the top of a ladder, at tick 232/);
  await viewer.expect(/tick 172 of 269/);

  await viewer.press("Shift+S");
  const y = tickscope("trace", REPORT, "player.y", "--from", "171", "--to", "171").split(",").at(-1);
  await viewer.expect(/tick 171 of/);
  const [, shown] = await viewer.expect(/^Selected: player.y is (.*)/);
  assert.ok(Math.abs(shown - y) < 0.001, `${shown} and ${y}`);

  await viewer.press("F9");
  await viewer.type("player.vy > 5");
  const { hits } = JSON.parse(tickscope("find", REPORT, "player.vy > 5", "--json"));
  await viewer.expect(new RegExp(`^Typed condition: ${hits.length} hits`));
  await viewer.press("Enter");
  await viewer.press("Escape");
  await viewer.press("F5");
  await viewer.expect(new RegExp(`tick ${hits.find((hit) => hit.from > 171).from} of`));

  const files = /^\/viewer\/(tickscope-build-\w+\/[\w-]+\.(js|bin))?$/;
  assert.deepEqual([asked.filter((path) => !files.test(path)), viewer.errors], [[], []]);
});

test("a cut link says so, and a clip of views needs no game", async (t) => {
  const [{ origin }, viewer] = await Promise.all([host(t), browse(t)]);
  await viewer.page.goto(link(origin, REPORT).slice(0, 2000));
  await viewer.expect(/^This link was cut after/);
  await viewer.page.goto(tickscope("link", REPORT, "--views", "--viewer", `${origin}/brittle/`));
  await viewer.expect(/^Bug at tick 232: The player falls.* In the sender's build, .* holds at tick 232/);
  await viewer.expect(/^Linked clip: tick \d+ of 2\d\d/);
});

test("a link's text stays text", async (t) => {
  const [{ origin }, viewer, path] = [await host(t), await browse(t), scratch(t)];
  copyFileSync(ROOT + REPORT, path("bug.ticks"));
  tickscope("report", path("bug.ticks"), "--title", "<img src=x><b>bold</b>");
  await viewer.page.goto(link(origin, path("bug.ticks")));
  await viewer.expect(/<img src=x><b>bold<\/b>/);
  assert.equal(await viewer.page.locator("img, b").count(), 0);
});

test("a file on another origin is fetched only after a yes", async (t) => {
  const [{ origin }, viewer, path] = [await host(t), await browse(t), scratch(t)];
  writeFileSync(path("run.jsonl"), '{"x": 1, "y": 2}\n{"x": 2, "y": 2}\n');
  const other = await host(t, dirname(path("run.jsonl")), { "Access-Control-Allow-Origin": "*" });
  await viewer.page.goto(link(origin, path("run.jsonl"), "--file-at", `${other.origin}/run.jsonl`, "--tick", "1"));
  await viewer.page.click("text=Cancel");
  await viewer.expect(/you chose not to fetch it/);
  assert.deepEqual(other.asked, []);

  await viewer.page.reload();
  await viewer.page.click("text=Fetch it");
  await viewer.expect(/^run.jsonl: tick 1 of 1/);
});
