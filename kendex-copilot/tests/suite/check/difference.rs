use kendex_copilot::check::{ChangedKind, StateDifference, diff_states};
use kendex_copilot::{DiagnosticCode, Options, State, resolve};

use super::{BAD_AGENT, Files, GOOD_AGENT, in_memory};

const HOOKS: &str = ".github/hooks/guard.json";
const SKILL: (&str, &str) = (".github/skills/lint/SKILL.md", "---\nname: lint\ndescription: Lints\n---\n");

fn state(dir: &str, files: &Files<'_>) -> State {
    let mut options = Options::default();
    (options.in_memory, options.trust_folder, options.overlay) = (true, true, in_memory(files).overlay);
    resolve(dir, &options).unwrap()
}

fn between(before: &Files<'_>, after: &Files<'_>) -> StateDifference {
    diff_states(&state("/base", before), &state("/work/head", after)).unwrap()
}

fn hooks(entries: &[(&str, &str)]) -> String {
    let entries: Vec<_> = entries
        .iter()
        .map(|(command, matcher)| format!("\n{{\"bash\": \"{command}\", \"matcher\": \"{matcher}\"}}"))
        .collect();
    format!(r#"{{"version": 1, "hooks": {{"preToolUse": [{}]}}}}"#, entries.join(","))
}

/// Each change but those of commands, as `KIND NAME BEFORE>AFTER FIELDS`.
fn summary(difference: &StateDifference) -> Vec<String> {
    let items = difference.changes.iter().filter(|change| change.kind != ChangedKind::Command);
    let lines = items.map(|change| {
        let [before, after] = [change.before, change.after].map(|status| status.map_or("-".into(), |s| s.to_string()));
        format!("{} {} {before}>{after} {}", change.kind, change.name, change.fields.join(","))
    });
    lines.map(|line| line.trim_end().to_owned()).collect()
}

#[test]
fn moved_lines_and_another_folder_are_no_change() {
    let (before, after) =
        (hooks(&[("echo a", "Bash"), ("echo b", "view")]), hooks(&[("echo b", "view"), ("echo a", "Bash")]));
    let broken = (".github/agents/a.agent.md", BAD_AGENT);
    let difference = between(&[(HOOKS, &before), SKILL, broken], &[(HOOKS, &format!("\n\n{after}")), SKILL, broken]);
    assert_eq!(
        (difference.changes, difference.new_diagnostics, difference.fixed_diagnostics),
        (vec![], vec![], vec![])
    );
}

#[test]
fn items_that_come_go_and_change_are_named() {
    let difference = between(
        &[
            (HOOKS, &hooks(&[("echo a", "bash"), ("echo b", "view")])),
            (".github/agents/gone.agent.md", GOOD_AGENT),
            (".github/agents/wider.agent.md", "---\ndescription: d\ntools: [read]\n---\n"),
            SKILL,
        ],
        &[
            (HOOKS, &hooks(&[("echo changed", "bash"), ("echo b", "view")])),
            (".github/agents/wider.agent.md", "---\ndescription: d\ntools: [read, execute]\n---\n"),
            (".github/copilot/settings.json", r#"{"model": "gpt-5"}"#),
            (".mcp.json", r#"{"mcpServers": {"db": {"command": "serve"}}}"#),
            SKILL,
        ],
    );
    let expected = [
        "hook preToolUse active>active command,key",
        "mcp-server db ->active",
        "agent wider active>active tools",
        "agent gone active>-",
        "setting model ->active",
    ];
    assert_eq!(summary(&difference), expected);
    assert_eq!(difference.changes.last().unwrap().path, Some(".github/copilot/settings.json".into()));
}

#[test]
fn a_command_that_can_newly_run_comes_first() {
    let difference = between(&[SKILL], &[SKILL, (".mcp.json", r#"{"mcpServers": {"db": {"command": "serve-db"}}}"#)]);
    let changes: Vec<_> = difference.changes.iter().map(|change| (change.kind, &*change.name, change.before)).collect();
    assert_eq!(changes, [(ChangedKind::Command, "serve-db", None), (ChangedKind::McpServer, "db", None)]);
}

#[test]
fn findings_that_come_and_go_are_listed() {
    let difference = between(
        &[(HOOKS, &hooks(&[("echo a", "Bash")])), (".github/agents/a.agent.md", BAD_AGENT)],
        &[(HOOKS, &hooks(&[("echo b", "Edit"), ("echo a", "Bash")])), (".github/agents/a.agent.md", GOOD_AGENT)],
    );
    let ([new], [fixed]) = (&difference.new_diagnostics[..], &difference.fixed_diagnostics[..]) else {
        panic!("{difference:?}")
    };
    assert!(new.message.contains("`Edit`"), "{new}");
    assert_eq!(fixed.code, DiagnosticCode::InvalidYaml);
}
