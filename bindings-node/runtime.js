// Calls the core on behalf of the generated functions.
"use strict";

const native = require(`./kendex-copilot.${process.platform}-${process.arch}.node`);

class KendexCopilotError extends Error {
  constructor(code, message, path = null) {
    super(message);
    this.name = "KendexCopilotError";
    this.code = code;
    this.path = path;
  }
}

/** For each stateful object, its slot in the addon and the end of its queue of promised calls. */
const held = new WeakMap();
/** For each data type that has methods, their property descriptors. */
const methodsByType = new Map();

/** Refuses what `JSON.stringify` would drop or turn into `null` without a word. */
function replacer(key, value) {
  if (value instanceof Map) return Object.fromEntries(value);
  if (value instanceof Set) return [...value];
  if (typeof value === "number" && !Number.isFinite(value)) throw new TypeError(`\`${key}\` is ${value}`);
  if (typeof value === "function" || value instanceof Promise) throw new TypeError(`\`${key}\` is not data`);
  return value;
}

/** The addon's arguments. */
function prepare(operation, parameters, { object, bytes }) {
  if (typeof bytes === "string") bytes = Buffer.from(bytes);
  if (bytes !== undefined && !(bytes instanceof Uint8Array)) {
    throw new KendexCopilotError("invalid-input", "bytes must be a Uint8Array or a string");
  }
  try {
    return [operation, JSON.stringify(parameters, replacer), held.get(object)?.slot, bytes];
  } catch (error) {
    throw new KendexCopilotError(error instanceof RangeError ? "limit-exceeded" : "invalid-input", error.message);
  }
}

/** Gives methods to each value that `steps` lead to: a key, `*` for every item, or `[tag, word]` for one variant. */
function attach(value, methods, steps, depth) {
  if (value === null || value === undefined) return;
  const step = steps[depth];
  if (step === undefined) Object.defineProperties(value, methods);
  else if (step === "*") for (const item of Object.values(value)) attach(item, methods, steps, depth + 1);
  else if (typeof step === "string") attach(value[step], methods, steps, depth + 1);
  else if (value[step[0]] === step[1]) attach(value, methods, steps, depth + 1);
}

function read(answer, { methods = [] }) {
  const { ok, error } = JSON.parse(answer);
  if (error) throw new KendexCopilotError(error.code, error.message, error.path);
  for (const place of methods) attach(ok, methodsByType.get(place[0]), place, 1);
  return ok;
}

function call(operation, parameters, extras = {}) {
  return read(native.call(...prepare(operation, parameters, extras)), extras);
}

async function callAsync(operation, parameters, extras = {}) {
  const prepared = prepare(operation, parameters, extras);
  const start = () => native.callAsync(...prepared);
  // The thread pool keeps no order, but calls on one object must.
  const state = held.get(extras.object);
  const answer = state ? (state.queue = state.queue.then(start, start)) : start();
  return read(await answer, extras);
}

/** Makes `object` ready to hold the value of a constructor. */
function hold(object) {
  held.set(object, { slot: new native.Slot(), queue: Promise.resolve() });
  return object;
}

/** Makes functions that take a value of `type` first into methods of results. They are not enumerable. */
function declareMethods(type, functions, names) {
  const describe = (name) => ({
    configurable: true,
    value(...rest) {
      return functions[name](this, ...rest);
    },
  });
  methodsByType.set(type, Object.fromEntries(names.map((name) => [name, describe(name)])));
}

module.exports = { KendexCopilotError, call, callAsync, declareMethods, hold };
