// The worker, as the page sees it. Only the newest question is ever answered.

// How long work that nobody waits for may hold up the next question. A restart takes seconds too.
const PATIENCE_MS = 3000;

// A worker from a blob inherits the page's Content-Security-Policy, and one from a file would not.
const SOURCE = URL.createObjectURL(
  new Blob([`import ${JSON.stringify(new URL("worker.js", import.meta.url))};`], { type: "text/javascript" }),
);

// `on` has the handlers loading(share), working(), update(contents), done(), crash(error) and failure(error).
export function startPython(on) {
  let worker, state, question, watchdog;
  let id = 0;
  let sent;

  function start() {
    worker?.terminate();
    worker = new Worker(SOURCE, { type: "module" });
    worker.onmessage = ({ data }) => receive(data);
    worker.onerror = (event) => receive({ failure: event.message ?? "a script could not be loaded" });
    state = "loading";
    on.loading(0);
  }

  function stop(newState) {
    worker.onmessage = worker.onerror = null;
    worker.terminate();
    state = newState;
    relax();
  }

  function restart() {
    stop("stopped");
    start();
  }

  function relax() {
    clearTimeout(watchdog);
    watchdog = undefined;
  }

  function send() {
    if (state === "busy") watchdog ??= setTimeout(restart, PATIENCE_MS);
    state = "busy";
    sent = id;
    worker.postMessage({ id, values: question });
    on.working();
  }

  function receive(message) {
    if ("progress" in message) {
      if (state === "loading") on.loading(message.progress);
    } else if (message.ready) {
      state = "idle";
      if (question) send();
    } else if (message.failure) {
      stop("failed");
      on.failure(message.failure);
    } else if (message.crash) {
      // The interpreter may be beyond use, so the next question gets a new one.
      stop("stopped");
      if (message.id === id) on.crash(message.crash);
      else start();
    } else if (message.id === sent) {
      relax();
      if (message.done) state = "idle";
      if (message.id !== id) return;
      if (message.done) on.done();
      else on.update(message.update);
    }
  }

  start();
  return {
    // Whatever is still to come for the last question is dropped.
    forget() {
      id += 1;
      question = undefined;
    },
    ask(values) {
      id += 1;
      question = values;
      if (state === "stopped") start();
      else if (state === "idle" || state === "busy") send();
    },
  };
}
