// A server for dist/, and the Chromium on PATH.
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import sirv from "sirv";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
// Static hosts often serve a project from a folder, so no address in the page may start at the root.
const FOLDER = "/course/";

export async function serve() {
  if (!existsSync("dist/manifest.json")) throw new Error("dist/ is missing: run npm run build");
  const files = sirv("dist", { dev: true });
  const server = createServer((request, response) => {
    const path = request.url.startsWith(FOLDER) ? request.url.replace(FOLDER, "/") : "/absent";
    if (site.tamper?.(path, response)) return;
    files(Object.assign(request, { url: path }), response);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const site = {
    url: `http://127.0.0.1:${server.address().port}${FOLDER}`,
    // A test may set this to answer a request itself, and return true if it has.
    tamper: undefined,
    close: () => server.close().closeAllConnections(),
  };
  return site;
}

export function launch() {
  const folders = process.env.PATH.split(delimiter);
  const executablePath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!executablePath) throw new Error(`none of ${NAMES.join(", ")} is on PATH`);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
