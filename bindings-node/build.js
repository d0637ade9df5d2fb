// Builds the addon for this machine. Arguments go to `cargo build`.
"use strict";

const { execFileSync } = require("node:child_process");
const { copyFileSync } = require("node:fs");
const { join } = require("node:path");

const command = ["build", "--locked", "--message-format=json-render-diagnostics", ...process.argv.slice(2)];
const output = execFileSync("cargo", command, { cwd: __dirname, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
const messages = output.trim().split("\n").map((line) => JSON.parse(line));
const addon = messages.findLast((message) => message.target?.name === "kendex_copilot_node");
copyFileSync(addon.filenames[0], join(__dirname, `kendex-copilot.${process.platform}-${process.arch}.node`));
