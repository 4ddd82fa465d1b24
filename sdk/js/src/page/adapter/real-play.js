// Plays and records an adapted page. The game gets no real event, but only those made from the recorded input.

/** @import { AdapterOptions } from "../../types.js" */
/** @import { Level } from "./level.js" */
import { AdaptedCopy } from "../../core/adapted-copy.js";
import { pacer } from "../../core/real-time.js";
import { Recorder } from "../../core/recorder.js";
import { viewOf } from "../../core/view.js";
import { Controls } from "../controls.js";
import { recordingDownloads } from "../downloads.js";
import { formFields, isFormField } from "./forms.js";
import { realLevel } from "./level.js";
import { PagePicture } from "./picture.js";
import { PageWorld } from "./world.js";

const realRequestFrame = requestAnimationFrame.bind(window);

/** @param {string} name */
function realWindowProperty(name) {
  const get = Object.getOwnPropertyDescriptor(window, name)?.get;
  return () => get?.call(window);
}

const realWindowSize = [realWindowProperty("innerWidth"), realWindowProperty("innerHeight")];

/** @param {Level} level It is still being filled in, so it is read again when it becomes text. */
const levelData = (level) => ({
  get json() {
    return viewOf(level).value;
  },
});

/** @param {AdapterOptions<any>} options */
export function playAdapted(options) {
  const level = realLevel();
  // These listen before the world does, which stops real events.
  const controls = new Controls();
  /** @type {Map<Element, string>} */
  const changedFields = new Map();
  addEventListener(
    "input",
    ({ isTrusted, target }) => {
      if (isTrusted && isFormField(target) && target.type !== "password") changedFields.set(target, target.value);
    },
    true,
  );

  const real = { level, onPointerUnlocked: () => controls.tap("Escape") };
  const copy = new AdaptedCopy(options, (copy) => new PageWorld(copy, options, real));
  const picture = new PagePicture(options.canvas);
  const recorder = new Recorder(copy, recordingDownloads(), options);

  /** @param {Partial<Level>} change */
  const editLevel = (change) =>
    recorder.edit({ level: levelData({ ...level, window: copy.game.level.window, ...change }) });

  function recordSurroundings() {
    const size = realWindowSize.map((read) => read());
    if (String(size) !== String(copy.game.level.window)) editLevel({ window: size });
    for (const [field, value] of changedFields) editLevel({ field: [formFields().indexOf(field), value] });
    changedFields.clear();
  }

  /** @param {number | undefined} dt */
  async function tick(dt) {
    recordSurroundings();
    await recorder.step([{ ...controls.take((client) => picture.surface().toPixels(client)), dt }]);
  }

  // After an uncaught error the recording is over, but the game goes on, as it would without the adapter.
  async function loop() {
    await recorder.start({ level: levelData(level) }).catch(console.error);
    const dueTicks = pacer(options.rate);
    for (;;) {
      for (const dt of dueTicks(await new Promise(realRequestFrame))) await tick(dt).catch(console.error);
    }
  }

  loop();
  return copy.game;
}
