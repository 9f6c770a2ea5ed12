// The user's files, which are read where they lie, a block at a time.

const BLOCK = 128 << 10;
const MOST_BLOCKS = 128;
/** A drop of a whole disk is refused rather than walked. */
const MOST_FILES = 20_000;

/** @typedef {{ path: string, file: File }} Chosen */

/** @type {File[]} */
const held = [];
/** The least lately used come first. @type {Map<string, Uint8Array>} */
const blocks = new Map();

/**
 * Gives the number by which a file is read.
 * @param {File} file
 */
export function hold(file) {
  return held.push(file) - 1;
}

/**
 * @param {number} number
 * @param {number} offset
 * @param {Uint8Array} buffer
 */
export function readFile(number, offset, buffer) {
  for (let done = 0; done < buffer.length; ) {
    const start = (offset + done) % BLOCK;
    const part = block(number, offset + done - start).subarray(start, start + buffer.length - done);
    buffer.set(part, done);
    done += part.length;
  }
}

/**
 * @param {number} number
 * @param {number} offset
 */
function block(number, offset) {
  const key = `${number} ${offset}`;
  const bytes = blocks.get(key) ?? readNow(held[number].slice(offset, offset + BLOCK));
  blocks.delete(key);
  blocks.set(key, bytes);
  const [oldest] = blocks.keys();
  if (blocks.size > MOST_BLOCKS) blocks.delete(oldest);
  return bytes;
}

/**
 * The player cannot wait for a promise, and this is a page's only read that gives none. It gives only text.
 * @param {Blob} slice
 */
function readNow(slice) {
  // The first byte keeps the slice's own from being taken for a byte order mark.
  const address = URL.createObjectURL(new Blob(["-", slice]));
  const request = new XMLHttpRequest();
  try {
    request.open("GET", address, false);
    request.overrideMimeType("text/plain; charset=x-user-defined");
    request.send();
  } finally {
    URL.revokeObjectURL(address);
  }
  const text = request.responseText;
  if (slice.size === 0 || text.length !== slice.size + 1) throw new Error("the file has changed");
  const bytes = new Uint8Array(slice.size);
  for (let at = 0; at < bytes.length; at++) bytes[at] = text.charCodeAt(at + 1);
  return bytes;
}

/**
 * @param {HTMLInputElement} dialog
 * @returns {Chosen[]}
 */
export function chosenIn(dialog) {
  return Array.from(dialog.files ?? [], (file) => ({ path: file.webkitRelativePath || file.name, file }));
}

/**
 * The files of a drop, with those in its folders.
 * @param {DataTransfer} drop
 * @returns {Promise<Chosen[]>}
 */
export async function chosenBy(drop) {
  /** @type {Chosen[]} */
  const chosen = [];
  /** @type {FileSystemEntry[]} */
  const entries = [];
  for (const item of drop.items) {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) entries.push(entry);
    else if (file) chosen.push({ path: file.name, file });
  }
  for (const entry of entries) {
    if (entry.isDirectory) {
      const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
      /** @type {() => Promise<FileSystemEntry[]>} */
      const more = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
      for (let some; (some = await more()).length > 0; ) entries.push(...some);
      if (entries.length > MOST_FILES) throw new Error(`it is past the limit of ${MOST_FILES} files`);
    } else {
      const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
      chosen.push({ path: entry.fullPath.slice(1), file });
    }
  }
  return chosen;
}
