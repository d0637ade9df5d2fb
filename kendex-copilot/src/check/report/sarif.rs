//! SARIF 2.1.0.
//!
//! Code scanning knows an alert by its `ruleId`, and would reopen a dismissed one under a new id. So the id is the code,
//! which stays when a rule is split or renamed, and the rule is a property and part of the message.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{message_and_fix, path_of, pretty, worst_first};
use crate::check::{CheckReport, explain_code, fingerprint};
use crate::{Diagnostic, DiagnosticCode, Severity, Span, library_version};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED_IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
/// Code scanning keeps this many results of a run, and rejects a run with five times as many.
const RESULTS: usize = 5_000;

#[derive(Serialize)]
struct Log<'a> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run<'a>; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run<'a> {
    tool: Value,
    column_kind: &'static str,
    results: Results<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    invocations: Option<Value>,
}

/// Each is built when it is written, since a tree of them all takes many times the memory of the text.
struct Results<'a> {
    /// Each with the index of its rule.
    findings: Vec<(&'a Diagnostic, usize)>,
    report: &'a CheckReport,
}

impl Serialize for Results<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.findings.iter().map(|(found, index)| result(found, *index, self.report)))
    }
}

pub(super) fn write(report: &CheckReport) -> String {
    let mut codes = indexmap::IndexSet::new();
    let kept = worst_first(&report.diagnostics).into_iter().take(RESULTS);
    let findings = kept.map(|found| (found, codes.insert_full(found.code).0)).collect();
    let rules: Vec<_> = codes.into_iter().map(rule).collect();
    let tool = json!({"driver": {"name": "kendex-copilot", "semanticVersion": library_version(), "rules": rules}});
    let left_out = report.diagnostics.len().saturating_sub(RESULTS);
    let invocations = (left_out > 0).then(|| {
        let text =
            format!("Only the {RESULTS} most severe findings are here. `--format json` has the other {left_out}.");
        let notice = json!({"level": "warning", "message": {"text": text}});
        json!([{"executionSuccessful": true, "toolExecutionNotifications": [notice]}])
    });
    let run = Run { tool, column_kind: "utf16CodeUnits", results: Results { findings, report }, invocations };
    pretty(&Log { schema: SCHEMA, version: "2.1.0", runs: [run] })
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
