// Gives a program standard input when it reads a data file of its author's.
const fs = require("fs");

const allowed = (process.env.BANRYE_ALLOWED ?? "").split("\n").filter(Boolean);

function inputFor(path) {
  if (typeof path !== "string" || /^\/(dev|proc|sys)\/|\.([cm]?js|json)$/.test(path)) return path;
  if (!path.startsWith("/") && fs.existsSync(path)) return path;
  if (allowed.some((start) => `${path}/`.startsWith(start))) return path;
  fs.writeSync(2, `\x01redirected ${path}\n`);
  return "/dev/stdin";
}

if (!process.env.BANRYE_PLAIN_FILES) {
  for (const name of ["readFileSync", "readFile", "createReadStream"]) {
    const original = fs[name];
    fs[name] = (path, ...rest) => original(inputFor(path), ...rest);
  }
  require("module").syncBuiltinESMExports();
}
