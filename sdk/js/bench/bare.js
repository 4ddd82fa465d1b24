// The example's steps with no serving, on the inputs that `run` gives benches/find-cost. Takes the number of ticks.

import { firefly } from "../example/rules.mjs";
import { DefinedCopy, describeDefinition } from "../src/core/defined-copy.js";
import { Input } from "../src/core/input.js";

const TICKS_PER_TURN = 30;

const description = describeDefinition("bench", firefly);
const turns = [
  { axes: { x: 1 } },
  { axes: { y: 1 } },
  { buttons: ["flash"] },
  { axes: { x: -1 } },
  { axes: { y: -1 } },
];
const inputs = turns.map((turn) => [new Input(description, /** @type {object} */ (turn))]);

const copy = new DefinedCopy(firefly, description);
await copy.start({ seed: "1", players: 1, level: description.level, tuning: description.tuning });
const { state, game } = copy;
const ticks = Number(process.argv[2]);
for (let tick = 0; tick < ticks; tick++) {
  firefly.step(state, inputs[Math.floor(tick / TICKS_PER_TURN) % inputs.length], game);
}
console.log(state.player.x, state.score);
