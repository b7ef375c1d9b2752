// The built page in Chromium. The tests share one page, since Python takes seconds to start.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, afterEach, before, test } from "node:test";
import axe from "axe-core";
import { launch, serve } from "./browser.js";

const POLYNOMIAL = { M: "n^3", K: "<= n", delta: "1/n" };
const SLIP = { task: "check", ...POLYNOMIAL, derivation: "L <= log(2 n^5) = 5 log n,\nso t -> 0" };
const CASES = { M: "exp(n^a)", K: "n^m", delta: "1/n", m: "floor(n^b)" };
const BEYOND_THE_EXAMPLES = [
  { M: "n", kind: "vc", K: "m", delta: "0.05", m: "ceil(n^(1/3))" },
  { K: "2^m", weights: "6/(pi^2 m^2)", delta: "1/n", m: "ceil(log n)" },
  { M: "p", K: "binomial(p, m)", m: "s", delta: "1/n", free: "p, s", assume: "s <= p/2" },
  { M: "n!", K: "p", delta: "\\frac{1}{n \\log^2 (n+2)}", let: "p = n^a, a = 3" },
  { task: "check", derivation: "3^n > n^3 for all n\nsum(1/k, (k, 1, n)) ~ log n\nwhat now?" },
];

let site, browser, context, page;
const [requests, complaints] = [[], []];

// Waits until the page has come to rest, which must be in the given state.
async function reaches(state, tab = page) {
  await tab.waitForFunction(() => ["done", "crashed", "failed"].includes(document.body.dataset.state));
  assert.equal(await tab.getAttribute("body", "data-state"), state, await tab.textContent("#detail"));
}

const tags = () => page.locator(".tag").allTextContents();
const latexIn = (selector) => page.locator(`${selector} annotation`).allTextContents();
const link = (name) => page.getByRole("link", { name });

// Does something that changes the address, and waits for the answer to it.
async function navigated(action) {
  await page.evaluate(() => {
    window.moved = new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
  });
  await action();
  await page.evaluate(() => window.moved.then(() => {}));
  await reaches("done");
}

// By way of another address, so that there is a change even if the page is there already.
const open = (values) =>
  navigated(() =>
    page.evaluate((hash) => {
      history.replaceState(null, "", "#elsewhere");
      location.hash = hash;
    }, String(new URLSearchParams(values))),
  );

async function type(selector, text) {
  await page.fill(selector, text);
  await reaches("done");
}

before(async () => {
  [site, browser] = await Promise.all([serve(), launch()]);
  context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] });
  context.setDefaultTimeout(180_000);
  context.on("request", (request) => requests.push(request.url()));
  page = await context.newPage();
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
});

afterEach(() => {
  site.tamper = undefined;
  assert.deepEqual(complaints.splice(0), []);
});

after(async () => {
  await browser?.close();
  site?.close();
});

test("it opens on an example, shows progress, and takes input while Python loads", async () => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route("**/pyodide.asm.wasm", (route) => held.then(() => route.continue()));
  await page.goto(site.url);
  await page.waitForFunction(() => document.getElementById("progress").value > 0);
  assert.ok(await page.getByText("Loading Python").isVisible());
  assert.equal(await page.inputValue("#M"), "ceil(exp(n^(1/3)))");
  await page.fill("#delta", "1/2");
  release();
  await reaches("done");
  await page.unrouteAll();
  assert.deepEqual(await page.locator("#answer .verdict").allTextContents(), ["vanishes", "does not tend to one"]);
  assert.ok(!(await page.isVisible("#proof")));
});

test("the examples and other inputs get the answers of the native package, all typeset", async () => {
  const hashes = await page.locator("nav a").evaluateAll((links) => links.map(({ hash }) => hash.slice(1)));
  const forms = [...hashes.map((hash) => Object.fromEntries(new URLSearchParams(hash))), ...BEYOND_THE_EXAMPLES];
  const input = JSON.stringify(forms);
  const native = JSON.parse(execFileSync(process.env.PYTHON ?? "python3", ["test/native.py"], { input }));
  for (const [i, form] of forms.entries()) {
    await open(form);
    assert.equal(await page.textContent("#latex"), native[i].latex);
    assert.deepEqual((await tags()).map((tag) => tag.split(" ").at(-1)), native[i].outcomes);
    assert.equal(await page.locator(".math:not(:has(math)), .math [mathcolor]").count(), 0, JSON.stringify(form));
  }
});

test("a field shows its reading, or its fault at the column", async () => {
  await open(POLYNOMIAL);
  await type("#M", "2^sqrt(n)");
  assert.match((await latexIn("#M-reading"))[0], /M_\{?n\}? = 2\^\{\\sqrt\{n\}\}/);
  await type("#M", "n + * 2");
  assert.equal(await page.textContent("#M-reading mark"), "*");
  assert.equal(await page.getAttribute("#M", "aria-invalid"), "true");
  assert.equal(await page.locator("#answer .verdict, #chart canvas").count(), 0);
  await type("#M", "n");
  assert.equal(await page.getAttribute("#M", "aria-invalid"), "false");
});

test("the address holds the state, and a run of edits is one step back", async () => {
  await open(POLYNOMIAL);
  await type("#M", "2");
  await type("#M", "2^n");
  assert.equal(new URLSearchParams(new URL(page.url()).hash.slice(1)).get("M"), "2^n");
  await navigated(() => link("Models that grow").click());
  await navigated(() => page.goBack());
  assert.deepEqual([await page.inputValue("#M"), await page.inputValue("#m")], ["2^n", ""]);
  assert.match(await page.textContent("#summary"), /remainder does not vanish/);
  await navigated(() => page.goBack());
  assert.equal(await page.inputValue("#M"), "n^3");
  assert.match(await page.textContent("#summary"), /remainder vanishes/);
});

test("links are marked where they stand, and hints keep the answer back", async () => {
  await open(SLIP);
  assert.deepEqual(await page.locator(".marked mark").allTextContents(), ["L <= log(2 n^5)", "= 5 log n", "t -> 0"]);
  assert.match(await page.textContent("#result"), /in fact/);
  await page.getByLabel("Hints only").check();
  await reaches("done");
  assert.deepEqual(await tags(), ["1 right", "2 wrong", "3 right"]);
  assert.doesNotMatch(await page.textContent("#result"), /in fact/);
  assert.match(page.url(), /hints=on/);
});

test("text from a link stays text", async () => {
  const markup = '<img src="x"> \\href{x}{y} </p>';
  await open({ task: "check", derivation: `n < n^2\n${markup}` });
  assert.ok((await page.textContent(".marked")).includes(markup));
  assert.equal(await page.locator("img, #result a, .reading a").count(), 0);
  await open({ M: markup, K: markup, delta: markup, let: markup, kind: markup, task: markup });
  assert.equal(await page.inputValue("#M"), markup);
  assert.equal(await page.locator("img, #result a, .reading a").count(), 0);
});

test("the chart is drawn, and has its points as a table", async () => {
  await open(POLYNOMIAL);
  assert.ok(await page.isVisible("#chart canvas"));
  await page.getByText("The points as a table").click();
  const [, remainders] = JSON.parse(await page.getAttribute(".plot", "data-points"));
  assert.ok((await page.locator("#chart tbody tr").first().innerText()).includes(String(remainders[0])));
});

test("the keyboard alone changes the task, and copies the LaTeX", async () => {
  await open({ ...SLIP, task: "analyze" });
  await page.getByLabel("Analyse a schedule").press("ArrowRight");
  await reaches("done");
  assert.equal((await tags()).length, 3);
  for (let i = 0; i < 40 && !(await page.locator("#copy:focus").count()); i++) await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.getByText("Copied.").waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), await page.textContent("#latex"));
});

for (const [width, colorScheme] of [[1280, "light"], [1280, "dark"], [320, "light"], [320, "dark"]]) {
  test(`axe finds no fault, and nothing overflows, at ${width} pixels in ${colorScheme}`, async () => {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    await page.evaluate(axe.source);
    const forms = colorScheme === "light" ? [POLYNOMIAL, { ...POLYNOMIAL, K: "(" }] : [CASES];
    for (const form of [...forms, { ...SLIP, derivation: `${SLIP.derivation}\nt = O(1)\nt = (` }]) {
      await open(form);
      await page.locator("details").evaluateAll((all) => all.forEach((each) => (each.open = true)));
      const { violations } = await page.evaluate(() => axe.run({ preload: false, resultTypes: ["violations"] }));
      assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), []);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    }
  });
}

// The worker is made to spin, which stands for work of any length.
test("work that is no longer wanted is ended by a restart, and its answer never shows", async () => {
  await open(POLYNOMIAL);
  const [worker] = page.workers();
  const closed = new Promise((resolve) => worker.once("close", resolve));
  await worker.evaluate(() => void (self.onmessage = () => { for (;;); }));
  await page.fill("#M", "2^n");
  await page.waitForFunction(() => location.hash.includes("M=2"));
  assert.ok(await page.locator("#result[inert]").count());
  await type("#M", "exp(sqrt n)");
  await closed;
  assert.match(await page.textContent("#summary"), /remainder vanishes.*n\^\(1\/4\)/);
});

test("a late reply to an earlier input is dropped", async () => {
  await page.workers()[0].evaluate(() => {
    const answer = self.onmessage;
    self.onmessage = (event) => {
      postMessage({ id: event.data.id - 1, update: { copied: "late" } });
      answer(event);
    };
  });
  await type("#M", "n");
  assert.equal(await page.textContent("#copied"), "");
});

test("a crash is reported in place of the answer, and the next input gets a new Python", async () => {
  await page.workers()[0].evaluate(() => void (self.onmessage = ({ data }) => postMessage({ id: data.id, crash: "Oops" })));
  await page.fill("#M", "n^2");
  await reaches("crashed");
  assert.match(await page.getByRole("alert").innerText(), /its own fault[^]*Oops/);
  assert.ok(!(await page.isVisible("#answer")));
  await page.fill("#M", "2^n");
  await page.waitForSelector('body:not([data-state="crashed"])');
  await reaches("done");
  assert.match(await page.textContent("#summary"), /remainder does not vanish/);
});

test("no request went to another origin", () => {
  assert.ok(requests.some((url) => url.includes("growthcheck-")), "the worker's requests are seen too");
  assert.deepEqual(requests.filter((url) => !url.replace(/^blob:/, "").startsWith(new URL(site.url).origin + "/")), []);
});

test("the policy forbids other origins, in the worker too", async () => {
  const other = await serve();
  const outcome = (url) => fetch(url, { mode: "no-cors" }).then(() => "fetched", () => "refused");
  const outcomes = [await page.evaluate(outcome, other.url), await page.workers()[0].evaluate(outcome, other.url)];
  other.close();
  await page.close();
  complaints.length = 0;
  assert.deepEqual(outcomes, ["refused", "refused"]);
});

const BREAKS = {
  "a script is missing": ["pyodide.mjs", (response) => response.writeHead(404).end()],
  "a download breaks off": [".whl", (response) => response.destroy()],
  "the WebAssembly is damaged": [".wasm", (response) => response.setHeader("Content-Type", "application/wasm").end("?")],
};
for (const [name, [file, answer]] of Object.entries(BREAKS)) {
  test(`it says so when ${name}`, async () => {
    site.tamper = (path, response) => path.includes(file) && answer(response);
    const tab = await context.newPage();
    await tab.goto(site.url);
    await reaches("failed", tab);
    assert.match(await tab.getByRole("alert").innerText(), /could not be loaded/);
    await tab.close();
  });
}
