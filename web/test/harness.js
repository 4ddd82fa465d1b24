// A plain static host on loopback, Chromium, and the native program. `.ci/browser` sets the variables.

import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const TYPES = { ".html": "text/html", ".js": "text/javascript" };

export function tickscope(...words) {
  const { status, stdout, stderr } = spawnSync(process.env.TICKSCOPE, words, { cwd: ROOT, encoding: "utf8" });
  // 1 is an answer of no.
  if (status !== 0 && status !== 1) throw new Error(stderr);
  return stdout.trim();
}

export function scratch(test) {
  const folder = mkdtempSync(join(tmpdir(), "tickscope-"));
  test.after(() => rmSync(folder, { recursive: true }));
  return (name) => join(folder, name);
}

/** Gives its origin, and the paths that it was asked for. */
export async function host(test, folder = process.env.SITES, headers = {}) {
  const asked = [];
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://127.0.0.1").pathname.replace(/\/$/, "/index.html");
    asked.push(request.url);
    const body = await readFile(join(folder, path)).catch(() => null);
    response
      .writeHead(body ? 200 : 404, { "Content-Type": TYPES[extname(path)] ?? "text/plain", ...headers })
      .end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  test.after(() => server.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${server.address().port}`, asked };
}

export async function browse(test, options = {}) {
  const browser = await chromium.launch({
    executablePath: process.env.TICKSCOPE_BROWSER ?? "/usr/bin/chromium",
    chromiumSandbox: process.getuid?.() !== 0,
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
  });
  test.after(() => browser.close());
  const permissions = ["clipboard-read", "clipboard-write"];
  const context = await browser.newContext({ viewport: { width: 1366, height: 768 }, permissions, ...options });
  return new Viewer(await context.newPage());
}

/** The window is a canvas, so it is driven by keys and read by its description. */
export class Viewer {
  errors = [];

  constructor(page) {
    this.page = page;
    // Without a listener from the start, a picker may open before Playwright has begun to intercept them.
    page.on("filechooser", () => {});
    page.on("pageerror", (error) => this.errors.push(error.stack));
  }

  text() {
    return this.page.evaluate(() => document.querySelector("#description").textContent);
  }

  async expect(pattern, timeout = 60_000) {
    const shows = (source) => new RegExp(source, "m").exec(document.querySelector("#description")?.textContent ?? "");
    try {
      return await (await this.page.waitForFunction(shows, pattern.source, { timeout, polling: 10 })).jsonValue();
    } catch {
      const cover = await this.page.textContent("#message");
      throw new Error(`${pattern} is not in:\n${await this.text()}\n${cover}\n${this.errors.join("\n")}`);
    }
  }

  async tick() {
    return Number((await this.expect(/: tick (\d+) of/))[1]);
  }

  frames(count = 4) {
    return this.page.evaluate(async (count) => {
      while (count-- > 0) await new Promise(requestAnimationFrame);
    }, count);
  }

  async press(key) {
    await this.page.keyboard.press(key);
    await this.frames();
  }

  async type(text) {
    await this.page.keyboard.insertText(text);
    await this.frames();
  }

  async command(name) {
    await this.press("Control+p");
    await this.type(name);
    await this.press("Enter");
  }

  async pick(...paths) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.press("Control+o")]);
    await chooser.setFiles(paths);
  }

  async downloadBy(key, path) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(key)]);
    await download.saveAs(path);
    return download.suggestedFilename();
  }
}
