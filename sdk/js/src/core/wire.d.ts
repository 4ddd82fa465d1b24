// The messages of docs/protocol.md, and what the parts of the SDK expect of each other.

import type { InputData } from "../types.js";
import type { Game } from "./game.js";
import type { Input } from "./input.js";
import type { PathStep } from "./paths.js";
import type { Scene } from "./scene.js";

export type Value = null | boolean | number | string | Value[] | { [key: string]: Value };
export type Data = { json: Value };
export type Step = string | number;
export type Site = [file: string, line: number, column: number];
export type Fault = { message: string; location?: string; stack?: string };
export type Setup = { seed: string; players: number; level: Data; tuning: Data };
export type Saved = { state: Data; streams?: [string, number][]; tick?: number; view?: Data };
export type Change = { level?: Data; tuning?: Data; state?: { path: string; value: Data } };
export type Log = Partial<Record<"events" | "transitions" | "draws" | "breaks" | "output" | "visual", object[]>>;
export type Binding = { player: number; key: string; control: string };
export type WireImage = { png: string } | { width: number; height: number; rgba: string };
export type Shape = { shape: string; [field: string]: any };

export interface Description {
  name: string;
  ticks_per_second: number | null;
  players: readonly [number, number];
  buttons: string[];
  axes: string[];
  keys: Binding[];
  pointer: boolean;
  raw_input: boolean;
  picture: boolean;
  level: Data;
  tuning: Data;
  [other: string]: unknown;
}

export type CreateRequest = { request: "create"; setup: Setup; from?: Saved | null; log?: boolean; visual?: boolean };

export interface RunRequest {
  request: "run";
  milliseconds: number;
  steps: { ticks: number; inputs: InputData[] }[];
  gather: { log?: boolean; visual?: boolean; view?: boolean; scene?: boolean; paths?: { steps: Step[] }[] };
}

export type WatchRequest = { request: "watch"; path: PathStep[]; inputs: InputData[] };
export type DebugRequest = { request: "debug"; at?: [file: string, line: number] | null; attach?: boolean };

/** How a source debugger reaches the game, and what takes a step under it. */
export type DebuggedStep = { target: object; run(step: () => unknown): Promise<void> };

export type Request =
  | WatchRequest
  | DebugRequest
  | CreateRequest
  | RunRequest
  | { request: "edit"; change: Change }
  | { request: "describe" | "view" | "draw" | "save" };

/** One copy of a game: a definition's, or that of a game which owns its loop. */
export interface Copy {
  readonly game: Game;
  readonly description: Description;
  /** A definition's, of which the view may show only copies. */
  readonly state?: unknown;
  start(setup: Setup, from?: Saved | null): Promise<void>;
  step(inputs: Input[]): void | Promise<void>;
  /** The live object that the view is made from. */
  subject(): unknown;
  /** Null if the game does not draw. */
  draw(): Scene | null;
  edit(change: Change): void;
  save?(): Saved;
}
