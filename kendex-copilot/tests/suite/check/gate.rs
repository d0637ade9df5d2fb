//! Fingerprints, baselines and the configuration file.

use kendex_copilot::check::{CheckReport, ReportFormat, check, format_report};
use kendex_copilot::{ErrorCode, Severity};

use super::{BAD_AGENT, checked, faults, in_memory};

const HOOKS: &str = ".github/hooks/guard.json";
const CONFIG: &str = ".github/kendex-copilot.json";

fn hooks(matchers: &[&str]) -> String {
    let entry = |(index, matcher)| format!("\n{{\"command\": \"echo {index}\", \"matcher\": \"{matcher}\"}}");
    let entries: Vec<_> = matchers.iter().enumerate().map(entry).collect();
    format!(r#"{{"version": 1, "hooks": {{"preToolUse": [{}]}}}}"#, entries.join(","))
}

fn fingerprints(report: &CheckReport) -> Vec<&str> {
    report.diagnostics.iter().map(|found| found.fingerprint.as_deref().unwrap()).collect()
}

#[test]
fn a_fingerprint_outlives_moved_lines_line_ends_and_another_checkout_path() {
    let before = checked(&[(HOOKS, &hooks(&["Bash", "Edit"]))]);
    let moved = hooks(&["view", "Edit", "view", "Bash"]).replace('\n', "\r\n    ");
    let after = check("/elsewhere/clone", &in_memory(&[(HOOKS, &moved)])).unwrap();
    let [bash, edit] = fingerprints(&before)[..] else { panic!("{before:?}") };
    assert_ne!(bash, edit);
    assert_eq!(fingerprints(&after), [edit, bash]);
}

#[test]
fn a_baseline_hides_what_it_has_and_nothing_more() {
    let saved = format_report(&checked(&[(HOOKS, &hooks(&["Bash"]))]), ReportFormat::Json);
    let against_it = |matchers: &[&str]| {
        let mut options = in_memory(&[(HOOKS, &hooks(matchers)), ("/saved.json", &format!("\u{feff}{saved}"))]);
        options.baseline = Some("/saved.json".into());
        let report = check("/clone", &options).unwrap();
        (report.passed, report.baselined, report.diagnostics.len())
    };
    assert_eq!(against_it(&["view", "Bash"]), (true, 1, 0));
    assert_eq!(against_it(&["Bash", "Bash"]), (false, 1, 1));
    assert_eq!(against_it(&["Edit"]), (false, 0, 1));
}

#[test]
fn a_stored_configuration_still_ignores_paths_and_sets_severities() {
    let stored = include_str!("../../stored/configuration.json");
    let files = [(CONFIG, stored), (HOOKS, &hooks(&["Bash"])), (".github/agents/a.agent.md", BAD_AGENT)];
    let report = check("/repo", &in_memory(&files)).unwrap();
    assert!(report.passed && report.diagnostics.is_empty(), "{}", format_report(&report, ReportFormat::Json));
}

#[test]
fn a_stored_baseline_of_version_1_still_hides_its_findings() {
    let saved = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/baseline-v1.json")).unwrap();
    let mut options =
        in_memory(&[(HOOKS, &hooks(&["Bash"])), (".github/agents/a.agent.md", BAD_AGENT), ("/saved.json", &saved)]);
    options.baseline = Some("/saved.json".into());
    let report = check("/repo", &options).unwrap();
    assert_eq!((report.passed, report.baselined), (true, 2), "{}", format_report(&report, ReportFormat::Json));
}

#[test]
fn a_bad_baseline_is_an_error() {
    for (text, code) in [
        ("", ErrorCode::InvalidInput),
        ("[]", ErrorCode::InvalidInput),
        (r#"{"version": "2.1.0", "runs": []}"#, ErrorCode::InvalidInput),
        (r#"{"version": 1, "diagnostics": [{"code": "invalid-json"}]}"#, ErrorCode::InvalidInput),
        (r#"{"version": 2}"#, ErrorCode::UnsupportedVersion),
    ] {
        let mut options = in_memory(&[("saved.json", text)]);
        options.baseline = Some("/repo/saved.json".into());
        let error = check("/repo", &options).unwrap_err();
        assert_eq!(error.code, code, "{text}");
        assert!(error.message.contains("the baseline /repo/saved.json"), "{error}");
    }
}

#[test]
fn the_configuration_sets_severities_by_code_and_path() {
    let config = r#"{
        // Comments are allowed.
        "ignore": ["fixtures/", "*.draft.agent.md"],
        "severity": {"matcher-never-matches": "error", "invalid-yaml": "info"},
        "overrides": [{"paths": ["/old"], "severity": {"invalid-yaml": "off"}}]
    }"#;
    let report = checked(&[
        (CONFIG, config),
        (HOOKS, &hooks(&["Bash"])),
        (".github/agents/a.agent.md", BAD_AGENT),
        (".github/agents/a.draft.agent.md", BAD_AGENT),
        ("old/.github/agents/a.agent.md", BAD_AGENT),
        ("tests/fixtures/.mcp.json", "{"),
    ]);
    assert_eq!(faults(&report), [format!("{HOOKS} matcher-never-matches")]);
    let severities: Vec<_> = report.diagnostics.iter().map(|found| found.severity).collect();
    assert_eq!((severities, report.suppressed), (vec![Severity::Info, Severity::Error], 2));
}

#[test]
fn a_bad_configuration_is_an_error_that_names_the_cause() {
    for (config, cause) in [
        ("[]", "not a JSON object"),
        (r#"{"ignored": []}"#, "`ignored`"),
        (r#"{"ignore": "tests"}"#, "must be a list"),
        (r#"{"ignore": ["[a"]}"#, "no pattern"),
        (r#"{"severity": {"invalid-yml": "off"}}"#, "did you mean `invalid-yaml`"),
        (r#"{"severity": {"invalid-yaml": "warn"}}"#, "`warning`"),
        (r#"{"overrides": [{"severity": {}}]}"#, "no `paths`"),
    ] {
        let error = check("/repo", &in_memory(&[(CONFIG, config)])).unwrap_err();
        assert!(error.message.contains(cause), "{config}: {error}");
    }
}
