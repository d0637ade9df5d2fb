//! One finding with the line that it points at.

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use kendex_copilot::files::{Disk, FileSystem};
use kendex_copilot::{Diagnostic, Severity};

const LARGEST_FILE: u64 = 1 << 20;

pub(crate) fn render(diagnostic: &Diagnostic, place: &str, colour: bool) -> String {
    let level = if diagnostic.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let title = level.primary_title(diagnostic.message.as_str()).id(diagnostic.code.to_string());
    let line = source_line(diagnostic);
    let group = match (&line, diagnostic.span) {
        (Some(line), Some(span)) => {
            let byte = |column: u32| line.char_indices().nth(column as usize - 1).map_or(line.len(), |(at, _)| at);
            let end = if span.end.line == span.start.line { byte(span.end.column) } else { line.len() };
            let snippet = Snippet::source(line.as_str()).line_start(span.start.line as usize).path(place);
            title.element(snippet.annotation(AnnotationKind::Primary.span(byte(span.start.column)..end)))
        }
        (None, Some(span)) => title.element(Origin::path(place).line(span.start.line as usize)),
        _ => title.element(Origin::path(place)),
    };
    let group = group.elements(diagnostic.fix.iter().map(|fix| Level::HELP.message(fix.as_str())));
    if colour { Renderer::styled() } else { Renderer::plain() }.render(&[group])
}

/// The line, with everything masked that may be a secret.
fn source_line(diagnostic: &Diagnostic) -> Option<String> {
    let bytes = Disk.read(diagnostic.path.as_ref()?, LARGEST_FILE).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let lines: Vec<_> = text.trim_start_matches('\u{feff}').split('\n').take(diagnostic.line? as usize).collect();
    let (line, before) = lines.split_last()?;
    let line = line.trim_end();
    // The text may be broken, so this goes by looks: a value is secret from `env` or `headers` up to the end of its block.
    let indent = |line: &str| line.len() - line.trim_start().len();
    let opener = before.iter().rposition(|line| secret_start(line).is_some());
    let inside = opener.is_some_and(|at| {
        let (opening, between) = (before[at], &before[at + 1..]);
        let closed = opening.contains('}') || between.iter().any(|line| line.trim_start().starts_with('}'));
        let dedented =
            between.iter().chain([&line]).any(|line| !line.trim().is_empty() && indent(line) <= indent(opening));
        !dedented || (!closed && opening.contains('{'))
    });
    let from =
        if inside { line.find(':').map_or(0, |colon| colon + 1) } else { secret_start(line).unwrap_or(line.len()) };
    let mask = |(at, c): (usize, char)| if at >= from && !" \t{}[],:\"".contains(c) { '*' } else { c };
    Some(line.char_indices().map(mask).collect())
}

/// The place just after an `env` or `headers` key.
fn secret_start(line: &str) -> Option<usize> {
    let lower = line.to_ascii_lowercase();
    let keys = ["env\"", "env'", "env:", "headers\"", "headers'", "headers:", "password\""];
    keys.iter().filter_map(|key| Some(lower.find(key)? + key.len())).min()
}
