// `why` and `debug`, through the debugger.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { Project, SDK } from "./project.js";

const DEFINED = {
  "game.js": `import { serve } from "tickscope";
    function fall(ball) {
      ball.y += 2;
    }
    serve({
      name: "fall",
      create: () => ({ ball: { y: 0 } }),
      step(state, [input], game) {
        fall(state.ball);
        if (game.tick === 3) state.ball = { y: 100 };
      },
    });`,
};

const ADAPTED = {
  "game.js": `import { adapt } from "tickscope";
    let beats = 0;
    function beat() {
      beats++;
    }
    adapt({ name: "beat", rate: 10, view: () => ({ beats }), start: () => setInterval(beat, 100) });`,
};

/** Each write as `old new`, and then its stack. */
function why(project, path, tick) {
  const { writes, missing } = JSON.parse(project.tickscope("why", "run.ticks", path, "--tick", String(tick), "--json"));
  const frames = (stack) => stack.map(({ file, line }) => `${file}:${line}`).join(" ");
  return { writes: writes.map((write) => `${write.old} ${write.new} ${frames(write.stack)}`), missing };
}

/** Types each command once the one before has been answered. Gives all that was printed. */
async function debug(project, flags, exchanges) {
  const args = ["--project", ".", "debug", "run.ticks", ...flags];
  const child = spawn(process.env.TICKSCOPE ?? "tickscope", args, { cwd: project.folder, timeout: 30_000 });
  let output = "";
  function listen(chunk) {
    output += chunk;
    if (exchanges[0]?.[0].test(output)) child.stdin.write(`${exchanges.shift()[1]}\n`);
  }
  child.stdout.on("data", listen);
  child.stderr.on("data", listen);
  const [status] = await once(child, "close");
  assert.deepEqual([status, exchanges], [0, []], output);
  return output;
}

test("why gives each write's line and the game's own stack", (t) => {
  const project = new Project(t, DEFINED);
  project.run("5");
  assert.deepEqual(why(project, "ball.y", 3).writes, ["4 6 game.js:3 game.js:9", "6 100 game.js:10"]);
});

test("why sees a variable of an adapted game in Node", (t) => {
  const project = new Project(t, ADAPTED);
  project.run("5");
  assert.deepEqual(why(project, "beats", 3).writes, ["2 3 game.js:4"]);
});

test("why sees a page's top-level variables, and says what it cannot", (t) => {
  const project = new Project(t, {
    "tickscope.ron": '(page: "index.html")',
    "tickscope.js": readFileSync(join(SDK, "tickscope.js")),
    "index.html": `<script src="tickscope.js"></script>
      <script>tickscope.adapt({ name: "page", rate: 60 });</script>
      <script src="hero.js"></script>
      <script>
        var frameCount = 0;
        function frame() {
          frameCount++;
          hero.hit();
          requestAnimationFrame(frame);
        }
        requestAnimationFrame(frame);
        setInterval(() => hidden++, 10);
      </script>`,
    "hero.js": `let score = 0, hidden = 0;
      class Body {
        hit() { this.hp = (this.hp ?? 9) - 1; }
      }
      class Hero extends Body {
        hit() {
          super.hit();
          score += 10;
        }
      }
      const hero = new Hero();`,
  });
  project.run("5");
  assert.deepEqual(why(project, "frameCount", 3).writes, ["2 3 index.html:7"]);
  assert.deepEqual(why(project, "score", 3).writes, ["20 30 hero.js:8 index.html:8"]);
  assert.match(why(project, "hidden", 3).missing[0], /could not be watched/);
});

for (const [name, files, flags, line, expression] of [
  ["the first line of the step", DEFINED, [], 9, "state.ball.y / 2"],
  ["a line within the step", DEFINED, ["--at", "game.js:10"], 10, "state.ball.y / 3"],
  ["the first line of an adapted game's callback", ADAPTED, [], 4, "beats"],
]) {
  test(`debug stops on ${name}`, async (t) => {
    const project = new Project(t, files);
    project.run("5");
    const exchanges = [
      [/break in[^]*\n> ?\d+ /, `exec "value " + ${expression}`],
      [/value \d/, "cont"],
      [/value \d.*\n(debug> ){2}/, ".exit"],
    ];
    const output = await debug(project, ["--tick", "3", ...flags], exchanges);
    assert.deepEqual(output.match(/(?<=break in \S*)game\.js:\d+/g), [`game.js:${line}`], output);
    assert.match(output, /'value 2'/);
  });
}
