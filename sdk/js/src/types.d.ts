/** Serves a game to the debugger. In a page that the debugger did not open, it plays and records the game. */
export function serve<State, Tuning = null, Level = null>(definition: Definition<State, Tuning, Level>): void;

/** Starts a game that your own loop steps, and records it. */
export function record<State, Tuning = null, Level = null>(
  definition: Definition<State, Tuning, Level>,
  options?: RecordOptions,
): Promise<Recording<State, Tuning, Level>>;

/** Takes over the clock, timers, input and `Math.random` of a game that owns its loop. Call it before the game runs. */
export function adapt<Tuning = null>(options: AdapterOptions<Tuning>): Game<Tuning, unknown>;

/** Starts a trace, which needs no determinism. The file is `run.jsonl` by default. */
export function trace(file?: string): Trace;

export type Point = readonly [x: number, y: number];
/** `"#rgb"`, `"#rrggbb"`, either with alpha, or three or four bytes. */
export type Color = string | readonly number[];
/** A canvas, a loaded image, RGBA pixels such as an `ImageData`, or the bytes of a PNG file. */
export type Picture = { width: number; height: number; data?: Uint8Array | Uint8ClampedArray } | { png: Uint8Array };
/** Key names for the first player, or a list of them for each player. */
export type Keys = readonly string[] | readonly (readonly string[])[];

/** What `serve` and `adapt` both take. */
export interface Options<Tuning> {
  /** Sessions find their game by it. */
  name: string;
  version?: string;
  /** Each button's keys, such as `{ jump: ["Space", "KeyW"] }`. */
  buttons?: Record<string, Keys>;
  /** The keys of each axis's two ends. */
  axes?: Record<string, { negative?: Keys; positive?: Keys }>;
  /** Buttons that `explore` leaves alone. */
  unexplored?: readonly string[];
  /** The sliders of tuning values, by path. */
  ranges?: Record<string, readonly [low: number, high: number]>;
  /** What tuning values mean, by path. */
  help?: Record<string, string>;
  /** Named tunings, each with the values that differ. */
  presets?: Record<string, Partial<NoInfer<Tuning>>>;
  /** Short names for paths. */
  aliases?: Record<string, string>;
  /** Fields that identify a list's elements, as in `units[id=7]`. */
  idFields?: readonly string[];
  /** Paths of state machines, which get lanes. `[*]` is every element. */
  machines?: readonly string[];
  /** Paths that checksums leave out. */
  unhashed?: readonly string[];
  /** The key that reports a bug in real play: F8 by default. */
  reportKey?: string;
}

export interface Definition<State, Tuning = null, Level = null> extends Options<Tuning> {
  /** Ticks a second: 60 by default, or null for a turn-based game. */
  rate?: number | null;
  players?: number | readonly [fewest: number, most: number];
  /** Whether it reads `input.pointer`. */
  pointer?: boolean;
  /** Whether it reads keys by name, motion, the wheel, text or `dt`. */
  rawInput?: boolean;
  level?: Level;
  tuning?: Tuning;
  /** False for a game whose state cannot be saved: it is then replayed from tick 0, in a new process. */
  restore?: boolean;
  /** Classes whose instances are saved, besides those that a new state holds. */
  classes?: readonly { name: string; prototype: object }[];
  create(game: Game<Tuning, Level>): State | Promise<State>;
  /** Changes `state` in place. There is an input for each player. */
  step(state: State, inputs: readonly Input[], game: Game<Tuning, Level>): void;
  /** What the debugger shows, searches and hashes: by default the state. */
  view?(state: State): unknown;
  draw?(state: State, scene: Scene, game: Game<Tuning, Level>): void;
  /** The game's own picture. What `draw` adds lies over it, in its pixels. */
  picture?(state: State, game: Game<Tuning, Level>): Picture;
}

export interface AdapterOptions<Tuning = null> extends Options<Tuning> {
  /** What the debugger shows, searches and hashes: by default the game's globals. */
  view?(): unknown;
  /** Runs in tick 0, once the page has loaded. In Node it is required, and loads the game. */
  start?(game: Game<Tuning, unknown>): unknown;
  /** Tick 0 lasts until this is true, while the game's timers and frames run. */
  ready?(): unknown;
  /** A fixed number of ticks a second. Without it each frame of real play is a tick, with its own length. */
  rate?: number;
  /** An object that the debugger changes in place; or, in a page, a function that gives it once the game has loaded. */
  tuning?: Tuning | (() => Tuning);
  /** Uncaught errors whose message matches are no fault. */
  ignoredErrors?: RegExp;
  /** In a page: the picture's canvas, or its selector. By default it is the largest, with any that overlap it. */
  canvas?: string | (() => unknown);
  /** In Node: gives each tick's input in real play. */
  input?(): InputData;
}

export interface Game<Tuning = null, Level = null> {
  /** The tick being computed: 0 in `create`, and 1 in the first step. */
  readonly tick: number;
  readonly players: number;
  readonly level: Level;
  readonly tuning: Tuning;
  /** This tick's input for each player. */
  readonly inputs: readonly Input[];
  readonly visual: VisualLog;
  /** The random stream of this name, which depends only on the name and the seed. */
  rng(name: string): Stream;
  /** Makes `Math.random` draw from a stream. Call it in `create`; `adapt` does it unasked. */
  routeMathRandom(name?: string): void;
  event(name: string, fields?: object): void;
  /** Sets `owner[field]` to `next`, and reports why if that changes it. */
  transition<Owner, Field extends keyof Owner>(owner: Owner, field: Field, next: Owner[Field], reason?: string): void;
  /** Stops the debugger on this tick; if `forced`, even when breakpoints are switched off. */
  breakpoint(message: string, options?: { forced?: boolean }): void;
  /** Adds a line to the Events panel. */
  log(...parts: unknown[]): void;
  /** In real play, does what the report key does. */
  report(note?: string): void;
}

/** Text and shapes in the scene's coordinates, each in a category. They are made only for ticks that are looked at. */
export interface VisualLog {
  /** Whether this tick is one, for work that only the log needs. The state must not depend on it. */
  readonly enabled: boolean;
  text(category: string, text: string): void;
  point(category: string, x: number, y: number, text?: string): void;
  ray(category: string, fromX: number, fromY: number, toX: number, toY: number, text?: string): void;
  /** From its least corner. */
  box(category: string, x: number, y: number, width: number, height: number, text?: string): void;
  circle(category: string, x: number, y: number, radius: number, text?: string): void;
}

export interface Stream {
  /** From 0 up to, but without, 1. */
  float(): number;
  between(low: number, high: number): number;
  /** Both ends are included. */
  int(low: number, high: number): number;
  chance(probability: number): boolean;
  /** An index, in proportion to its weight. */
  weighted(weights: readonly number[]): number;
  pick<Item>(items: readonly Item[]): Item;
  /** Shuffles in place. */
  shuffle<Item>(items: Item[]): Item[];
}

export interface Input {
  held(button: string): boolean;
  /** From -1 to 1. */
  axis(name: string): number;
  /** Whether a key, `Click` or `RightClick` is down. */
  key(name: string): boolean;
  readonly keys: readonly string[];
  /** In the scene's coordinates. */
  readonly pointer: Point | null;
  readonly motion: Point;
  /** In lines; up is positive. */
  readonly wheel: Point;
  readonly text: string;
  /** This tick's length in seconds. */
  readonly dt: number;
}

/** Real input, before rounding. `keys` also work the buttons and axes that they are bound to. */
export interface InputData {
  buttons?: readonly string[];
  axes?: Record<string, number>;
  keys?: readonly string[];
  pointer?: Point | null;
  motion?: Point;
  wheel?: Point;
  text?: string;
  dt?: number;
}

export interface ImageOptions {
  angle?: number;
  region?: readonly [left: number, top: number, width: number, height: number];
  tint?: Color;
  flip?: readonly [horizontally: boolean, vertically: boolean];
}

export interface Scene {
  background(color: Color): void;
  /** The area to show, from its least corner. */
  camera(x: number, y: number, width: number, height: number, options?: { yUp?: boolean }): void;
  /** Names the level or room, with the path of a value that changes with it. Ghosts from elsewhere are kept off. */
  place(name: string, path: string): void;
  /** Adds a line under the viewport. */
  status(line: string): void;
  /** Makes what `draw` adds selectable as the value at `path`. */
  entity(path: string, x: number, y: number, draw: () => void): void;
  rect(x: number, y: number, width: number, height: number, color: Color, radius?: number): void;
  circle(x: number, y: number, radius: number, color: Color): void;
  /** It must be convex. */
  polygon(points: readonly Point[], color: Color): void;
  line(points: readonly Point[], width: number, color: Color): void;
  /** Centred on `x` and `y`. */
  text(x: number, y: number, height: number, text: string, color: Color, angle?: number): void;
  /** The image's pixels are read once, and must not change. */
  image(x: number, y: number, width: number, height: number, image: Picture, options?: ImageOptions): void;
  /** Each corner of a triangle is `[x, y, u, v]`. */
  mesh(triangles: readonly (readonly (readonly number[])[])[], color: Color, image?: Picture): void;
  hitBox(x: number, y: number, width: number, height: number): void;
  marker(x: number, y: number, label: string): void;
}

export interface RecordOptions {
  /** `replays/last-run.ticks` by default. A page offers downloads instead. */
  file?: string;
  /** Random by default. */
  seed?: number | bigint;
  players?: number;
}

export interface Recording<State, Tuning = null, Level = null> {
  readonly state: State;
  /** A change to `game.tuning` between steps is recorded. */
  readonly game: Game<Tuning, Level>;
  /** Records an input for each player, and plays one tick. */
  step(...inputs: InputData[]): void;
  /** Ends the file, as an exit does. A page offers it as a download. */
  close(): void;
}

/** How a trace is shown. */
export interface TraceView {
  /** Ticks a second: 60 by default, or 0 for a turn-based game. */
  rate?: number;
  /** The two coordinates of a 3D game that are drawn. */
  plane?: "xy" | "xz" | "yz" | "zy";
  yUp?: boolean;
  /** The field that holds a thing's position, or one for each coordinate. */
  position?: string | readonly string[];
  /** Fields that identify a list's elements. */
  idFields?: readonly string[];
  /** Draws, once, what lies behind every tick. */
  backdrop?(scene: Scene): void;
}

/** Buttons, and axes from -1 to 1, by name; or the buttons that are held. `pointer` is a point, and `keys` a list. */
export type TraceInput = Record<string, boolean | number | Point | readonly string[]> | readonly string[];

/** What is reported or drawn goes with the next state that is written. */
export interface Trace {
  /** Each `write` begins a new one. */
  readonly scene: Scene;
  /** Call it before the first `write`. */
  view(view: TraceView): void;
  event(name: string, fields?: object): void;
  /** One player's, or a list with each player's. */
  input(input: TraceInput | readonly TraceInput[]): void;
  log(...parts: unknown[]): void;
  /** Notes a draw that should be even from 0 to 1, and gives it back. */
  random(stream: string, result: number): number;
  write(state: unknown): void;
  /** Closes the file. A page offers it as a download. */
  close(): void;
}
