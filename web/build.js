// Writes dist/: the page, its libraries, Python, and a wheel of this checkout.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

const MOST_BYTES = 16e6;
const PYODIDE = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json"];
const COPIES = {
  src: "",
  licences: "licences",
  "node_modules/katex/LICENSE": "licences/katex.txt",
  "node_modules/katex/dist/katex.min.js": "katex/katex.min.js",
  "node_modules/katex/dist/katex.min.css": "katex/katex.min.css",
  "node_modules/katex/dist/fonts": "katex/fonts",
  "node_modules/uplot/LICENSE": "licences/uplot.txt",
  "node_modules/uplot/dist/uPlot.iife.min.js": "uplot/uPlot.iife.min.js",
  "node_modules/uplot/dist/uPlot.min.css": "uplot/uPlot.min.css",
  ...Object.fromEntries(PYODIDE.map((name) => [`node_modules/pyodide/${name}`, `pyodide/${name}`])),
};

const python = (...args) => execFileSync(process.env.PYTHON ?? "python3", args, { stdio: "inherit" });
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => `${folder}/${name}`)
    .filter((path) => statSync(path).isFile());

function copyFiles() {
  // A browser that runs Pyodide reads woff2, and never asks for the older formats.
  const filter = (path) => !/\.(ttf|woff)$/.test(path);
  for (const [from, to] of Object.entries(COPIES)) cpSync(from, `dist/${to}`, { recursive: true, filter });
}

function fetchWheels() {
  const { info } = JSON.parse(readFileSync("dist/pyodide/pyodide-lock.json"));
  const target = [`--platform=pyemscripten_${info.abi_version}_wasm32`, `--python-version=${info.python}`];
  const pinned = ["--require-hashes", "--only-binary=:all:", "-r", "requirements.txt"];
  python("-m", "pip", "download", "-q", "--no-deps", "-d", "dist/wheels", ...target, ...pinned);
  filesIn("dist/wheels").forEach(extractLicences);
  python("-m", "pip", "wheel", "-q", "--no-deps", "-w", "dist/wheels", "..");
}

function extractLicences(wheel) {
  const [name, version] = wheel.split("/").at(-1).split("-");
  python("-m", "zipfile", "-e", wheel, "dist/unpacked");
  cpSync(`dist/unpacked/${name}-${version}.dist-info/licenses`, `dist/licences/${name}`, { recursive: true });
  rmSync("dist/unpacked", { recursive: true });
}

// The hash in a wheel's address keeps a cache from serving the wheel of an earlier build.
function writeManifest() {
  const hash = (path) => createHash("sha256").update(readFileSync(path)).digest("hex").slice(0, 16);
  const wheels = filesIn("dist/wheels");
  const fetched = [...wheels, ...filesIn("dist/pyodide").filter((path) => !path.endsWith(".mjs"))];
  const manifest = {
    wheels: wheels.map((path) => `${path.replace("dist/", "")}?${hash(path)}`),
    bytes: fetched.reduce((sum, path) => sum + statSync(path).size, 0),
  };
  writeFileSync("dist/manifest.json", JSON.stringify(manifest));
}

function checkSize() {
  const bytes = filesIn("dist").reduce((sum, path) => sum + gzipSync(readFileSync(path)).length, 0);
  console.log(`dist/ is ${(bytes / 1e6).toFixed(1)} MB with gzip; the limit is ${MOST_BYTES / 1e6} MB.`);
  if (bytes > MOST_BYTES) process.exitCode = 1;
}

rmSync("dist", { recursive: true, force: true });
copyFiles();
fetchWheels();
writeManifest();
checkSize();
