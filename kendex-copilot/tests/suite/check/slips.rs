//! Slips in fences, places and the paths of plugins: each fails the check, and its fix is the plain repair.

use super::{checked, faults};

const AGENT: &str = ".github/agents/a.agent.md";
const SKILL: &str = "---\nname: a\ndescription: Lints\n---\nLint.";

/// The first file, after the fix of the one finding that fails the check.
fn repaired(files: &[(&str, &str)]) -> String {
    let report = checked(files);
    assert_eq!(faults(&report).len(), 1, "{files:?}: {:?}", faults(&report));
    let edit = report.diagnostics.iter().find_map(|finding| finding.edits.first());
    edit.unwrap_or_else(|| panic!("no fix for {files:?}")).apply_to(files[0].1).unwrap()
}

#[test]
fn fences_are_repaired() {
    for written in [
        "\\---\ndescription: Helps\n\\---\n\nHelp.",
        "—--\ndescription: Helps\n--\n\nHelp.",
        "```yaml\ndescription: Helps\n```\n\nHelp.",
        "'---\ndescription: Helps\n---\n\nHelp.",
        "--- description: Helps\n---\n\nHelp.",
        "description: Helps\n---\n\nHelp.",
        "description: Helps\n\nHelp.",
        "---\ndescription: Helps\n  ---\n\nHelp.",
        "---\ndescription: Helps---\n\nHelp.",
        "---\ndescription: Helps\n\nHelp.",
    ] {
        assert_eq!(repaired(&[(AGENT, written)]), "---\ndescription: Helps\n---\n\nHelp.");
    }
    let titled = "# Helper\r\n---\r\ndescription: Helps\r\n---\r\nHelp.";
    assert_eq!(repaired(&[(AGENT, titled)]), "---\r\ndescription: Helps\r\n---\r\n# Helper\r\nHelp.");
}

#[test]
fn notes_that_show_frontmatter_are_left_alone() {
    for notes in ["# Agents\n\n```yaml\ndescription: Helps\n```\n", "Note: read this.\n\n---\n\nText", "# A\n---\nText"]
    {
        assert!(checked(&[(".github/agents/README.md", notes)]).passed, "{notes}");
    }
}

#[test]
fn a_path_in_a_manifest_is_repaired() {
    let manifest = |path: &str| format!(r#"{{"name": "kit", "skills": ["{path}"]}}"#);
    for (written, meant) in [
        ("../skills/", "./skills"),
        ("/skills", "./skills"),
        ("${CLAUDE_PLUGIN_ROOT}/skills/*", "./skills"),
        ("./Skill", "./skills"),
        ("./skills/a/SKILL.md", "./skills/a"),
        ("a", "./skills/a"),
    ] {
        let files = [(".claude-plugin/plugin.json", &*manifest(written)), ("skills/a/SKILL.md", SKILL)];
        assert_eq!(repaired(&files), manifest(meant));
    }
}

#[test]
fn a_catalog_that_another_hides_is_reported() {
    let catalog = |plugins: &str| format!(r#"{{"name": "team", "owner": {{"name": "Team"}}, "plugins": [{plugins}]}}"#);
    let (own, path) = (catalog(r#"{"name": "kit", "source": "./kit"}"#), ".github/plugin/marketplace.json");
    let beside = |first: &str| checked(&[(path, &own), ("marketplace.json", first), ("kit/skills/a/SKILL.md", SKILL)]);
    assert_eq!(faults(&beside(&catalog(""))), [format!("{path} unread-file")]);
    assert!(beside(&own).passed);
}

#[test]
fn a_link_that_was_checked_out_as_text_is_reported_if_it_costs_skills() {
    let report = checked(&[(".github/skills", "../shared"), ("shared/a/SKILL.md", SKILL)]);
    assert_eq!(faults(&report), [".github/skills unread-file"]);
    assert!(checked(&[(".github/skills", "../.agents/skills"), (".agents/skills/a/SKILL.md", SKILL)]).passed);
}

#[test]
fn what_editors_leave_of_frontmatter_is_repaired() {
    for (written, meant) in [
        ("Draft notes\n---\ndescription: Helps\n---\nHelp.", "---\ndescription: Helps\n---\nDraft notes\nHelp."),
        (
            "---\ndescription: Helps\n\nNote: be brief.\n\nHelp.",
            "---\ndescription: Helps\n---\n\nNote: be brief.\n\nHelp.",
        ),
        (
            "---\ndescription: d\ntools:\n- read\n\n- Be brief.\n\nHelp.",
            "---\ndescription: d\ntools:\n- read\n---\n\n- Be brief.\n\nHelp.",
        ),
        ("---\ndescription: |\n  One.\n\n  Two.\n\nHelp.", "---\ndescription: |\n  One.\n\n  Two.\n---\n\nHelp."),
        (
            "---\ndescription: d\ntools:\n- \"db/\\*\"\n---\nHelp.",
            "---\ndescription: d\ntools:\n- \"db/*\"\n---\nHelp.",
        ),
        ("chatagent\n---\ndescription: Helps\n---\nHelp.", "---\ndescription: Helps\n---\nchatagent\nHelp."),
        (
            "---\ndescription: Helps\n\nYou help with plans.\n\nThen: stop\n---\nMore.",
            "---\ndescription: Helps\n---\n\nYou help with plans.\n\nThen: stop\n---\nMore.",
        ),
        (
            "---\r\ndescription: Helps\r\ntools:\r\n[\r\n'read',\r\n]\r\n---\r\nHelp.",
            "---\r\ndescription: Helps\r\ntools: [\r\n'read',\r\n]\r\n---\r\nHelp.",
        ),
    ] {
        assert_eq!(repaired(&[(AGENT, written)]), meant);
    }
}

#[test]
fn advice_names_the_cure() {
    let instructions = ".github/instructions/a.instructions.md";
    for (file, text, cure) in [
        (instructions, "---\napplyTo: 'src/**;!src/api/**'\n---\nTabs.", "remove those that start with `!`"),
        (instructions, "---\nglobs: **/*.ts\n---\nTabs.", "quotes"),
        (".github/hooks/a.json", r#"{"hooks": {"subagentStopped": [{"command": "true"}]}}"#, "`subagentStop`"),
        (".github/hooks/a.json", r#"{"events": ["PreToolUse"], "run": "a.js"}"#, "Add `hooks`"),
        (AGENT, "---\ndescription: Helps\nmcp-servers: [github]\n---\nHelp.", "`NAME/*`"),
        (AGENT, "---\ndescription: Helps\ntools: [read, exec]\n---\nHelp.", "`execute`"),
        (".github/skills/a/SKILL.md", "---\nname: CI/CD\ndescription: Ships\n---\nShip.", "`CI-CD`"),
        (
            ".github/hooks/a.json",
            r#"{"hooks": {"agentStop": [{"command": "true", "cwd": "${workspaceFolder}"}]}}"#,
            "`.`",
        ),
    ] {
        let report = checked(&[(file, text)]);
        let advice = Vec::from_iter(report.diagnostics.iter().filter_map(|found| found.fix.as_deref()));
        assert!(!report.passed && advice.concat().contains(cure), "{text}: {advice:?}");
    }
}
