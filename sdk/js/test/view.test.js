import assert from "node:assert/strict";
import test from "node:test";
import { Column } from "../src/core/column.js";
import { editState } from "../src/core/state-edit.js";
import { traceLine } from "../src/core/trace.js";
import { tuningData } from "../src/core/tuning.js";
import { viewOf } from "../src/core/view.js";

class Unit {
  hp = 3;
  onHit = () => {};
  get secret() {
    throw new Error("a class's getter was called");
  }
}

function awkwardState() {
  const unit = new Unit();
  const state = {
    numbers: [1, 1.5, -0, NaN, -Infinity, 2 ** 53, 5n],
    map: new Map([
      ["iron ore", 2],
      [3, unit],
    ]),
    set: new Set([10, "b", 9, "a"]),
    bytes: Uint8Array.of(1, 2),
    dollar: { $ref: 1 },
    text: "\ud800",
    missing: undefined,
    engine: [new WeakMap(), new Date(0)],
    risky: {
      get now() {
        throw new Error();
      },
    },
    unit,
  };
  unit.world = state;
  return state;
}

test("awkward values have a view", () => {
  const unit = { hp: 3, world: "→ state" };
  assert.deepEqual(viewOf(awkwardState()).value, {
    numbers: [1, 1.5, { $f64: "-0" }, { $f64: "NaN" }, { $f64: "-Infinity" }, { $f64: 2 ** 53 }, { $int: "5" }],
    map: {
      $map: [
        ["iron ore", 2],
        [3, unit],
      ],
    },
    set: [9, 10, "a", "b"],
    bytes: [1, 2],
    dollar: { $object: [["$ref", 1]] },
    text: "\ufffd",
    missing: null,
    engine: ["<WeakMap>", "1970-01-01T00:00:00.000Z"],
    risky: { now: "<threw>" },
    unit,
  });
});

test("a timer is shown without its real time", () => {
  const timer = setTimeout(() => {});
  assert.deepEqual(viewOf({ timer }).value, { timer: "<Timeout>" });
});

test("a column has what the view has at its path", () => {
  const state = awkwardState();
  const read = (...steps) => {
    const column = new Column(steps);
    column.add(state);
    const { number, values } = column.finish();
    return values?.[0] ?? [Buffer.from(number, "base64").readDoubleLE()];
  };
  const view = viewOf(state).value;
  for (const key of Object.keys(view)) assert.deepEqual(read(key), [view[key]]);
  assert.deepEqual(read("numbers", 2), [-0]);
  assert.deepEqual(read("map", "iron ore"), [2]);
  assert.deepEqual(read("map", 3, "world"), ["→ state"]);
  assert.deepEqual(read("set", 1), [10]);
  assert.deepEqual(read("dollar", "$ref"), [1]);
  for (const path of ["unit.onHit", "unit.secret", "unit.world.unit", "numbers.length", "text.length", "toString"]) {
    assert.deepEqual(read(...path.split(".")), [], path);
  }
});

test("a linked grid shows each cell once", () => {
  const cells = Array.from({ length: 100 }, (_, id) => ({ id }));
  for (const cell of cells) cell.near = [1, 10, 90, 99].map((step) => cells[(cell.id + step) % 100]);
  const { value, tangledAt } = viewOf({ cells });
  assert.equal(tangledAt, "cells");
  assert.deepEqual(value.cells[0], { id: 0, near: ["→ cells[1]", "→ cells[10]", "→ cells[90]", "→ cells[99]"] });
});

test("a long chain is cut", () => {
  const chain = Array.from({ length: 50_000 }).reduce((next) => ({ next }), null);
  assert.match(JSON.stringify(viewOf(chain).value), /^(\{"next":){40}"…"\}+$/);
});

test("an edit finds its place by index, id or key, and keeps the type", () => {
  const state = { units: [Object.assign(new Unit(), { id: 7 })], stock: new Map([["iron ore", 1n]]) };
  editState(state, "units[id=7].hp", 9);
  editState(state, 'stock["iron ore"]', 4);
  assert.deepEqual([state.units[0].hp, state.stock.get("iron ore")], [9, 4n]);
  editState(state, "units[0]", { id: 7, hp: 1 });
  assert.ok(state.units[0] instanceof Unit);
  assert.throws(() => editState(state, "__proto__.hp", 1), /there is no field/);
});

test("a whole tuning value is a float if its range has a fraction", () => {
  const { json } = tuningData({ speed: 2, lives: 3 }, { speed: [0.5, 4], lives: [1, 9] });
  assert.deepEqual(json, { speed: { $f64: 2 }, lives: 3 });
  assert.throws(() => tuningData({}, { sped: [0, 1] }), /"sped"/);
});

test("a trace's line is plain JSON", () => {
  const line = traceLine({ tick: 9, x: NaN, big: 2n ** 70n, stock: new Map([[3, 1]]) }, 0);
  assert.deepEqual(line, { "@tick": 0, tick: 9, x: "NaN", big: String(2n ** 70n), stock: { 3: 1 } });
});
