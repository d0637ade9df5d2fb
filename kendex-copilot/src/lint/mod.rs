//! Findings about what Copilot loads, but what does not do what its author meant. Each rule is one file in `rules/`.
//!
//! The parsers call `lint` on each subject that they read, and the resolver calls [`state`] once. A rule works
//! out no fact about Copilot itself. See docs/contributing/add-a-rule.md.

mod defaults;
mod rules;

use std::ops::Range;
use std::path::Path;

pub(crate) use rules::RULES;

use crate::diagnostic::{Concern, Fault, Findings};
use crate::model::subject::*;
use crate::resolve::Review;
use crate::resolve::facts::{Fact, Failure, Harm, Meant, Site};
use crate::rules::Rules;
use crate::syntax::Member;
use crate::{Diagnostic, DiagnosticCode, Severity};

/// What the file of a rule imports.
mod prelude {
    pub(super) use super::{Check, File, Rule, effect_of, for_windows, suggest};

    pub(super) use crate::Severity::*;
    pub(super) use crate::diagnostic::{Concern, Fault, quoted};
    pub(super) use crate::model::subject::*;
    pub(super) use crate::model::tools::Mistake;
    pub(super) use crate::resolve::Review;
    pub(super) use crate::resolve::facts::*;
    pub(super) use crate::rules::Rules;
    pub(super) use crate::syntax::{Data, repair};
    pub(super) use crate::{Diagnostic, DiagnosticCode as Code, Status};
}

/// One check that a team may want to raise or silence alone.
pub(crate) struct Rule {
    /// The name of its file, with `-` for `_`. It differs from every code.
    pub(crate) name: &'static str,
    pub(crate) code: DiagnosticCode,
    pub(crate) severity: Severity,
    /// What Copilot does, and what to write instead, in Markdown.
    pub(crate) explanation: &'static str,
    /// Files that break the rule, by their path from the root of a repository, or from `~/`. One named `options`
    /// holds the options of `resolve` as JSON.
    pub(crate) example: &'static [(&'static str, &'static str)],
    check: Check,
}

macro_rules! checks {
    ($($subject:ident $(then $grade:path)?),* $(,)?) => {
        /// What a rule looks at: one of the subjects of a document, or the whole state.
        enum Check {
            $($subject(fn(&$subject<'_>, File<'_>) -> Option<Fault>),)*
            /// One thing that resolving has observed. The finding is placed where that was.
            Fact(fn(&Fact, Rules) -> Option<Diagnostic>),
            State(fn(&mut Review<'_, '_>)),
        }

        $(impl $subject<'_> {
            /// Runs the rules on it. `item` is the server or the event that it belongs to.
            pub(crate) fn lint(&self, item: Option<&str>, findings: &mut Findings<'_>) {
                document(item, findings, |check, file| if let Check::$subject(check) = check { check(self, file)$(.map(|fault| $grade(self, fault)))? } else { None });
            }
        })*
    };
}
checks!(UnreadKey then defaults::lower, RepeatedKey, Header, Unscoped, Glob, ToolEntry, ToolList, Hook, ToolMatcher, Server, Argument, StringValue);

fn document(item: Option<&str>, findings: &mut Findings<'_>, run: impl Fn(&Check, File<'_>) -> Option<Fault>) {
    if findings.is_full() {
        return;
    }
    let file = File { text: findings.text(), path: findings.path() };
    for rule in RULES {
        let Some(fault) = run(&rule.check, file) else { continue };
        rule.report(Fault { item: item.map(Into::into), ..fault }, findings);
        // Of these subjects one finding says enough. The rule that is first in the table gives it.
        if matches!(rule.check, Check::UnreadKey(_) | Check::Unscoped(_) | Check::ToolMatcher(_)) {
            return;
        }
    }
}

/// Runs the rules that need every kind of item resolved.
pub(crate) fn state(review: &mut Review<'_, '_>) {
    for (site, fact) in review.facts {
        for rule in RULES {
            let Check::Fact(check) = rule.check else { continue };
            let Some(finding) = check(fact, review.rules) else { continue };
            let Site { path, span, item, key } = site.clone();
            review.report(Diagnostic { path, item, key, ..finding.at(span) });
        }
    }
    for rule in RULES {
        if let Check::State(check) = rule.check {
            check(review);
        }
    }
}

impl Rule {
    /// A finding about a stretch of a text.
    fn at(&self, range: &Range<usize>, message: impl Into<String>, fix: impl Into<String>) -> Fault {
        Fault::new(self.code, range, message, fix)
    }

    /// A finding about a key. The message goes on from the key's name, as in "is ignored".
    fn at_key(&self, member: &Member, message: &str, fix: impl Into<String>) -> Fault {
        member.fault(self.code, message, fix)
    }

    fn report(&self, fault: Fault, findings: &mut Findings<'_>) {
        findings.push(Some(self.name), if fault.is_note { Severity::Info } else { self.severity }, fault);
    }

    /// A finding of a rule on the state, which has no text at hand.
    fn finding(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic { rule: self.name.into(), ..Diagnostic::new(self.severity, self.code, message) }
    }

    /// A finding about a command that cannot start, with what would mend it.
    fn failure(&self, message: String, failure: &Failure) -> Diagnostic {
        self.finding(message).about(Concern::Surroundings).with_fix(&failure.advice).fixed_by(failure.edit.clone())
    }
}

/// How a message about a hook that cannot start ends.
fn effect_of(harm: Harm) -> &'static str {
    match harm {
        Harm::WorkUndone => "does not do its work",
        Harm::NeverRuns => "never runs",
        Harm::DeniesCalls => "denies every call that it matches",
    }
}

/// Reports what `find` says of each row. On another platform than Windows that is a note, and only for `check`.
fn for_windows<Row>(review: &mut Review<'_, '_>, rows: &[Row], find: fn(&Row) -> Option<Diagnostic>) {
    let Rules { minds_windows, is_windows, .. } = review.rules;
    rows.iter().filter(|_| minds_windows).filter_map(find).for_each(|found| review.report(found.note_if(!is_windows)));
}

/// Gives a finding about a name the one that was likely meant as its fix, or else `otherwise`.
fn suggest(finding: Diagnostic, meant: &Option<Meant>, otherwise: &str) -> Diagnostic {
    match meant {
        Some(Meant { name, edit }) => {
            finding.with_fix(format!("Write {}.", crate::diagnostic::quoted(name))).fixed_by(edit.clone())
        }
        None => finding.with_fix(otherwise),
    }
}

/// The document that a subject stands in.
#[derive(Clone, Copy)]
struct File<'a> {
    text: &'a str,
    path: Option<&'a Path>,
}

impl File<'_> {
    /// Whether Claude Code reads it too.
    fn is_claudes(self) -> bool {
        crate::model::is_claudes(self.path)
    }

    /// A note if Claude Code reads the file too. Unlike `unless_claudes`, it keeps the advice.
    fn note_if_claudes(self, fault: Fault) -> Fault {
        Fault { is_note: fault.is_note || self.is_claudes(), ..fault.about(Concern::RightForClaude) }
    }

    /// Whether an agent lies outside a project's and the user's folders, and so is a plugin's.
    fn is_plugins(self) -> bool {
        use crate::locations::{CLAUDE_FOLDER, CONFIG_FOLDER, PROJECT_FOLDER};
        let is_own =
            |name: &std::ffi::OsStr| [PROJECT_FOLDER, CLAUDE_FOLDER, CONFIG_FOLDER].iter().any(|own| name == *own);
        self.path.is_some_and(|path| !path.iter().any(is_own))
    }

    /// For a fault that is none to Claude Code. In a file of Claude's it is a note, and the repair would break it there.
    fn unless_claudes(self, fault: Fault) -> Fault {
        if self.is_claudes() {
            Fault {
                fix: crate::model::RIGHT_FOR_CLAUDE.into(),
                repair: None,
                ..fault.into_note(DiagnosticCode::OtherProgram)
            }
        } else {
            fault.about(Concern::RightForClaude)
        }
    }
}
