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
