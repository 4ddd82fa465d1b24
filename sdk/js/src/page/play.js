// Plays and records a definition in a page that the debugger did not open.

/** @import { Point } from "../types.js" */
/** @import { AnyDefinition } from "../core/defined-copy.js" */
/** @import { Description } from "../core/wire.js" */
import { DefinedCopy } from "../core/defined-copy.js";
import { keyName } from "../core/keys.js";
import { pacer } from "../core/real-time.js";
import { Recorder } from "../core/recorder.js";
import { Controls } from "./controls.js";
import { recordingDownloads } from "./downloads.js";
import { Painter } from "./painter.js";
import { surfaceOf } from "./surface.js";

/** @type {(definition: AnyDefinition, description: Description) => Promise<void>} */
export async function play(definition, description) {
  const copy = new DefinedCopy(definition, description);
  const recorder = new Recorder(copy, recordingDownloads(), definition);
  console.info(`Recording: ${recorder.reportKey} downloads the run. To debug it, run \`tickscope --project . FILE\`.`);
  await recorder.start();

  const controls = new Controls();
  addEventListener("keydown", (event) => {
    const isBound = description.keys.some(({ key }) => key === keyName(event.code));
    if (isBound && !event.ctrlKey && !event.metaKey) event.preventDefault();
  });

  /** @type {Painter | undefined} */
  let painter;
  /** @type {(client: Point) => Point} */
  let toScene = (client) => client;

  function show() {
    const scene = copy.draw();
    const picture = scene?.images.get("");
    if (picture instanceof HTMLCanvasElement && picture.isConnected) {
      toScene = surfaceOf(picture).toPixels;
    } else if (scene) {
      painter ??= new Painter();
      painter.paint(scene);
      toScene = painter.toScene.bind(painter);
    }
  }

  const rate = description.ticks_per_second;
  const dueTicks = rate ? pacer(rate) : () => (controls.hasTransitions() ? [undefined] : []);
  for (;;) {
    const ticks = dueTicks(await new Promise(requestAnimationFrame)).length;
    for (let tick = 0; tick < ticks; tick++) {
      const real = controls.take(toScene);
      recorder.step(Array.from({ length: copy.game.players }, (_, player) => (player ? { keys: real.keys } : real)));
    }
    show();
  }
}
