// Checks a game's options, and turns them into the protocol's description.

/** @import { Definition, Keys, Options } from "../types.js" */
/** @import { Binding, Description } from "./wire.js" */
import { requireKeyName } from "./keys.js";
import { tuningData, withChanges } from "./tuning.js";
import { viewOf } from "./view.js";

const SHARED_OPTIONS = [
  ...["name", "version", "rate", "buttons", "axes", "unexplored", "reportKey", "view"],
  ...["tuning", "ranges", "help", "presets", "aliases", "idFields", "machines", "unhashed"],
];

/** @type {(caller: string, options: any, own: string[], required: string[]) => void} */
export function checkOptions(caller, options, own, required) {
  if (typeof options?.name !== "string") throw new TypeError(`${caller}() needs a \`name\``);
  const known = [...SHARED_OPTIONS, ...own, ...required];
  const unknown = Object.keys(options).find((option) => !known.includes(option));
  if (unknown) throw new TypeError(`${caller}() has no option \`${unknown}\`. It has ${known.sort().join(", ")}`);
  for (const option of options.view === undefined ? required : [...required, "view"]) {
    if (typeof options[option] !== "function") throw new TypeError(`${caller}() needs \`${option}\` to be a function`);
  }
  const rate = options.rate ?? 1;
  if (!Number.isInteger(rate) || rate < 1) {
    throw new RangeError(`${caller}() needs \`rate\` to be a whole number above 0`);
  }
}

/** @type {(control: string, keys: Keys | undefined, place: string) => Binding[]} */
function bindings(control, keys = [], place) {
  if (!Array.isArray(keys)) throw new TypeError(`${place} must be a list of keys, such as ["Space"]`);
  /** @type {string[][]} */
  const byPlayer = Array.isArray(keys[0]) ? keys : [keys];
  return byPlayer.flatMap((keys, player) => keys.map((key) => ({ player, key: requireKeyName(key, place), control })));
}

/** @param {Options<unknown>} options */
function allBindings({ buttons = {}, axes = {} }) {
  return [
    ...Object.entries(buttons).flatMap(([name, keys]) => bindings(name, keys, `buttons.${name}`)),
    ...Object.entries(axes).flatMap(([name, ends]) => {
      if (Array.isArray(ends)) throw new TypeError(`axes.${name} must be { negative: KEYS, positive: KEYS }`);
      return [
        ...bindings(`-${name}`, ends.negative, `axes.${name}.negative`),
        ...bindings(`+${name}`, ends.positive, `axes.${name}.positive`),
      ];
    }),
  ];
}

/** @type {(options: Omit<Definition<any, any, any>, "create" | "step">) => Description} */
export function describe(options) {
  const { players = 1, tuning, ranges = {}, presets = {}, rate = 60 } = options;
  return {
    name: options.name,
    version: options.version?.toString(),
    ticks_per_second: rate,
    players: typeof players === "number" ? [players, players] : players,
    buttons: Object.keys(options.buttons ?? {}),
    axes: Object.keys(options.axes ?? {}),
    keys: allBindings(options),
    pointer: options.pointer ?? false,
    raw_input: options.rawInput ?? false,
    unexplored: options.unexplored,
    level: { json: viewOf(options.level).value },
    tuning: tuningData(tuning, ranges),
    presets: Object.entries(presets).map(([name, values]) => [name, tuningData(withChanges(tuning, values), ranges)]),
    tuning_ranges: Object.entries(ranges).map(([path, range]) => [path, ...range]),
    tuning_help: Object.entries(options.help ?? {}),
    aliases: Object.entries(options.aliases ?? {}),
    id_fields: options.idFields,
    machines: options.machines,
    unhashed: options.unhashed,
    restores: options.restore ?? true,
    reusable: options.restore ?? true,
    has_view: options.view !== undefined,
    picture: options.picture !== undefined,
  };
}
