import assert from "node:assert/strict";
import test from "node:test";
import { Game } from "../src/core/game.js";
import { knownClasses, restoreState, saveState } from "../src/core/snapshot.js";
import { viewOf } from "../src/core/view.js";

class Enemy {
  hp = 2;
}

const game = Object.assign(new Game(), { tuning: { orc: { speed: 1 } } });
const classes = knownClasses({}, [Enemy]);
const save = (state) => JSON.parse(JSON.stringify(saveState(state, classes, game)));
const roundTrip = (state) => restoreState(save(state), classes, game);

test("a plain tree is saved as its view", () => {
  const state = { ball: { y: NaN, trail: [1, -0, "a", null, true] } };
  assert.deepEqual(save(state), viewOf(state).value);
});

test("values come back as they were", () => {
  const state = {
    enemies: [new Enemy()],
    map: new Map([
      [2, new Set([9n, 1])],
      [{ x: 1 }, undefined],
    ]),
    grid: Float32Array.of(0.1, NaN),
    buffer: Uint8Array.of(7).buffer,
    when: new Date(5),
    bare: Object.create(null),
    odd: { "@ref": "\udc00", $f64: 1 },
  };
  assert.deepEqual(roundTrip(state), state);
});

test("shared objects and cycles stay so", () => {
  const enemy = new Enemy();
  const state = { enemies: [enemy], target: enemy, game, dice: game.rng("dice"), kind: game.tuning.orc };
  enemy.world = state;
  const restored = roundTrip(state);
  assert.equal(restored.target, restored.enemies[0]);
  assert.equal(restored.target.world, restored);
  for (const field of ["game", "dice", "kind"]) assert.equal(restored[field], state[field]);
});

test("a class that is not registered is restored by the process that saved it", () => {
  class Bullet {}
  const saved = save({ bullet: new Bullet() });
  assert.ok(restoreState(saved, knownClasses({}, []), game).bullet instanceof Bullet);
});

test("a long chain is saved without nesting deeply", () => {
  let link = roundTrip(Array.from({ length: 20_000 }).reduce((next) => ({ next }), null));
  let length = 0;
  for (; link; link = link.next) length++;
  assert.equal(length, 20_000);
});

test("what cannot be saved is named, with the fix", () => {
  class Vault {
    #gold = 1;
    open = this.#gold;
  }
  assert.throws(() => save({ units: [{ think() {} }] }), /`units\[0\].think` .* a function.*restore: false/);
  assert.throws(() => save({ boss: new (class Enemy {})() }), /second class called "Enemy"/);
  assert.throws(() => save({ vault: new Vault() }), /private fields/);
  assert.throws(() => save({ cache: new WeakMap() }), /`cache` .* WeakMap/);
});

test("saved data can neither name a type nor reach a prototype", () => {
  assert.throws(() => restoreState({ "@class": "Function" }, classes, game), /classes: \[Function\]/);
  assert.throws(() => restoreState({ "@typed": "Function", items: [] }, classes, game), /Function/);
  const restored = restoreState(JSON.parse('{"__proto__": {"admin": true}}'), classes, game);
  assert.equal(restored.admin, undefined);
  assert.deepEqual(Object.keys(restored), ["__proto__"]);
});
