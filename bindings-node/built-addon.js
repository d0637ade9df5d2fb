// The addon that a checkout or an install from git has built. The prebuilt package leaves this file out, since esbuild
// warns of a computed name that matches no file.
"use strict";

module.exports = require(`./kendex-copilot.${process.platform}-${process.arch}.node`);
