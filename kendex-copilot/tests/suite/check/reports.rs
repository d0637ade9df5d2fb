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
    let report = checked(&[(".github/agents/é a,b%\n::error::x\u{1b}.agent.md", BAD_AGENT)]);
    let github = format_report(&report, ReportFormat::Github);
    assert!(github.contains("\n::error file=.github/agents/é a%2Cb%25%0A%3A%3Aerror%3A%3Ax\u{fffd}.agent.md,line=2,"));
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
