// Measures the built site: its size, its first picture, a minute of the demo, and opening a disc of 600 MB.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { makeDisc } from "./discs.js";
import { SITE, launch } from "./support.js";

const megabytes = (bytes) => `${(bytes / 1e6).toFixed(2)} MB`;
const { visit, browser, close } = await launch();

/** Each visit has an empty cache. Gives its tab, and the milliseconds to its first picture. */
async function openDemo() {
  const tab = await visit("", {}, () => {
    const draw = WebGL2RenderingContext.prototype.drawArrays;
    WebGL2RenderingContext.prototype.drawArrays = function (...args) {
      window.firstPicture ??= performance.now();
      draw.apply(this, args);
    };
  });
  return [tab, Math.round(await tab.eventually(() => tab.page.evaluate(() => window.firstPicture)))];
}

for (const when of ["while the browser itself starts", "next visit", "next visit", "next visit"]) {
  const [tab, time] = await openDemo();
  console.log(`first picture, ${when}:`, time, "ms");
  await tab.leave();
}
const [film] = await openDemo();
await film.press("▶ Play with sound");
await sleep(60_000);
const { stats } = await film.pause();
console.log("a minute of the demo:", stats);
await film.leave();

const [disc, paths] = [await visit(), makeDisc()];
await disc.playback((it) => it.retrace > 70);
await disc.page.evaluate(() => {
  const note = (name) => () => (window[name] = performance.now());
  addEventListener("change", note("chosen"), { capture: true });
  new MutationObserver(note("opened")).observe(document.querySelector("#spoken"), { childList: true });
});
await disc.choose("Open files", paths);
await disc.says("Opened");
console.log("a disc opens in:", Math.round(await disc.page.evaluate(() => window.opened - window.chosen)), "ms");
await sleep(5000);
await disc.press("Play");
await sleep(10_000);
if (process.platform === "linux") {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const peak = ({ id }) => 1024 * /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))[1];
  console.log("the page's process at its largest:", megabytes(Math.max(...processInfo.filter((it) => it.type === "renderer").map(peak))));
}
await close();

const files = readdirSync(SITE).filter((name) => !name.endsWith(".txt")).map((name) => readFileSync(join(SITE, name)));
for (const [name, pack] of Object.entries({ plain: (bytes) => bytes, gzip: gzipSync, Brotli: brotliCompressSync })) {
  console.log(`${name}:`, megabytes(files.reduce((sum, bytes) => sum + pack(bytes).length, 0)));
}
