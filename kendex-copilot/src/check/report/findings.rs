//! Findings as a person reads them: the worst first, and each kind in full only once.

use std::collections::HashMap;
use std::path::Path;

use anstyle::{AnsiColor, Style};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use unicode_width::UnicodeWidthStr;

use super::SourceLine;
use crate::{Diagnostic, Severity, printable};

/// The lines of a list that are shown. Repeats with different messages share them, but each message gets a few.
pub(super) const LINES: usize = 20;
const FEW_LINES: usize = 3;

/// How findings are written for people.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct TextStyle {
    /// Whether notes are listed. Otherwise they are only counted.
    pub notes: bool,
    /// Whether every repeat of a finding and every stale entry is listed, however many there are.
    pub all: bool,
    /// Whether the text has a terminal's colours.
    pub colour: bool,
}

impl TextStyle {
    /// The findings that are listed: errors, then warnings, then notes.
    pub(super) fn listed(self, findings: &[Diagnostic]) -> Vec<&Diagnostic> {
        let mut listed = super::worst_first(findings);
        listed.retain(|finding| self.notes || finding.severity != Severity::Info);
        listed
    }

    /// The entries as lines, of which a long list keeps only the first.
    pub(super) fn list(self, entries: &[String], most: usize) -> String {
        let shown = if self.all || entries.len() <= most + 1 { entries.len() } else { most };
        let more = entries.len() - shown;
        let rest = (more > 0).then(|| format!("and {more} more, which `--all` lists"));
        entries[..shown].iter().chain(&rest).map(|entry| format!("    {entry}\n")).collect()
    }

    fn paint(self, text: &str, style: Style) -> String {
        if self.colour { format!("{style}{text}{style:#}") } else { text.to_owned() }
    }
}

pub(super) struct Printer<'a> {
    style: TextStyle,
    /// By file, and the offsets of the span.
    lines: HashMap<(&'a Path, u32, u32), &'a SourceLine>,
    path_of: &'a dyn Fn(&Diagnostic) -> String,
}

impl<'a> Printer<'a> {
    pub(super) fn new(style: TextStyle, lines: &'a [SourceLine], path_of: &'a dyn Fn(&Diagnostic) -> String) -> Self {
        let lines = lines.iter().map(|line| ((&*line.path, line.span.start.offset, line.span.end.offset), line));
        Self { style, lines: lines.collect(), path_of }
    }

    /// A paragraph for each group of repeats, with an empty line after it.
    pub(super) fn write(&self, findings: &[Diagnostic]) -> String {
        let mut groups = IndexMap::<_, Vec<_>>::new();
        for finding in self.style.listed(findings) {
            groups.entry((finding.severity, &finding.rule, without_names(&finding.message))).or_default().push(finding);
        }
        groups.values().map(|group| self.in_full(group[0]) + &self.repeats(group[0], &group[1..]) + "\n").collect()
    }

    fn in_full(&self, finding: &Diagnostic) -> String {
        let Diagnostic { severity, code, message, .. } = finding;
        let place = self.style.paint(&self.place(finding), Style::new().bold());
        let kind = self.style.paint(&format!("{severity}[{code}]"), colour_of(*severity));
        let mut text = format!("{place}: {kind}: {}\n", printable(message));
        text.extend(self.source(finding));
        text.extend(finding.fix.iter().map(|fix| format!("  fix: {}\n", printable(fix))));
        text.extend(finding.own_rule().map(|rule| format!("  rule: {}\n", printable(rule))));
        text
    }

    fn source(&self, finding: &Diagnostic) -> Option<String> {
        let span = finding.span?;
        let line = self.lines.get(&(finding.path.as_deref()?, span.start.offset, span.end.offset))?;
        let SourceLine { before, marked, after, .. } = line;
        let number = span.start.line.to_string();
        let marks = self.style.paint(&"^".repeat(marked.width().max(1)), colour_of(finding.severity));
        let shown = printable(&format!("{number} | {before}{marked}{after}"));
        Some(format!("{shown}\n{} | {}{marks}\n", " ".repeat(number.len()), " ".repeat(before.width())))
    }

    /// Each repeat says only what differs from the one above it, and those in one file share a line.
    fn repeats(&self, first: &Diagnostic, repeats: &[&Diagnostic]) -> String {
        if repeats.is_empty() {
            return String::new();
        }
        let mut by_wording = IndexMap::from([(self.wording(first), Vec::new())]);
        repeats.iter().for_each(|repeat| by_wording.entry(self.wording(repeat)).or_default().push(*repeat));
        let (mut text, mut above) = (format!("  {} more like it:\n", repeats.len()), first);
        for alike in by_wording.values().filter(|alike| !alike.is_empty()) {
            let of_files = alike.chunk_by(|left, right| left.path == right.path);
            let mut entries: Vec<_> = of_files.map(|of_file| self.places(of_file)).collect();
            let repeat = alike[0];
            if repeat.message != above.message {
                entries[0] += &format!(": {}", printable(&repeat.message));
            }
            let has_own_fix = repeat.fix != above.fix && self.wording(repeat) != self.wording(above);
            entries[0].extend(
                repeat.fix.iter().filter(|_| has_own_fix).map(|fix| format!("\n      fix: {}", printable(fix))),
            );
            text += &self.style.list(&entries, (LINES / by_wording.len()).max(FEW_LINES));
            above = repeat;
        }
        text
    }

    /// Under one message, advice that differs only in a name follows from the file's own name.
    fn wording<'f>(&self, finding: &'f Diagnostic) -> (&'f str, Option<String>) {
        let fix = finding.fix.as_ref().map(|fix| if self.style.all { fix.clone() } else { without_names(fix) });
        (&finding.message, fix)
    }

    fn places(&self, of_file: &[&Diagnostic]) -> String {
        let others = of_file[1..].iter().filter_map(|other| Some(format!(", {}:{}", other.line?, other.column?)));
        self.place(of_file[0]) + &others.collect::<String>()
    }

    fn place(&self, finding: &Diagnostic) -> String {
        printable(&((self.path_of)(finding) + &numbers(finding)))
    }
}

/// `:line:column`, as far as they are known.
pub(super) fn numbers(finding: &Diagnostic) -> String {
    [finding.line, finding.column].into_iter().flatten().map(|number| format!(":{number}")).collect()
}

/// What a message says besides its numbers, and the names that it has in backticks.
fn without_names(message: &str) -> String {
    message.split('`').step_by(2).flat_map(str::chars).filter(|letter| letter.is_alphabetic()).collect()
}

fn colour_of(severity: Severity) -> Style {
    let colour = match severity {
        Severity::Error => AnsiColor::Red,
        Severity::Warning => AnsiColor::Yellow,
        Severity::Info => AnsiColor::Cyan,
    };
    colour.on_default().bold()
}
