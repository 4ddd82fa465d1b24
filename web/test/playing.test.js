import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";
import { ROOT, browse, host, scratch, tickscope } from "./harness.js";

async function open(t, site = "viewer") {
  const [{ origin }, viewer] = await Promise.all([host(t), browse(t)]);
  await viewer.page.goto(`${origin}/${site}/`);
  await viewer.expect(/: tick \d+ of/);
  return viewer;
}

async function play(viewer) {
  await viewer.command("play, and report");
  await viewer.expect(/^platformer: tick/);
  await viewer.page.keyboard.down("ArrowRight");
  await viewer.expect(/tick [3-9]\d of/);
  await viewer.press("Space");
  await viewer.expect(/tick \d{3} of/);
  await viewer.page.keyboard.up("ArrowRight");
}

test("every sample has the verdict that it has natively", async (t) => {
  const viewer = await open(t);
  const files = readdirSync(`${ROOT}sample-sessions`, { recursive: true }).filter((name) => name.endsWith(".ticks"));
  assert.ok(files.length > 50);
  for (const file of files.map((name) => `${ROOT}sample-sessions/${name}`)) {
    await viewer.pick(file);
    await viewer.expect(new RegExp(`^${basename(file)}: tick`));
    await viewer.command("verify the recording");
    const [, status] = await viewer.expect(/^Verdict: (\w+)/);
    const { results } = JSON.parse(tickscope("verify", file, "--json"));
    assert.ok(["ok", "reproduces"].includes(status), `${file}: ${await viewer.text()}`);
    assert.equal(status, results[0].status, file);
  }
  assert.deepEqual(viewer.errors, []);
});

test("a report from play in the page verifies natively, and its link opens", async (t) => {
  const [viewer, path] = [await open(t), scratch(t)];
  await play(viewer);
  await viewer.press("F8");
  await viewer.type("Runs too fast");
  assert.equal(await viewer.downloadBy("Enter", path("bug.ticks")), "runs-too-fast.ticks");
  assert.match(tickscope("verify", path("bug.ticks")), /all \d{3} ticks match/);
  assert.match(tickscope("find", path("bug.ticks"), "input.right"), /\d/);

  await viewer.command("copy a link");
  const copied = async () => (await navigator.clipboard.readText()).includes("run=");
  while (!(await viewer.page.evaluate(copied))) await viewer.frames();
  const link = await viewer.page.evaluate(() => navigator.clipboard.readText());
  await viewer.page.goto("about:blank");
  await viewer.page.goto(link);
  await viewer.expect(/^Replays as it was recorded: Runs too fast/);
});

test("a search that several workers share finds what the native one does", async (t) => {
  const [{ origin }, viewer, path] = [await host(t), await browse(t), scratch(t)];
  writeFileSync(path("inputs.txt"), "40 right, jump\n30 left\n".repeat(300));
  tickscope("run", "--inputs", path("inputs.txt"), "-o", path("long.ticks"));
  await viewer.page.addInitScript(() => Object.defineProperty(navigator, "hardwareConcurrency", { value: 4 }));
  await viewer.page.goto(`${origin}/viewer/`);
  await viewer.expect(/^Demo/);
  await viewer.pick(path("long.ticks"));
  await viewer.expect(/^long.ticks: tick 0 of 21000(?![^]*Working)$/);

  const condition = "player.vy > 1 && prev(player.vy) <= 1";
  const { hits } = JSON.parse(tickscope("find", path("long.ticks"), condition, "--json"));
  assert.ok(hits.length > 100);
  await viewer.press("F9");
  await viewer.type(condition);
  await viewer.expect(new RegExp(`^Typed condition: ${hits.length} hits`));
  assert.deepEqual(viewer.errors, []);
});

test("unsaved play survives a reload", async (t) => {
  const viewer = await open(t);
  await play(viewer);
  await viewer.press("F6");
  await viewer.page.waitForTimeout(1000);
  const [, last] = await viewer.expect(/tick \d+ of (\d+)/);
  await viewer.page.reload();
  await viewer.expect(/was not saved, but it was journalled/);
  await viewer.frames();
  // The notice's first button.
  await viewer.page.mouse.click(1215, 48);
  await viewer.expect(new RegExp(`^Recovered play: tick ${last} of ${last}`));
});

test("a dropped map is played", async (t) => {
  const viewer = await open(t);
  const drop = (text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "room.ldtk"));
    document.querySelector("canvas").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  };
  await viewer.page.evaluate(drop, readFileSync(`${ROOT}tests/maps/room.ldtk`, "utf8"));
  await viewer.expect(/^This LDtk map is played/);
  assert.deepEqual(viewer.errors, []);
});

test("a panic or a hang ends a worker, and is a fault at its tick", async (t) => {
  const [viewer, path] = [await open(t, "brittle"), scratch(t)];
  for (const [button, fault] of [
    ["panic", "panicked in `step` at .*main.rs:\\d+: the fuse has burnt down"],
    ["hang", "hung in `step`"],
  ]) {
    const game = { name: "brittle", buttons: ["panic", "hang"] };
    const setup = { seed: "1", players: 1, level: { json: null }, tuning: { json: null } };
    const lines = [
      { tickscope_recording: 1, game, setup },
      { ticks: 400, inputs: [{ buttons: [button] }] },
      { end: true },
    ];
    writeFileSync(path(`${button}.ticks`), lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
    await viewer.pick(path(`${button}.ticks`));
    await viewer.expect(new RegExp(`^At tick 301 the game ${fault}`));
    await viewer.press("End");
    await viewer.press("Shift+S");
    await viewer.expect(new RegExp(`^${button}.ticks: tick 299 of`));
  }
});
