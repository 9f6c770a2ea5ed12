// `node serve.js FOLDER [PORT]` serves a built site on this computer alone, as any static host would.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".wasm": "application/wasm" };

/**
 * @param {string} folder
 * @param {number} port 0 for any that is free
 * @param {string} base the path that the site is under
 * @returns {Promise<{ address: string, server: import("node:http").Server }>}
 */
export function serve(folder, port, base = "/") {
  const server = createServer(async (request, response) => {
    // The site is flat, so no name that it has can lead out of its folder.
    const [, under, name] = /^(.*\/)([\w.-]*)(\?.*)?$/.exec(request.url ?? "") ?? [];
    const file = name || "index.html";
    const bytes = under === base && (await readFile(join(folder, file)).catch(() => null));
    if (!bytes) return response.writeHead(404).end();
    response.writeHead(200, { "Content-Type": TYPES[extname(file)] ?? "text/plain; charset=utf-8" }).end(bytes);
  });
  return new Promise((resolve, reject) => {
    server.on("error", reject).listen(port, "127.0.0.1", () => {
      const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
      resolve({ address: `http://localhost:${port}${base}`, server });
    });
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [folder, port] = process.argv.slice(2);
  const { address } = await serve(folder, Number(port)).catch(() => serve(folder, 0));
  console.log(`retrace is at ${address} until you press Ctrl+C`);
}
