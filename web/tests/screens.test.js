import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { after, afterEach, test } from "node:test";
import { assertTraced, inRepository, launch } from "./support.js";

const { visit, leaveAll, close } = await launch();
after(close);
afterEach(leaveAll);

const CAMPAIGN = inRepository("tests/data/campaign");

async function assertReplays(tab, playback, game) {
  const { path, bytes } = await tab.download(() => tab.press("Save the recording"));
  assertTraced(playback, game, "--input", path);
  return bytes.toString();
}

test("a story plays from the library, and Continue goes back to it on the next visit", async () => {
  const tab = await visit("#program=film&at=0");
  const openLibrary = async () => {
    await tab.choose("Open folder", CAMPAIGN);
    await tab.says("Opened");
  };
  await openLibrary();
  await tab.type("ArrowRight", "Enter");
  await tab.playback((it) => it.program === "tfx" && it.retrace > 100);
  const left = await tab.pause();
  assert.match(await assertReplays(tab, left, CAMPAIGN), /^unattended through-flights$/m);
  await tab.press("Library");
  await tab.page.waitForURL((address) => !address.hash);

  await tab.page.reload();
  await openLibrary();
  await tab.shoot("continue");
  await tab.type("Enter");
  const found = await tab.playback((it) => it.program === "tfx" && it.retrace === left.retrace);
  assert.deepEqual([found.pixels, found.dac, found.is_playing], [left.pixels, left.dac, false]);
  await tab.leave();
});

test("a gamepad answers a card, and changes the language in the menu", async () => {
  const tab = await visit("#program=tfx&at=100000&game=own", {}, () => {
    const buttons = Array.from({ length: 17 }, () => ({ pressed: false, value: 0 }));
    window.pad = { id: "Pad", index: 0, connected: true, mapping: "standard", axes: [0, 0, 0, 0], buttons };
    navigator.getGamepads = () => ((window.polls = (window.polls ?? 0) + 1), [window.pad]);
  });
  const [SOUTH, EAST, NORTH, START, DOWN, RIGHT] = [0, 1, 3, 9, 13, 15];
  const push = async (...buttons) => {
    for (const change of buttons.flatMap((button) => [[button, 1], [button, 0]])) {
      await tab.page.evaluate(([button, value]) => {
        window.pad.buttons[button] = { pressed: value > 0, value };
        window.polls = 0;
      }, change);
      await tab.page.waitForFunction(() => window.polls > 10);
    }
  };
  await tab.choose("Open folder", CAMPAIGN);
  const card = await tab.playback((it) => it.is_at_card);
  await tab.page.evaluate(() => dispatchEvent(new Event("gamepadconnected")));
  await tab.page.waitForFunction(() => window.polls > 5);
  await push(DOWN);
  await tab.shoot("card");
  await push(SOUTH);
  await tab.playback((it) => !it.is_at_card);
  await push(NORTH, DOWN, RIGHT);
  await tab.shoot("menu");
  await push(EAST, START);
  await tab.playback((it) => it.is_playing && it.retrace > card.retrace + 20);
  const recording = await assertReplays(tab, await tab.pause(), CAMPAIGN);
  assert.match(recording, /^[\d.]+ set rank=0$/m);
  assert.match(recording, /^[\d.]+ language french$/m);
  await tab.leave();
});

test("the demo is the desktop's to the byte, as a finding from the debugger says", async () => {
  const tab = await visit("#program=film&at=3000");
  assertTraced(await tab.playback((it) => it.retrace === 3000), "demo");
  await tab.type("F2", "Shift+F10");
  assertTraced(await tab.playback((it) => it.retrace < 3000), "demo");
  const { bytes } = await tab.download(() => tab.type("Control+s"));
  const hash = createHash("sha256").update(readFileSync(inRepository("assets/demo-game/DID.DAT"))).digest("hex");
  assert.match(bytes.toString(), new RegExp(`^game ${hash}$`, "m"));
  await tab.leave();
});
