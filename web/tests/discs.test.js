import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { FORMS, makeDisc } from "./discs.js";
import { GAME, assertTraced, launch, refusal, scratch } from "./support.js";

const { visit, leaveAll, close } = await launch();
after(close);
afterEach(leaveAll);

test("a dropped cue sheet with 600 MB of data plays with its CD audio", async () => {
  const tab = await visit("#program=cdintro&at=0&game=own");
  await tab.page.getByRole("alert").filter({ hasText: "your copy" }).waitFor();
  const [devtools, files] = [await tab.page.context().newCDPSession(tab.page), makeDisc()];
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await devtools.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data: { items: [], files, dragOperationsMask: 1 } });
  }
  await tab.playback((it) => it.program === "cdintro");
  await tab.press("Play");
  await tab.hears(({ width }) => width > 0.1);
  assertTraced(await tab.pause(), files[0]);
  await tab.leave();
});

test("every other form of a disc plays with its CD audio", async (report) => {
  const tab = await visit("#program=film&at=0");
  for (const [name, make] of Object.entries(FORMS)) {
    report.diagnostic(name);
    const paths = make();
    await tab.choose(Array.isArray(paths) ? "Open files" : "Open folder", paths);
    await tab.says("Opened");
    await tab.page.evaluate(() => (window.heard.width = 0));
    await tab.press("Play");
    await tab.hears(({ width }) => width > 0.1);
    assertTraced(await tab.pause(), GAME);
  }
  await tab.leave();
});

test("a CHD whose hunk claims too much gets the desktop's message each time, and the page carries on", async () => {
  const [[whole], path] = [FORMS.CHD(), join(scratch, "bad.chd")];
  const bytes = readFileSync(whole);
  const map = Number(bytes.readBigUInt64BE(40));
  writeFileSync(path, bytes.fill(0xff, bytes.readUIntBE(map + 4, 6), map));
  const tab = await visit("#program=film&at=0");
  for (let time = 0; time < 3; time++) {
    await tab.choose("Open files", path);
    await tab.says(refusal("bad.chd"));
    await tab.choose("Open files", whole);
    await tab.says("Opened");
  }
  await tab.press("Play");
  await tab.playback((it) => it.program === "cdintro" && it.retrace > 10);
  await tab.leave();
});
