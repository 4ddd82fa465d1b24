// Temporary projects, and the `tickscope` program to run on them.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const SDK = fileURLToPath(new URL("..", import.meta.url));

export class Project {
  folder = mkdtempSync(join(tmpdir(), "tickscope-js-"));

  constructor(test, files) {
    test.after(() => rmSync(this.folder, { recursive: true }));
    this.write({ "tickscope.ron": '(run: ["node", "game.js"])', "package.json": '{"type": "module"}', ...files });
    mkdirSync(this.path("node_modules"), { recursive: true });
    symlinkSync(SDK, this.path("node_modules/tickscope"));
  }

  path(name) {
    return join(this.folder, name);
  }

  write(files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), content);
    }
  }

  read(name) {
    return readFileSync(this.path(name), "utf8");
  }

  replace(name, text, replacement) {
    assert.ok(this.read(name).includes(text));
    this.write({ [name]: this.read(name).replace(text, replacement) });
  }

  lines(name) {
    return this.read(name).trim().split("\n").map(JSON.parse);
  }

  spawn(program, args) {
    const result = spawnSync(program, args, { cwd: this.folder, encoding: "utf8", timeout: 90_000 });
    assert.ifError(result.error);
    return { ...result, output: result.stdout + result.stderr };
  }

  node(...args) {
    return this.spawn(process.execPath, args);
  }

  /** Gives all that the command prints. It must end with this status. */
  expect(status, ...args) {
    const result = this.spawn(process.env.TICKSCOPE ?? "tickscope", ["--project", ".", ...args]);
    assert.equal(result.status, status, result.output);
    return result.output;
  }

  tickscope(...args) {
    return this.expect(0, ...args);
  }

  /** Plays an input script into run.ticks. */
  run(script, { status = 0, flags = [] } = {}) {
    this.write({ "inputs.txt": script });
    return this.expect(status, "run", "--inputs", "inputs.txt", "-o", "run.ticks", ...flags);
  }

  /** The view at each tick. */
  views(session = "run.ticks") {
    this.tickscope("export", session, "--format", "jsonl", "-o", "views.jsonl");
    return this.lines("views.jsonl");
  }
}
