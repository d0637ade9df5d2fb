use std::fs;
use std::path::Path;

use kendex_copilot::check::{CheckOptions, check_and_fix};
use kendex_copilot::{ErrorCode, Options};

use super::{BAD_AGENT, faults, in_memory, on_disk};

const HOOKS: &str = ".github/hooks/guard.json";
/// The comma hides the slip in the event's name.
const TWO_SLIPS: &str = "{\"version\": 1,\r\n \"hooks\": {\"preToolUze\": [{\"command\": \"true\"},]}}\r\n";

pub(super) fn machine(home: &Path) -> Options {
    let mut machine = Options::default();
    machine.home = Some(home.into());
    machine
}

fn holds(folder: &Path, text: &str) -> bool {
    let mut paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.any(|path| if path.is_dir() { holds(&path, text) } else { fs::read(path).unwrap() == text.as_bytes() })
}

#[test]
fn fixing_goes_on_until_nothing_is_left_and_keeps_the_old_files() {
    let (repo, home) = (on_disk(&[(HOOKS, TWO_SLIPS), ("api/.github/agents/a.agent.md", BAD_AGENT)]), on_disk(&[]));
    let outcome = check_and_fix(&repo, &machine(home.path()), &CheckOptions::default()).unwrap();
    assert_eq!((faults(&outcome.report), outcome.fixed.len()), (vec![], 3));
    let fixed = "{\"version\": 1,\r\n \"hooks\": {\"preToolUse\": [{\"command\": \"true\"}]}}\r\n";
    assert_eq!(fs::read_to_string(repo.path().join(HOOKS)).unwrap(), fixed);
    assert!(holds(&outcome.trash[0], TWO_SLIPS) && holds(&outcome.trash[0], BAD_AGENT));

    let again = check_and_fix(&repo, &machine(home.path()), &CheckOptions::default()).unwrap();
    assert!(again.fixed.is_empty() && again.trash.is_empty());
}

#[test]
fn what_is_switched_off_is_not_touched() {
    let config = (".github/kendex-copilot.json", r#"{"severity": {"invalid-json": "off"}}"#);
    let (repo, home) = (on_disk(&[(HOOKS, TWO_SLIPS), config]), on_disk(&[]));
    assert!(check_and_fix(&repo, &machine(home.path()), &CheckOptions::default()).unwrap().fixed.is_empty());
    assert_eq!(fs::read_to_string(repo.path().join(HOOKS)).unwrap(), TWO_SLIPS);
}

#[test]
fn the_program_reports_what_is_left_and_says_what_it_did_beside_the_report() {
    let (repo, home) = (on_disk(&[(HOOKS, TWO_SLIPS), (".mcp.json", "]")]), on_disk(&[]));
    let arguments = ["check", "--fix", "--format=json", repo.path().to_str().unwrap()].map(String::from);
    let output = kendex_copilot_cli::run(&arguments, &machine(home.path()));
    let report: serde_json::Value = serde_json::from_str(&output.stdout).unwrap();
    assert_eq!((output.exit_code, report["diagnostics"].as_array().unwrap().len()), (1, 1));
    assert_eq!(output.stderr.matches("Fixed .github/hooks/guard.json: ").count(), 2, "{}", output.stderr);
}

#[test]
fn nothing_is_written_without_a_trash_or_for_unsaved_text() {
    let repo = on_disk(&[(HOOKS, TWO_SLIPS)]);
    assert!(check_and_fix(&repo, &Options::default(), &CheckOptions::default()).is_err());
    assert_eq!(fs::read_to_string(repo.path().join(HOOKS)).unwrap(), TWO_SLIPS);
    let error = check_and_fix("/repo", &machine(repo.path()), &in_memory(&[(HOOKS, TWO_SLIPS)])).unwrap_err();
    assert_eq!(error.code, ErrorCode::InvalidInput);
}

/// Each tree has a safe fix on offer, and the proof drops some.
#[test]
#[cfg_attr(windows, ignore = "it needs a Unix PATH")]
fn check_promises_what_fix_then_repairs() {
    let guard = |command: &str, matcher: &str, comma: &str| {
        format!(
            r#"{{"version": 1, "hooks": {{"preToolUse": [{{"command": "{command}", "matcher": "{matcher}"}}{comma}]}}}}"#
        )
    };
    let agent = (".github/agents/a.agent.md", BAD_AGENT);
    for (files, repaired) in [
        (&[agent][..], 1),
        (&[(HOOKS, TWO_SLIPS)], 1),
        (&[(HOOKS, &guard("./missing.sh", "bash", ","))], 0),
        (&[(HOOKS, &guard("./missing.sh", "", ",")), agent], 1),
        (&[(HOOKS, &guard("not-on-this-path", "", ""))], 0),
        (&[agent, (".claude/agents/a.md", "---\nname: a\ndescription: Works\n---\nWork.\n")], 0),
    ] {
        let (repo, home) = (on_disk(files), on_disk(&[]));
        let mut machine = machine(home.path());
        machine.env.insert("PATH", home.path().to_str().unwrap());
        machine.platform = kendex_copilot::Platform::Linux;
        let arguments = ["check", repo.path().to_str().unwrap(), "--platform=linux"].map(String::from);
        let text = kendex_copilot_cli::run(&arguments, &machine).stdout;
        let promised = text.split_once("`--fix` repairs ").map_or(0, |(_, rest)| rest[..1].parse().unwrap());

        let mut options = CheckOptions::default();
        options.platform = machine.platform;
        let before = kendex_copilot::check::check(&repo, &options).unwrap();
        assert!(before.diagnostics.iter().any(|found| !found.edits.is_empty()), "{files:?}");
        let (before, after) = (faults(&before), faults(&check_and_fix(&repo, &machine, &options).unwrap().report));
        let gone = before.iter().filter(|fault| !after.contains(fault)).count();
        assert_eq!((promised, gone), (repaired, repaired), "{files:?}\n{text}");
    }
}
