import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { downloadBy, openPage } from "./browser.js";
import { Project, SDK } from "./project.js";

const filesOf = (folder, names) =>
  Object.fromEntries(names.map((name) => [name, readFileSync(join(SDK, folder, name))]));
const PAGE_PROJECT = { "tickscope.ron": '(page: "index.html")', ...filesOf(".", ["tickscope.js"]) };

/** A tenth of a second of 8-bit sound at 8 kHz. */
const BEEP = Buffer.concat([
  Buffer.from("524946464403000057415645666d74201000000001000100401f0000401f0000010008006461746120030000", "hex"),
  Buffer.alloc(800, 128),
]);

const adaptedProject = (test) =>
  new Project(test, {
    ...PAGE_PROJECT,
    ...filesOf("test/pages", ["index.html", "game.js"]),
    "data.json": "7",
    "late.js": 'seen.loads.push("script");',
    "dot.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="3" height="3"/>',
    "beep.wav": BEEP,
  });

const LOADS = ["request 7", "image 3", "sound 0.1", "script", "fetch 7"];

test("an adapted page gets its input, time and loads from the ticks", (t) => {
  const project = adaptedProject(t);
  project.run(
    `1 key=Click pointer=(0, -20)
    1 pointer=(0, -20)
    1 key=ShiftLeft key=A
    1 key=Click pointer=(10, 5)
    1 pointer=(10, 5) wheel=(0, 1)
    7 key=Left dt=0.1
    1 key=R
    5`,
    { flags: ["--set", "speed=2"] },
  );
  const views = project.views();
  assert.deepEqual(views[0].seen.loads, [...LOADS, "window"]);
  const { seen, x, naps, startedAt } = views[12];
  assert.deepEqual(seen.loads.slice(LOADS.length + 1), LOADS);
  assert.deepEqual(seen.keys.slice(0, 3), ["keydown Shift ShiftLeft 16", "keydown A KeyA 65", "keypress A KeyA 65"]);
  assert.deepEqual(seen.keys.slice(5, 7), ["keydown ArrowLeft ArrowLeft 37", "keydown ArrowLeft ArrowLeft 37 again"]);
  assert.deepEqual(seen.mouse, [[60, 70, 20, 10], -100]);
  assert.deepEqual([startedAt, naps, x.toFixed(2), seen.sound], [16.667, 7, "15.33", "ended at 6"]);
  assert.equal(seen.fadedAt, 7);
  assert.equal(views[18].x, x);
  assert.match(project.tickscope("find", "run.ticks", "event(started) || event(left_page)"), /^tick 2\ntick 13$/m);
  assert.match(project.tickscope("verify", "--deep", "run.ticks"), /ok/);
});

test("real play of an adapted page verifies, and a crash is downloaded", async (t) => {
  const project = adaptedProject(t);
  const page = await openPage(t, project, () => {
    Object.assign(localStorage, { best: "12", password: "never read" });
    document.cookie = "team=red";
  });
  await page.waitForTimeout(500);
  await page.mouse.click(20, 10);
  await page.mouse.click(101, 77);
  await page.waitForFunction("seen.mouse.length > 0");
  await page.mouse.wheel(0, 100);
  await page.setViewportSize({ width: 600, height: 400 });
  await page.mouse.click(120, 10);
  await page.waitForTimeout(300);
  await page.keyboard.type("Al");
  await page.evaluate("tuning.speed = 3");
  await page.waitForTimeout(500);

  const report = await downloadBy("F8", page, project);
  const lines = project.lines(report);
  const { seen, world } = lines.findLast((line) => line.view).view;
  assert.deepEqual([world.best, world.cookie, world.width, seen.name], ["12", "team=red", 600, "Al"]);
  assert.deepEqual(seen.mouse, [[101, 77, 61, 17], 100]);
  assert.deepEqual(lines[0].setup.level.json.localStorage, { best: "12" });
  assert.ok(lines.at(-2).png);
  assert.match(project.tickscope("verify", report), /ok/);

  assert.equal(await downloadBy("x", page, project), "crash.ticks");
  assert.match(project.expect(1, "verify", "crash.ticks"), /reproduces: .*game\.js:\d+: the wrong key/);
  project.replace("game.js", "naps++", "naps--");
  assert.match(project.expect(1, "verify", report), /diverged/);
});

test("a WebGL module is awaited until it is ready, and gives its picture and its own tuning", (t) => {
  const project = new Project(t, {
    ...PAGE_PROJECT,
    "index.html": `<canvas width="8" height="8"></canvas><script src="tickscope.js"></script>
      <script>
        tickscope.adapt({ name: "gl", ready: () => config, tuning: () => config, ranges: { red: [0, 1] } });
      </script>
      <script type="module">
        const gl = document.querySelector("canvas").getContext("webgl");
        await new Promise((resolve) => setTimeout(resolve, 1000));
        window.config = { red: 0.5 };
        setInterval(() => (gl.clearColor(config.red, 0, 0, 1), gl.clear(gl.COLOR_BUFFER_BIT)), 10);
      </script>`,
  });
  project.run("2");
  const picture = (red) => {
    project.tickscope("render", "run.ticks", "--tick", "2", "--set", `red=${red}`, "-o", "picture.png");
    return project.read("picture.png");
  };
  assert.notEqual(picture(0.25), picture(1));
});

test("a page serves a definition", (t) => {
  const project = new Project(t, {
    ...PAGE_PROJECT,
    "index.html": `<script src="tickscope.js"></script>
      <script>
        tickscope.serve({ name: "count", create: () => ({ n: 0 }), step: (state) => console.log(state.n++) });
      </script>`,
  });
  project.run("70");
  assert.match(project.tickscope("find", "run.ticks", "n == 66"), /^tick 66$/m);
});

test("the example is played in a page, and verified in Node", async (t) => {
  const names = ["tickscope.ron", "index.html", "game.mjs", "rules.mjs", "draw.mjs"];
  const project = new Project(t, filesOf("example", names));
  const page = await openPage(t, project);
  await page.waitForSelector("canvas");
  await page.keyboard.press("ArrowRight", { delay: 400 });
  const report = await downloadBy("F8", page, project);
  assert.ok(project.lines(report).findLast((line) => line.view).view.player.x > 320);
  assert.match(project.tickscope("verify", report), /ok/);
});
