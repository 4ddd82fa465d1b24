// Scripted real play in Chromium, on a project's files.

import { readFile } from "node:fs/promises";
import { extname } from "node:path";
import { chromium } from "playwright-core";

const ORIGIN = "http://127.0.0.1:9000";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript", ".svg": "image/svg+xml" };

/** Files come from the project, each after a different delay, and nothing reaches the network. */
export async function openPage(test, project, prepare = () => {}) {
  const browser = await chromium.launch({
    executablePath: process.env.TICKSCOPE_BROWSER ?? "/usr/bin/chromium",
    chromiumSandbox: process.getuid?.() !== 0,
    args: ["--disable-gpu"],
  });
  test.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 700, height: 500 } });
  await page.route("**", async (route) => {
    const { pathname } = new URL(route.request().url());
    const body = await readFile(project.path(pathname)).catch(() => null);
    await new Promise((resolve) => setTimeout(resolve, Math.random() * 30));
    await route.fulfill(body ? { body, contentType: TYPES[extname(pathname)] } : { status: 404 });
  });
  await page.addInitScript(prepare);
  await page.goto(`${ORIGIN}/index.html`);
  return page;
}

/** Presses a key, and puts the download that follows in the project. Gives its name. */
export async function downloadBy(key, page, project) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.keyboard.press(key)]);
  await download.saveAs(project.path(download.suggestedFilename()));
  return download.suggestedFilename();
}
