// The hidden handles of results that the core keeps too, so that a question need not send a whole state back.
// A copy has no handle, and a result that was changed does not use its own. Both are sent whole.
"use strict";

const native = require("./addon.js");

/**
 * Node frees a slot only between turns of the event loop, and does not see its size. So only this many stay filled,
 * and a result that has lost its slot gets a new one at its next question.
 */
const FILLED_SLOTS = 16;
/** Weak references to those slots. The one that was used last comes last. */
const recent = new Set();
/** For each kept result, its `handle` and the `record` of what it held when it was made. */
const entries = new WeakMap();
const END = Symbol("end");

function newHandle() {
  const slot = new native.Slot();
  const reference = new WeakRef(slot);
  if (recent.add(reference).size > FILLED_SLOTS) {
    const [oldest] = recent;
    recent.delete(oldest);
    oldest.deref()?.release();
  }
  return { slot, reference };
}

/** One flat list, which is quick to compare: each array or object in `result`, then its items or keys and values, then `END`. */
function recordOf(result) {
  const [containers, record] = [[result], []];
  const add = (member) => {
    record.push(member);
    if (typeof member === "object" && member !== null) containers.push(member);
  };
  for (const container of containers) {
    record.push(container);
    if (Array.isArray(container)) {
      container.forEach(add);
    } else {
      for (const key in container) {
        record.push(key);
        add(container[key]);
      }
    }
    record.push(END);
  }
  return record;
}

function stillHolds(record) {
  for (let at = 0; at < record.length; ) {
    const container = record[at++];
    if (Array.isArray(container)) {
      for (let index = 0; index < container.length; index++) if (container[index] !== record[at++]) return false;
    } else {
      for (const key in container) if (key !== record[at++] || container[key] !== record[at++]) return false;
    }
    if (record[at++] !== END) return false;
  }
  return true;
}

/**
 * How to make a call of which the core keeps the `"result"` or the parameter of that name: the `parameters` to
 * send, the `slot` to pass, and what is `done` with the result.
 */
function arrange(parameters, kept) {
  if (kept === "result") {
    const handle = newHandle();
    return { parameters, slot: handle.slot, done: (result) => entries.set(result, { handle, record: recordOf(result) }) };
  }
  const entry = entries.get(parameters[kept]);
  if (!entry || !stillHolds(entry.record)) return { parameters };
  if (recent.delete(entry.handle.reference)) {
    recent.add(entry.handle.reference);
    return { parameters: { ...parameters, [kept]: undefined }, slot: entry.handle.slot };
  }
  const handle = newHandle();
  return { parameters, slot: handle.slot, done: () => (entry.handle = handle) };
}

module.exports = { arrange };
