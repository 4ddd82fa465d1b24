import assert from "node:assert/strict";
import test from "node:test";
import { DefinedCopy, describeDefinition } from "../src/core/defined-copy.js";
import { Server } from "../src/core/server.js";

async function start(options) {
  const definition = { name: "test", create: () => ({ mode: "Idle", hp: 3 }), step() {}, ...options };
  const description = describeDefinition("serve", definition);
  const server = new Server({ describe: () => description, newCopy: () => new DefinedCopy(definition, description) });
  const ask = async (request, fields) => JSON.parse(await server.answer(JSON.stringify({ request, ...fields })));
  await ask("create", { setup: { seed: "1", players: 1, level: description.level, tuning: description.tuning } });
  const run = async (ticks, gather, milliseconds = 9999) =>
    (await ask("run", { steps: [{ ticks, inputs: [{}] }], gather, milliseconds })).ok;
  return { ask, run };
}

test("a log has each entry with its site, and fields as they were when reported", async () => {
  const { run } = await start({
    step(state, _, game) {
      game.event("hit", { state });
      game.transition(state, "mode", "Run", "why not");
      game.transition(state, "mode", "Run", "no change");
      game.breakpoint("look", { forced: true });
      game.log("hp", state.hp, [1]);
    },
  });
  const entries = Object.values((await run(1, { log: true })).logs[0]).flat();
  const firstLine = entries[0].site[1];
  assert.deepEqual(
    entries.map(({ site: [file, line], ...entry }) => [file, line - firstLine, entry]),
    [
      ["server.test.js", 0, { name: "hit", fields: { state: { mode: "Idle", hp: 3 } } }],
      ["server.test.js", 1, { from: "Idle", to: "Run", reason: "why not" }],
      ["server.test.js", 3, { message: "look", forced: true }],
      ["server.test.js", 4, { text: "hp 3 [1]" }],
    ],
  );
});

test("the visual log is made only when asked for, and counts what it leaves out", async () => {
  const { run } = await start({
    step(_, __, { visual, tick }) {
      visual.text("ai", `enabled: ${visual.enabled}`);
      visual.point("probes", 1, NaN, "here");
      visual.ray("probes", 1, 2, 3, 4);
      visual.box("tiles", 1, 2, 3, 4);
      visual.circle("ai", 1, 2, 3);
      if (tick === 2) for (let count = 0; count < 2002; count++) visual.point("many", 0, 0);
    },
  });
  const [few, many, next] = (await run(3, { log: true, visual: true })).logs.map((log) => log.visual);
  assert.deepEqual(
    few.map(({ site: [file, line], category, text, shape }) => [file, line - few[0].site[1], category, text, shape]),
    [
      ["server.test.js", 0, "ai", "enabled: true", undefined],
      ["server.test.js", 1, "probes", "here", { point: [1, "NaN"] }],
      ["server.test.js", 2, "probes", "", JSON.parse('{"ray": [[1, 2], [3, 4]]}')],
      ["server.test.js", 3, "tiles", "", JSON.parse('{"box": [[1, 2], [4, 6]]}')],
      ["server.test.js", 4, "ai", "", { circle: [[1, 2], 3] }],
    ],
  );
  assert.deepEqual([many.length, many[2000].shape, next.length], [2001, undefined, 5]);
  assert.match(many[2000].text, /^7 more left out/);
  assert.deepEqual((await run(1, { log: true })).logs, [{}]);
});

test("edits of the tuning, the level and the state apply to the next step", async () => {
  const { ask, run } = await start({
    tuning: { heal: 1, other: 10 },
    level: { bonus: 0 },
    step: (state, _, { tuning, level }) => (state.hp += tuning.heal + tuning.other + level.bonus),
  });
  await ask("edit", { change: { tuning: { json: { heal: { $f64: 2 } } } } });
  await ask("edit", { change: { level: { json: { bonus: 100 } } } });
  await ask("edit", { change: { state: { path: "hp", value: { json: 1000 } } } });
  assert.equal((await run(1, { view: true })).views[0].hp, 1112);
  assert.match((await ask("edit", { change: { state: { path: "mp", value: { json: 1 } } } })).error.message, /`mp`/);
});

test("a batch stops when its time is up, and unknown requests are unsupported", async () => {
  const { ask, run } = await start({});
  assert.equal((await run(100, {}, 0)).ticks, 1);
  assert.equal(await ask("keepsake"), "unsupported");
  assert.equal(await ask("draw"), "unsupported");
});

test("a scene says where it is", async () => {
  const { ask } = await start({ draw: (_, scene) => scene.place("cellar", "room") });
  assert.deepEqual((await ask("draw")).ok.place, ["cellar", "room"]);
});

test("an image is sent once, and a failure to draw is not the step's", async () => {
  const sprite = { width: 1, height: 1, data: new Uint8Array(4) };
  const { ask, run } = await start({
    draw: (_, scene, { tick }) => (tick < 3 ? scene.image(0, 0, 1, 1, sprite) : scene.background("red")),
  });
  const { scenes, fault } = await run(3, { scene: true });
  assert.deepEqual(
    scenes.map((scene) => scene && Object.keys(scene.images).length),
    [1, 0, null],
  );
  assert.equal(fault, undefined);
  assert.match((await ask("draw")).fault.message, /"red" is not a colour/);
});
