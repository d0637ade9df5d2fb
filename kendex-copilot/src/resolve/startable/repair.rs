//! The edits that remove an obstacle, where there is one sensible way.

use std::path::{Path, PathBuf};

use crate::Span;
use crate::diagnostic::FileEdit;
use crate::resolve::reader::Reader;
use crate::syntax::{Node, json};

/// The keys whose value is a program, its arguments, or a line that starts one.
pub(super) const COMMAND_KEYS: &[&str] = &["bash", "command", "exec", "linux", "osx", "args"];

#[derive(Clone)]
pub(super) enum Mend {
    /// Give this script LF line ends.
    LineEnds(PathBuf),
    /// Take the byte order mark off this script.
    ByteOrderMark(PathBuf),
    /// In the entry's value under one of `keys`, replace the first `length` bytes of `word` with `new_start`.
    WordStart { keys: &'static [&'static str], word: String, length: usize, new_start: String },
}

impl Mend {
    pub(super) fn prefix(keys: &'static [&'static str], word: &str, prefix: &str) -> Self {
        let length = if word.starts_with("./") { 2 } else { 0 };
        Self::WordStart { keys, word: word.into(), length, new_start: prefix.into() }
    }

    /// `entry` is the file and the place of the hook or the server.
    pub(super) fn edit(&self, reader: &mut Reader<'_>, entry: Option<(&Path, Span)>) -> Option<FileEdit> {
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
            Self::WordStart { keys, word, length, new_start } => {
                let (path, span) = entry.filter(|(path, _)| path.extension().is_some_and(|ending| ending == "json"))?;
                let text = text_of(reader, path)?;
                let document = json::parse_object(&text, json::Dialect::Commented).ok()?;
                let start = find_word(&text, entry_at(&document, span.start.offset as usize)?, keys, word)?;
                Some(FileEdit::replacing(path, &text, [(start..start + length, new_start.clone())]))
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

/// Where `word` starts, if it stands just once in the entry's values under these keys, and outside single quotes.
fn find_word(text: &str, entry: &Node, keys: &[&str], word: &str) -> Option<usize> {
    let values = keys.iter().filter_map(|key| entry.get(key));
    let mut places = values
        .flat_map(|value| text[value.range.clone()].match_indices(word).map(|(index, _)| value.range.start + index));
    let start = places.next().filter(|_| places.next().is_none())?;
    text[..start].ends_with(['"', ' ']).then_some(start)
}
