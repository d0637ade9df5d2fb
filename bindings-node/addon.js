// Finds the native addon: one that was built beside this file, or else this platform's npm package.
//
// Each `require` is written out inside a `try`. A bundler then takes the addons that are installed, and accepts that the
// others are not.
"use strict";

const PLATFORM = `${process.platform}-${process.arch}`;
const PREBUILT = {
  "linux-x64": "kendex-copilot-linux-x64-gnu",
  "linux-x64-musl": "kendex-copilot-linux-x64-musl",
  "linux-arm64": "kendex-copilot-linux-arm64-gnu",
  "darwin-x64": "kendex-copilot-darwin-x64",
  "darwin-arm64": "kendex-copilot-darwin-arm64",
  "win32-x64": "kendex-copilot-win32-x64-msvc",
};
const FROM_SOURCE = "Install Rust, then install kendex-copilot from its git address, which builds an addon for this machine.";

/** Why addons that were found did not load. */
const faults = [];

function note(error) {
  // The second form is esbuild's, for a `require` whose name is computed.
  const isAbsent = error.code === "MODULE_NOT_FOUND" || error.message.startsWith("Module not found in bundle");
  if (!isAbsent) faults.push(error);
}

function builtHere() {
  try {
    return require("./built-addon.js");
  } catch (error) {
    note(error);
  }
}

function prebuilt() {
  try {
    if (PLATFORM === "linux-x64") return require("kendex-copilot-linux-x64-gnu");
    if (PLATFORM === "linux-arm64") return require("kendex-copilot-linux-arm64-gnu");
    if (PLATFORM === "darwin-x64") return require("kendex-copilot-darwin-x64");
    if (PLATFORM === "darwin-arm64") return require("kendex-copilot-darwin-arm64");
    if (PLATFORM === "win32-x64") return require("kendex-copilot-win32-x64-msvc");
  } catch (error) {
    note(error);
  }
}

/** npm installs this in place of the other. Asking the system which C library it has would take longer than trying. */
function prebuiltForMusl() {
  try {
    if (PLATFORM === "linux-x64") return require("kendex-copilot-linux-x64-musl");
  } catch (error) {
    note(error);
  }
}

function hasOtherCLibrary() {
  return process.platform === "linux" && !process.report.getReport().header.glibcVersionRuntime;
}

function explanation() {
  const platform = hasOtherCLibrary() ? `${PLATFORM}-musl` : PLATFORM;
  if (!PREBUILT[platform]) {
    return `has no prebuilt addon for ${platform}, only for ${Object.keys(PREBUILT).join(", ")}. ${FROM_SOURCE}`;
  }
  if (faults.length > 0) return `could not load its addon for ${platform}: ${faults[0].message}\n${FROM_SOURCE}`;
  return (
    `needs the package ${PREBUILT[platform]}, which is not installed. Run \`npm install --include=optional\` on this ` +
    "machine, or install that package yourself. For a bundle, install it first and pass esbuild `--loader:.node=copy`."
  );
}

function refuse(message) {
  throw Object.assign(new Error(`kendex-copilot ${message}`, { cause: faults[0] }), { code: "no-addon" });
}

const addon = builtHere() ?? prebuilt() ?? prebuiltForMusl() ?? refuse(explanation());
if (typeof addon === "string") {
  refuse("got the path of its addon in place of the addon. Pass esbuild `--loader:.node=copy`, not `file`.");
}

module.exports = addon;
