// Serves many cases from one Node.js process. A case is over when the event loop runs dry.
const fs = require("fs");
const path = require("path");
const { Readable } = require("stream");
const vm = require("vm");

const [REQUESTS, REPLIES] = [198, 199];
const filename = process.argv[2];
const parameters = ["exports", "require", "module", "__filename", "__dirname"];
const program = vm.compileFunction(fs.readFileSync(filename, "utf8"), parameters, { filename });
const ownGlobals = new Set(Object.keys(globalThis));
const exitForReal = process.exit.bind(process);
const EXITED = Symbol("process.exit");

process.exit = (code) => {
  process.exitCode = code ?? process.exitCode;
  process.stdin.destroy();
  throw EXITED;
};

process.on("uncaughtException", (error) => {
  if (error === EXITED) return;
  console.error(error);
  process.exitCode = 1;
  process.stdin.destroy();
});

function runCase() {
  const stdin = new Readable({
    read() {
      this.push(fs.readFileSync(0));
      this.push(null);
    },
  });
  stdin.fd = 0;
  Object.defineProperty(process, "stdin", { value: stdin, configurable: true });
  const main = { exports: {} };
  const load = Object.assign((name) => require(name), { main });
  program.call(main.exports, main.exports, load, main, filename, path.dirname(filename));
}

process.on("beforeExit", () => {
  fs.writeSync(REPLIES, new Int32Array([(process.exitCode ?? 0) & 255, 0]));
  process.exitCode = undefined;
  for (const name of Object.keys(globalThis)) {
    if (!ownGlobals.has(name)) delete globalThis[name];
  }
  if (fs.readSync(REQUESTS, Buffer.alloc(1)) === 0) exitForReal(0);
  setImmediate(runCase);
});
