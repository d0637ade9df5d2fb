//! The edits that remove an obstacle, where there is one sensible way.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::Span;
use crate::diagnostic::{FileEdit, Splice};
use crate::resolve::reader::Reader;
use crate::syntax::{Node, json, repair};

/// The keys whose value is a program, its arguments, or a line that starts one.
const COMMAND_KEYS: &[&str] = &["bash", "command", "exec", "linux", "osx", "args"];

#[derive(Clone)]
pub(super) enum PlannedEdit {
    /// Give this script LF line ends.
    LineEnds(PathBuf),
    /// Take the byte order mark off this script.
    ByteOrderMark(PathBuf),
    /// Replace these letters at the start of a word.
    WordStart { place: Place, old: String, new: &'static str },
    /// Move the arguments in the entry's program to `args`.
    Arguments,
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
        // A variable may be spelt with or without braces.
        let start_of_word = if written.starts_with('$') { "$" } else { written };
        self.value[offset..].starts_with(start_of_word).then(|| Self { offset, ..self.clone() })
    }

    /// The text of these bytes, counted from here.
    pub(super) fn spelling(&self, range: &std::ops::Range<usize>) -> Option<&str> {
        self.value.get(self.offset + range.start..self.offset + range.end)
    }

    /// The same place in the text of a JSON file, if just one of the entry's commands and arguments is this value.
    fn in_json(&self, text: &str, entry: &Node) -> Option<usize> {
        let values = COMMAND_KEYS.iter().filter_map(|key| entry.get(key));
        let mut equal = values
            .flat_map(|value| value.items().iter().chain([value]))
            .filter(|value| value.as_str() == Some(&self.value));
        self.within(text, equal.next().filter(|_| equal.next().is_none())?)
    }

    /// Copilot itself fills in a plugin's folder, so that edit suits PowerShell too.
    fn in_twin_for_windows(&self, text: &str, entry: &Node, new: &str) -> Option<usize> {
        let twin = entry.get("powershell").filter(|line| line.as_str() == Some(&self.value))?;
        self.within(text, twin).filter(|_| new.starts_with("${PLUGIN_ROOT}"))
    }

    fn within(&self, text: &str, value: &Node) -> Option<usize> {
        let start = value.range.start;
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
        Some(Self::WordStart { place, old: old.into(), new })
    }

    /// Replaces what a word has before `rest`, which is the end of a path.
    pub(super) fn before(place: Option<Place>, rest: &str, new: &'static str) -> Option<Self> {
        let place = place?;
        let (old, _) =
            place.value[place.offset..].split_once(rest).filter(|(old, _)| !old.contains(['"', '\'', ' ']))?;
        Some(Self::WordStart { old: old.into(), place, new })
    }

    /// Whether it drops a part of a path, which another program may need.
    pub(super) fn is_a_guess(&self) -> bool {
        matches!(self, Self::WordStart { old, .. } if !["", "./", "~"].contains(&old.as_str()))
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
            Self::WordStart { place, old, new } => in_entry(reader, entry?, |text, entry| {
                let start = place.in_json(text, entry)?;
                let starts = [start].into_iter().chain(place.in_twin_for_windows(text, entry, new));
                let mut splices = Vec::from_iter(starts.map(|start| (start..start + old.len(), String::from(*new))));
                splices.sort_by_key(|(range, _)| range.start);
                splices.iter().all(|(range, _)| text[range.start..].starts_with(old)).then_some(splices)
            }),
            Self::Arguments => in_entry(reader, entry?, |text, entry| {
                let program = entry.get("exec").or(entry.get("command")).filter(|_| entry.get("args").is_none())?;
                repair::split_off_arguments(program).splices(text)
            }),
        }
    }
}

/// An edit of the JSON entry at this place.
fn in_entry(
    reader: &mut Reader<'_>,
    (path, span): (&Path, Span),
    splices: impl FnOnce(&str, &Node) -> Option<Vec<Splice>>,
) -> Option<FileEdit> {
    path.extension().filter(|ending| *ending == "json")?;
    let text = text_of(reader, path)?;
    let document = json::parse_object(&text, json::Dialect::Commented).ok()?;
    let splices = splices(&text, entry_at(&document, span.start.offset as usize)?)?;
    Some(FileEdit::replacing(path, &text, splices))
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
