// Plays the steps on its standard input, and prints the seconds of each.
"use strict";

const copilot = require("kendex-copilot");

const results = {};

function filled(value) {
  if (Array.isArray(value)) return value.map(filled);
  if (value === null || typeof value !== "object") return value;
  if (value.$result) return value.$result.reduce((at, key) => at[key], results);
  if (value.$bytes) return Buffer.from(value.$bytes);
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, filled(member)]));
}

function callOf(operation, given) {
  const [name, member] = operation.replace(/_(.)/g, (_, letter) => letter.toUpperCase()).split(".");
  if (!member) return () => copilot[name](...given);
  if (member === "new") return () => new copilot[name](...given);
  if (typeof copilot[name] === "function") return () => given[0][member](...given.slice(1));
  return () => copilot[name][member](...given);
}

const times = JSON.parse(require("node:fs").readFileSync(0, "utf8")).map(([label, given]) => {
  const call = callOf(label.split(" ")[0], filled(given));
  // The garbage of earlier steps would be charged to whichever step its collection falls in.
  globalThis.gc();
  const start = performance.now();
  results[label] = call();
  return (performance.now() - start) / 1000;
});
console.log(JSON.stringify(times));
