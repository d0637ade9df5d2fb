// How the package finds its addon: in a bundle, and on a machine that has none.
"use strict";

const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { test } = require("node:test");

const BINDINGS = path.join(__dirname, "..");
// Under Wine, node_modules holds esbuild's program for Linux.
const hasEsbuild = fs.existsSync(path.join(BINDINGS, `../node_modules/@esbuild/${process.platform}-${process.arch}`));

function scratch(context) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "addon-"));
  context.after(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}

/** What a script prints, or the code and the message of its error. */
function outcome(folder, script) {
  const guarded = `try { ${script} } catch (error) { console.log(error.code + ": " + error.message); }`;
  return spawnSync(process.execPath, ["--eval", guarded], { cwd: folder, encoding: "utf8" }).stdout.trim();
}

function bundled(context, loader) {
  const folder = scratch(context);
  const contents = `import { parseAgent } from "kendex-copilot";
    export const activate = () => parseAgent("---\\ndescription: Reviews\\n---\\n").value.description;`;
  const { warnings } = require("esbuild").buildSync({
    stdin: { contents, resolveDir: __dirname },
    bundle: true,
    minify: true,
    platform: "node",
    external: ["vscode"],
    loader: { ".node": loader },
    outfile: path.join(folder, "extension.js"),
  });
  assert.deepEqual(warnings, []);
  return outcome(folder, 'console.log(require("./extension.js").activate())');
}

test("an extension that esbuild has bundled works outside the checkout", { skip: !hasEsbuild }, (context) => {
  assert.equal(bundled(context, "copy"), "Reviews");
});

test("the wrong loader is named", { skip: !hasEsbuild }, (context) => {
  assert.match(bundled(context, "file"), /^no-addon: .*--loader:\.node=copy/);
});

const GLIBC = { glibcVersionRuntime: "2.36" };
for (const [name, [platform, arch, header], files, advice] of [
  ["a platform with no addon", ["freebsd", "x64", {}], [], /freebsd-x64, only for linux-x64, .*Install Rust/],
  ["Alpine", ["linux", "x64", {}], [], /needs the package kendex-copilot-linux-x64-musl/],
  ["Alpine on Arm", ["linux", "arm64", {}], [], /no prebuilt addon for linux-arm64-musl.*Install Rust/],
  ["a package that npm left out", ["linux", "arm64", GLIBC], [], /kendex-copilot-linux-arm64-gnu.*--include=optional/],
  ["a damaged addon", ["darwin", "x64", {}], ["kendex-copilot.darwin-x64.node"], /could not load .*darwin-x64\.node/s],
]) {
  test(`${name} gets an error that says what to do`, (context) => {
    const folder = scratch(context);
    for (const file of ["addon.js", "built-addon.js"]) fs.copyFileSync(path.join(BINDINGS, file), path.join(folder, file));
    for (const file of files) fs.writeFileSync(path.join(folder, file), "no library");
    const pretend = `const path = require("node:path").resolve("addon.js");
      Object.defineProperties(process, ${JSON.stringify({ platform: { value: platform }, arch: { value: arch } })});
      process.report.getReport = () => (${JSON.stringify({ header })});`;
    const message = outcome(folder, `${pretend} require(path);`);
    assert.match(message, /^no-addon: kendex-copilot /);
    assert.match(message, advice);
  });
}
