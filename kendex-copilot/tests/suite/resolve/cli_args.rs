use kendex_copilot::headless::build_launch;
use kendex_copilot::{Mode, Severity, State, Status, resolve};
use proptest::prelude::*;
use serde_json::json;

use super::{AGENT, options_with};
use crate::random::seeded;

fn state_of(args: &[&str]) -> State {
    let servers = r#"{"mcpServers": {"notes": {"command": "notes"}}}"#;
    let mut options =
        options_with(&[("/repo/.github/agents/review.md", AGENT), ("/repo/.mcp.json", servers), ("/repo/a.png", "")]);
    options.cli_args = args.iter().map(|&word| word.to_owned()).collect();
    resolve("/repo", &options).unwrap()
}

/// tests/live/test_flags.py holds the same lines against the CLI.
#[test]
fn command_lines_start_or_are_refused_as_the_cli_does() {
    let table = include_str!("../../../../tests/command_lines.tsv");
    for (verdict, line) in table.lines().skip(1).map(|row| row.split_once('\t').unwrap()) {
        let state = state_of(&shlex::split(line).unwrap().iter().map(String::as_str).collect::<Vec<_>>());
        assert_eq!(state.startup_error.is_some(), verdict == "refused", "{line}: {:?}", state.startup_error);
    }
}

#[test]
fn every_spelling_of_a_flag_gives_the_same_state() {
    let joined =
        state_of(&["--prompt=hi", "--silent", "--allow-tool=write", "--allow-tool=shell(a,b)", "--agent=review"]);
    assert_eq!(state_of(&["-sp", "hi", "--allow-tool", "write", "shell(a,b)", "--agent", "review"]), joined);
    assert_eq!(state_of(&["-phi", "--agent=x", "--allow-tool", "write, shell(a,b)", "--agent", "review"]), joined);
    assert_eq!((joined.mode, joined.startup_error), (Mode::Prompt, None));
}

#[test]
fn a_built_launch_is_resolved_as_a_prompt_run() {
    let options = json!({"agent": "review", "disableBuiltinMcps": true, "trust": "folder", "noTools": true,
        "mcpConfig": {"servers": {"extra": {"command": "x"}}}, "attachments": ["/repo/a.png"]});
    let launch = build_launch("Hello", &serde_json::from_value(options).unwrap()).unwrap();
    let state = state_of(&launch.args.iter().map(String::as_str).collect::<Vec<_>>());
    assert_eq!((state.mode, &state.startup_error), (Mode::Prompt, &None));
    assert_eq!(state.mcp_servers.iter().map(|server| server.name.as_str()).collect::<Vec<_>>(), ["extra", "notes"]);
    assert!(state.built_in.mcp_servers.iter().all(|server| server.status == Status::Disabled));
}

#[test]
fn a_slip_is_one_error_with_a_fix_and_shows_no_value() {
    for (args, fix) in [
        (["--alow-tool", "hunter2"], "`--allow-tool`"),
        (["-phi", "--agent=reviw"], "`review`"),
        (["copilot", "hunter2"], "program's name"),
    ] {
        let errors: Vec<_> =
            state_of(&args).diagnostics.into_iter().filter(|found| found.severity == Severity::Error).collect();
        assert!(matches!(&errors[..], [only] if only.fix.as_ref().unwrap().contains(fix)), "{errors:?}");
        assert!(!format!("{errors:?}").contains("hunter2"));
    }
}

#[test]
fn a_pattern_that_matches_nothing_is_a_warning_with_the_one_to_write() {
    let state = state_of(&[
        "--deny-tool",
        "Bash(rm:*)",
        "notes-put",
        "notes(put)",
        "--allow-tool",
        "shell(npm run test)",
        "shell(npm test)",
    ]);
    let about_flags =
        state.diagnostics.iter().filter(|found| found.key.as_ref().is_some_and(|key| key.ends_with("-tool")));
    let mut fixes: Vec<_> = about_flags.filter_map(|found| found.fix.as_ref()?.split('`').nth(1)).collect();
    fixes.sort_unstable();
    assert_eq!(fixes, ["notes(put)", "shell(npm run)", "shell(rm:*)"]);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn any_words_give_a_state_that_survives_json(words in prop::collection::vec("(-{0,2}(p|C|é|agent|deny-tool)?=?[a(),*é]{0,4})", 0..5)) {
        let state = state_of(&words.iter().map(String::as_str).collect::<Vec<_>>());
        prop_assert_eq!(serde_json::from_str::<State>(&serde_json::to_string(&state).unwrap()).unwrap(), state);
    }
}

#[test]
fn skills_that_an_added_folder_does_not_give_get_a_note() {
    let noted = |folder: &str| {
        let mut options =
            options_with(&[("/repo/.claude/skills/own/SKILL.md", AGENT), ("/other/.claude/skills/a/SKILL.md", AGENT)]);
        options.cli_args = vec![format!("--add-dir={folder}")];
        let found = resolve("/repo", &options).unwrap().diagnostics;
        found.into_iter().map(|note| (note.severity, note.path.unwrap())).collect::<Vec<_>>()
    };
    assert_eq!(noted("/other"), [(Severity::Info, "/other/.claude/skills".into())]);
    assert_eq!(noted("/repo"), []);
}

#[test]
fn a_field_and_its_flag_give_the_same_state() {
    let plugin = ("/repo/tools/plugin.json", r#"{"name": "tools"}"#);
    let mut by_field = options_with(&[plugin, ("/repo/lib/.github/agents/a.md", AGENT), ("/repo/AGENTS.md", "Hi")]);
    let mut by_flag = by_field.clone();
    (by_field.add_dirs, by_field.plugin_dirs) = (vec!["lib".into(), "".into()], vec!["tools".into()]);
    by_field.no_custom_instructions = true;
    by_flag.cli_args =
        ["--add-dir=lib", "--add-dir=", "--plugin-dir=tools", "--no-custom-instructions"].map(String::from).into();
    let state = resolve("/repo", &by_field).unwrap();
    assert_eq!((state.agents.len(), state.plugins.len(), state.instructions[0].status), (1, 1, Status::Disabled));
    assert_eq!(state, resolve("/repo", &by_flag).unwrap());
}

#[test]
fn the_guard_knows_the_folder_of_config_dir() {
    let mut options = options_with(&[]);
    let is_config = |options: &_| kendex_copilot::guard::is_copilot_config("/moved/settings.json", "/repo", options);
    assert!(!is_config(&options).unwrap());
    options.cli_args = vec!["--config-dir=/moved".into()];
    assert!(is_config(&options).unwrap());
}
