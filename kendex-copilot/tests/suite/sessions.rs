//! Logs recorded from the real CLI, whose scripted model knew what it was asked. `tests/samples/sessions` has them.

use std::fs;
use std::path::{Path, PathBuf};

use kendex_copilot::sessions::{SessionStatus, activity, list_sessions, read_session, session_usage};
use kendex_copilot::{ErrorCode, ItemKind, Options};
use proptest::prelude::*;

use crate::install::machine::Machine;

/// A machine on which these recordings were made, and their logs.
fn machine_with(recordings: &[&str]) -> (Machine, Vec<PathBuf>) {
    let (machine, mut logs) = (Machine::project(), Vec::new());
    let root = machine.path("repo").parent().unwrap().to_str().unwrap().replace('\\', "/");
    for name in recordings {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/samples/sessions").join(name);
        for session in fs::read_dir(folder.join("session-state")).unwrap().map(Result::unwrap) {
            let copy = format!("home/.copilot/session-state/{}", session.file_name().display());
            for file in fs::read_dir(session.path()).unwrap().map(Result::unwrap) {
                let text = fs::read_to_string(file.path()).unwrap().replace("$ROOT", &root);
                machine.write(&format!("{copy}/{}", file.file_name().display()), &text);
            }
            logs.push(machine.path(&format!("{copy}/events.jsonl")));
        }
    }
    (machine, logs)
}

fn totals(options: &Options) -> (u64, u64, bool) {
    let usage = session_usage(options).unwrap();
    for groups in [&usage.by_session, &usage.by_model, &usage.by_day] {
        assert_eq!(groups.iter().map(|group| group.input_tokens).sum::<u64>(), usage.input_tokens);
    }
    (usage.model_calls, usage.input_tokens, usage.is_lower_bound)
}

#[test]
fn each_call_counts_once_or_the_total_is_a_lower_bound() {
    for (name, expected) in [
        ("everything", (9, 9000, false)),
        ("resumed", (4, 15000, false)),
        // The third run was killed, and these releases write tokens only when they shut down.
        ("resumed-1.0.85", (4, 11000, true)),
        ("resumed-1.0.40", (4, 11000, true)),
        ("interactive", (5, 6000, false)),
        ("forked", (2, 3000, false)),
        ("killed", (1, 4000, false)),
        ("failures", (6, 6000, false)),
    ] {
        assert_eq!(totals(&machine_with(&[name]).0.options), expected, "{name}");
    }
}

#[test]
fn a_fork_keeps_the_calls_of_a_parent_that_is_gone() {
    let (machine, logs) = machine_with(&["forked"]);
    let parent = logs.iter().min_by_key(|log| log.metadata().unwrap().len()).unwrap();
    fs::remove_dir_all(parent.parent().unwrap()).unwrap();
    assert_eq!(totals(&machine.options), (2, 3000, false));
}

#[test]
fn a_list_says_how_each_ended_and_takes_a_folder_and_a_period() {
    let (mut machine, _) = machine_with(&["everything", "killed"]);
    let statuses = |options: &Options| list_sessions(options).map(|all| all.iter().map(|one| one.status).collect());
    let mut found: Vec<_> = statuses(&machine.options).unwrap();
    found.sort_by_key(|status| *status != SessionStatus::Ended);
    assert_eq!(found, [SessionStatus::Ended, SessionStatus::CutOff]);

    machine.options.sessions_in = Some(machine.path("home"));
    assert_eq!(statuses(&machine.options).unwrap(), []);
    (machine.options.sessions_in, machine.options.since) = (Some(machine.path("repo")), Some("2027-01-02".into()));
    assert_eq!(statuses(&machine.options).unwrap().len(), 2);
    machine.options.since = Some("2027-01-03".into());
    assert_eq!((statuses(&machine.options).unwrap(), totals(&machine.options)), (vec![], (0, 0, false)));
    machine.options.since = Some("yesterday".into());
    assert!(statuses(&machine.options).unwrap_err().to_string().contains("`yesterday` is no time"));
}

#[test]
#[cfg(unix)]
fn a_session_is_open_while_its_process_lives() {
    let (machine, logs) = machine_with(&["killed"]);
    for (process, status) in [(0x7fff_fff0, SessionStatus::CutOff), (std::process::id(), SessionStatus::Open)] {
        fs::write(logs[0].with_file_name(format!("inuse.{process}.lock")), "").unwrap();
        assert_eq!(list_sessions(&machine.options).unwrap()[0].status, status);
    }
}

#[test]
fn a_session_reads_as_turns() {
    let (machine, _) = machine_with(&["everything", "resumed"]);
    let read = |start: &str| {
        let listed = list_sessions(&machine.options).unwrap();
        let session = listed.iter().find(|session| session.id.starts_with("21efbeb3") == (start == "everything"));
        read_session(&session.unwrap().id, &machine.options).unwrap()
    };
    let [turn] = &read("everything").turns[..] else { panic!("not one turn") };
    assert_eq!((turn.prompt.as_deref(), turn.subagents.len(), turn.subagents[0].has_ended), (Some("go"), 1, true));
    assert!(turn.hooks.iter().any(|run| run.failure.as_ref().is_some_and(|failure| failure.timed_out)));
    assert!(turn.hooks.iter().any(|run| !run.denials.is_empty()));

    let resumed = read("resumed");
    assert_eq!(
        (resumed.turns.len(), resumed.usage.input_tokens, resumed.last_run_usage.input_tokens),
        (4, 15000, 8000)
    );
    assert_eq!(read_session("../x", &machine.options).unwrap_err().code, ErrorCode::NotFound);
}

#[test]
fn a_line_that_is_cut_costs_only_itself() {
    let (machine, logs) = machine_with(&["resumed"]);
    let text = fs::read_to_string(&logs[0]).unwrap();
    let record = text.lines().find(|line| line.contains("session.usage_record")).unwrap();
    fs::write(&logs[0], text.replacen(record, &record[..60], 1) + "{\"type\":\"user.mess").unwrap();
    // The shutdown of that run makes up for the lost record.
    assert_eq!(totals(&machine.options), (4, 15000, true));
}

#[test]
fn activity_joins_the_logs_with_what_loads() {
    let (machine, _) = machine_with(&["everything"]);
    for name in ["lint", "idle"] {
        machine.write(&format!("repo/.github/skills/{name}/SKILL.md"), "---\ndescription: d\n---\nText\n");
    }
    let items = activity(machine.path("repo"), &machine.options).unwrap().items;
    assert_eq!((items[0].kind, items[0].uses, items[0].calls_let_through > 0), (ItemKind::Hook, None, true));
    let named = |name: &str| items.iter().find(|item| item.name == name).unwrap();
    assert_eq!((named("lint").uses, named("idle").uses), (Some(1), Some(0)));
    assert!(named("idle").prompt_bytes > 0 && named("idle").last_used.is_none());
    let server = items.iter().find(|item| item.kind == ItemKind::McpServer).unwrap();
    assert_eq!((server.uses, server.failures, server.status), (Some(2), 1, None));
}

#[test]
fn threads_do_not_change_a_result() {
    let (mut machine, logs) = machine_with(&["killed"]);
    let text = fs::read_to_string(&logs[0]).unwrap();
    for copy in 0..64 {
        let text = text.replace("\"id\":\"", &format!("\"id\":\"{copy}-"));
        machine.write(&format!("home/.copilot/session-state/{copy}/events.jsonl"), &text);
    }
    let on_many = session_usage(&machine.options).unwrap();
    machine.options.max_threads = Some(1);
    assert_eq!((on_many.model_calls, session_usage(&machine.options).unwrap()), (65, on_many));
}

proptest! {
    #![proptest_config(crate::random::seeded(24))]

    #[test]
    fn a_log_that_ends_anywhere_never_counts_too_much(part in 0.0..1.0, name in "resumed|resumed-1\\.0\\.(40|85)") {
        let (machine, logs) = machine_with(&[&name]);
        let bytes = fs::read(&logs[0]).unwrap();
        fs::write(&logs[0], &bytes[..(bytes.len() as f64 * part) as usize]).unwrap();
        let (calls, tokens, _) = totals(&machine.options);
        prop_assert!(calls <= 4 && tokens <= 15000);
        let id = &list_sessions(&machine.options).unwrap()[0].id;
        prop_assert_eq!(read_session(id, &machine.options).unwrap().usage.input_tokens, tokens);
    }
}

#[test]
fn a_damaged_log_cannot_show_that_an_item_was_never_used() {
    let (machine, logs) = machine_with(&["everything"]);
    machine.write("repo/.github/skills/lint/SKILL.md", "---\ndescription: d\n---\nText\n");
    let text = fs::read_to_string(&logs[0]).unwrap();
    let used = text.lines().find(|line| line.contains("\"skill.invoked\"")).unwrap();
    fs::write(&logs[0], text.replace(used, &"\0".repeat(used.len()))).unwrap();
    let found = activity(machine.path("repo"), &machine.options).unwrap();
    assert_eq!((found.is_lower_bound, found.items.iter().find(|item| item.name == "lint").unwrap().uses), (true, None));
}

#[test]
fn a_server_is_known_by_its_tools_where_an_old_log_does_not_name_it() {
    let (machine, logs) = machine_with(&["everything"]);
    machine.write("home/.copilot/mcp-config.json", r#"{"mcpServers": {"notes": {"command": "sh", "tools": ["*"]}}}"#);
    fs::write(&logs[0], fs::read_to_string(&logs[0]).unwrap().replace("mcpServerName", "other")).unwrap();
    let items = activity(machine.path("repo"), &machine.options).unwrap().items;
    assert_eq!(items.iter().find(|item| item.name == "notes").unwrap().uses, Some(2));
}

#[test]
fn the_total_of_an_old_run_belongs_to_the_time_of_its_calls() {
    let (mut machine, logs) = machine_with(&["resumed-1.0.85"]);
    let late =
        |line: &str| line.replace(if line.contains("session.shutdown") { "2027-01-02" } else { "none" }, "2027-01-05");
    fs::write(&logs[0], fs::read_to_string(&logs[0]).unwrap().split_inclusive('\n').map(late).collect::<String>())
        .unwrap();
    machine.options.until = Some("2027-01-03 00:00".into());
    assert_eq!(totals(&machine.options), (4, 11000, true));
}

#[test]
fn a_run_without_a_call_does_not_count_the_killed_run_before_it_again() {
    let (machine, logs) = machine_with(&["killed"]);
    let totals_so_far = r#"{"modelMetrics":{"m":{"requests":{"count":1},"usage":{"inputTokens":4000}}}}"#;
    let run = [("resume", "{}"), ("shutdown", totals_so_far)]
        .map(|(name, data)| format!("{{\"type\":\"session.{name}\",\"data\":{data},\"id\":\"{name}\"}}\n"));
    fs::write(&logs[0], fs::read_to_string(&logs[0]).unwrap() + &run.concat()).unwrap();
    assert_eq!(totals(&machine.options), (1, 4000, false));
}

#[test]
fn a_second_use_of_a_skill_is_logged_as_a_reference() {
    let (machine, logs) = machine_with(&["everything"]);
    let again = r#"{"type":"skill.invoked_ref","data":{"name":"lint"},"id":"again"}"#;
    fs::write(&logs[0], fs::read_to_string(&logs[0]).unwrap() + again).unwrap();
    let items = activity(machine.path("repo"), &machine.options).unwrap().items;
    assert_eq!(items.iter().find(|item| item.name == "lint").unwrap().uses, Some(2));
}
