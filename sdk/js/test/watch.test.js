// Each case is a step whose writing lines end in a comment, and the writes that `watch` must give for them.

import assert from "node:assert/strict";
import test from "node:test";
import { pathToFileURL } from "node:url";
import { DefinedCopy, describeDefinition } from "../src/core/defined-copy.js";
import { Server } from "../src/core/server.js";
import { statementWatcher } from "../src/node/watch.js";
import { Project } from "./project.js";

const UNITS = "{ units: [{ id: 5, hp: 1 }, { id: 7, hp: 2 }, { id: 9, hp: 3 }] }";

const SEEN_BY_SETTERS = {
  "changes, and no other writes": {
    state: "{ a: { x: 1 }, b: 0 }",
    path: ["a", "x"],
    step: `s.a.x = 1;
      s.b = 5;
      s.a.x += // 1 2
        Math.min(1,
          2);
      Object.assign(s.a, { x: NaN }); // 2 {"$f64":"NaN"}
      game.transition(s.a, "x", "Run"); // {"$f64":"NaN"} "Run"`,
  },
  "a parent that is replaced": {
    state: "{ a: { x: 1 } }",
    path: ["a", "x"],
    step: `const old = s.a;
      s.a = { x: 2 }; // 1 2
      old.x = 9;
      s.a.x = 3; // 2 3
      s.a = null; // 3 -
      s.a = {};
      s.a.x = null; // - null
      s.a.x = 4; // null 4`,
  },
  "an index as elements shift": {
    state: UNITS,
    path: ["units", 1, "hp"],
    step: `s.units.shift(); // 2 3
      s.units.push({ id: 1, hp: 8 });
      s.units.sort((a, b) => a.id - b.id); // 3 2
      s.units.splice(0, 2); // 2 -
      s.units[1] = { hp: 6 }; // - 6
      s.units = s.units.filter((unit) => unit.hp > 3); // 6 -
      s.units.push({ hp: 4 }); // - 4
      s.units[1].hp++; // 4 5`,
  },
  "an id as elements shift": {
    state: UNITS,
    path: ["units", { field: "id", id: 7 }, "hp"],
    step: `s.units.shift();
      s.units.reverse();
      s.units[1].hp = 4; // 2 4
      s.units = s.units.filter((unit) => unit.id !== 9);
      s.units[0].hp = 5; // 4 5
      s.units.pop(); // 5 -`,
  },
  "a list's length": {
    state: "{ list: [1] }",
    path: ["list"],
    step: `s.list.unshift(0); // [1] [0,1]
      s.list[2] = 2; // [0,1] [0,1,2]`,
  },
  "a map": {
    state: "{ map: new Map() }",
    path: ["map", "k", "n"],
    step: `s.map.set("k", { n: 1 }); // - 1
      s.map.get("k").n++; // 1 2
      s.map.clear(); // 2 -`,
  },
  "a view that copies and renames": {
    state: "{ hero: new (class { hp = 3; armor = 1 })() }",
    view: "(s) => ({ lives: [s.hero].map(({ hp, armor }) => hp + armor) })",
    path: ["lives", 0],
    step: `s.hero.hp--; // 4 3
      const { hero } = s;
      s.hero = null;
      s.hero = hero;
      hero.armor = 0; // 3 2`,
  },
  "identity, order and inheritance, which stay as they are": {
    state: "((a) => ({ a, list: [a], set: new Set([a]), seen: 0 }))({ z: 1, b: 2 })",
    path: ["seen"],
    step: `Object.create(s.a).z = 7;
      const keys = [];
      for (const key in s.list) keys.push(key);
      s.seen = [s.list.includes(s.a), s.set.has(s.a), s.a, keys]; // 0 [true,true,{"z":1,"b":2},["0"]]`,
  },
};

const SEEN_IN_NODE = {
  "a typed array": {
    state: "{ cells: new Uint8Array(2) }",
    path: ["cells", 1],
    step: `s.cells[1] = 257; // 0 1
      new Uint8Array(s.cells.buffer)[1] = 2; // 1 2`,
  },
  "delete and length": {
    state: "{ list: [{ x: 1 }] }",
    path: ["list", 0, "x"],
    step: `delete s.list[0].x; // 1 -
      s.list[0] = Object.freeze({ x: 1 }); // - 1
      s.list.length = 0; // 1 -`,
    seenBySetters: 1,
  },
  "a module's variable": {
    state: "{}",
    view: "() => ({ score })",
    path: ["score"],
    step: `const bonus = () => {
        score += 1; // 0 1
        return 10;
      };
      score = bonus(); // 1 10
      score++; // 10 11`,
  },
};

async function watch(t, { state, view, step, path }, watcher) {
  const source = `let score = 0;
    export default { name: "test", create: () => (${state}), view: ${view}, step(s, _, game) {
      ${step}
    } };`;
  const project = new Project(t, { "rules.js": source });
  const { default: definition } = await import(pathToFileURL(project.path("rules.js")));
  const description = describeDefinition("serve", definition);
  const newCopy = () => new DefinedCopy(definition, description);
  const server = new Server({ describe: () => description, newCopy, watcher });
  const ask = async (request) => JSON.parse(await server.answer(JSON.stringify(request)));
  await ask({ request: "create", setup: { seed: "1", players: 1, level: { json: null }, tuning: { json: null } } });
  const reply = await ask({ request: "watch", path, inputs: [{}] });
  assert.ok(reply.ok, JSON.stringify(reply));
  const text = (value) => JSON.stringify(value) ?? "-";
  return {
    ...reply.ok,
    found: reply.ok.writes.map(
      ({ stack: [at], ...write }) => `${at.file}:${at.line} ${text(write.old)} ${text(write.new)}`,
    ),
    marked: source
      .split("\n")
      .flatMap((line, index) => (line.includes("// ") ? [`rules.js:${index + 1} ${line.split("// ")[1]}`] : [])),
  };
}

for (const [name, game] of Object.entries(SEEN_BY_SETTERS)) {
  test(`setters see ${name}`, async (t) => {
    const { found, marked, missing } = await watch(t, game);
    assert.deepEqual([found, missing], [marked, null]);
  });
}

for (const [name, game] of Object.entries({ ...SEEN_BY_SETTERS, ...SEEN_IN_NODE })) {
  test(`Node sees ${name}`, async (t) => {
    const { found, marked, missing } = await watch(t, game, statementWatcher);
    assert.deepEqual([found, missing], [marked, null]);
  });
}

for (const [name, game] of Object.entries(SEEN_IN_NODE)) {
  test(`setters alone blame no other line for ${name}, and say what is missing`, async (t) => {
    const { found, marked, missing } = await watch(t, game);
    assert.equal(found.length, game.seenBySetters ?? 0);
    assert.ok(found.every((write) => marked.includes(write)));
    assert.match(missing, /could not be watched/);
  });
}

test("a value that is written without end is given up", async (t) => {
  const { writes, missing } = await watch(t, { state: "{ n: 0 }", path: ["n"], step: "while (s.n < 5000) s.n++;" });
  assert.equal(writes.length, 1000);
  assert.match(missing, /too many writes/);
});

test("in a slow tick the setters go on alone", async (t) => {
  const step = `debugger;
    score++; // 0 1
    for (const end = Date.now() + 4100; Date.now() < end; );
    s.n++; // 1 2
    score++;`;
  const game = { state: "{ n: 0 }", view: "(s) => [s.n + score]", path: [0], step };
  const { found, marked, missing } = await watch(t, game, statementWatcher);
  assert.deepEqual(found, marked);
  assert.match(missing, /too slow/);
});
