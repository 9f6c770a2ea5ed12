import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { after, afterEach, test } from "node:test";
import { GAME, assertTraced, desktop, inRepository, launch, makeZip, refusal, scratch } from "./support.js";

const { visit, leaveAll, close } = await launch();
after(close);
afterEach(leaveAll);

/** The share of the game's pixels that have one colour in two pictures of any size. */
function agreement(page, ...files) {
  return page.evaluate(
    async (files) => {
      const sample = async (file) => {
        const bytes = Uint8Array.from(atob(file), (letter) => letter.charCodeAt(0));
        const context = new OffscreenCanvas(320, 200).getContext("2d");
        context.imageSmoothingEnabled = false;
        context.drawImage(await createImageBitmap(new Blob([bytes])), 0, 0, 320, 200);
        return new Uint32Array(context.getImageData(0, 0, 320, 200).data.buffer);
      };
      const [first, second] = await Promise.all(files.map(sample));
      return first.filter((colour, at) => colour === second[at]).length / first.length;
    },
    files.map((bytes) => bytes.toString("base64")),
  );
}

test("the demo plays at once, sounds after one click, and pauses in a hidden tab", async () => {
  const tab = await visit();
  await tab.playback((it) => it.program === "demo" && it.retrace > 70);
  await tab.shoot("first");
  await tab.press("▶ Play with sound");
  await tab.hears(({ peak, width }) => peak > 0.02 && width === 0);
  const hide = (value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  };
  await tab.page.evaluate(hide, true);
  const paused = await tab.playback((it) => !it.is_playing);
  assertTraced(paused, "demo");
  await tab.page.evaluate(hide, false);
  await tab.playback((it) => it.retrace > paused.retrace);
  await tab.leave();
});

test("a link shows its retrace on the canvas, a screenshot is a download, and a seek changes the address", async () => {
  const tab = await visit("#program=film&at=1500", {}, () => {
    localStorage.setItem("retrace/settings.toml", "[picture]\nfilter = 'nearest'");
  });
  assertTraced(await tab.playback((it) => it.retrace === 1500 && !it.is_playing), "demo");
  const { bytes } = await tab.download(() => tab.press("Save a screenshot"));
  const { x, y, width, height } = await tab.page.locator("canvas").boundingBox();
  const clip = { x: x + width / 2 - (height * 2) / 3, y, width: (height * 4) / 3, height };
  await tab.eventually(async () => (await agreement(tab.page, bytes, await tab.page.screenshot({ clip }))) > 0.99);
  await tab.page.keyboard.press("ArrowRight");
  assertTraced(await tab.playback((it) => it.retrace === 1850), "demo");
  await tab.page.waitForURL(/#program=film&at=1850$/);
  await tab.page.keyboard.press("F2");
  await tab.page.keyboard.press("F10");
  assertTraced(await tab.playback((it) => it.retrace > 1850 && !it.is_playing), "demo");
  await tab.shoot("debugger");
  await tab.page.keyboard.press("F2");
  await tab.page.keyboard.press("F1");
  await tab.shoot("help");
  await tab.leave();
});

test("a zip plays and seeks, its recording replays on the desktop, and its link works in another copy", async () => {
  const tab = await visit();
  await tab.choose("Open files", makeZip());
  await tab.says("Opened");
  await tab.shoot("library");
  await tab.press("Play");
  await tab.playback((it) => it.program === "cdintro" && it.retrace > 100 && it.last > 5000);
  await tab.page.keyboard.press("Space");
  await tab.pause();
  await tab.page.getByRole("slider", { name: "Position" }).fill("100");
  await tab.playback((it) => it.retrace === 100);
  for (let count = 0; count < 4; count++) await tab.page.locator("canvas").press("ArrowRight");
  const sought = await tab.playback((it) => it.retrace === 1500);
  const recording = await tab.download(() => tab.press("Save the recording"));
  assertTraced(sought, GAME, "--input", recording.path);
  await tab.page.waitForURL(/at=1500&game=own&input=/);
  const link = new URL(tab.page.url()).hash;
  await tab.leave();

  const reader = await visit(link);
  await reader.page.getByRole("alert").filter({ hasText: "your copy" }).waitFor();
  await reader.shoot("awaiting");
  await reader.choose("Open folder", GAME);
  assertTraced(await reader.playback((it) => it.retrace === 1500), GAME, "--input", recording.path);
  await reader.leave();
});

test("a bad file gets the desktop's message, a bad link its own, and the page carries on", async () => {
  const path = join(scratch, "bad.zip");
  writeFileSync(path, "PK\x03\x04 and no more");
  const tab = await visit("#program=film&at=soon");
  await tab.says("the link: its `at` cannot be read");
  await tab.choose("Open files", path);
  await tab.says(refusal("bad.zip"));
  await tab.shoot("bad-file");
  await tab.press("Play");
  await tab.playback((it) => it.retrace > 10);
  await tab.leave();
});

test("a SoundFont is heard", async () => {
  const tab = await visit("#program=cdbusted&at=0&game=own");
  await tab.choose("Open folder", GAME);
  await tab.playback((it) => it.program === "cdbusted");
  await tab.choose("Choose a SoundFont", "/usr/share/sounds/sf2/TimGM6mb.sf2");
  await tab.press("Play");
  await tab.hears(({ width }) => width > 0.001);
  await tab.leave();
});

test("a ZMBV capture and a trace are compared", async () => {
  const [game, trace] = [inRepository("tests/data/captures/game"), join(scratch, "fadetest.csv")];
  writeFileSync(trace, desktop(["trace", game, "fadetest"]));
  for (const capture of [inRepository("tests/data/captures/fadetest.avi"), trace]) {
    const tab = await visit("#program=fadetest&at=100&game=own");
    await tab.choose("Open folder", game);
    await tab.playback((it) => it.retrace === 100);
    await tab.choose("Compare with a capture", capture);
    await tab.says("our playback of fadetest");
    await tab.shoot(`compare-${capture.slice(-3)}`);
    await tab.leave();
  }
});

test("the media browser plays a tune, and saves a picture as the desktop extracts it", async () => {
  const tab = await visit("#program=film&at=0");
  /** Nothing tells the page when the canvas is ready for a key, so it goes on until `isDone`. */
  const retry = async (path, keys, isDone) => {
    await tab.eventually(async () => {
      await tab.choose("Open files", path);
      await tab.says("in the media browser");
      await sleep(1000);
      await tab.type(...keys);
      await sleep(1500);
      return isDone();
    });
  };
  await retry(join(GAME, "TUNES/INTRO.ADL"), ["Enter"], () => tab.page.evaluate(() => window.heard.peak > 0.02));
  await tab.shoot("tune");

  const picture = inRepository("tests/data/formats/picture/packed.iff");
  let zip;
  tab.page.on("download", (download) => (zip = download.path()));
  await retry(picture, ["ArrowDown", "ArrowDown", "Enter"], () => zip);
  desktop(["extract", picture, "-o", join(scratch, "extracted")]);
  const unzipped = execFileSync("unzip", ["-p", await zip, "packed*.png"]);
  assert.deepEqual(unzipped, readFileSync(join(scratch, "extracted/packed.png")));
  await tab.leave();
});

test("a setting outlasts a reload", async () => {
  const tab = await visit("#program=film&at=0");
  for (const volume of [95, 90]) {
    await tab.playback(() => true);
    await tab.page.locator("canvas").press("9");
    await tab.eventually(async () => (await tab.kept("settings.toml")).includes(`volume = ${volume}`));
    await tab.page.reload();
  }
  await tab.leave();
});

test("a phone's screen holds the page, taps reach the game and the library, and full-screen works", async () => {
  const phone = { viewport: { width: 360, height: 640 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true };
  const tab = await visit("#program=film&at=700", phone);
  await tab.playback((it) => it.retrace === 700);
  await tab.shoot("phone");
  assert.equal(await tab.page.evaluate(() => document.documentElement.scrollWidth), 360);
  assert.equal(await tab.page.locator("canvas").getAttribute("width"), "720");
  await tab.page.getByRole("button", { name: "Play with sound" }).tap();
  await tab.playback((it) => it.is_playing);
  // A tap just after the picture has gained the focus is not for the game.
  await tab.eventually(() => tab.page.touchscreen.tap(180, 330).then(() => sleep(600, tab.page.url().includes("&input="))));
  await tab.press("Library");
  await tab.shoot("phone-library");
  await tab.eventually(async () => !(await tab.status()).playback);
  await tab.eventually(async () => {
    await tab.page.locator("canvas").tap({ position: { x: 90, y: 160 } });
    return sleep(600).then(async () => (await tab.status()).playback);
  });
  await tab.press("Full-screen");
  await tab.page.waitForFunction(() => document.fullscreenElement?.tagName === "CANVAS");
  await tab.leave();
});

test("without WebGL 2 the page says so", async () => {
  const tab = await visit("", {}, () => (HTMLCanvasElement.prototype.getContext = () => null));
  await tab.page.getByRole("alert").filter({ hasText: "needs WebGL 2" }).waitFor();
  await tab.leave();
});
