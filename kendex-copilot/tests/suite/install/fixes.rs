//! Fixes, written through the installer's transaction.

use std::fs;

use kendex_copilot::install::{EditPlan, FixRequest, apply_edits, plan_fixes};
use kendex_copilot::{Diagnostic, DiagnosticCode, ErrorCode, resolve};
use serde_json::json;

use super::machine::*;

fn finding(edits: serde_json::Value) -> Diagnostic {
    serde_json::from_value(json!({
        "code": "invalid-value", "rule": "invalid-value", "severity": "error", "message": "m",
        "fixSafety": "safe", "edits": edits,
    }))
    .unwrap()
}

/// The edit that replaces `old` in the file as it is now.
pub(super) fn replacing(machine: &Machine, file: &str, old: &str, new: &str) -> serde_json::Value {
    let text = machine.read(file);
    let start = text.find(old).unwrap();
    let at = |offset: usize| json!({"offset": offset, "line": 1, "column": offset + 1, "utf16Column": offset + 1});
    let edit = json!({"span": {"start": at(start), "end": at(start + old.len())}, "newText": new});
    json!({"path": machine.path(file), "textEdits": [edit], "basedOn": hash(&text)})
}

pub(super) fn moving(machine: &Machine, from: &str, to: &str) -> serde_json::Value {
    json!({"path": machine.path(from), "moveTo": machine.path(to)})
}

/// The plan for findings that have one edit each.
pub(super) fn plan(machine: &Machine, edits: &[serde_json::Value]) -> EditPlan {
    let findings: Vec<_> = edits.iter().map(|edit| finding(json!([edit]))).collect();
    plan_fixes(&FixRequest::new(machine.path("repo"), findings), &machine.options).unwrap()
}

fn files(machine: &Machine) -> Vec<String> {
    let paths = machine.tree().into_keys().filter(|path| path.starts_with("repo") && !path.starts_with("repo/.git"));
    paths.skip(1).map(|path| path.to_str().unwrap().replace('\\', "/")).collect()
}

#[test]
fn the_fixes_of_real_findings_make_the_files_load() {
    let machine = Machine::project();
    machine.write("repo/.github/skills/lint.md", "---\nname: lint\ndescription: d\n---\n");
    machine.write("repo/.mcp.json", "{\"mcpServers\": {\"db\": {\"command\": \"true\"},}}\r\n");
    let state = || resolve(machine.path("repo"), &machine.options).unwrap();
    let mut request = FixRequest::new(machine.path("repo"), state().diagnostics);
    let planned = plan_fixes(&request, &machine.options).unwrap();
    assert_eq!((planned.fixed.len(), planned.reason.unwrap().code), (1, DiagnosticCode::UnsafeFix));
    request.unsafe_fixes = true;
    let planned = plan_fixes(&request, &machine.options).unwrap();
    assert_eq!((planned.fixed.len(), planned.takes_effect), (2, true));
    apply_edits(&planned).unwrap();
    assert_eq!((state().skills[0].reason.clone(), state().mcp_servers[0].reason.clone()), (None, None));
    assert_eq!(machine.read("repo/.mcp.json"), "{\"mcpServers\": {\"db\": {\"command\": \"true\"}}}\r\n");
}

#[test]
fn a_file_is_edited_and_moved_at_once_and_its_old_self_goes_to_the_trash() {
    let machine = Machine::project();
    machine.write("repo/old/a.txt", "one two three");
    let [one, three] = [("one", "1"), ("three", "3")].map(|(old, new)| replacing(&machine, "repo/old/a.txt", old, new));
    let planned = plan(&machine, &[three, moving(&machine, "repo/old/a.txt", "repo/new/deep/a.md"), one.clone(), one]);
    assert_eq!((planned.fixed.len(), planned.changes.len()), (4, 2));
    let trash = apply_edits(&planned).unwrap().trash.unwrap();
    assert_eq!(files(&machine), ["repo/new", "repo/new/deep", "repo/new/deep/a.md"]);
    assert_eq!(machine.read("repo/new/deep/a.md"), "1 two 3");
    assert_eq!(fs::read_to_string(trash.join("old/a.txt")).unwrap(), "one two three");
}

#[test]
fn a_folder_moves_whole_and_a_file_may_move_into_a_folder_of_its_name() {
    let machine = Machine::project();
    machine.write("repo/skill/lint/logo.png", [0xff, 0]);
    machine.write("repo/skill/lint/scripts/run.sh", "");
    machine.write("repo/skills/ship", "---\ndescription: Ships\n---\n");
    let moves = [("repo/skill/lint", "repo/skills/lint"), ("repo/skills/ship", "repo/skills/ship/SKILL.md")];
    apply_edits(&plan(&machine, &moves.map(|(from, to)| moving(&machine, from, to)))).unwrap();
    let expected = ["", "/lint", "/lint/logo.png", "/lint/scripts", "/lint/scripts/run.sh", "/ship", "/ship/SKILL.md"];
    assert_eq!(files(&machine), expected.map(|rest| format!("repo/skills{rest}")));
}

#[test]
fn a_fix_that_cannot_be_made_is_left_out_with_the_cause() {
    use DiagnosticCode::*;
    let machine = Machine::project();
    for file in ["repo/a", "repo/b", "repo/c", "repo/changed", "outside"] {
        machine.write(file, "one two");
    }
    let made = [replacing(&machine, "repo/a", "one t", "x"), moving(&machine, "repo/b", "repo/new")];
    let cases = [
        (replacing(&machine, "repo/a", "two", "y"), Shadowed),
        (moving(&machine, "repo/c", "repo/new"), Shadowed),
        (moving(&machine, "repo/b", "repo/other"), Shadowed),
        (replacing(&machine, "repo/changed", "one", "y"), HandEdited),
        (moving(&machine, "repo/c", "repo/a"), Unmanaged),
        (moving(&machine, "repo/c", "repo/a/below"), Unmanaged),
        (moving(&machine, "repo/absent", "repo/other"), MissingPath),
        (replacing(&machine, "outside", "one", "y"), RejectedPath),
        (moving(&machine, "repo/c", "repo/../outside2"), RejectedPath),
        (moving(&machine, "repo/c", "repo/.git/hooks/pre-commit"), RejectedPath),
    ];
    machine.write("repo/changed", "one two three");
    for (edit, code) in cases {
        let planned = plan(&machine, &[made[0].clone(), made[1].clone(), edit.clone()]);
        assert_eq!((planned.fixed.len(), planned.changes.len(), planned.reason.unwrap().code), (2, 3, code), "{edit}");
    }
}

#[test]
fn a_finding_is_fixed_whole_or_not_at_all() {
    let machine = Machine::project();
    machine.write("repo/a", "one");
    let half = finding(json!([replacing(&machine, "repo/a", "one", "1"), moving(&machine, "repo/absent", "repo/b")]));
    let planned = plan_fixes(&FixRequest::new(machine.path("repo"), [half]), &machine.options).unwrap();
    assert_eq!((planned.changes.len(), planned.takes_effect), (0, false));
}

#[test]
fn an_apply_writes_nothing_if_a_file_has_changed_or_a_write_fails() {
    let cases = [
        ("repo/a", ErrorCode::Conflict),
        ("repo/b", ErrorCode::Conflict),
        ("repo/new/b", ErrorCode::Conflict),
        ("repo/new/TEMPORARY/in-the-way", ErrorCode::Io),
    ];
    for (meddled, code) in cases {
        let machine = Machine::project();
        machine.write("repo/a", "one");
        machine.write("repo/b", "two");
        let planned =
            plan(&machine, &[replacing(&machine, "repo/a", "one", "1"), moving(&machine, "repo/b", "repo/new/b")]);
        machine.write(&meddled.replace("TEMPORARY", &machine.temporary_name()), "theirs");
        let before = machine.tree();
        assert_eq!((apply_edits(&planned).unwrap_err().code, machine.tree()), (code, before), "{meddled}");
    }
}

#[test]
fn fixes_that_were_interrupted_are_rolled_back_by_the_next_install() {
    let machine = Machine::project();
    machine.write("repo/notes.txt", "one");
    let before = machine.tree();
    apply_edits(&plan(&machine, &[moving(&machine, "repo/notes.txt", "repo/docs/notes.md")])).unwrap();

    // The journal as it stood until the last moment of that apply.
    let modified = fs::metadata(machine.path("repo/docs/notes.md")).unwrap().modified().unwrap();
    let stamp = modified.duration_since(std::time::UNIX_EPOCH).unwrap().as_micros() as u64;
    let mode = if cfg!(unix) { 0o644 } else { 0o666 };
    let steps = json!([
        {"path": "notes.txt", "before": {"base64": "b25l", "mode": mode}, "after": null},
        {"path": "docs/notes.md", "before": null, "after": hash("one")},
    ]);
    let journal = json!({"version": 2, "stamp": stamp, "reach": "any-file", "steps": steps, "folders": ["docs"]});
    let scope = fs::read_dir(machine.path("data/kendex-copilot/scopes")).unwrap().next().unwrap().unwrap();
    fs::write(scope.path().join("journal.json"), journal.to_string()).unwrap();

    assert!(machine.remove().recovered);
    assert!(machine.tree().into_keys().eq(before.into_keys()));
    assert_eq!(machine.read("repo/notes.txt"), "one");
}

#[cfg(unix)]
#[test]
fn a_move_keeps_the_run_bit_and_no_link_is_moved_or_leads_a_fix_outside() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let machine = Machine::project();
    machine.write("repo/run.sh", "");
    machine.write("outside", "one");
    fs::set_permissions(machine.path("repo/run.sh"), fs::Permissions::from_mode(0o700)).unwrap();
    symlink(machine.path("outside"), machine.path("repo/out")).unwrap();
    machine.write("repo/linked.sh", "");
    symlink("linked.sh", machine.path("repo/link")).unwrap();
    let edits = [
        moving(&machine, "repo/run.sh", "repo/moved.sh"),
        replacing(&machine, "repo/out", "one", "1"),
        moving(&machine, "repo/link", "repo/sub/link"),
    ];
    let planned = plan(&machine, &edits);
    assert_eq!(
        planned.diagnostics.iter().map(|found| found.code).collect::<Vec<_>>(),
        [DiagnosticCode::RejectedPath; 2]
    );
    apply_edits(&planned).unwrap();
    assert_eq!(fs::metadata(machine.path("repo/moved.sh")).unwrap().permissions().mode() & 0o777, 0o700);
}

#[test]
fn what_lies_in_a_moved_folder_can_be_edited_and_renamed_by_the_same_fix() {
    let machine = Machine::project();
    machine.write("repo/old/skill.md", "---\ndescription: Counts\n---\none");
    machine.write("repo/old/notes.md", "two");
    let mut renamed = replacing(&machine, "repo/old/skill.md", "one", "1");
    renamed["moveTo"] = json!(machine.path("repo/new/SKILL.md"));
    let edits = json!([
        moving(&machine, "repo/old", "repo/new"),
        renamed,
        replacing(&machine, "repo/old/notes.md", "two", "2")
    ]);
    let planned = plan_fixes(&FixRequest::new(machine.path("repo"), [finding(edits)]), &machine.options).unwrap();
    apply_edits(&planned).unwrap();
    assert_eq!(files(&machine), ["repo/new", "repo/new/SKILL.md", "repo/new/notes.md"]);
    assert_eq!(
        [machine.read("repo/new/SKILL.md"), machine.read("repo/new/notes.md")],
        ["---\ndescription: Counts\n---\n1", "2"]
    );
}

#[cfg(unix)]
#[test]
fn a_private_folder_stays_private_or_is_not_moved() {
    use std::os::unix::fs::PermissionsExt;
    let machine = Machine::project();
    let chmod = |path, mode| fs::set_permissions(machine.path(path), fs::Permissions::from_mode(mode)).unwrap();
    machine.write("repo/old/keys/k.txt", "");
    fs::create_dir(machine.path("repo/open")).unwrap();
    chmod("repo/old/keys", 0o700);
    chmod("repo/open", 0o755);
    let refused = plan(&machine, &[moving(&machine, "repo/old/keys", "repo/open")]);
    assert_eq!((refused.changes.len(), refused.reason.unwrap().code), (0, DiagnosticCode::Unmanaged));

    let refused = plan(&machine, &[moving(&machine, "repo/old/keys/k.txt", "repo/open/k.txt")]);
    assert_eq!((refused.changes.len(), refused.reason.unwrap().code), (0, DiagnosticCode::RejectedPath));

    apply_edits(&plan(&machine, &[moving(&machine, "repo/old/keys", "repo/new/keys")])).unwrap();
    assert_eq!(fs::metadata(machine.path("repo/new/keys")).unwrap().permissions().mode() & 0o777, 0o700);
}
