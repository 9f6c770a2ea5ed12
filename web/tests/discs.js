// Makes the test game's disc, in the forms that people have. Its audio tracks, unlike FM, differ between left and right.

import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { GAME, scratch } from "./support.js";

const SECTOR = 2352;
const data = execFileSync("genisoimage", ["-quiet", GAME], { maxBuffer: 1 << 26 });
const level = (at) => (at % 2 ? 9000 : -9000) * Math.sin((at >> 1) / 16);
const audio = Buffer.from(Int16Array.from({ length: 4 * 88_200 }, (_, at) => level(at)).buffer);
const sectors = Array.from({ length: data.length / 2048 }, (_, at) => data.subarray(2048 * at, 2048 * (at + 1)));
/** Of each track in one image, in sectors. */
const starts = [0, sectors.length, sectors.length + audio.length / SECTOR];

/** Writes files to a new folder, and gives their paths. */
function write(files) {
  const folder = mkdtempSync(join(scratch, "disc-"));
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes);
  return Object.keys(files).map((name) => join(folder, name));
}

/** Runs a program that makes the file `name` beside `paths`, and gives that file's path. */
function convert(paths, name, command) {
  const [program, ...args] = command.split(" ");
  execFileSync(program, args, { cwd: dirname(paths[0]), stdio: "pipe" });
  return join(dirname(paths[0]), name);
}

function encoded(name) {
  return readFileSync(convert(write({ raw: audio }), name, `ffmpeg -f s16le -ar 44100 -ac 2 -i raw ${name}`));
}

function withSheet(track, bytes, type) {
  const lines = [["TFX.iso", "BINARY", "MODE1/2048"], [`2${track}`, type, "AUDIO"], [`3${track}`, type, "AUDIO"]];
  const sheet = lines.map(([name, type, mode], at) => `FILE "${name}" ${type}\n TRACK 0${at + 1} ${mode}\n  INDEX 01 00:00:00\n`);
  return write({ "TFX.cue": sheet.join(""), "TFX.iso": data, [`2${track}`]: bytes, [`3${track}`]: bytes });
}

const plain = () => withSheet(".bin", audio, "BINARY");

/** A cue sheet with 600 MB of data. */
export function makeDisc() {
  const paths = plain();
  truncateSync(paths[1], 600 << 20);
  return paths;
}

function cloneCd() {
  const header = Buffer.from([0, ...Array(10).fill(255), 0, 0, 0, 0, 1]);
  const raw = sectors.map((sector) => Buffer.concat([header, sector], SECTOR));
  const tracks = starts.map((start, at) => `[TRACK ${at + 1}]\nMODE=${at ? 0 : 1}\nINDEX 1=${start}\n`);
  return write({ "TFX.ccd": `[CloneCD]\nVersion=3\n${tracks.join("")}`, "TFX.img": Buffer.concat([...raw, audio, audio]) });
}

function ecm() {
  const run = (kind, count) => {
    const bytes = [((count - 1) % 32) * 4 + kind];
    for (let rest = Math.floor((count - 1) / 32); rest > 0; rest >>= 7) bytes.push(bytes.pop() | 128, rest & 127);
    return Buffer.from(bytes);
  };
  const units = sectors.flatMap((sector) => [Buffer.alloc(3), sector]);
  const parts = [run(1, sectors.length), ...units, run(0, 2 * audio.length), audio, audio, run(0, 2 ** 32), Buffer.alloc(4)];
  const time = (start) => [start / 4500, (start / 75) % 60, start % 75].map((it) => `${Math.floor(it)}`.padStart(2, "0")).join(":");
  const tracks = starts.map((start, at) => ` TRACK 0${at + 1} ${at ? "AUDIO" : "MODE1/2352"}\n  INDEX 01 ${time(start)}\n`);
  return write({ "TFX.cue": `FILE "TFX.bin" BINARY\n${tracks.join("")}`, "TFX.bin.ecm": Buffer.concat([Buffer.from("ECM\0"), ...parts]) });
}

function numberedTracks() {
  const ogg = encoded("a.ogg");
  const folder = dirname(write({ "track02.ogg": ogg, "track03.ogg": ogg })[0]);
  cpSync(GAME, folder, { recursive: true });
  return folder;
}

/** Each gives the files to choose, or else a folder. */
export const FORMS = {
  CHD: () => [convert(plain(), "TFX.chd", "chdman createcd -i TFX.cue -o TFX.chd")],
  "7z": () => [convert(plain(), "TFX.7z", "7z a -mx1 TFX.7z .")],
  ECM: ecm,
  CloneCD: cloneCd,
  "Opus tracks": () => withSheet(".opus", encoded("a.opus"), "MP3"),
  "AIFF tracks": () => withSheet(".aiff", encoded("a.aiff"), "AIFF"),
  "a folder with numbered tracks": numberedTracks,
};
