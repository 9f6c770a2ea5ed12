// What the player asks of the page. `src/host/web/page.rs` is the other side.

export { readFile } from "./files.js";

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 * @returns {T}
 */
export function element(selector, kind) {
  const found = document.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`the page has no ${selector}`);
  return found;
}

export function canvas() {
  return element("canvas", HTMLCanvasElement);
}

/**
 * What to multiply the canvas's count of pixels by. That count is exact at any zoom, but it leaves out the
 * ratio of an emulated screen, which the pointer's places include.
 * @param {number} countedWidth
 */
export function uncountedRatio(countedWidth) {
  const width = canvas().getBoundingClientRect().width * devicePixelRatio;
  return countedWidth > 0 && Math.abs(width - countedWidth) > 2 ? width / countedWidth : 1;
}

/** @param {boolean} folder */
export function pick(folder) {
  element(folder ? "#folder" : "#files", HTMLInputElement).click();
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} text */
export function announce(text) {
  element("#spoken", HTMLElement).textContent = text;
}

/**
 * Shows a text over the picture, or takes it away.
 * @param {string} text
 */
export function notify(text) {
  element("#notice", HTMLElement).textContent = text;
}

let isAttempting = false;

/**
 * Runs work whose panic is not the end of the player. Its caller sees that it gave no result.
 * @param {() => void} work
 */
export function attempt(work) {
  isAttempting = true;
  try {
    work();
  } catch (error) {
    if (!(error instanceof WebAssembly.RuntimeError)) throw error;
  } finally {
    isAttempting = false;
  }
}

/** @param {string} text */
export function fail(text) {
  if (isAttempting) return;
  notify(text);
  element("nav", HTMLElement).inert = true;
  element("#sound", HTMLElement).hidden = true;
}

/** @param {string} fragment */
export function setAddress(fragment) {
  history.replaceState(null, "", fragment ? `#${fragment}` : location.pathname + location.search);
}

/** @param {string} name */
export function recall(name) {
  return localStorage.getItem(`retrace/${name}`) ?? undefined;
}

/**
 * @param {string} name
 * @param {string} text
 */
export function keep(name, text) {
  localStorage.setItem(`retrace/${name}`, text);
}

/** @param {string} text */
export function copy(text) {
  navigator.clipboard?.writeText(text).catch(() => announce("The browser would not copy it."));
}

/** @param {string} address */
export function visit(address) {
  open(address, "_blank", "noopener");
}

/** @type {Promise<WakeLockSentinel | void> | undefined} */
let awake;

/**
 * A browser may refuse, as on a low battery, and playback goes on all the same.
 * @param {boolean} isWanted
 */
export function stayAwake(isWanted) {
  awake?.then((lock) => lock?.release());
  awake = isWanted ? navigator.wakeLock?.request().catch(() => {}) : undefined;
}
