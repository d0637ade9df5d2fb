//! The edits that remove an obstacle, where there is one sensible way.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::Span;
use crate::diagnostic::FileEdit;
use crate::resolve::reader::Reader;
use crate::syntax::{Node, json};

/// The keys whose value is a program, its arguments, or a line that starts one.
const COMMAND_KEYS: &[&str] = &["bash", "command", "exec", "linux", "osx", "args"];

#[derive(Clone)]
pub(super) enum PlannedEdit {
    /// Give this script LF line ends.
    LineEnds(PathBuf),
    /// Take the byte order mark off this script.
    ByteOrderMark(PathBuf),
    /// Replace these letters at the start of a word.
    WordStart { place: Place, old: &'static str, new: &'static str },
}

/// Where a word starts in one of the entry's values.
#[derive(Debug, Clone)]
pub(super) struct Place {
    value: Rc<str>,
    offset: usize,
}

impl Place {
    pub(super) fn start_of(value: &str) -> Self {
        Self { value: value.into(), offset: 0 }
    }

    /// The place of a word that starts this much further on, if it has no escapes and no single quotes.
    pub(super) fn of_word(&self, distance: usize, written: &str) -> Option<Self> {
        let start = self.offset + distance;
        let offset = start + usize::from(self.value.get(start..)?.starts_with('"'));
        self.value[offset..].starts_with(written).then(|| Self { offset, ..self.clone() })
    }

    /// The same place in the text of a JSON file, if just one of the entry's commands and arguments is this value.
    fn in_json(&self, text: &str, entry: &Node) -> Option<usize> {
        let values = COMMAND_KEYS.iter().filter_map(|key| entry.get(key));
        let mut equal = values
            .flat_map(|value| value.items().iter().chain([value]))
            .filter(|value| value.as_str() == Some(&self.value));
        let start = equal.next().filter(|_| equal.next().is_none())?.range.start;
        let quoted = serde_json::to_string(&self.value[..self.offset]).ok()?;
        let before = quoted.strip_suffix('"')?;
        text[start..].starts_with(before).then_some(start + before.len())
    }
}

impl PlannedEdit {
    /// Makes a relative path start with `new`.
    pub(super) fn prefix(place: Option<Place>, new: &'static str) -> Option<Self> {
        let place = place?;
        let old = if place.value[place.offset..].starts_with("./") { "./" } else { "" };
        Some(Self::WordStart { place, old, new })
    }

    /// `entry` is the file and the place of the hook or the server.
    pub(super) fn made(&self, reader: &mut Reader<'_>, entry: Option<(&Path, Span)>) -> Option<FileEdit> {
        match self {
            Self::LineEnds(script) => {
                let text = text_of(reader, script)?;
                let returns = text.match_indices("\r\n").map(|(index, _)| (index..index + 1, String::new()));
                Some(FileEdit::replacing(script, &text, returns))
            }
            Self::ByteOrderMark(script) => Some(FileEdit::replacing(
                script,
                &text_of(reader, script)?,
                [(0..'\u{feff}'.len_utf8(), String::new())],
            )),
            Self::WordStart { place, old, new } => {
                let (path, span) = entry.filter(|(path, _)| path.extension().is_some_and(|ending| ending == "json"))?;
                let text = text_of(reader, path)?;
                let document = json::parse_object(&text, json::Dialect::Commented).ok()?;
                let start = place.in_json(&text, entry_at(&document, span.start.offset as usize)?)?;
                text[start..]
                    .starts_with(old)
                    .then(|| FileEdit::replacing(path, &text, [(start..start + old.len(), String::from(*new))]))
            }
        }
    }
}

/// Edits are worked out for small files only, since each costs a reading and a hash.
fn text_of(reader: &mut Reader<'_>, path: &Path) -> Option<String> {
    const LARGEST_BYTES: usize = 32 << 10;
    let bytes = reader.first_bytes(path, LARGEST_BYTES + 1)?;
    String::from_utf8(bytes).ok().filter(|text| text.len() <= LARGEST_BYTES)
}

/// The entry that starts at `offset`, or whose name does.
fn entry_at(node: &Node, offset: usize) -> Option<&Node> {
    if node.range.start == offset {
        return Some(node);
    }
    let named = node.members().iter().find(|member| member.key_range.start == offset).map(|member| &member.value);
    let mut children = node.members().iter().map(|member| &member.value).chain(node.items());
    named.or_else(|| entry_at(children.find(|child| child.range.contains(&offset))?, offset))
}
