//! What rules and codes mean, and the reference of rules.

use clap::Args;
use kendex_copilot::Severity;
use kendex_copilot::check::{Explanation, explain};

use crate::{Answer, Context};

const INTRODUCTION: &str = "\
# Rules

<!-- Generated from the table of rules. `kendex-copilot explain --all` prints this page. -->

A rule finds something that Copilot accepts, but that does not do what its author meant. A diagnostic names its `rule`, and
`severity` in the configuration of `check` raises or silences it. Where a file is right for another program, a rule may give
a note in place of its warning. What Copilot drops as broken has no rule here: the `rule` of such a finding is its code.

Each example breaks its rule. Its paths start at the root of a repository, and `options` are those of `resolve`.
";

/// Say what a rule or a diagnostic code means, or list them
#[derive(Args)]
pub(crate) struct Explain {
    /// A rule or a code, as a finding names it
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Print every rule with its example
    #[arg(long, conflicts_with = "names")]
    all: bool,
}

impl Explain {
    pub(crate) fn run(self, context: &Context<'_>) -> Answer {
        if self.names.is_empty() {
            let all = explain(None)?;
            return context.answer(
                &all,
                true,
                || if self.all { reference(&all) } else { all.iter().map(line).collect() },
            );
        }
        let named = self.names.iter().map(|name| explain(Some(name))).collect::<Result<Vec<_>, _>>()?;
        context.answer(&named.concat(), true, || named.iter().map(|one| in_full(one)).collect())
    }
}

fn line(explanation: &Explanation) -> String {
    format!("{}: {}\n", explanation.name, explanation.text)
}

/// A rule with its example, or a code with its rules.
fn in_full(explanations: &[Explanation]) -> String {
    match explanations {
        [rule @ Explanation { severity: Some(severity), .. }] => section(rule, *severity),
        _ => explanations.iter().map(line).collect::<Vec<_>>().join("  "),
    }
}

/// docs/reference/rules.md
fn reference(all: &[Explanation]) -> String {
    let rules = || all.iter().filter_map(|rule| Some((rule, rule.severity?)));
    let table: String = rules()
        .map(|(rule, severity)| format!("| [`{0}`](#{0}) | `{1}` | {severity} |\n", rule.name, rule.code))
        .collect();
    let start = format!("{INTRODUCTION}\n| Rule | Code | Severity |\n| --- | --- | --- |\n{table}");
    rules().fold(start, |page, (rule, severity)| page + "\n" + &section(rule, severity))
}

fn section(rule: &Explanation, severity: Severity) -> String {
    let kind = match severity {
        Severity::Error => "an error",
        Severity::Warning => "a warning",
        _ => "a note",
    };
    let mut text = format!("## {}\n\n{}\n\nIt is {kind} with the code `{}`.\n", rule.name, rule.text, rule.code);
    for (path, content) in rule.example.iter() {
        let language = if path == "options" || path.ends_with(".json") { "json" } else { "text" };
        let content = content.trim_end().replace('\u{feff}', "<BOM>").replace('\r', "<CR>");
        text += &format!("\n`{path}`:\n\n```{language}\n{content}\n```\n");
    }
    text
}
