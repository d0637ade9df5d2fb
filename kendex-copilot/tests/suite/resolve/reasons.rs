//! Why an item is off. The CLI gives no reasons, so `tests/reasons.tsv` is model-labelled.

use kendex_copilot::{Severity, Value};

use super::case::{Case, list, text};

fn rows(case: &Case) -> Vec<Value> {
    let state: Value = serde_json::from_str(&serde_json::to_string(&case.state()).unwrap()).unwrap();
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
        let actual: Vec<_> = rows(&case).iter().filter_map(describe).collect();
        assert!(actual.iter().any(|row| row == expected), "{line}\nis not among\n{}", actual.join("\n"));
    }
}

#[test]
fn in_every_case_what_is_off_has_a_reason_and_what_is_invalid_an_error() {
    for case in Case::all() {
        let has_error = case.state().diagnostics.iter().any(|diagnostic| diagnostic.severity > Severity::Info);
        for row in rows(&case) {
            let decided_by = row.get("reason").and_then(|reason| text(reason, "path").or(text(reason, "key")));
            assert_eq!(decided_by.is_none(), text(&row, "status") == Some("active"), "{}: {row}", case.name);
            assert!(has_error || text(&row, "status") != Some("invalid"), "{}: {row}", case.name);
        }
    }
}
