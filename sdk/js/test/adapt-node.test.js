import assert from "node:assert/strict";
import test from "node:test";
import { Project } from "./project.js";

const FILES = {
  "loop.js": `import { setTimeout as sleep } from "node:timers/promises";
    const began = Date.now();
    globalThis.world = { elapsed: 0, beats: 0, luck: 0 };
    const timer = setInterval(() => world.beats++, 100).unref();
    while (world.beats < 3) {
      await sleep(10);
      await Promise.resolve();
      world.elapsed = new Date() - began;
      world.luck += Math.random();
    }
    clearInterval(timer);`,
  "game.js": `import { adapt } from "tickscope";
    adapt({ name: "loop", start: () => import("./loop.js") });`,
};

test("timers, the clock and promises follow the ticks", (t) => {
  const project = new Project(t, FILES);
  project.run("5 dt=0.05\n10\n");
  const { elapsed, beats } = project.views()[5].world;
  assert.deepEqual([elapsed, beats], [250, 2]);
  assert.match(project.tickscope("verify", "--deep", "run.ticks"), /ok/);
});

test("real play ends with the game's last timer, and verifies", (t) => {
  const project = new Project(t, FILES);
  assert.equal(project.node("game.js").status, 0);
  assert.match(project.tickscope("verify", "replays/last-run.ticks"), /ok/);
});

test("a rejection that nothing handles is a fault at its tick", (t) => {
  const project = new Project(t, FILES);
  project.replace("loop.js", "() => world.beats++", 'async () => { throw new Error("lost"); }');
  assert.match(project.run("20", { status: 1 }), /at tick 6 .*loop\.js:4: lost/);
});
