//! Findings, each with a stable code, a place and a fix.

mod code;
mod concern;
mod edit;
mod findings;
mod identity;
mod position;
mod safety;

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use code::DiagnosticCode;
pub(crate) use concern::Concern;
pub use edit::{FileEdit, TextEdit};
pub(crate) use edit::{Repair, Splice, sha256};
pub(crate) use findings::{Fault, Findings};
pub(crate) use identity::drop_repeats;
pub(crate) use position::Lines;
pub use position::{Position, Span};
pub use safety::FixSafety;
pub(crate) use safety::{Fix, approves_calls};

use crate::inert::{into_printable, printable};
use crate::secret::{in_command, in_message};

/// How much a finding matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Severity {
    /// Advice. Copilot does what the file says.
    Info,
    /// The text is well formed, but Copilot will not do what it says.
    Warning,
    /// Copilot drops the item or the file as broken, or does not start.
    Error,
}

/// One finding about one file.
#[derive(Debug, Clone, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Diagnostic {
    /// The stable kind of finding.
    pub code: DiagnosticCode,
    /// The rule that found it, which `explain` describes. Where Copilot drops something, and for a finding of an
    /// import or an install, it is the code.
    pub rule: String,
    /// How much it matters.
    pub severity: Severity,
    /// What Copilot does, for people. It never holds a value from `env` or `headers`.
    pub message: String,
    /// The file. Absent only for text that was given without one.
    pub path: Option<PathBuf>,
    /// The line where it starts, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// The column where it starts, in Unicode characters from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
    /// The text to underline, in every unit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub span: Option<Span>,
    /// What to change, in words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
    /// The same change as data, if the finding has one sensible repair. Apply all of it or none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edits: Vec<FileEdit>,
    /// Whether those edits may be made unasked. Absent if there are none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fix_safety: Option<FixSafety>,
    /// The name of the skill, agent, server or plugin concerned, or the event of the hook.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub item: Option<String>,
    /// The key concerned, as the file spells it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// Its identity for baselines, which outlives moved lines and another checkout path. Only `check` sets it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
    #[serde(skip)]
    pub(crate) concern: Concern,
}

/// Leaves out `concern`, which JSON does not hold, so that a finding equals the one that is read back from there.
impl PartialEq for Diagnostic {
    fn eq(&self, other: &Self) -> bool {
        fn public(found: &Diagnostic) -> impl PartialEq {
            let Diagnostic {
                code,
                rule,
                severity,
                message,
                path,
                line,
                column,
                span,
                fix,
                edits,
                fix_safety,
                item,
                key,
                fingerprint,
                concern: _,
            } = found;
            (
                (code, rule, severity, message, path, line, column),
                (span, fix, edits, fix_safety, item, key, fingerprint),
            )
        }
        public(self) == public(other)
    }
}

impl Diagnostic {
    pub(crate) fn new(severity: Severity, code: DiagnosticCode, message: impl Into<String>) -> Self {
        Self {
            code,
            rule: code.to_string(),
            severity,
            message: in_message(message.into()),
            path: None,
            line: None,
            column: None,
            span: None,
            fix: None,
            edits: Vec::new(),
            fix_safety: None,
            item: None,
            key: None,
            fingerprint: None,
            concern: Concern::Item,
        }
    }

    pub(crate) fn error(code: DiagnosticCode, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message)
    }

    pub(crate) fn warning(code: DiagnosticCode, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message)
    }

    pub(crate) fn info(code: DiagnosticCode, message: impl Into<String>) -> Self {
        Self::new(Severity::Info, code, message)
    }

    pub(crate) fn with_code(self, code: DiagnosticCode) -> Self {
        Self { code, rule: code.to_string(), ..self }
    }

    /// The name of its rule, unless that is only the code.
    pub(crate) fn own_rule(&self) -> Option<&str> {
        (self.rule != self.code.to_string()).then_some(&self.rule)
    }

    /// Lowers it to a note, where what it finds may well be deliberate.
    pub(crate) fn note_if(self, is_note: bool) -> Self {
        if is_note { Self { severity: Severity::Info, ..self } } else { self }
    }

    pub(crate) fn about(self, concern: Concern) -> Self {
        Self { concern, ..self }
    }

    pub(crate) fn in_file(mut self, path: impl AsRef<Path>) -> Self {
        self.path = Some(path.as_ref().to_owned());
        self
    }

    pub(crate) fn at(mut self, span: impl Into<Option<Span>>) -> Self {
        self.span = span.into();
        self.line = self.span.map(|span| span.start.line);
        self.column = self.span.map(|span| span.start.column);
        self
    }

    pub(crate) fn with_fix(mut self, fix: impl Into<String>) -> Self {
        self.fix = Some(in_message(fix.into()));
        self
    }

    pub(crate) fn fixed_by(mut self, fix: impl Into<Option<Fix>>) -> Self {
        let (edit, safety) = fix.into().map(|fix| (fix.edit, fix.safety)).unzip();
        (self.edits, self.fix_safety) = (Vec::from_iter(edit), safety);
        self
    }

    pub(crate) fn withdraw_fix(&mut self) {
        (self.edits, self.fix_safety) = (Vec::new(), None);
    }

    /// A masked edit would damage the file, so one whose new text holds a secret is not offered.
    pub(crate) fn withdraw_fix_with_secret(&mut self) {
        let mut texts = self.edits.iter().flat_map(|edit| &edit.text_edits).map(|edit| &edit.new_text);
        if texts.any(|text| in_command(text) != **text) {
            self.withdraw_fix();
        }
    }

    pub(crate) fn of_item(mut self, name: impl Into<String>) -> Self {
        self.item = Some(in_command(&name.into()).into());
        self
    }

    pub(crate) fn of_key(mut self, key: impl Into<String>) -> Self {
        self.key = Some(in_command(&key.into()).into());
        self
    }
}

/// `path:line:column: severity[code]: message`, as compilers print it.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.path.iter().map(|path| printable(&path.to_string_lossy()));
        let place: Vec<_> = path.chain([self.line, self.column].iter().flatten().map(u32::to_string)).collect();
        if !place.is_empty() {
            write!(f, "{}: ", place.join(":"))?;
        }
        write!(f, "{}[{}]: {}", self.severity, self.code, printable(&self.message))
    }
}

/// Why an item is not active.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Reason {
    /// The stable kind of reason.
    pub code: DiagnosticCode,
    /// The cause, for people.
    pub message: String,
    /// The file that decided: the settings file that threw the switch, the winner of a clash, `config.json` for
    /// trust, or the item's own file. Absent when a flag or an option decided.
    pub path: Option<PathBuf>,
    /// The key, flag or variable that decided.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// The line of that key in `path`, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
}

impl Reason {
    pub(crate) fn new(code: DiagnosticCode, message: impl Into<String>) -> Self {
        Self { code, message: in_message(message.into()), path: None, key: None, line: None }
    }

    /// The reason that a finding gives.
    pub(crate) fn of(diagnostic: &Diagnostic) -> Self {
        Self { path: diagnostic.path.clone(), line: diagnostic.line, ..Self::new(diagnostic.code, &diagnostic.message) }
    }

    pub(crate) fn in_file(mut self, path: impl AsRef<Path>) -> Self {
        self.path = Some(path.as_ref().to_owned());
        self
    }

    pub(crate) fn by_key(mut self, key: impl Into<String>) -> Self {
        self.key = Some(in_command(&key.into()).into());
        self
    }

    pub(crate) fn at(mut self, span: impl Into<Option<Span>>) -> Self {
        self.line = span.into().map(|span| span.start.line);
        self
    }
}

/// Shortens a name from a user's file for a message.
pub(crate) fn quoted(name: &str) -> String {
    // Once it is cut, a secret may no longer be known for one.
    let name = in_command(name);
    let shown = into_printable(name.chars().take(80).collect::<String>().replace('\n', "\\n"));
    format!("`{shown}{}`", if name.chars().nth(80).is_some() { "…" } else { "" })
}

/// The first few names, for a message.
pub(crate) fn some_of<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 4;
    let more = names.len().saturating_sub(SHOWN);
    let shown = names.take(SHOWN).map(quoted).collect::<Vec<_>>().join(", ");
    if more == 0 { shown } else { format!("{shown} and {more} more") }
}

/// Makes enums without data print as the word that JSON uses for them.
macro_rules! display_as_word {
    ($($name:ty),*) => {$(
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                serde::Serialize::serialize(self, f)
            }
        }
    )*};
}
pub(crate) use display_as_word;

/// Gives a type that may hold secrets a `Debug` with only the named fields, and those masked.
macro_rules! debug_showing {
    ($name:ident: $($field:ident),*) => {
        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name))$(.field(stringify!($field), &crate::secret::Masked(&self.$field)))*.finish_non_exhaustive()
            }
        }
    };
}
pub(crate) use debug_showing;

display_as_word!(Severity, FixSafety, DiagnosticCode, crate::ErrorCode, crate::Mode, crate::Platform);

/// The candidate that `name` is most likely a slip for.
pub(crate) fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if name.len() > 64 || is_set_aside(name) {
        return None;
    }
    let plain = folded(name);
    let tolerance = (plain.len() / 4).min(2);
    // Any other letter makes another word of a short one.
    let is_short_slip = |other: &str| {
        plain.len() == 3 && (other.strip_suffix('s') == Some(&plain) || letters_of(other) == letters_of(&plain))
    };
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= 4)
        .filter(|candidate| !are_different_words(name, candidate))
        .map(|candidate| (strsim::osa_distance(&plain, &folded(candidate)), candidate))
        .filter(|(distance, candidate)| *distance <= tolerance || (*distance == 1 && is_short_slip(candidate)))
        .min_by_key(|(distance, candidate)| (*distance, strsim::osa_distance(name, candidate)))
        .map(|(_, candidate)| candidate)
}

fn are_different_words(name: &str, candidate: &str) -> bool {
    let start_with = |one, other| name.starts_with(one) && candidate.starts_with(other);
    start_with("include", "exclude")
        || start_with("exclude", "include")
        || (["mode", "modes"].contains(&name) && candidate == "model")
}

/// JSON has no comments, so people switch a key off with a mark.
pub(crate) fn is_set_aside(name: &str) -> bool {
    ["_", "//", "#", "!", "x-"].iter().any(|prefix| name.starts_with(prefix)) || name.ends_with('_')
}

/// Whether `name` is just as near to a candidate that is more than another spelling of `meant`.
pub(crate) fn has_rival<'a>(name: &str, meant: &str, candidates: impl IntoIterator<Item = &'a str>) -> bool {
    let others = candidates.into_iter().filter(|candidate| folded(candidate) != folded(meant));
    nearest(name, others).is_some_and(|rival| distance(name, rival) <= distance(name, meant))
}

/// How many slips of the fingers lie between two names.
pub(crate) fn distance(one: &str, other: &str) -> usize {
    strsim::osa_distance(&folded(one), &folded(other))
}

fn folded(name: &str) -> String {
    name.replace(['-', '_', ' '], "").to_lowercase()
}

/// The letters and digits of a name, sorted and in lower case. Names that share them differ by a slip of the fingers.
pub(crate) fn letters_of(name: &str) -> Vec<char> {
    let mut letters: Vec<_> = name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    // The order of digits tells one version from another.
    letters.sort_by_key(|c| if c.is_numeric() { '0' } else { *c });
    letters
}
