//! What the recorded cases do not show: the rule that is named, the findings, and the limits.

use kendex_copilot::model::{parse_saved_permissions, write_saved_permissions};
use kendex_copilot::{DiagnosticCode, Permission, PermissionDecision, State, resolve};
use proptest::prelude::*;
use serde_json::json;

use super::options_with;
use crate::random::seeded;

const SAVED_PATH: &str = "/home/.copilot/permissions-config.json";
const SAVED: &str = r#"{"locations": {"/repo": {
  "tool_approvals": [
    {"kind": "commands", "commandIdentifiers": ["make",
      "curl"]},
    {"kind": "mcp", "serverName": "notes", "toolName": null},
    {"kind": "extension-env-access", "extensionName": "e", "environmentVariables": ["A"]}],
  "allowed_directories": ["/data"]}}}"#;

fn state_of(files: &[(&str, &str)], args: &[&str]) -> State {
    let mut options = options_with(files);
    options.cli_args = args.iter().map(|&word| word.to_owned()).collect();
    resolve("/repo", &options).unwrap()
}

fn ask(state: &State, tool: &str, arguments: serde_json::Value) -> Permission {
    state.permission_for(tool, &serde_json::from_value(arguments).unwrap())
}

/// The decision, with the key, the file and the line of its rule.
fn outline(state: &State, command: &str) -> String {
    let answer = ask(state, "bash", json!({"command": command}));
    let Some(rule) = answer.rule else { return answer.decision.to_string() };
    let place = rule.path.zip(rule.line).map(|(path, line)| format!(" {}:{line}", path.display()));
    format!("{} {}{}", answer.decision, rule.key.unwrap_or_default(), place.unwrap_or_default())
}

#[test]
fn an_answer_names_the_rule_that_decides() {
    let settings = ("/home/.copilot/settings.json", "{\n\"deniedUrls\": [\n\"b.test\"]}");
    let state = state_of(&[(SAVED_PATH, SAVED), settings], &["--allow-tool=shell(touch)", "--deny-tool=shell(rm)"]);
    let expected = [
        ("ls && touch new.txt", "allow --allow-tool"),
        ("make; rm a", "deny --deny-tool"),
        ("curl --help", "allow tool_approvals /home/.copilot/permissions-config.json:4"),
        ("ls /data/x", "allow allowed_directories /home/.copilot/permissions-config.json:7"),
        ("curl https://b.test", "deny deniedUrls /home/.copilot/settings.json:3"),
        ("make && mkdir a", "ask"),
    ];
    for (command, answer) in expected {
        assert_eq!(outline(&state, command), answer, "{command}");
    }
    let managed = state_of(
        &[("/policy/managed-settings.json", "{\"permissions\": {\n\"deny\": [\"Shell(rm *)\"]}}")],
        &["--yolo"],
    );
    assert_eq!(outline(&managed, "rm a"), "deny permissions.deny /policy/managed-settings.json:2");
    assert_eq!(outline(&managed, "ls"), "ask permissions /policy/managed-settings.json:1");
}

#[test]
fn what_the_library_cannot_see_is_unknown() {
    let state = state_of(&[("/repo/.mcp.json", r#"{"mcpServers": {"notes": {"command": "x"}}}"#)], &[]);
    let calls = [
        ("notes-put", json!({})),
        ("powershell", json!({"command": "ls"})),
        ("bash", json!({"command": "cat $SOME_FILE"})),
        ("bash", json!({"command": "ls 'open"})),
        ("bash", json!({"command": "ls a;".repeat(2_000)})),
        ("view", json!(null)),
    ];
    for (tool, arguments) in calls {
        assert_eq!(ask(&state, tool, arguments).decision, PermissionDecision::Unknown, "{tool}");
    }
    assert_eq!(outline(&state_of(&[], &["--plan", "--yolo"]), "touch a"), "unknown --plan");
}

#[test]
fn a_patch_needs_leave_for_each_of_its_files() {
    let state = state_of(&[], &["--allow-tool=write(*.md)"]);
    let patch =
        |other| json!(format!("*** Begin Patch\n*** Add File: a.md\n+x\n*** Delete File: {other}\n*** End Patch"));
    let decisions = ["b.md", "b.rs"].map(|other| ask(&state, "apply_patch", patch(other)).decision);
    assert_eq!(decisions, [PermissionDecision::Allow, PermissionDecision::Ask]);
}

#[test]
fn a_message_shows_no_argument_and_no_query() {
    let answer = ask(
        &state_of(&[], &["--allow-tool=shell"]),
        "bash",
        json!({"command": "curl -u me:hunter2 https://me:hunter2@a.test/?hunter2"}),
    );
    assert_eq!(answer.message, "nothing allows this URL of `https://a.test`");
}

#[test]
fn saved_approvals_that_do_nothing_are_reported() {
    let slips = [
        (SAVED.replace("\"commands\"", "\"command\""), DiagnosticCode::InvalidValue, 3),
        (SAVED.replace("tool_approvals", "toolApprovals"), DiagnosticCode::MisspeltKey, 2),
        (SAVED.replace("/repo", "/repo/"), DiagnosticCode::IgnoredKey, 1),
    ];
    for (text, code, line) in slips {
        let state = state_of(&[(SAVED_PATH, &text)], &[]);
        assert_eq!(
            state.diagnostics.iter().map(|found| (found.code, found.line)).collect::<Vec<_>>(),
            [(code, Some(line))]
        );
        assert_eq!(outline(&state, "make"), "ask");
    }
}

#[test]
fn saved_approvals_are_written_back_whole() {
    let written = write_saved_permissions(&parse_saved_permissions(SAVED).value.unwrap());
    let as_json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    assert_eq!(as_json(&written), as_json(SAVED));
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn nothing_that_follows_a_denied_command_lets_the_line_run(
        rests in prop::collection::vec(r#"(ls|cd |git |\.\./|[a -/;<>`\n{}é]){0,12}"#, 20),
    ) {
        let state = state_of(&[], &["--yolo", "--deny-tool=shell(rm)"]);
        for rest in rests {
            let decision = ask(&state, "bash", json!({"command": format!("rm a\n{rest}")})).decision;
            prop_assert!(matches!(decision, PermissionDecision::Deny | PermissionDecision::Unknown), "{rest}");
        }
    }
}

#[test]
fn text_in_quotes_is_not_taken_for_the_lines_own_syntax() {
    let state = state_of(&[], &[]);
    for command in [r#"ls; echo "; time ls""#, "ls 2>&1; echo 'a >&2'", "echo 'a # /etc/x'"] {
        assert_eq!(outline(&state, command), outline(&state, "ls"), "{command}");
    }
    assert_eq!(outline(&state, "echo '`ls`' $(ls)"), outline(&state, "echo $(ls)"));
    assert_eq!(["ls; time ls", "echo ` ls `"].map(|command| outline(&state, command)), ["ask", "deny"]);
}
