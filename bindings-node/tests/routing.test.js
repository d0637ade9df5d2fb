"use strict";

const assert = require("node:assert/strict");
const path = require("node:path");
const { test } = require("node:test");

const { SdkDirectories, resolve, routeSkills, routingKey, sdkSkillGrants } = require("kendex-copilot");

function tree(...bundles) {
  const overlay = Object.fromEntries(bundles.map((bundle) => [`/r/${bundle}/SKILL.md`, "---\ndescription: d\n---\n"]));
  return { inMemory: true, overlay };
}

test("skills are routed", () => {
  const { skills, skipped } = routeSkills("/r", null, tree(".squad/skills/A", ".github/skills/a", ".github/skills/b"));
  assert.deepEqual(
    skills.map((skill) => `${skill.key} ${skill.loadedByCopilot}`),
    ["a false", "b true"],
  );
  assert.equal(skipped[0].reason.code, "shadowed");
  assert.throws(() => routingKey("nul"), /Windows/);
});

test("SDK directories change over time", () => {
  const session = new SdkDirectories("/r", { skillDirectories: ["vendor", "none"], hookDirectories: ["old"] });
  const [older, newer] = [["older"], []].map((hookDirectories) => session.update({ hookDirectories }));
  assert.equal(session.update({ workingDirectory: "vendor", skillDirectories: null }), null);
  assert.equal(session.acceptHooks(newer.id), true);
  session.abandonHooks(older.id);
  assert.deepEqual(session.options().hookDirectories, []);
  const state = resolve(session.workingDirectory(), { ...tree("vendor/lint"), sdk: session.options() });
  assert.deepEqual(sdkSkillGrants(state), [path.normalize("/r/vendor")]);
});
