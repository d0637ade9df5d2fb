//! What each rule and each code means: `explain`, and the reference of rules.

use crate::diagnostic::{nearest, quoted};
use crate::lint::{RULES, Rule};
use crate::{Diagnostic, DiagnosticCode, Severity};

const INTRODUCTION: &str = "\
# Rules

<!-- Generated from the table of rules. `kendex-copilot explain --all` prints this page. -->

A rule finds something that Copilot accepts, but that does not do what its author meant. A diagnostic names its `rule`, and
`severity` in the configuration of `check` raises or silences it. Where a file is right for another program, a rule may give
a note in place of its warning. What Copilot drops as broken has no rule here: the `rule` of such a finding is its code.

Each example breaks its rule. Its paths start at the root of a repository, and `options` are those of `resolve`.
";

/// What a diagnostic code means, in a sentence or two of Markdown.
pub fn explain_code(code: DiagnosticCode) -> String {
    let found = DiagnosticCode::EXPLAINED.iter().find(|(known, _)| *known == code);
    found.map(|(_, text)| text.trim().to_owned()).unwrap_or_default()
}

/// What `explain` and `severity` can name.
#[derive(Clone, Copy)]
pub(super) enum Topic {
    Rule(&'static Rule),
    Code(DiagnosticCode),
}

impl Topic {
    fn all() -> impl Iterator<Item = Self> {
        DiagnosticCode::EXPLAINED.iter().map(|(code, _)| Self::Code(*code)).chain(rules_by_name().map(Self::Rule))
    }

    pub(super) fn covers(self, finding: &Diagnostic) -> bool {
        match self {
            Self::Rule(rule) => rule.name == finding.rule,
            Self::Code(code) => code == finding.code,
        }
    }

    pub(super) fn name(self) -> String {
        match self {
            Self::Rule(rule) => rule.name.to_owned(),
            Self::Code(code) => code.to_string(),
        }
    }

    /// The rule or code that a user typed, or else a sentence that helps them.
    pub(super) fn named(word: &str) -> Result<Self, String> {
        Self::all().find(|topic| topic.name() == word).ok_or_else(|| {
            let known: Vec<_> = Self::all().map(Self::name).collect();
            let advice = match nearest(word, known.iter().map(String::as_str)) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => "`kendex-copilot explain` lists them".to_owned(),
            };
            format!("{} is no rule and no diagnostic code; {advice}", quoted(word))
        })
    }

    fn line(self) -> String {
        match self {
            Self::Rule(rule) => format!("{}: {}\n", rule.name, rule.explanation),
            Self::Code(code) => format!("{code}: {}\n", explain_code(code)),
        }
    }

    /// A rule with its example, or a code with its rules.
    pub(super) fn in_full(self) -> String {
        match self {
            Self::Rule(rule) => section(rule),
            Self::Code(code) => {
                let rules = rules_by_name().filter(|rule| rule.code == code);
                rules.fold(self.line(), |text, rule| text + "  " + &Self::Rule(rule).line())
            }
        }
    }
}

/// One line for each code and each rule.
pub(super) fn list() -> String {
    Topic::all().map(Topic::line).collect()
}

/// docs/reference/rules.md
pub(super) fn reference() -> String {
    let row = |rule: &Rule| format!("| [`{0}`](#{0}) | `{1}` | {2} |\n", rule.name, rule.code, rule.severity);
    let table: String = rules_by_name().map(row).collect();
    let start = format!("{INTRODUCTION}\n| Rule | Code | Severity |\n| --- | --- | --- |\n{table}");
    rules_by_name().fold(start, |page, rule| page + "\n" + &section(rule))
}

fn rules_by_name() -> impl Iterator<Item = &'static Rule> {
    let mut rules = RULES.to_vec();
    rules.sort_by_key(|rule| rule.name);
    rules.into_iter()
}

fn section(rule: &Rule) -> String {
    let kind = match rule.severity {
        Severity::Error => "an error",
        Severity::Warning => "a warning",
        Severity::Info => "a note",
    };
    let mut text = format!("## {}\n\n{}\n\nIt is {kind} with the code `{}`.\n", rule.name, rule.explanation, rule.code);
    for (path, content) in rule.example {
        let language = if *path == "options" || path.ends_with(".json") { "json" } else { "text" };
        let content = content.trim_end().replace('\u{feff}', "<BOM>").replace('\r', "<CR>");
        text += &format!("\n`{path}`:\n\n```{language}\n{content}\n```\n");
    }
    text
}
