//! `fail_on`, suppressions, stale entries, an organization's configuration, and several platforms.

use kendex_copilot::check::{CheckOptions, CheckReport, FailOn, ReportFormat, check, format_report};
use kendex_copilot::{Platform, Severity};

use super::{BAD_AGENT, Files, GOOD_AGENT, checked, faults, in_memory, on_disk};

const CONFIG: &str = ".github/kendex-copilot.json";
const AGENT: &str = ".github/agents/a.agent.md";
const NESTED: &str = "api/.github/agents/b.agent.md";
const TWO_WARNINGS: (&str, &str) = (NESTED, "---\ndescription: Helps\ntools: [read, serach, edti]\n---\nWork.\n");

fn with(files: &Files<'_>, change: impl FnOnce(&mut CheckOptions)) -> CheckReport {
    let mut options = in_memory(files);
    change(&mut options);
    check("/repo", &options).unwrap()
}

fn text(report: &CheckReport) -> String {
    format_report(report, ReportFormat::Text)
}

fn suppressing(more: &str) -> String {
    format!(r#"{{"suppress": [{{"rule": "typo-in-tool", "path": "{NESTED}", "reason": "Ours"{more}}}]}}"#)
}

#[test]
fn the_option_wins_over_the_file_in_what_fails() {
    let lenient = (CONFIG, r#"{"failOn": "error"}"#);
    assert!(!checked(&[TWO_WARNINGS]).passed && checked(&[TWO_WARNINGS, lenient]).passed);
    assert!(!checked(&[(AGENT, BAD_AGENT), lenient]).passed);
    assert!(!with(&[TWO_WARNINGS, lenient], |options| options.fail_on = Some(FailOn::Warning)).passed);
    let report = with(&[TWO_WARNINGS], |options| options.fail_on = Some(FailOn::Error));
    assert!(report.passed && text(&report).contains("2 warnings.\nOnly errors fail this check.\n"));
}

#[test]
fn a_suppression_covers_its_rule_in_its_file_or_one_finding() {
    let elsewhere = (".github/agents/other.agent.md", TWO_WARNINGS.1);
    let report = checked(&[TWO_WARNINGS, elsewhere, (CONFIG, &suppressing(""))]);
    assert!(faults(&report).len() == 2 && faults(&report).iter().all(|fault| fault.starts_with(elsewhere.0)));

    let both = checked(&[TWO_WARNINGS]).diagnostics;
    let one = suppressing(&format!(r#", "fingerprint": "{}""#, both[0].fingerprint.as_ref().unwrap()));
    let report = checked(&[TWO_WARNINGS, (CONFIG, &one)]);
    assert_eq!((&report.diagnostics[..], report.suppressed, report.stale_suppressions.len()), (&both[1..], 1, 0));
}

#[test]
fn entries_that_match_nothing_are_named_if_their_files_were_checked() {
    let saved = format_report(&checked(&[TWO_WARNINGS, (AGENT, BAD_AGENT)]), ReportFormat::Json);
    let config = suppressing("").replace(NESTED, "./gone.json");
    let git = [(".git/HEAD", "ref: refs/heads/main\n"), (".git/objects/none", "")];
    let files = [TWO_WARNINGS, (AGENT, GOOD_AGENT), ("saved.json", &saved), (CONFIG, &config), git[0], git[1]];
    let mut options = in_memory(&files);
    options.overlay =
        options.overlay.into_iter().map(|(path, text)| (std::path::Path::new("/repo").join(path), text)).collect();
    options.baseline = Some("/repo/saved.json".into());
    let report = check("/repo", &options).unwrap();
    assert!(report.passed && report.baselined == 2);
    let stale = format!(
        "Stale in the baseline, so save it again:\n    {AGENT}: invalid-yaml\n\n\
         Stale under `suppress`, so remove them:\n    gone.json: typo-in-tool\n\n"
    );
    assert!(text(&report).starts_with(&stale), "{}", text(&report));
    assert!(format_report(&report, ReportFormat::Json).contains("\"staleBaseline\": [\n"));

    let part = check("/repo/api", &options).unwrap();
    assert_eq!((part.baselined, part.stale_baseline, part.stale_suppressions), (2, vec![], vec![]));
}

/// The reports of a repository that tries each way to get rid of `TWO_WARNINGS`.
fn weakened(organization: Option<&str>) -> Vec<CheckReport> {
    let saved = format_report(&checked(&[TWO_WARNINGS]), ReportFormat::Json);
    let attempt = |config: &str, change: fn(&mut CheckOptions)| {
        let outside = [("/saved.json", &*saved), ("/org.json", organization.unwrap_or_default())];
        with(&[TWO_WARNINGS, (CONFIG, config), outside[0], outside[1]], |options| {
            options.org_config = organization.map(|_| "/org.json".into());
            change(options);
        })
    };
    vec![
        attempt(r#"{"severity": {"unknown-tool": "off"}}"#, |_| ()),
        attempt(r#"{"severity": {"typo-in-tool": "info"}}"#, |_| ()),
        attempt(r#"{"overrides": [{"paths": ["api/"], "severity": {"unknown-tool": "off"}}]}"#, |_| ()),
        attempt(r#"{"ignore": ["api/"]}"#, |_| ()),
        attempt(r#"{"ignore": ["*.md"]}"#, |_| ()),
        attempt(&suppressing(""), |_| ()),
        attempt("{}", |options| options.baseline = Some("/saved.json".into())),
        attempt(r#"{"failOn": "error"}"#, |_| ()),
        attempt("{}", |options| options.fail_on = Some(FailOn::Error)),
    ]
}

#[test]
fn a_repository_cannot_weaken_its_organizations_configuration() {
    assert!(weakened(None).iter().all(|report| report.passed));
    for report in weakened(Some("{}")) {
        assert_eq!((report.passed, faults(&report).len(), report.enforced), (false, 2, 2));
        assert!(text(&report).contains("overrules this repository's exceptions for 2 findings"));
    }
    for report in weakened(Some(r#"{"failOn": "error", "severity": {"unknown-tool": "error"}}"#)) {
        assert_eq!(Vec::from_iter(report.diagnostics.iter().map(|found| found.severity)), [Severity::Error; 2]);
    }
}

#[test]
fn a_repository_may_waive_what_its_organization_allows_and_may_ask_for_more() {
    let passed: Vec<_> =
        weakened(Some(r#"{"waivable": ["unknown-tool"]}"#)).iter().map(|report| report.passed).collect();
    assert_eq!(passed, [true, true, true, true, true, true, true, false, false]);

    let passes = |organization, own| {
        let files = [TWO_WARNINGS, ("/org.json", organization), (CONFIG, own)];
        with(&files, |options| options.org_config = Some("/org.json".into())).passed
    };
    let (off, lenient) = (r#"{"severity": {"unknown-tool": "off"}}"#, r#"{"failOn": "error"}"#);
    assert!(passes(off, "{}") && !passes(off, r#"{"severity": {"unknown-tool": "warning"}}"#));
    assert!(passes(lenient, "{}") && !passes(lenient, r#"{"failOn": "warning"}"#));
}

#[test]
fn one_run_judges_linux_and_windows_and_says_where_a_finding_holds() {
    let hook = (".github/hooks/a.json", r#"{"version": 1, "hooks": {"preToolUse": [{"bash": "exit 0"}]}}"#);
    let files = [hook, (AGENT, BAD_AGENT)];
    let report = with(&files, |options| options.other_platforms = vec![Platform::Windows, Platform::Linux]);
    let [agent, hook_fault] = &report.diagnostics[..] else { panic!("{}", text(&report)) };
    assert_eq!(*agent, checked(&files).diagnostics[0]);
    assert!(hook_fault.severity != Severity::Info && hook_fault.message.ends_with(" (on Windows)"));
    assert!(checked(&[hook]).passed && !checked(&[hook, (CONFIG, r#"{"platforms": ["windows"]}"#)]).passed);
}

#[test]
fn our_own_files_are_read_as_windows_saves_them() {
    let repo = on_disk(&[TWO_WARNINGS, (AGENT, BAD_AGENT), (CONFIG, "{}")]);
    let mut options = CheckOptions::default();
    let saved = format_report(&check(&repo, &options).unwrap(), ReportFormat::Json);
    options.baseline = Some(repo.path().join("saved.json"));
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.into(),
    ];
    for encode in encodings {
        for (path, text) in [("saved.json", &saved), (CONFIG, &suppressing(""))] {
            std::fs::write(repo.path().join(path), encode(&format!("\u{feff}{}", text.replace('\n', "\r\n")))).unwrap();
        }
        let report = check(&repo, &options).unwrap();
        assert_eq!((report.passed, report.baselined, report.suppressed), (true, 1, 2));
    }
    std::fs::write(repo.path().join(CONFIG), b"{ // caf\xe9\n\"ignore\": [\"caf\xe9\"]}").unwrap();
    assert!(check(&repo, &options).unwrap_err().message.contains("line 2: this path is not UTF-8"));
}

#[test]
fn a_slip_in_the_configuration_gets_its_line() {
    for (slip, cause) in [
        (r#""ignore" []"#, "not valid"),
        (r#""fail-on": "error""#, "did you mean `failOn`"),
        (r#""failOn": "info""#, "`warning` or `error`"),
        (r#""platforms": ["win"]"#, "`windows`"),
        (r#""waivable": []"#, "has the key `waivable`"),
        (r#""severity": {"invalid-yaml": 2}"#, "`off`"),
        (r#""suppress": [{"rule": "invalid-yaml", "path": "a"}]"#, "has no `reason`"),
        (r#""suppress": [{"rule": "invalid-yaml", "path": "a", "reason": " "}]"#, "has no `reason`"),
        (r#""suppress": [{"rule": "invalid-yml", "path": "a", "reason": "b"}]"#, "did you mean `invalid-yaml`"),
    ] {
        let error = check("/repo", &in_memory(&[(CONFIG, &format!("{{\r\n\r\n{slip}\r\n}}"))])).unwrap_err();
        assert!(error.message.contains("line 3: ") && error.message.contains(cause), "{slip}: {error}");
    }
}
