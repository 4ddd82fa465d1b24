import assert from "node:assert/strict";
import test from "node:test";
import { Game } from "../src/core/game.js";
import { xxh3 } from "../src/core/xxh3.js";

const gameWithSeed = (seed) => Object.assign(new Game(), { seed });

test("streams begin as the protocol says", () => {
  for (const [name, seed, hash, next] of [
    ["ore", 1n, 14162258500211809745n, 484820555],
    ["loot", 1n, 6385465500438687474n, 1173046258],
    ["loot table", 2n ** 64n - 1n, 4620402893016444321n, 1777105933],
    ["a stream with a long name", 7n, 16852402207019768617n, 769486799],
  ]) {
    assert.equal(xxh3(Buffer.from(name), seed), hash);
    const stream = gameWithSeed(seed).rng(name);
    stream.float();
    assert.equal(stream.last, next);
  }
  assert.equal(xxh3(Buffer.of(), 0n), 0x2d06800538d394c2n);
});

test("int reaches both ends, and weighted skips what has no weight", () => {
  const stream = gameWithSeed(1n).rng("dice");
  const outcomes = (roll) => [...new Set(Array.from({ length: 200 }, roll))].sort();
  assert.deepEqual(
    outcomes(() => stream.int(-1, 2)),
    [-1, 0, 1, 2],
  );
  assert.deepEqual(
    outcomes(() => stream.weighted([0, 1, -5, 2, 0])),
    [1, 3],
  );
  assert.deepEqual(stream.shuffle([1, 2, 3, 4]).sort(), [1, 2, 3, 4]);
});

test("a misused stream says what it needs", () => {
  const game = gameWithSeed(1n);
  assert.throws(() => game.rng("a").int(0, 1.5), /whole numbers/);
  assert.throws(() => game.rng("a").weighted([0]), /positive weight/);
  assert.throws(() => game.rng("a").pick([]), /not empty/);
  assert.throws(() => game.rng(), /needs a name/);
  assert.throws(() => game.rng("x".repeat(129)), /128 bytes/);
});

test("draws made aside change nothing", () => {
  const [game, twin] = [gameWithSeed(5n), gameWithSeed(5n)];
  game.aside(() => game.rng("shake").float());
  assert.equal(game.rng("shake").float(), twin.rng("shake").float());
});
