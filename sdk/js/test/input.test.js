import assert from "node:assert/strict";
import test from "node:test";
import { describeDefinition } from "../src/core/defined-copy.js";
import { Input, roundInput } from "../src/core/input.js";

const describe = (options) => describeDefinition("serve", { name: "test", create() {}, step() {}, ...options });
const controls = { buttons: { jump: [["KeyW"], ["ArrowUp"]] }, axes: { steer: { negative: ["a"], positive: ["D"] } } };
const rounded = (...args) => JSON.parse(JSON.stringify(roundInput(...args)));

test("keys work the controls of their own player", () => {
  const description = describe(controls);
  const real = { keys: ["KeyW", "KeyA"], pointer: [1, 2] };
  assert.deepEqual(rounded(description, real, 0), { buttons: ["jump"], axes: { steer: -1 } });
  assert.deepEqual(rounded(description, real, 1), {});
});

test("real input is rounded, a half away from zero", () => {
  const description = describe({ ...controls, pointer: true, rawInput: true });
  const real = { axes: { steer: -0.0625 }, pointer: [1 / 3, -0.0001], motion: [0.0001, 0], dt: 1 / 60 };
  assert.deepEqual(rounded(description, real, 0), { axes: { steer: -0.063 }, pointer: [0.333, 0], dt: 0.016667 });
});

test("mistakes name their place", () => {
  assert.throws(() => describe({ buttons: { jump: ["Spcae"] } }), /buttons.jump: there is no key "Spcae"/);
  assert.throws(() => describe({ buttons: { jump: "Space" } }), /buttons.jump must be a list/);
  assert.throws(() => describe({ update() {} }), /no option `update`/);
  assert.throws(() => describe({ step: undefined }), /`step` to be a function/);
  const input = new Input(describe(controls), {});
  assert.throws(() => input.held("jmup"), /no button "jmup": the game has jump/);
  assert.throws(() => input.key("W"), /rawInput: true/);
});
