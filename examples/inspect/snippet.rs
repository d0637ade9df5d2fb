//! One finding with the line that it points at.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use kendex_copilot::files::{Disk, FileSystem};
use kendex_copilot::{Diagnostic, Severity, mask_secrets, printable};

const LARGEST_FILE: u64 = 1 << 20;

pub(crate) struct Snippets {
    renderer: Renderer,
    /// The text of each file with its secrets masked, or `None` if no line of it may be shown.
    masked: HashMap<PathBuf, Option<String>>,
}

impl Snippets {
    pub(crate) fn new(colour: bool) -> Self {
        Self { renderer: if colour { Renderer::styled() } else { Renderer::plain() }, masked: HashMap::new() }
    }

    pub(crate) fn render(&mut self, diagnostic: &Diagnostic, place: &str) -> String {
        let level = if diagnostic.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let title = level.primary_title(diagnostic.message.as_str()).id(diagnostic.code.to_string());
        let line = self.source_line(diagnostic);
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
        self.renderer.render(&[group])
    }

    fn source_line(&mut self, diagnostic: &Diagnostic) -> Option<String> {
        let (path, number) = (diagnostic.path.as_ref()?, diagnostic.line? as usize);
        let text = self.masked.entry(path.clone()).or_insert_with(|| read_masked(path)).as_ref()?;
        let line = text.trim_start_matches('\u{feff}').split('\n').nth(number - 1)?;
        Some(printable(line.trim_end()))
    }
}

fn read_masked(path: &Path) -> Option<String> {
    mask_secrets(path, &String::from_utf8_lossy(&Disk.read(path, LARGEST_FILE).ok()?))
}
