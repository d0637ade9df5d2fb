//! What each rule and each code means.

use serde::{Deserialize, Serialize};

use crate::diagnostic::{nearest, quoted};
use crate::lint::{RULES, Rule};
use crate::{Diagnostic, DiagnosticCode, Error, Map, Severity};

/// What one rule or one diagnostic code means.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The rule or the code, as a finding names it.
    pub name: String,
    /// The code itself, or that of the rule's findings.
    pub code: DiagnosticCode,
    /// The severity of a rule. A code has none.
    pub severity: Option<Severity>,
    /// What Copilot does, and what to write instead, in Markdown.
    pub text: String,
    /// Files that break the rule, by their path from the root of a repository.
    pub example: Map<String>,
}

/// The rule of this name, or the code of this name followed by its rules. Without a name, every code and every rule.
///
/// It fails for an unknown name, and then says which one was likely meant.
pub fn explain(name: Option<&str>) -> crate::Result<Vec<Explanation>> {
    let topics: Vec<_> = match name.map(Topic::named).transpose().map_err(Error::invalid)? {
        None => Topic::all().collect(),
        Some(rule @ Topic::Rule(_)) => vec![rule],
        Some(own @ Topic::Code(code)) => {
            [own].into_iter().chain(rules_by_name().filter(|rule| rule.code == code).map(Topic::Rule)).collect()
        }
    };
    Ok(topics.into_iter().map(Topic::explanation).collect())
}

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

    fn explanation(self) -> Explanation {
        let (code, severity, text, example) = match self {
            Self::Rule(rule) => (rule.code, Some(rule.severity), rule.explanation.to_owned(), rule.example),
            Self::Code(code) => (code, None, explain_code(code), &[][..]),
        };
        let example = example.iter().map(|(path, text)| (*path, (*text).to_owned())).collect();
        Explanation { name: self.name(), code, severity, text, example }
    }
}

fn rules_by_name() -> impl Iterator<Item = &'static Rule> {
    let mut rules = RULES.to_vec();
    rules.sort_by_key(|rule| rule.name);
    rules.into_iter()
}
