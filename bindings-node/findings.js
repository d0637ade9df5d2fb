// A keystroke changes one stretch of a workspace's findings, so the core sends only that. See `bridge/splice.rs`.
"use strict";

const OPERATION = "Workspace.diagnostics";

/** The arguments of the call that stands in for `OPERATION`. `state` is what the runtime keeps of the workspace. */
function splicedCall(state, extras) {
  const { serial: known, findings: before = [] } = state?.lastFindings ?? {};
  const finish = ({ serial, head, between, tail }) => {
    const findings = [...before.slice(0, head), ...between, ...before.slice(before.length - tail)];
    state.lastFindings = { serial, findings };
    // The caller may change what it gets.
    return copy(findings);
  };
  return [`${OPERATION}.splice`, { known }, { ...extras, finish }];
}

/** `structuredClone` would cost more than it does to send them all. */
function copy(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(copy);
  const members = { ...value };
  for (const key in members) if (typeof members[key] === "object") members[key] = copy(members[key]);
  return members;
}

module.exports = { OPERATION, splicedCall };
