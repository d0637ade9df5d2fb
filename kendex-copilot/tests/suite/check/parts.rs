//! Each sort of repository is judged as what it is.

use kendex_copilot::check::{CheckReport, check};

use super::{BAD_AGENT, GOOD_AGENT, checked, faults, in_memory, on_disk, relative};

const SKILL: &str = "---\nname: lint\ndescription: Lints\n---\n";

fn parts(report: &CheckReport) -> Vec<String> {
    report.parts.iter().map(|part| format!("{} /{}", part.kind, relative(&part.path, report))).collect()
}

fn catalog(entries: &str) -> String {
    format!(r#"{{"name": "shop", "owner": {{"name": "team"}}, "plugins": [{entries}]}}"#)
}

#[test]
fn a_project_is_trusted_and_needs_no_git() {
    let hooks = r#"{"version": 1, "hooks": {"preToolUse": [{"bash": "true", "matcher": "Bash"}]}}"#;
    let report = checked(&[(".github/hooks/guard.json", hooks), (".github/agents/good.agent.md", GOOD_AGENT)]);
    assert_eq!(faults(&report), [".github/hooks/guard.json matcher-never-matches"]);
    assert!(!report.passed);
    assert!(checked(&[(".github/agents/good.agent.md", GOOD_AGENT)]).passed);
}

#[test]
fn a_monorepo_has_each_fault_once() {
    let report = checked(&[
        (".github/agents/top.agent.md", BAD_AGENT),
        (".github/skills/lint/SKILL.md", SKILL),
        (".github/skills/lint/template/.github/agents/asset.agent.md", BAD_AGENT),
        ("packages/api/.github/agents/api.agent.md", BAD_AGENT),
        ("packages/api/deep/.claude/agents/deep.md", GOOD_AGENT),
        ("packages/web/.mcp.json", "{"),
        ("packages/plain/AGENTS.md", "Be brief."),
    ]);
    assert_eq!(
        parts(&report),
        ["project /", "project /packages/api", "project /packages/api/deep", "project /packages/web"]
    );
    let expected = [
        ".github/agents/top.agent.md invalid-yaml",
        "packages/api/.github/agents/api.agent.md invalid-yaml",
        "packages/web/.mcp.json invalid-json",
    ];
    assert_eq!(faults(&report), expected);
}

#[test]
fn a_plugin_is_found_by_any_of_its_manifests() {
    for manifest in ["plugin.json", ".plugin/plugin.json", ".github/plugin/plugin.json", ".claude-plugin/plugin.json"] {
        let report = checked(&[(manifest, r#"{"name": "tools"}"#), ("agents/bad.agent.md", BAD_AGENT)]);
        assert_eq!(parts(&report), ["project /", "plugin /"]);
        assert_eq!(faults(&report), ["agents/bad.agent.md invalid-yaml"]);
        assert_eq!(faults(&checked(&[(manifest, "{")])), [format!("{manifest} invalid-json")]);
    }
}

#[test]
fn a_plugins_servers_are_not_judged_as_a_projects() {
    let servers = r#"{"mcpServers": {"db": {"command": "node", "args": ["${PLUGIN_ROOT}/serve.js"]}}}"#;
    let report = checked(&[("plugin.json", r#"{"name": "tools"}"#), (".mcp.json", servers), ("serve.js", "")]);
    assert_eq!(faults(&report), [""; 0]);
}

#[test]
fn other_programs_manifests_make_no_part() {
    let report = checked(&[("src/plugin.json", r#"{"type": "panel"}"#), ("data/marketplace.json", "[]")]);
    assert_eq!(parts(&report), ["project /"]);
}

#[test]
fn a_marketplace_is_judged_with_each_plugin_that_it_holds() {
    let catalog = catalog(
        r#"{"name": "one", "source": "./plugins/one"}, {"name": "bare", "source": "./plugins/bare"},
           {"name": "far", "source": {"source": "github", "repo": "owner/far"}}, {"name": "gone", "source": "./gone"}"#,
    );
    let report = checked(&[
        (".github/plugin/marketplace.json", &catalog),
        ("plugins/one/plugin.json", r#"{"name": "one"}"#),
        ("plugins/one/agents/bad.agent.md", BAD_AGENT),
        ("plugins/bare/agents/bad.agent.md", BAD_AGENT),
        ("plugins/unlisted/.plugin/plugin.json", "{"),
    ]);
    let expected = [
        ".github/plugin/marketplace.json missing-path",
        "plugins/bare/agents/bad.agent.md invalid-yaml",
        "plugins/one/agents/bad.agent.md invalid-yaml",
        "plugins/unlisted/.plugin/plugin.json invalid-json",
    ];
    assert_eq!(faults(&report), expected);
    assert_eq!(parts(&report)[2..], ["plugin /plugins/one", "plugin /plugins/unlisted", "plugin /plugins/bare"]);
    assert_eq!(faults(&checked(&[("marketplace.json", "{}")]))[0], "marketplace.json missing-key");
}

#[test]
fn two_plugins_of_a_marketplace_may_share_a_name_for_a_skill() {
    let catalog = catalog(r#"{"name": "a", "source": "./a"}, {"name": "b", "source": "./b"}"#);
    let other = SKILL.replace("Lints", "Lints more");
    let report = checked(&[
        ("marketplace.json", &catalog),
        ("a/skills/lint/SKILL.md", SKILL),
        ("a/.mcp.json", r#"{"mcpServers": {"db": {"command": "one"}}}"#),
        ("b/skills/lint/SKILL.md", &other),
        ("b/.mcp.json", r#"{"mcpServers": {"db": {"command": "two"}}}"#),
    ]);
    assert_eq!(report.diagnostics, []);
}

#[test]
fn unsaved_text_stands_in_for_the_disk() {
    let folder = on_disk(&[(".github/agents/a.agent.md", BAD_AGENT)]);
    let mut options = in_memory(&[(".github/agents/a.agent.md", GOOD_AGENT), ("new/.mcp.json", "{")]);
    options.in_memory = false;
    assert_eq!(faults(&check(folder.path(), &options).unwrap()), ["new/.mcp.json invalid-json"]);
}

#[test]
fn nothing_above_a_plain_folder_counts() {
    let files = [("/outer/.github/agents/bad.agent.md", BAD_AGENT), ("/outer/repo/AGENTS.md", "Be brief.")];
    assert_eq!(check("/outer/repo", &in_memory(&files)).unwrap().diagnostics, []);
}

#[test]
#[cfg(unix)]
fn a_script_without_its_run_bit_is_found_and_a_program_of_the_machine_is_not_looked_for() {
    let servers = r#"{"mcpServers": {"own": {"command": "./start.sh"}, "other": {"command": "not-installed-here"}}}"#;
    let folder = on_disk(&[(".mcp.json", servers), ("start.sh", "#!/bin/sh\n")]);
    let report = check(&folder, &Default::default()).unwrap();
    assert_eq!(faults(&report).len(), 1, "{report:?}");
    assert!(report.diagnostics[0].message.contains("start.sh"), "{report:?}");
}
