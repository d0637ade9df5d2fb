//! The YAML block between two `---` lines at the top of a Markdown file.

use std::ops::Range;

use super::{Node, yaml};
use crate::diagnostic::Fault;
use crate::{DiagnosticCode, Map};

pub(crate) struct Frontmatter<'a> {
    text: &'a str,
    /// Without the line break before the closing fence, which Copilot cuts.
    yaml: Range<usize>,
    pub(crate) body: &'a str,
}

impl<'a> Frontmatter<'a> {
    /// cases/agents/frontmatter-opening, cases/agents/frontmatter-closing, cases/agents/bom-and-crlf
    pub(crate) fn find(text: &'a str) -> Result<Self, Fault> {
        Self::find_closed_by(text, is_fence)
    }

    /// What Copilot falls back on for instructions: any line that starts with `---` closes the block
    /// (cases/instructions/frontmatter-edges).
    pub(crate) fn find_loosely(text: &'a str) -> Result<Self, Fault> {
        Self::find_closed_by(text, |line| line.starts_with("---"))
    }

    fn find_closed_by(text: &'a str, closes: fn(&str) -> bool) -> Result<Self, Fault> {
        let missing = |range, cause, fix| Fault::new(DiagnosticCode::MissingFrontmatter, &range, cause, fix);
        let unmarked = text.strip_prefix('\u{feff}').unwrap_or(text);
        let mut lines = unmarked.split_inclusive('\n');
        let first = lines.next().unwrap_or_default();
        let start = text.len() - unmarked.len() + first.len();
        let first_range = start - first.len()..start - first.len() + first.trim_end().len();
        if !is_fence(first) {
            return Err(match () {
                () if first.contains('\0') => missing(0..0, "the file seems to be UTF-16", "Save it as UTF-8."),
                () if unmarked.trim_start().starts_with("---") => missing(
                    first_range,
                    "line 1 is not exactly `---`",
                    "Make `---` the whole first line, ended by LF or CRLF, with nothing before it.",
                ),
                () => missing(
                    first_range,
                    "the file has no frontmatter",
                    "Start it with a `description:` between two `---` lines, or move it out of this folder.",
                ),
            });
        }
        let mut end = start;
        for line in lines {
            if closes(line) {
                let block = &text[start..end];
                let block = block.strip_suffix('\n').map_or(block, |block| block.strip_suffix('\r').unwrap_or(block));
                return Ok(Self {
                    text,
                    yaml: start..start + block.len(),
                    body: &text[end + if is_fence(line) { line.len() } else { "---".len() }..],
                });
            }
            end += line.len();
        }
        Err(missing(first_range, "the frontmatter is never closed", "End it with a line that holds only `---`."))
    }

    /// The keys, placed in the whole text. YAML that is not a map counts as no keys (cases/skills/yaml-not-a-mapping).
    pub(crate) fn parse(&self) -> Result<Node, Fault> {
        let node = yaml::parse(self.yaml(), self.yaml.start)?;
        let opening_fence = self.text.find("---").map_or(0..0, |at| at..at + 3);
        Ok(Node { range: opening_fence, data: if node.is_map() { node.data } else { super::Data::Map(Vec::new()) } })
    }

    /// Where the YAML stands in the whole text.
    pub(crate) fn range(&self) -> Range<usize> {
        self.yaml.clone()
    }

    pub(crate) fn yaml(&self) -> &'a str {
        &self.text[self.yaml.clone()]
    }
}

/// What parsing the frontmatter of this text may cost, known beforehand.
pub(crate) fn steps(text: &str) -> usize {
    Frontmatter::find(text).or_else(|_| Frontmatter::find_loosely(text)).map_or(0, |found| yaml::steps(found.yaml()))
}

fn is_fence(line: &str) -> bool {
    line.strip_prefix("---").is_some_and(|rest| rest.trim().is_empty())
}

pub(crate) fn write(keys: Map, body: &str) -> String {
    format!("---\n{}---\n{body}", yaml::write(&keys))
}
