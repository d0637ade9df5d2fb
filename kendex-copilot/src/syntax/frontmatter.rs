//! The YAML block between two `---` lines at the top of a Markdown file.

use std::ops::Range;

use super::{Node, encoding, fences, repair, yaml};
use crate::diagnostic::Fault;
use crate::text::without_bom;
use crate::{DiagnosticCode, Map};

const NONE_AT_ALL: &str = "the file has no frontmatter";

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
        let unmarked = without_bom(text);
        let mut lines = unmarked.split_inclusive('\n');
        let first = lines.next().unwrap_or_default();
        let start = text.len() - unmarked.len() + first.len();
        let first_range = start - first.len()..start - first.len() + first.trim_end().len();
        if !is_fence(first) {
            return Err(encoding::utf16(text).unwrap_or_else(|| not_at_the_top(text, &first_range)));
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
        let fault =
            missing(first_range, "the frontmatter is never closed", "End it with a line that holds only `---`.");
        Err(explained(fault, fences::at_the_end(text, start)))
    }

    /// The keys, placed in the whole text. YAML that is not a map counts as no keys (cases/skills/yaml-not-a-mapping).
    pub(crate) fn parse(&self) -> Result<Node, Fault> {
        let node = yaml::parse(self.yaml(), self.yaml.start).map_err(|fault| {
            if fences::encloses_the_body(self.yaml()) {
                let fix = "Put only keys such as `description:` between those lines, and the text below them.";
                return Fault { cause: "Markdown stands between the `---` lines".into(), fix: fix.into(), ..fault };
            }
            explained(fault, fences::before_the_end(self.text, self.range()))
        })?;
        let opening_fence = self.text.find("---").map_or(0..0, |at| at..at + 3);
        Ok(Node { range: opening_fence, data: if node.is_map() { node.data } else { super::Data::Map(Vec::new()) } })
    }

    /// The fault of a block that YAML takes for one string, since no space follows the colon of its key.
    pub(crate) fn run_together(&self, keys: &Node) -> Option<Fault> {
        let (key, value) = self.yaml().split_once(':').filter(|_| keys.members().is_empty())?;
        let is_key = !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'-');
        (is_key && value.starts_with(|c: char| !c.is_whitespace())).then(|| {
            let range = self.yaml.start..self.yaml.start + key.len() + 1;
            let cause = format!("no space follows `{key}:`, which hides every key of the frontmatter");
            Fault::new(DiagnosticCode::InvalidYaml, &range, cause, "Put a space after each key's colon.")
                .of_key(key)
                .repaired_by(repair::yaml::syntax(self.range()))
        })
    }

    /// Where the YAML stands in the whole text.
    pub(crate) fn range(&self) -> Range<usize> {
        self.yaml.clone()
    }

    pub(crate) fn yaml(&self) -> &'a str {
        &self.text[self.yaml.clone()]
    }
}

fn explained(fault: Fault, cause: Option<fences::Misfenced>) -> Fault {
    match cause {
        Some(cause) => cause.explain(fault),
        None => fault,
    }
}

fn not_at_the_top(text: &str, first_line: &Range<usize>) -> Fault {
    let lead = without_bom(text).trim_start();
    let is_fenced_after =
        |end: &str| lead.split_once(end).is_some_and(|(_, rest)| rest.trim_start().starts_with("---"));
    let (cause, fix) = match () {
        () if lead.starts_with("---") => (
            "line 1 is not exactly `---`",
            "Make `---` the whole first line, ended by LF or CRLF, with nothing before it.",
        ),
        () if lead.starts_with("<!--") && is_fenced_after("-->") => {
            ("a comment stands before the frontmatter", "Move the comment below the second `---`.")
        }
        () if lead.starts_with("```") && is_fenced_after("\n") => (
            "the whole file is inside a code fence",
            "Remove the first and the last line, so that it starts with `---`.",
        ),
        () => {
            let fix = match () {
                () if lead.starts_with("<!DOCTYPE html") => {
                    "It is a saved web page. Download the raw file in its place."
                }
                () if is_fenced_after("-->") => "Move all that stands before the first `---` below the second.",
                () if ["name: ", "description: "].iter().any(|key| lead.starts_with(key)) => {
                    "Put its keys between two `---` lines, and its text below them."
                }
                () => "Start it with a `description:` between two `---` lines, or move it out of this folder.",
            };
            let fault = Fault::new(DiagnosticCode::MissingFrontmatter, first_line, NONE_AT_ALL, fix);
            return explained(fault, fences::at_the_top(text));
        }
    };
    let fault = Fault::new(DiagnosticCode::MissingFrontmatter, first_line, cause, fix);
    let is_misspelt = lead.starts_with("---") && !lead.lines().next().is_some_and(is_fence);
    let misfenced = is_misspelt.then(|| fences::at_the_top(text)).flatten();
    explained(fault.repaired_by(repair::yaml::move_to_the_top()), misfenced)
}

/// Whether a fault of [`Frontmatter::find`] is that of a text which does not even try to have one.
pub(crate) fn is_absent(fault: &Fault) -> bool {
    fault.cause == NONE_AT_ALL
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
