//! SARIF 2.1.0.
//!
//! Code scanning knows an alert by its `ruleId`, and would reopen a dismissed one under a new id. So the id is the code,
//! which stays when a rule is split or renamed, and the rule is a property and part of the message.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{message_and_fix, path_of, pretty, worst_first};
use crate::check::{CheckReport, explain_code, fingerprint};
use crate::{Diagnostic, DiagnosticCode, Severity, Span, library_version};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED_IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
/// Code scanning keeps this many results of a run, and rejects a run with five times as many.
const RESULTS: usize = 5_000;

pub(super) fn write(report: &CheckReport) -> String {
    let mut codes = indexmap::IndexSet::new();
    let kept = worst_first(&report.diagnostics).into_iter().take(RESULTS);
    let results: Vec<_> = kept.map(|found| result(found, codes.insert_full(found.code).0, report)).collect();
    let rules: Vec<_> = codes.into_iter().map(rule).collect();
    let driver = json!({"name": "kendex-copilot", "semanticVersion": library_version(), "rules": rules});
    let mut run = json!({"tool": {"driver": driver}, "columnKind": "utf16CodeUnits"});
    // `json!` would copy them.
    run["results"] = results.into();
    if let left_out @ 1.. = report.diagnostics.len().saturating_sub(RESULTS) {
        let text =
            format!("Only the {RESULTS} most severe findings are here. `--format json` has the other {left_out}.");
        let notice = json!({"level": "warning", "message": {"text": text}});
        run["invocations"] = json!([{"executionSuccessful": true, "toolExecutionNotifications": [notice]}]);
    }
    let mut log = json!({"$schema": SCHEMA, "version": "2.1.0"});
    log["runs"] = vec![run].into();
    pretty(&log)
}

fn rule(code: DiagnosticCode) -> Value {
    let text = json!({"text": explain_code(code)});
    json!({"id": code, "shortDescription": text, "fullDescription": text, "help": text})
}

fn result(finding: &Diagnostic, rule_index: usize, report: &CheckReport) -> Value {
    let level = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "note",
    };
    // Code scanning wants a line even for a finding about a whole file.
    let region = finding.span.map_or_else(|| json!({"startLine": 1}), region);
    let rule = finding.own_rule().map(|rule| format!("\nRule: {rule}")).unwrap_or_default();
    let mut result = json!({
        "ruleId": finding.code,
        "ruleIndex": rule_index,
        "level": level,
        "message": {"text": without_links(&(message_and_fix(finding) + &rule))},
        "properties": {"rule": finding.rule},
        "locations": [{"physicalLocation": {"artifactLocation": artifact(&path_of(finding, report)), "region": region}}],
    });
    if let Some(own) = &finding.fingerprint {
        result["partialFingerprints"] = json!({format!("kendexCopilot/v{}", fingerprint::VERSION): own});
    }
    result
}

fn artifact(path: &str) -> Value {
    json!({"uri": utf8_percent_encode(path, ESCAPED_IN_A_PATH).to_string(), "uriBaseId": "%SRCROOT%"})
}

fn region(Span { start, end }: Span) -> Value {
    json!({"startLine": start.line, "startColumn": start.utf16_column, "endLine": end.line, "endColumn": end.utf16_column})
}

/// `[text](target)` in a message would show as a link.
fn without_links(message: &str) -> String {
    if message.contains("](") { message.replace('[', "\\[").replace(']', "\\]") } else { message.to_owned() }
}
