import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { Project } from "./project.js";

const BOUNCE = `import { serve } from "tickscope";
serve({
  name: "bounce",
  buttons: { kick: ["Space"] },
  tuning: { gravity: 0.25 },
  create: (game) => ({ ball: { y: 0, vy: 0 } }),
  step(state, inputs, game) {
    if (inputs[0].held("kick")) state.ball.vy = -game.rng("kick").int(6, 9);
    state.ball.vy += game.tuning.gravity;
    state.ball.y += state.ball.vy;
    game.event("moved", { by: state.ball.vy });
  },
});`;

const serving = (test, options, before = "") =>
  new Project(test, {
    "game.js": `import { serve } from "tickscope"; ${before}\nserve({ name: "test", ${options} });`,
  });

test("a served game is searched, tuned and checked", (t) => {
  const project = new Project(t, { "game.js": BOUNCE });
  project.run("4\n1 kick\n100\n");
  assert.deepEqual(project.views()[4].ball, { y: 2.5, vy: 1 });
  assert.match(project.tickscope("find", "run.ticks", "ball.y == 2.5 && event(moved, e => e.by == 1)"), /^tick 4$/m);
  assert.match(project.tickscope("rng", "run.ticks", "--list"), /game\.js:8/);
  assert.match(project.expect(1, "diff", "run.ticks", "--set", "gravity=0.5"), /tick 1\b/);
  assert.match(project.tickscope("verify", "--deep", "run.ticks"), /from snapshots/);
});

test("CommonJS can require the package, and a game started alone says how to start it", (t) => {
  const source = BOUNCE.replace('import { serve } from "tickscope"', 'const { serve } = require("tickscope")');
  const { status, output } = new Project(t, { "game.cjs": source }).node("game.cjs");
  assert.equal(status, 2);
  assert.match(output, /^bounce is a game .* `tickscope --project \.`/);
});

test("classes, cycles and Math.random are restored, with an async create and a live timer", (t) => {
  const project = serving(
    t,
    `classes: [Imp],
    async create(game) {
      await new Promise((resolve) => setTimeout(resolve, 5));
      game.routeMathRandom();
      return { imps: [], seen: new Map(), big: 0n, zero: -0 };
    },
    step(state, inputs, game) {
      if (game.tick % 10 === 1) state.imps.push((state.newest = new Imp(state)));
      state.newest.wander();
      state.seen.set(String(9 - game.tick % 7), new Set([game.tick, 1]));
      state.big += 2n ** 62n;
    },
    draw: (state, scene) => scene.circle(Math.random(), NaN, 1, "#fff"),`,
    `setInterval(() => {}, 1000);
    class Imp { x = 0; constructor(world) { this.world = world; } wander() { this.x += Math.random(); } }`,
  );
  project.run("100");
  assert.match(project.tickscope("verify", "--deep", "run.ticks"), /from snapshots/);
  assert.match(
    project.tickscope("find", "run.ticks", 'newest.x > 1 && imps[2].world == "→ state"'),
    /^ticks 23 to 30$/m,
  );
});

test("a game in closures is replayed", (t) => {
  const project = serving(
    t,
    "restore: false, create: () => ({ next: () => ++count }), step: (state) => state.next(), view: () => ({ count })",
    "let count = 0;",
  );
  project.run("80");
  assert.match(project.tickscope("verify", "--deep", "run.ticks"), /ok/);
  assert.equal(project.views()[80].count, 80);
});

test("a tangled state is searched by its view, with a warning", (t) => {
  const project = serving(
    t,
    `create() {
      const cells = Array.from({ length: 20 }, () => ({ heat: 0 }));
      for (const cell of cells) cell.near = [...cells];
      return { cells };
    },
    step: ({ cells }) => cells[1].heat++`,
  );
  assert.match(project.run("9"), /`cells` is too deep or too interlinked/);
  assert.match(
    project.tickscope("find", "run.ticks", 'cells[1].heat == 5 && cells[0].near[1] == "→ cells[1]"'),
    /^tick 5$/m,
  );
});

test("an exception is a fault at its tick, with the game's own stack", (t) => {
  const project = serving(
    t,
    "create: () => ({}), step(state, _, game) { if (game.tick === 7) hit(); }",
    "const hit = () => null.hp;",
  );
  const output = project.run("20", { status: 1 });
  assert.match(output, /at tick 7 .* at game\.js:1: TypeError/);
  assert.match(output, /at hit \(game\.js:1:\d+\)\s+at Object\.step \(game\.js:2:\d+\)/);
  assert.doesNotMatch(output, /server\.js|file:|tickscope-js-/);
});

test("an exit is a fault at its tick, with the last output", (t) => {
  const project = serving(
    t,
    'create: () => ({}), step(state, _, game) { if (game.tick === 5) { console.log("last words"); process.exit(3); } }',
  );
  assert.match(project.run("20", { status: 1 }), /at tick 5 [^]*last words/);
});

test("a game's own picture and its images are drawn", (t) => {
  const project = serving(
    t,
    `create: () => ({}), step() {},
    picture: (state, game) => ({ width: 2, height: 1, data: Uint8Array.of(game.tick * 99, 0, 0, 255, 0, 0, 0, 255) }),
    draw: (state, scene) => scene.image(1, 0, 1, 1, sprite, { flip: [true, false] })`,
    "const sprite = { width: 1, height: 1, data: Uint8Array.of(0, 255, 0, 255) };",
  );
  project.run("2");
  assert.doesNotMatch(project.tickscope("render", "run.ticks", "--from", "0", "--to", "2", "-o", "run.gif"), /warning/);
  assert.equal(readFileSync(project.path("run.gif"), "latin1").slice(0, 3), "GIF");
});
