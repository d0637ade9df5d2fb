use kendex_copilot::DiagnosticCode;
use kendex_copilot::check::{ReportFormat, check, explain_code, format_report};
use serde_json::{Value, json};

use super::{BAD_AGENT, checked, in_memory};

const FORMATS: [ReportFormat; 4] = [ReportFormat::Text, ReportFormat::Json, ReportFormat::Github, ReportFormat::Sarif];

#[test]
fn a_report_is_the_same_in_every_checkout() {
    let skill = |text| format!("---\nname: lint\ndescription: {text}\n---\n");
    let options = in_memory(&[
        (".github/agents/a.agent.md", BAD_AGENT),
        (".github/skills/lint/SKILL.md", &skill("One")),
        (".claude/skills/lint/SKILL.md", &skill("Two")),
        (".github/hooks.json", "{}"),
    ]);
    for format in FORMATS {
        let [one, other] = ["/one", "/some/other"].map(|dir| format_report(&check(dir, &options).unwrap(), format));
        assert_eq!(one, other);
    }
}

#[test]
fn text_says_what_was_checked() {
    let text = format_report(&checked(&[("plugin.json", r#"{"name": "a"}"#)]), ReportFormat::Text);
    assert_eq!(text, "Checked 1 project, 1 plugin: no findings.\n");
    let text = format_report(&checked(&[(".github/agents/a.agent.md", BAD_AGENT)]), ReportFormat::Text);
    assert!(text.starts_with(".github/agents/a.agent.md:2:"), "{text}");
    assert!(
        text.contains(": error[invalid-yaml]: ") && text.contains("\n\nChecked 1 project (1 agent): 1 error.\n"),
        "{text}"
    );
}

#[test]
fn a_files_name_stays_text_in_every_format() {
    let mut report = checked(&[(".github/agents/é a,b%\n::error::x\u{1b}.agent.md", BAD_AGENT)]);
    report.style.notes = true;
    let github = format_report(&report, ReportFormat::Github);
    assert!(github.contains("::error file=.github/agents/é a%2Cb%25%0A%3A%3Aerror%3A%3Ax\u{fffd}.agent.md,line=2,"));
    assert_eq!(github.lines().count(), report.diagnostics.len());

    let text = format_report(&report, ReportFormat::Text);
    assert!(!text.contains('\u{1b}') && !text.contains("\n::"), "{text}");

    let sarif: Value = serde_json::from_str(&format_report(&report, ReportFormat::Sarif)).unwrap();
    let place = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], ".github/agents/%C3%A9%20a%2Cb%25%0A%3A%3Aerror%3A%3Ax%1B.agent.md");
}

#[test]
fn sarif_ties_each_result_to_its_rule_and_fingerprint() {
    let report = checked(&[(".github/agents/a.agent.md", BAD_AGENT), (".mcp.json", "{"), ("a/.mcp.json", "{")]);
    let sarif: Value = serde_json::from_str(&format_report(&report, ReportFormat::Sarif)).unwrap();
    let (rules, results) = (&sarif["runs"][0]["tool"]["driver"]["rules"], &sarif["runs"][0]["results"]);
    assert_eq!((rules.as_array().unwrap().len(), results.as_array().unwrap().len()), (2, 3));
    for (result, found) in results.as_array().unwrap().iter().zip(&report.diagnostics) {
        let rule = &rules[result["ruleIndex"].as_u64().unwrap() as usize];
        assert_eq!((&rule["id"], &rule["help"]["text"]), (&json!(found.code), &json!(explain_code(found.code))));
        assert_eq!(result["partialFingerprints"]["kendexCopilot/v1"], json!(found.fingerprint));
    }
}

#[test]
fn a_code_is_explained_by_its_doc_comment() {
    assert!(explain_code(DiagnosticCode::InvalidYaml).contains("YAML"));
}

const TWO_IGNORED_KEYS: (&str, &str) =
    (".mcp.json", r#"{"db": {"command": "db", "enabled": false, "envFile": ".env"}}"#);

#[test]
fn every_format_names_the_rule_and_sarif_keeps_the_code_as_its_id() {
    let report = checked(&[TWO_IGNORED_KEYS]);
    for format in FORMATS {
        assert!(format_report(&report, format).contains("server-enabled-false"), "{format:?}");
    }
    assert!(format_report(&report, ReportFormat::Sarif).contains(r#""ruleId": "ignored-key""#));
}

#[test]
fn the_severity_of_a_rule_wins_over_that_of_its_code() {
    let config = r#"{"severity": {"server-enabled-false": "error", "ignored-key": "off"}}"#;
    let report = checked(&[TWO_IGNORED_KEYS, (".github/kendex-copilot.json", config)]);
    let left: Vec<_> = report.diagnostics.iter().map(|found| format!("{} {}", found.severity, found.rule)).collect();
    assert_eq!((left, report.suppressed), (vec!["error server-enabled-false".to_owned()], 1));
}

const NO_DESCRIPTION: &str = "---\nname: a\n---\n";
const NOTE: (&str, &str) = (".github/agents/0.agent.md", "---\ndescription: Helps\nzq1x: 1\n---\nWork.\n");

#[test]
fn errors_come_first_with_their_lines_and_notes_are_listed_on_request() {
    let mut report = checked(&[NOTE, TWO_IGNORED_KEYS, ("z/.github/agents/a.agent.md", BAD_AGENT)]);
    let text = format_report(&report, ReportFormat::Text);
    assert!(text.starts_with("z/.github/agents/a.agent.md:2:18: error["), "{text}");
    assert!(text.contains("\n2 | description: Note: be kind\n  |                  ^^^^^^^^^\n  fix: "), "{text}");
    assert!(text.contains("1 note.\n`--notes` lists the notes.\n") && !text.contains("zq1x"), "{text}");
    assert!(!format_report(&report, ReportFormat::Github).contains("::notice"));
    assert!(!format_report(&report, ReportFormat::Json).contains("description: Note: be"));

    (report.style.notes, report.style.colour) = (true, true);
    let text = format_report(&report, ReportFormat::Text);
    assert!(text.find("warning[") < text.find("zq1x") && text.contains("\u{1b}[31merror["), "{text}");
    assert!(format_report(&report, ReportFormat::Github).contains("::notice"));
}

#[test]
fn a_source_line_is_masked_and_cut_around_its_finding() {
    let padding = "界".repeat(300);
    let servers = format!(
        r#"{{"db": {{"command": "{padding}", "env": {{"A": "hunter2"}}, "enabled": false, "cwd": "{padding}"}}}}"#
    );
    let text = format_report(&checked(&[(".mcp.json", &servers)]), ReportFormat::Text);
    let (line, marks) = text.split_once("\n1 | …").unwrap().1.split_once("\n  |  ").unwrap();
    assert!(line.contains(r#"{"A": "*******"}"#) && line.ends_with("界…") && !text.contains("hunter2"), "{text}");
    let before = line.split_once(r#""enabled""#).unwrap().0;
    assert_eq!(marks.find('^'), Some(before.chars().count() + before.matches('界').count()), "{text}");
}

#[test]
fn repeats_are_one_paragraph_and_githubs_log_names_each_file() {
    let paths: Vec<_> = (0..30).map(|number| format!("p{number:02}/.github/agents/a.agent.md")).collect();
    let mut report = checked(&Vec::from_iter(paths.iter().map(|path| (path.as_str(), NO_DESCRIPTION))));
    let text = format_report(&report, ReportFormat::Text);
    assert_eq!(text.matches("error[").count(), 1, "{text}");
    assert!(
        text.contains("  29 more like it:\n    p01/") && text.contains("and 9 more, which `--all` lists"),
        "{text}"
    );

    // The log shows only the message of a command.
    let github = format_report(&report, ReportFormat::Github);
    let log: String = github.lines().map(|line| line.splitn(3, "::").nth(2).unwrap()).collect();
    report.style.all = true;
    let text = format_report(&report, ReportFormat::Text);
    assert!(paths.iter().all(|path| log.contains(path) && text.contains(path)));
}

#[test]
fn a_message_is_never_lost_among_the_repeats_of_another() {
    let agent = |tool| format!("---\ndescription: Helps\ntools: [read, {tool}]\n---\nWork.\n");
    let file =
        |number| (format!(".github/agents/a{number}.agent.md"), agent(if number < 50 { "serach" } else { "edti" }));
    let files: Vec<_> = (10..=50).map(file).collect();
    let report = checked(&Vec::from_iter(files.iter().map(|(path, text)| (&**path, &**text))));
    let text = format_report(&report, ReportFormat::Text);
    let last = "a50.agent.md:3:15: the tool `edti` grants nothing\n      fix: Write `edit`.\n";
    assert!(text.contains(last) && text.lines().count() < 25, "{text}");
}

#[test]
fn sarif_keeps_the_worst_within_code_scannings_limit_and_says_so() {
    let mut report = checked(&[NOTE, ("z/.mcp.json", "{")]);
    report.diagnostics.splice(..0, vec![report.diagnostics[0].clone(); 25_000]);
    let sarif: Value = serde_json::from_str(&format_report(&report, ReportFormat::Sarif)).unwrap();
    let run = &sarif["runs"][0];
    assert_eq!((run["results"].as_array().unwrap().len(), &run["results"][0]["level"]), (5_000, &json!("error")));
    assert!(run["invocations"][0]["toolExecutionNotifications"].to_string().contains("the other 20002"));
}
