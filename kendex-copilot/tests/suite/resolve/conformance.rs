//! Replays what the real CLI answered for each tree in `tests/cases`.

use std::fs;
use std::path::Path;

use kendex_copilot::{Diagnostic, Platform, Severity, SkillListing, State, Status, Value};

use super::case::{Case, list, text, with_slashes};
use super::tool_answers;

const KINDS: [&str; 10] = [
    "skills",
    "agents",
    "instructions",
    "hooks",
    "mcpServers",
    "plugins",
    "lspServers",
    "extensions",
    "imports",
    "listedSkills",
];
/// The recordings that docs/contributing/conformance.md lists as known disagreements.
const KNOWN: &[&str] = &[
    "plugins/relative-user-marketplace (interactive)",
    "plugins/two-entries-one-folder (interactive)",
    "policy/failed-hook-stops-the-rest",
    "policy/failed-hook-stops-the-rest (interactive)",
    "roots/git-file-not-a-pointer (interactive)",
    "roots/git-folder-empty (windows)",
    "roots/git-folder-head-only (windows)",
    "settings/session-repairs-enabled-plugins (interactive)",
];

#[test]
#[cfg(unix)]
fn the_library_agrees_with_every_recording() {
    replay(Case::all());
}

/// On another system, this is what `Options::platform` promises.
#[test]
fn the_library_agrees_with_every_recording_from_windows() {
    replay(Case::all_on_windows());
}

fn replay(cases: impl Iterator<Item = Case>) {
    let (mut count, mut differences) = (0, Vec::new());
    for case in cases {
        count += 1;
        let root = &with_slashes(&case.root);
        let mut found = compare(&case);
        if KNOWN.contains(&case.name.as_str()) {
            found = Vec::from_iter(found.is_empty().then(|| "agrees now, so take it off the known list".to_owned()));
        }
        differences.extend(found.iter().map(|difference| format!("{}: {}", case.name, difference.replace(root, ""))));
    }
    assert!(count > 400 && differences.is_empty(), "of {count} recordings:\n{}", differences.join("\n"));
}

fn compare(case: &Case) -> Vec<String> {
    let (state, expect) = (case.state(), case.data.get("expect").unwrap());
    if expect.get("startupError").is_some() {
        let told = state
            .diagnostics
            .iter()
            .any(|found| found.severity == Severity::Error && found.message.contains("does not start"));
        return Vec::from_iter((!told).then(|| "the CLI does not start, and no error says so".to_owned()));
    }
    let ours = as_recorded(&state);
    let mut differences = if cfg!(windows) { paths_with_both_separators(&ours, "") } else { Vec::new() };
    for kind in KINDS.into_iter().filter(|kind| !list(&case.data, "unobserved").contains(&(*kind).into())) {
        let mut live: Vec<_> = list(&ours, kind).iter().filter(|row| text(row, "status") == Some("active")).collect();
        // Rows that name their item go first, so that a row with only a label takes what is left.
        let mut expected: Vec<_> = list(expect, kind).iter().collect();
        expected.sort_by_key(|row| !names_its_item(row));
        // The CLI also lists a plugin that is switched on but gives nothing, as it is broken or its folder is gone.
        let is_broken = |row: &&Value| kind == "plugins" && matches!(text(row, "status"), Some("invalid" | "missing"));
        let mut broken: Vec<_> = list(&ours, kind).iter().filter(is_broken).collect();
        for row in expected {
            let take = |items: &mut Vec<&Value>| {
                items.iter().position(|item| is_same(case, kind, row, item)).map(|at| items.remove(at)).is_some()
            };
            if !take(&mut live) && !take(&mut broken) {
                differences.push(format!("{kind}: live only in the CLI: {row}"));
            }
        }
        differences.extend(live.iter().map(|item| format!("{kind}: live only in the library: {item}")));
    }
    for (topic, answers) in expect.get("answers").and_then(Value::as_map).iter().flat_map(|answers| answers.iter()) {
        for (question, theirs) in list(case.data.get("ask").unwrap(), topic).iter().zip(answers.as_list().unwrap()) {
            let difference = match topic {
                "agentTools" => tool_answers::agent_difference(&state, question, false, theirs),
                "permissions" => tool_answers::permission_difference(&state, question, theirs),
                "subagentTools" => tool_answers::agent_difference(&state, question, true, theirs),
                _ => {
                    let ours = Value::from(answer(case, &state, topic, question));
                    (ours != *theirs).then(|| format!("CLI {theirs}, library {ours}"))
                }
            };
            differences.extend(difference.map(|difference| format!("{topic} {question}: {difference}")));
        }
    }
    differences
}

/// Callers compare these with paths of their own as text.
fn paths_with_both_separators(value: &Value, key: &str) -> Vec<String> {
    let holds_a_path = ["path", "dir", "root", "cwd", "imports", "watchPaths"].contains(&key);
    match value {
        Value::Map(members) => members.iter().flat_map(|(key, value)| paths_with_both_separators(value, key)).collect(),
        Value::List(items) => items.iter().flat_map(|item| paths_with_both_separators(item, key)).collect(),
        Value::String(path) if holds_a_path && path.contains('/') && path.contains('\\') => {
            vec![format!("{key} has both separators: {path}")]
        }
        _ => Vec::new(),
    }
}

fn names_its_item(row: &Value) -> bool {
    row.get("id").is_some() || text(row, "source").or(text(row, "path")).is_some_and(is_path)
}

/// The CLI gives a label, such as "repo settings", for some items.
fn is_path(text: &str) -> bool {
    Path::new(text).is_absolute()
}

/// The state, with the two kinds that a recording lays out apart: see tests/probe/prompt.py.
fn as_recorded(state: &State) -> Value {
    let mut rows = serde_json::to_value(state).unwrap();
    // The CLI's list lacks these, although its request has them.
    let is_unlisted = |found: &&Diagnostic| {
        found.code == kendex_copilot::DiagnosticCode::RejectedPath && found.severity == kendex_copilot::Severity::Info
    };
    let unlisted: Vec<_> =
        state.diagnostics.iter().filter(is_unlisted).filter_map(|found| found.path.as_ref()).collect();
    let listed = state.instructions.iter().filter(|row| !unlisted.contains(&&row.path));
    rows["instructions"] = serde_json::to_value(Vec::from_iter(listed)).unwrap();
    let sent = state.instructions.iter().filter(|row| row.status == Status::Active).flat_map(|row| &row.imports);
    rows["imports"] = sent.map(|path| serde_json::json!({"path": path, "status": "active"})).collect();
    if state.skills.iter().any(|skill| skill.listing == SkillListing::Named) {
        let is_listed = |listing| matches!(listing, SkillListing::Described | SkillListing::Named);
        rows["listedSkills"] =
            serde_json::to_value(Vec::from_iter(state.skills.iter().filter(|skill| is_listed(skill.listing)))).unwrap();
    }
    serde_json::from_value(rows).unwrap()
}

fn is_same(case: &Case, kind: &str, expected: &Value, item: &Value) -> bool {
    let place = |path: &str| match kind {
        _ if case.options.platform == Platform::Windows => Some(path.replace('\\', "/").to_lowercase().into()),
        "skills" | "agents" => Some(path.into()),
        // For the other kinds the CLI names a linked file by the link in one listing and by its target in another.
        _ => fs::canonicalize(path).ok(),
    };
    expected.as_map().unwrap().iter().all(|(key, value)| match key {
        "path" | "source" => value
            .as_str()
            .filter(|path| is_path(path))
            .is_none_or(|path| place(path) == text(item, "path").and_then(place)),
        // The model knows a plugin's agent by its id.
        "displayName" if expected.get("id").is_none() && text(item, "plugin").is_some() => {
            item.get("id") == Some(value)
        }
        _ => item.get(key) == Some(value),
    })
}

fn answer(case: &Case, state: &State, topic: &str, question: &Value) -> Vec<String> {
    let mut answer: Vec<_> = match topic {
        "hooks" => {
            let event = serde_json::from_str(&question.get("event").unwrap().to_string()).unwrap();
            let label = |hook: kendex_copilot::ResolvedHook| {
                let words = format!("{} {}", hook.command?, hook.args.join(" "));
                words.split(' ').find(|word| word.starts_with("HOOK_")).map(str::to_owned)
            };
            return state.hooks_for(event, text(question, "tool")).into_iter().filter_map(label).collect();
        }
        "agentServers" => {
            let own = state.agent_mcp_servers.iter().filter(|server| server.agent.as_deref() == question.as_str());
            own.filter(|server| server.status == Status::Active).map(|server| server.name.clone()).collect()
        }
        "instructions" => {
            let applying = state.instructions_for(case.root.join("repo").join(question.as_str().unwrap()));
            applying.iter().map(|instruction| with_slashes(&instruction.path)).collect()
        }
        _ => panic!("the replay does not know the question {topic}"),
    };
    answer.sort();
    answer
}
