import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { browse, host } from "./harness.js";

async function messageAfter(t, prepare) {
  const [{ origin }, { page }] = await Promise.all([host(t), browse(t)]);
  await prepare(page);
  await page.goto(`${origin}/viewer/`);
  await page.locator("progress").waitFor({ state: "hidden" });
  return page.textContent("#message");
}

test("the launcher is small, and the whole page is at most 4 MB gzipped", () => {
  const folder = join(process.env.SITES, "viewer");
  const files = readdirSync(folder, { recursive: true }).filter((name) => name.includes("."));
  const gzipped = (name) => gzipSync(readFileSync(join(folder, name))).length;
  const size = (pattern) => files.filter((name) => pattern.test(name)).reduce((sum, name) => sum + gzipped(name), 0);
  assert.ok(size(/index.html|launcher.js/) < 3_000);
  assert.ok(size(/./) <= 4_000_000, `${size(/./)} bytes`);
});

test("a failed download gets a plain message", async (t) => {
  const refuse = (page) => page.route("**/program.bin", (route) => route.fulfill({ status: 404, body: "" }));
  assert.equal(await messageAfter(t, refuse), "The debugger could not be loaded: the server answered 404.");
});

test("a browser without WebGL or JSPI gets a plain message", async (t) => {
  const without = (script) => messageAfter(t, (page) => page.addInitScript(script));
  assert.match(await without("HTMLCanvasElement.prototype.getContext = () => null"), /needs WebGL/);
  assert.match(await without("delete WebAssembly.Suspending"), /needs a recent browser/);
  assert.match(await without("delete Uint8Array.fromBase64"), /needs a recent browser/);
});

test("at twice the pixel density, it draws twice the pixels", async (t) => {
  const [{ origin }, viewer] = await Promise.all([host(t), browse(t, { deviceScaleFactor: 2 })]);
  await viewer.page.goto(`${origin}/viewer/`);
  await viewer.expect(/^Demo: tick [1-9]/);
  assert.equal(await viewer.page.locator("canvas").getAttribute("width"), String(2 * 1366));
});

test("embedded, it waits for a click unless it is told to start", async (t) => {
  const [{ origin, asked }, { page }] = await Promise.all([host(t), browse(t)]);
  const embed = (query) => page.setContent(`<iframe width="1200" height="700" src="${origin}/viewer/${query}">`);
  const frame = page.frameLocator("iframe");
  const demo = () => frame.locator("#description", { hasText: /^Demo: tick [1-9]/ }).waitFor({ state: "attached" });
  await page.route(`${origin}/`, (route) => route.fulfill({ body: "", contentType: "text/html" }));
  await page.goto(origin);
  await embed("");
  await frame.locator("#start").waitFor();
  assert.ok(!asked.some((path) => path.endsWith("program.bin")));
  await frame.locator("#start").click();
  await demo();
  await embed("?start");
  await demo();
});
