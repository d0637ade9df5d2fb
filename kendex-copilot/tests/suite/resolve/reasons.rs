//! Why an item is off. The CLI gives no reasons, so `tests/reasons.tsv` is model-labelled.

use std::path::Path;

use kendex_copilot::DiagnosticCode::{NotesFile, Twin};
use kendex_copilot::{Diagnostic, Severity, State, Value};

use super::case::{Case, list, text};

fn rows(state: &State) -> Vec<Value> {
    let state: Value = serde_json::from_str(&serde_json::to_string(state).unwrap()).unwrap();
    ["skills", "agents", "instructions", "hooks", "mcpServers", "plugins"]
        .iter()
        .flat_map(|kind| list(&state, kind).to_vec())
        .collect()
}

#[test]
fn each_reason_names_the_file_and_key_that_decided() {
    for line in include_str!("../../../../tests/reasons.tsv").lines().skip(1) {
        let (name, expected) = line.split_once('\t').unwrap();
        let case = Case::named(name);
        let describe = |row: &Value| {
            let reason = row.get("reason")?;
            let fields = [
                text(row, "path"),
                text(row, "status"),
                text(reason, "code"),
                text(reason, "path"),
                text(reason, "key"),
            ];
            Some(fields.map(|field| field.unwrap_or("-")).join("\t").replace(&format!("{}/", case.root.display()), ""))
        };
        let actual: Vec<_> = rows(&case.state()).iter().filter_map(describe).collect();
        assert!(actual.iter().any(|row| row == expected), "{line}\nis not among\n{}", actual.join("\n"));
    }
}

#[test]
fn in_every_case_what_is_off_has_a_reason_and_what_is_invalid_a_finding_about_that_reason() {
    let mut unexplained = Vec::new();
    for case in Case::all() {
        let state = case.state();
        for row in rows(&state) {
            let decided_by = row.get("reason").and_then(|reason| text(reason, "path").or(text(reason, "key")));
            assert_eq!(decided_by.is_none(), text(&row, "status") == Some("active"), "{}: {row}", case.name);
            // The parts of a plugin that does not load get no findings of their own.
            let is_in_live_plugin = |id| state.plugins.iter().any(|plugin| plugin.id == id && plugin.reason.is_none());
            if text(&row, "status") == Some("invalid") && text(&row, "plugin").is_none_or(is_in_live_plugin) {
                let reason = row.get("reason").unwrap();
                if !state.diagnostics.iter().any(|finding| is_about(finding, reason)) {
                    unexplained.push(format!("{}: {reason}", case.name));
                }
            }
        }
    }
    assert!(unexplained.is_empty(), "no warning or error has the code and file of:\n{}", unexplained.join("\n"));
}

fn is_about(finding: &Diagnostic, reason: &Value) -> bool {
    let is_its_fault = finding.severity > Severity::Info && text(reason, "code") == Some(&finding.code.to_string());
    (is_its_fault || [NotesFile, Twin].contains(&finding.code))
        && text(reason, "path").map(Path::new) == finding.path.as_deref()
}
