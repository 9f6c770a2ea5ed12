// Opens the built site in Chromium. RETRACE_SITE names the site's folder, and RETRACE the desktop program.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { serve } from "../serve.js";

export const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const SITE = process.env.RETRACE_SITE ?? inRepository("target/site");
export const GAME = inRepository("tests/data/game");
const DESKTOP = process.env.RETRACE ?? inRepository("target/debug/retrace");
const FLAGS = `--use-angle=swiftshader --enable-unsafe-swiftshader --disable-quic --no-first-run
  --disable-background-networking --disable-component-update --disable-sync`;

export const scratch = mkdtempSync(join(tmpdir(), "retrace-web-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export function desktop(args, cwd) {
  return execFileSync(DESKTOP, args, { cwd, encoding: "utf8", maxBuffer: 1 << 26, stdio: "pipe" });
}

/** What the desktop program says of a file in the scratch folder that it refuses, from the file's name on. */
export function refusal(name) {
  const { stderr } = spawnSync(DESKTOP, ["list", name], { cwd: scratch, encoding: "utf8" });
  return /^error: (.*)/m.exec(stderr)[1];
}

/** Checks the picture that a page shows against the desktop's trace of the same run. */
export function assertTraced({ program, retrace, pixels, dac }, game, ...options) {
  const rows = desktop(["trace", game, program, "--max-retraces", `${retrace + 1}`, ...options]).split("\n");
  const row = rows[retrace + 1].split(",");
  assert.deepEqual([`${retrace}`, pixels, dac], [row[0], row[3], row[4]]);
}

export function makeZip() {
  execFileSync("zip", ["-qr", join(scratch, "TFX.zip"), "game"], { cwd: join(GAME, "..") });
  return join(scratch, "TFX.zip");
}

/** Notes the loudest sample that reaches the browser, and the widest difference between left and right. */
function listen() {
  const copy = AudioBuffer.prototype.copyToChannel;
  window.heard = { peak: 0, width: 0 };
  AudioBuffer.prototype.copyToChannel = function (samples, channel) {
    const [{ heard }, left] = [window, this.getChannelData(0)];
    for (let at = 0; channel === 1 && at < samples.length; at++) {
      heard.peak = Math.max(heard.peak, Math.abs(samples[at]));
      heard.width = Math.max(heard.width, Math.abs(samples[at] - left[at]));
    }
    copy.call(this, samples, channel);
  };
}

/** Serves the site under a sub-path, and starts a browser. */
export async function launch() {
  const { address, server } = await serve(SITE, 0, "/some/where/");
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const chromiumSandbox = process.getuid?.() !== 0;
  const browser = await chromium.launch({ executablePath, chromiumSandbox, args: FLAGS.split(/\s+/) });
  return {
    browser,
    close: () => browser.close().finally(() => server.close()),
    leaveAll: () => Promise.all(browser.contexts().map((context) => context.close())),
    async visit(fragment = "", options = {}, prepare = () => {}) {
      const context = await browser.newContext({ viewport: { width: 720, height: 540 }, ...options });
      const visit = new Visit(await context.newPage(), address);
      await visit.page.addInitScript(listen);
      await visit.page.addInitScript(prepare);
      await visit.page.goto(address + fragment);
      return visit;
    },
  };
}

class Visit {
  faults = [];

  constructor(page, address) {
    this.page = page;
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => this.faults.push(error.message));
    page.on("request", (request) => {
      const isOwn = request.url().startsWith(address) || /^(blob|data):/.test(request.url());
      if (!isOwn || request.method() !== "GET") this.faults.push(`${request.method()} ${request.url()}`);
    });
  }

  /** Waits until `probe` gives something true, and gives that. */
  async eventually(probe) {
    for (const end = Date.now() + 60_000; Date.now() < end && this.faults.length === 0; await sleep(50)) {
      const found = await probe();
      if (found) return found;
    }
    assert.fail(`never ${probe}: ${this.faults} ${await this.page.innerText("body")} ${JSON.stringify(await this.status())}`);
  }

  status() {
    return this.page.evaluate(async () => {
      const { status } = await import("./retrace.js");
      return document.querySelector("nav").inert ? {} : JSON.parse(status());
    });
  }

  /** Waits for a playback that passes `check`, and gives it. */
  playback(check) {
    const probe = () => this.status().then(({ playback }) => playback && check(playback) && playback);
    return this.eventually(Object.assign(probe, { toString: () => `${check}` }));
  }

  async pause() {
    await this.press("Pause");
    return this.playback((it) => !it.is_playing);
  }

  /** By the name that a screen reader gives it. */
  async press(name) {
    const button = this.page.getByRole("button", { name, exact: true });
    if (await this.page.locator("#more").getByText(name, { exact: true }).count()) await this.press("More");
    await button.click();
  }

  /** The text that the page keeps under a file's name. */
  kept(name) {
    return this.page.evaluate((name) => localStorage.getItem(`retrace/${name}`) ?? "", name);
  }

  /** Presses keys in the picture, slowly enough for each to be drawn. */
  async type(...keys) {
    for (const key of keys) await this.page.locator("canvas").press(key, { delay: 200 });
  }

  async choose(name, paths) {
    const [dialog] = await Promise.all([this.page.waitForEvent("filechooser"), this.press(name)]);
    await dialog.setFiles(paths);
  }

  async download(cause) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), cause()]);
    const path = join(scratch, download.suggestedFilename());
    await download.saveAs(path);
    return { path, bytes: readFileSync(path) };
  }

  /** Waits for words to reach a screen reader. */
  says(text) {
    return this.page.getByRole("status").filter({ hasText: text }).waitFor({ state: "attached" });
  }

  hears(check) {
    return this.eventually(() => this.page.evaluate(() => window.heard).then(check));
  }

  /** Saves a picture of the page, if RETRACE_SHOTS names a folder for them. */
  async shoot(name) {
    if (!process.env.RETRACE_SHOTS) return;
    await sleep(1500);
    await this.page.screenshot({ path: join(process.env.RETRACE_SHOTS, `${name}.png`) });
  }

  async leave() {
    await this.page.context().close();
    assert.deepEqual(this.faults, []);
  }
}
