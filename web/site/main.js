// Starts the player, and passes on what the page's own controls ask of it.

import { chosenBy, chosenIn, hold } from "./files.js";
import { announce, canvas, element, fail, notify } from "./page.js";
import load, * as player from "./retrace.js";

/**
 * As `PageStatus` in `src/host/web/status.rs`.
 * @typedef {{ retrace: number, last: number, time: string, title: string, is_playing: boolean }} Playback
 * @typedef {{ playback: Playback | null }} Status
 */

const play = element("#play", HTMLButtonElement);
const seek = element("#seek", HTMLInputElement);
const sound = element("#sound", HTMLButtonElement);

/**
 * Each choice gets a folder of its own, so that no game finds another's files. It is the same at every
 * visit, since the place that one stopped at is kept by the game's path.
 * @param {import("./files.js").Chosen[]} chosen
 * @param {string} use
 */
function hand(chosen, use) {
  if (chosen.length === 0) return player.hand(use, []);
  const listing = chosen.map(({ path, file }) => `${path} ${file.size}`).sort().join();
  const hash = [...listing].reduce((sum, letter) => (sum * 131 + letter.charCodeAt(0)) % 0xfffffd, 0);
  const folder = `files-${hash.toString(16)}`;
  for (const { path, file } of chosen) player.mount(`${folder}/${path}`, file.size, hold(file));
  player.hand(use, [...new Set(chosen.map(({ path }) => `${folder}/${path.split("/")[0]}`))]);
}

function listenForFiles() {
  for (const dialog of document.querySelectorAll("input")) {
    if (dialog.type !== "file") continue;
    dialog.oncancel = () => hand([], dialog.id);
    dialog.onchange = () => {
      hand(chosenIn(dialog), dialog.id);
      dialog.value = "";
    };
  }
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    if (!event.dataTransfer) return;
    chosenBy(event.dataTransfer).then(
      (chosen) => hand(chosen, "files"),
      (error) => notify(`That folder cannot be read: ${error.message}`),
    );
  });
}

/** A browser lets sound start only after a click or a key. */
function startSound() {
  if (navigator.userActivation?.hasBeenActive === false) return;
  player.command("sound");
  sound.hidden = true;
}

function listenToControls() {
  sound.onclick = () => player.command("play");
  play.onclick = () => player.command(play.textContent === "Pause" ? "pause" : "play");
  seek.oninput = () => player.seek(seek.valueAsNumber);
  addEventListener("click", (event) => {
    startSound();
    const button = event.target;
    if (!(button instanceof HTMLButtonElement) || button.popoverTargetElement) return;
    const { command, dialog } = button.dataset;
    if (command) player.command(command);
    if (dialog) element(`#${dialog}`, HTMLInputElement).click();
    element("#more", HTMLElement).hidePopover();
    // The focus stays for one who works the buttons by keyboard.
    if (event.detail > 0 || button === sound) canvas().focus();
  });
  canvas().addEventListener("pointerup", startSound);
  canvas().addEventListener("keyup", startSound);
  addEventListener("keydown", (event) => isTheBrowsers(event) && event.stopPropagation(), { capture: true });
  addEventListener("hashchange", () => player.follow(location.hash.slice(1)));
  addEventListener("gamepadconnected", () => player.command("gamepad"));
  const tellVisibility = () => player.command(document.hidden ? "hidden" : "shown");
  document.addEventListener("visibilitychange", tellVisibility);
  tellVisibility();
}

/**
 * The canvas would swallow every key.
 * @param {KeyboardEvent} event
 */
function isTheBrowsers({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  const isShortcut = (ctrlKey || metaKey) && !altKey && key.length === 1 && !["a", "s"].includes(key);
  return isShortcut || ["F5", "F11", "F12"].includes(key) || (key === "Tab" && shiftKey);
}

let title = "";

function showStatus() {
  /** @type {Status} */
  const { playback } = JSON.parse(player.status());
  const label = playback?.is_playing ? "Pause" : "Play";
  if (play.textContent !== label) play.textContent = label;
  for (const control of document.querySelectorAll("[data-in-playback]")) {
    control.toggleAttribute("disabled", !playback);
  }
  if (!seek.matches(":active")) {
    seek.max = String(playback?.last ?? 1);
    seek.valueAsNumber = playback?.retrace ?? 0;
    seek.ariaValueText = playback?.time ?? null;
  }
  if (playback && playback.title !== title) announce((title = playback.title));
}

/** Without a worker, the player restores each of the demo's animations when it comes to it. */
function restoreDemo() {
  const worker = new Worker("worker.js", { type: "module" });
  worker.onmessage = ({ data }) => player.supply_demo(data.number, data.stored);
  worker.postMessage(player.program());
}

async function main() {
  const loading = load();
  // The player asks for the same, and gets this context.
  if (!canvas().getContext("webgl2", { antialias: false })) {
    return fail("This player needs WebGL 2, which this browser lacks or has turned off. The desktop program does not.");
  }
  await loading;
  notify("");
  sound.hidden = false;
  element("nav", HTMLElement).inert = false;
  canvas().addEventListener("webglcontextlost", () => fail("The browser has taken the graphics away. Reload to go on from here."));
  player.start(location.hash.slice(1));
  listenForFiles();
  listenToControls();
  setInterval(showStatus, 200);
  restoreDemo();
}

main().catch((error) => fail(`The player could not start: ${error.message}`));
