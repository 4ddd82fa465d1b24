// Checked by tsc and never run: what a TypeScript game may and may not write.

import { adapt, record, serve } from "tickscope";

serve({
  name: "bounce",
  tuning: { gravity: 0.25 },
  presets: { moon: { gravity: 0.04 } },
  create: () => ({ y: 0, mode: "Fall" as "Fall" | "Rest" }),
  step(state, [input], game) {
    state.y += game.tuning.gravity * input.dt;
    game.transition(state, "mode", "Rest");
    if (game.visual.enabled) game.visual.ray("probes", 0, state.y, 0, state.y + 1, "down");
    // @ts-expect-error: the state has no such field
    state.x = 1;
    // @ts-expect-error: nor has the tuning
    game.tuning.wind;
    // @ts-expect-error: nor has the machine such a state
    game.transition(state, "mode", "Fly");
  },
});

const recording = await record({ name: "count", create: async () => ({ count: 0 }), step: (state) => state.count++ });
recording.state.count satisfies number;

adapt({ name: "page", tuning: () => ({ speed: 1 }) }).tuning.speed satisfies number;
