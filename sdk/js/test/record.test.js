import assert from "node:assert/strict";
import test from "node:test";
import { Project } from "./project.js";

const RULES = `export const rules = {
  name: "walk",
  buttons: { fail: ["F"], die: [] },
  axes: { walk: { positive: ["Right"] } },
  tuning: { speed: 1 },
  create: () => ({ x: 0 }),
  step(state, [input], game) {
    if (input.held("fail")) throw new Error("tripped");
    if (input.held("die")) process.kill(process.pid, "SIGKILL");
    state.x += input.axis("walk") * game.tuning.speed + game.rng("wind").float();
  },
};`;

const RECORDING = "replays/last-run.ticks";

function play(test, afterwards, options = "{}") {
  const imports = 'import { record, serve } from "tickscope"; import { rules } from "./rules.js";';
  const project = new Project(test, {
    "rules.js": RULES,
    "game.js": `${imports} serve(rules);`,
    "play.js": `${imports}
      const recording = await record(rules, ${options});
      for (let tick = 0; tick < 100; tick++) recording.step({ axes: { walk: Math.sin(tick) } });
      ${afterwards}`,
  });
  return { project, result: project.node("play.js") };
}

test("a recording verifies, with a change of tuning, and diverges when the game changes", (t) => {
  const { project } = play(t, 'recording.game.tuning.speed = 2.5; recording.step({ keys: ["ArrowRight"] });');
  assert.deepEqual(project.lines(RECORDING).at(-1), { end: true });
  assert.match(project.tickscope("verify", RECORDING), /ok: 101 ticks/);
  project.replace("rules.js", "state.x +=", "state.x -=");
  assert.match(project.expect(1, "verify", RECORDING), /diverged/);
});

test("the report key saves a marked copy", (t) => {
  const { project } = play(
    t,
    'for (const keys of [["F8"], ["F8"], []]) recording.step({ keys }); recording.game.report("odd");',
  );
  assert.match(project.tickscope("verify", "replays/bug-1.ticks"), /ok: 100 ticks/);
  assert.deepEqual(project.lines("replays/bug-2.ticks").slice(-2), [{ mark: "odd" }, { end: true }]);
});

test("an exception ends the recording, and reproduces", (t) => {
  const { project, result } = play(t, 'recording.step({ keys: ["KeyF"] });');
  assert.match(result.stderr, /tripped/);
  assert.match(project.expect(1, "verify", RECORDING), /reproduces: at tick 101 .*rules\.js:8/);
});

test("a hard crash keeps the fatal input", (t) => {
  const { project } = play(t, 'recording.step({ buttons: ["die"] });');
  assert.deepEqual(project.lines(RECORDING).at(-1), { ticks: 1, inputs: [{ buttons: ["die"] }] });
  assert.match(project.expect(1, "verify", RECORDING), /tick 101/);
});

test("Ctrl+C ends the recording whole", (t) => {
  const { project, result } = play(t, 'setTimeout(() => {}, 9000); process.kill(process.pid, "SIGINT");');
  assert.equal(result.signal, "SIGINT");
  assert.deepEqual(project.lines(RECORDING).at(-1), { end: true });
});

test("a game plays on when its recording cannot be written", (t) => {
  const { result } = play(t, "console.log(recording.game.tick);", '{ file: "rules.js/run.ticks" }');
  assert.equal(result.stdout, "100\n");
  assert.match(result.stderr, /cannot write rules\.js\/run\.ticks/);
});

test("the debugger reads a trace", (t) => {
  const project = new Project(t, {
    "tickscope.ron": "()",
    "play.js":
      'import { trace } from "tickscope"; const file = trace(); for (const x of [1, NaN, 3]) file.write({ x });',
  });
  project.node("play.js");
  assert.match(project.tickscope("find", "run.jsonl", "is_nan(x)"), /^tick 1$/m);
});

test("a trace's reports and picture go with the next state", (t) => {
  const project = new Project(t, {
    "tickscope.ron": "()",
    "play.js": `import { trace } from "tickscope";
      const file = trace();
      const dot = { width: 1, height: 1, data: Uint8Array.of(255, 0, 0, 255) };
      file.view({ rate: 50, yUp: true, idFields: ["tag"], backdrop: (scene) => scene.rect(0, 0, 9, 9, "#123") });
      const write = (x) => file.write({ units: [{ tag: 7, x, y: 1 }] });
      write(0);
      file.event("hit", { name: "orc", damage: 3, luck: NaN });
      file.input({ jump: true, walk: -1 });
      file.log('a "door"', 2);
      file.scene.image(0, 0, 2, 2, dot);
      write(file.random("loot", 0.25));
      file.scene.image(1, 0, 2, 2, dot);
      file.scene.status("late");
      write(2);
      write(3);
      file.view({});`,
  });
  assert.match(project.node("play.js").stderr, /call view\(\) before the first write/);
  for (const condition of [
    'event(hit, e => e.name == "orc" && e.damage == 3 && is_nan(e.luck))',
    "input.jump && input.walk == -1",
    "units[tag=7].x == 0.25",
  ]) {
    assert.match(project.tickscope("find", "run.jsonl", condition), /^tick 1$/m);
  }
  project.tickscope("export", "run.jsonl", "--format", "jsonl", "--with", "log,rng", "-o", "read.jsonl");
  const read = project.lines("read.jsonl").find((line) => line.tick === 1);
  assert.match(JSON.stringify(read["@log"]), /a \\"door\\" 2/);
  assert.deepEqual([read["@rng"][0].stream, read["@rng"][0].result], ["loot", 0.25]);

  const lines = project.lines("run.jsonl");
  assert.equal(lines[0]["@view"].backdrop[0].shape, "rect");
  assert.deepEqual(Object.keys(lines[1]["@images"]), [lines[1]["@draw"][0].image]);
  assert.equal(lines[2]["@images"], undefined);
  assert.equal(lines[2]["@draw"].y_up, true);
  assert.deepEqual(Object.keys(lines[3]), ["tick", "units"]);
  for (const tick of ["1", "2"]) {
    assert.doesNotMatch(project.tickscope("render", "run.jsonl", "--tick", tick, "-o", `${tick}.png`), /warning/);
  }
});
