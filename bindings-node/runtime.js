// Calls the core on behalf of the generated functions.
"use strict";

const native = require("./addon.js");

class KendexCopilotError extends Error {
  constructor(code, message, path = null) {
    super(message);
    this.name = "KendexCopilotError";
    this.code = code;
    this.path = path;
  }
}

/**
 * For each stateful object, its `slot` in the addon and the end of its `queue` of promised calls, or else the
 * `construction` that makes its value again.
 */
const held = new WeakMap();
/**
 * Node frees a slot only between turns of the event loop, so a loop that makes many objects would keep them all.
 * Those that never change, such as guards, therefore take turns in this one.
 */
const shared = { slot: null, construction: null };
/** For each data type that has methods, the name and the property descriptor of each. */
const methodsByType = new Map();

/** Refuses what `JSON.stringify` would drop or turn into `null` without a word. */
function replacer(key, value) {
  if (value instanceof Map) return Object.fromEntries(value);
  if (value instanceof Set) return [...value];
  if (typeof value === "number" && !Number.isFinite(value)) throw new TypeError(`\`${key}\` is ${value}`);
  if (typeof value === "function" || value instanceof Promise) throw new TypeError(`\`${key}\` is not data`);
  return value;
}

/** Text that was cut inside an emoji has half a surrogate pair. U+FFFD stands in, so that positions stay as they are. */
function withWholeCharacters(json) {
  // `JSON.stringify` escapes only a half that stands alone.
  if (!json.includes("\\ud")) return json;
  return json.replace(/\\(?:\\|ud[89a-f]..)/g, (escape) => (escape === "\\\\" ? escape : "\ufffd"));
}

/** A call as the addon takes it. */
function prepare(operation, parameters, { bytes }) {
  if (typeof bytes === "string") bytes = Buffer.from(bytes);
  if (bytes !== undefined && !(bytes instanceof Uint8Array)) {
    throw new KendexCopilotError("invalid-input", "bytes must be a Uint8Array or a string");
  }
  try {
    return { operation, json: withWholeCharacters(JSON.stringify(parameters, replacer)), bytes };
  } catch (error) {
    throw new KendexCopilotError(error instanceof RangeError ? "limit-exceeded" : "invalid-input", error.message);
  }
}

function send({ operation, json, bytes }, slot, kept) {
  return native.call(operation, json, slot, bytes, kept);
}

/** One at a time, since `Object.defineProperties` is slower and a keystroke does this for every finding. */
function define(value, methods) {
  for (const { name, descriptor } of methods) Object.defineProperty(value, name, descriptor);
}

/** Gives methods to each value that `steps` lead to: a key, `*` for every item, or `[tag, word]` for one variant. */
function attach(value, methods, steps, depth) {
  if (value === null || value === undefined) return;
  const step = steps[depth];
  if (step === undefined) define(value, methods);
  else if (step === "*") for (const item of Object.values(value)) attach(item, methods, steps, depth + 1);
  else if (typeof step === "string") attach(value[step], methods, steps, depth + 1);
  else if (value[step[0]] === step[1]) attach(value, methods, steps, depth + 1);
}

function read(answer, { methods = [] }, done) {
  const { ok: result, error } = JSON.parse(answer);
  if (error) throw new KendexCopilotError(error.code, error.message, error.path);
  done?.(result);
  for (const place of methods) attach(result, methodsByType.get(place[0]), place, 1);
  return result;
}

/** The shared slot, holding the value that `construction` makes. */
function replay(construction) {
  shared.slot ??= new native.Slot();
  if (shared.construction !== construction) {
    read(send(construction, shared.slot), {});
    shared.construction = construction;
  }
  return shared.slot;
}

/** A guard keeps nothing, and is spared a file. */
function arrange(parameters, kept) {
  return kept ? require("./kept.js").arrange(parameters, kept) : { parameters };
}

function call(operation, given, extras = {}) {
  const { parameters, slot, done } = arrange(given, extras.kept);
  const prepared = prepare(operation, parameters, extras);
  const state = held.get(extras.object);
  return read(send(prepared, state?.construction ? replay(state.construction) : state?.slot, slot), extras, done);
}

async function callAsync(operation, given, extras = {}) {
  const { parameters, slot, done } = arrange(given, extras.kept);
  const { json, bytes } = prepare(operation, parameters, extras);
  const construction = held.get(extras.object)?.construction;
  // The shared slot may pass to another object while this call waits for a thread.
  if (construction) send(construction, giveSlot(extras.object));
  const state = held.get(extras.object);
  const start = () => native.callAsync(operation, json, state?.slot, bytes, slot);
  // The thread pool keeps no order, but calls on one object must.
  const answer = state ? (state.queue = state.queue.then(start, start)) : start();
  return read(await answer, extras, done);
}

function giveSlot(object) {
  const slot = new native.Slot();
  held.set(object, { slot, queue: Promise.resolve() });
  return slot;
}

/** Runs a constructor, whose value `extras.object` then holds. */
function construct(operation, parameters, extras) {
  giveSlot(extras.object);
  call(operation, parameters, extras);
}

async function constructAsync(operation, parameters, extras) {
  giveSlot(extras.object);
  await callAsync(operation, parameters, extras);
}

/** Like `construct`, for a value that never changes and that the same arguments make again. */
function constructReplayable(operation, parameters, extras) {
  const construction = prepare(operation, parameters, extras);
  // The caller may reuse its buffer.
  if (construction.bytes && construction.bytes === extras.bytes) construction.bytes = Buffer.from(extras.bytes);
  replay(construction);
  held.set(extras.object, { construction });
}

/** Makes functions that take a value of `type` first into methods of results. They are not enumerable. */
function declareMethods(type, functions, names) {
  const describe = (name) => ({
    configurable: true,
    value(...rest) {
      return functions[name](this, ...rest);
    },
  });
  methodsByType.set(type, names.map((name) => ({ name, descriptor: describe(name) })));
}

module.exports = {
  KendexCopilotError,
  call,
  callAsync,
  construct,
  constructAsync,
  constructReplayable,
  declareMethods,
};
