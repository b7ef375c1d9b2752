// Runs the package. Takes {id, values}, and posts {id, update} for each stage and {id, done} at the end.
// Loading posts {progress}, and then {ready} or {failure}.
import { loadPyodide } from "./pyodide/pyodide.mjs";

const here = (path) => new URL(path, import.meta.url).href;
const fail = (error) => postMessage({ failure: String(error) });
const letMessagesIn = () => new Promise((resolve) => setTimeout(resolve));

// Pyodide reports no progress, and waits for ever if its WebAssembly does not arrive or does not compile.
function watchLoading(total) {
  const [plainFetch, instantiate] = [fetch, WebAssembly.instantiateStreaming];
  let bytes = 0;
  const count = (chunk) => postMessage({ progress: (bytes += chunk.length) / total });
  self.fetch = async (...request) => {
    const response = await plainFetch(...request);
    if (!response.ok) fail(`${response.url}: ${response.status}`);
    response.clone().body.pipeTo(new WritableStream({ write: count })).catch(fail);
    return response;
  };
  WebAssembly.instantiateStreaming = (...args) => instantiate(...args).catch(fail);
}

async function load() {
  const manifest = await (await fetch(here("manifest.json"), { cache: "no-cache" })).json();
  watchLoading(manifest.bytes);
  const download = async (path) => (await fetch(here(path))).arrayBuffer();
  const [pyodide, ...wheels] = await Promise.all([
    loadPyodide({ indexURL: here("pyodide/") }),
    ...manifest.wheels.map(download),
  ]);
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const wheel of wheels) pyodide.unpackArchive(wheel, "wheel", { extractDir });
  return pyodide.pyimport("growthcheck.browser.replies").replies_in_json;
}

let newest;

async function answer(replies, { id, values }) {
  newest = id;
  await letMessagesIn();
  if (id !== newest) return;
  postMessage({ id, update: {} }); // The earlier work has ended, so there is no need for a restart.
  for (const update of replies(JSON.stringify(values))) {
    postMessage({ id, update: JSON.parse(update) });
    await letMessagesIn();
    if (id !== newest) return;
  }
  postMessage({ id, done: true });
}

load().then((replies) => {
  onmessage = ({ data }) => answer(replies, data).catch((error) => postMessage({ id: data.id, crash: String(error) }));
  postMessage({ ready: true });
}, fail);
