// Keeps the form, the address and the answer in step. What the answer says comes from Python.
import { drawChart } from "./chart.js";
import { startPython } from "./python.js";

const PAUSE_MS = 250;
const byId = (id) => document.getElementById(id);
const form = byId("form");
const values = () => Object.fromEntries([...new FormData(form)].filter(([, value]) => value));

let pause, lastEdited;

// The state is one of loading, working, drawing, done, crashed and failed. The style sheet does the rest.
function setState(state, detail = "") {
  document.body.dataset.state = state;
  byId("result").inert = !["drawing", "done"].includes(state);
  byId("detail").textContent = detail;
}

// Python has escaped all text, and KaTeX is given only the LaTeX that Python wrote.
function show(contents) {
  for (const [id, html] of Object.entries(contents)) {
    byId(id).innerHTML = html;
    byId(id).classList.remove("stale");
    for (const math of byId(id).querySelectorAll(".math")) {
      katex.render(`\\displaystyle ${math.textContent}`, math, { throwOnError: false, trust: false });
    }
  }
  for (const field of form.querySelectorAll("[aria-describedby]")) {
    field.ariaInvalid = String(Boolean(byId(`${field.id}-reading`).querySelector(".fault")));
    if (field.ariaInvalid === "true") field.closest("details")?.setAttribute("open", "");
  }
  if ("chart" in contents) drawChart(byId("chart"));
  if ("answer" in contents) setState("drawing");
}

const python = startPython({
  loading(share) {
    if (document.body.dataset.state !== "loading") setState("loading");
    // Once all has arrived, there is no telling how long the start will take.
    if (share < 1) byId("progress").value = share;
    else byId("progress").removeAttribute("value");
  },
  working: () => setState("working"),
  update: show,
  done: () => setState("done"),
  crash: (error) => setState("crashed", error.trim().split("\n").at(-1)),
  failure: (error) => setState("failed", error),
});

function outdate() {
  clearTimeout(pause);
  python.forget();
  byId("copied").textContent = "";
  if (["drawing", "done"].includes(document.body.dataset.state)) setState("working");
}

function ask() {
  const address = String(new URLSearchParams(values()));
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = String(String(new URLSearchParams(link.hash.slice(1))) === address);
  }
  python.ask(values());
}

// A run of edits to one text is one step of the history.
function commit(field) {
  const address = `#${new URLSearchParams(values())}`;
  const goesOn = field === lastEdited && ["text", "textarea"].includes(field.type);
  if (address !== location.hash) history[goesOn ? "replaceState" : "pushState"](null, "", address);
  lastEdited = field;
  ask();
}

function readAddress() {
  const given = new URLSearchParams((location.hash || document.querySelector("nav a").hash).slice(1));
  form.reset();
  for (const field of form.querySelectorAll("[name]")) {
    const value = given.get(field.name);
    if (value === null) continue;
    if (["radio", "checkbox"].includes(field.type)) field.checked ||= field.value === value;
    else if (!field.options || [...field.options].some((option) => option.value === value)) field.value = value;
    field.closest("details")?.setAttribute("open", "");
  }
  for (const reading of form.querySelectorAll(".reading")) reading.classList.add("stale");
  lastEdited = undefined;
  outdate();
  ask();
}

async function copyLatex() {
  try {
    await navigator.clipboard.writeText(byId("latex").textContent);
    byId("copied").textContent = "Copied.";
  } catch {
    byId("latex").closest("details").open = true;
    getSelection().selectAllChildren(byId("latex"));
    byId("copied").textContent = "The browser does not allow that. The LaTeX is selected below.";
  }
}

form.addEventListener("input", ({ target }) => {
  outdate();
  byId(`${target.id}-reading`)?.classList.add("stale");
  pause = setTimeout(commit, PAUSE_MS, target);
});
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", readAddress);
byId("copy").addEventListener("click", copyLatex);
byId("reload").addEventListener("click", () => location.reload());
addEventListener("resize", () => drawChart(byId("chart")));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => drawChart(byId("chart")));
readAddress();
