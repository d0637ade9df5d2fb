//! Makes frontmatter of what people write in its place. One repair mends every slip of the block.

use std::ops::Range;

use super::joined_keys::joints;
use super::{around, spliced};
use crate::diagnostic::{Repair, Splice};
use crate::limits::{MENDED_YAML_BYTES, MENDED_YAML_VALUES};
use crate::syntax::fences::line_break;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::yaml;
use crate::syntax::yaml_cursor::continued_length;
use crate::text::without_bom;

/// Keys that hold a sentence, so that a `[` at its start opens no list.
pub(super) const PROSE_KEYS: [&str; 3] = ["description", "argument-hint", "name"];

/// Keys that take a list, so that `"a", "b"` is meant as one.
pub(super) const LIST_KEYS: [&str; 8] =
    ["allowed-tools", "applyTo", "args", "excludeAgent", "globs", "paths", "skills", "tools"];
/// Keys that take a map, which no quotes can make of a line.
pub(super) const MAP_KEYS: [&str; 5] = ["env", "headers", "hooks", "mcp-servers", "metadata"];

/// For the YAML at `block`. There is no repair unless all of it then parses.
pub(in crate::syntax) fn syntax(block: Range<usize>) -> Option<Repair> {
    (block.len() <= MENDED_YAML_BYTES).then(|| {
        Repair::new(move |text| {
            let shifted = |(range, new_text): Splice| (block.start + range.start..block.start + range.end, new_text);
            let source = text.get(block.clone())?;
            Some(mend(source).or_else(|| part_keys(source, line_break(text)))?.into_iter().map(shifted).collect())
        })
        .unsafe_when(|text, splices| ends_a_value_at_a_hash(text, splices) || ends_a_sentence(text, splices))
    })
}

/// Makes a list of a string, if each of its parts is then an item. `value` is without any quotes around the whole.
pub(crate) fn in_brackets(value: Range<usize>) -> Repair {
    Repair::new(move |text| {
        let (before, string) = (text.get(..value.start)?, text.get(value.clone())?);
        let quotes = usize::from(before.ends_with(['"', '\'']));
        let is_on_its_line = before[..before.len() - quotes].trim_end().ends_with(':');
        let (opening, closing) = if string.starts_with('[') { ("", "") } else { ("[", "]") };
        let list = yaml::parse(&format!("{opening}{string}{closing}"), 0).ok()?.string_or_strings().ok()?;
        let ends =
            [(value.start - quotes..value.start, opening.into()), (value.end..value.end + quotes, closing.into())];
        (is_on_its_line && list.len() == string.split_terminator(',').count()).then(|| ends.into())
    })
}

/// Starts a line with each key. What else is wrong is left to the next repair.
fn part_keys(source: &str, line_break: &str) -> Option<Vec<Splice>> {
    /// Each is compared with all others.
    const MOST_LINES: usize = 64;
    let mut splices = Vec::new();
    for Line { start, text } in lines_of(source).into_iter().take(MOST_LINES) {
        let ranges = joints(text, source).into_iter().map(|joint| start + joint.range.start..start + joint.range.end);
        splices.extend(ranges.map(|range| (range, line_break.to_owned())));
    }
    (!splices.is_empty() && mend(&spliced(source, &mut splices)?).is_some()).then_some(splices)
}

/// Whether a line is parted where its description might go on.
fn ends_a_sentence(text: &str, splices: &[Splice]) -> bool {
    splices.iter().filter(|(_, new_text)| new_text.ends_with('\n')).any(|(range, _)| {
        let line = text[text[..range.start].rfind('\n').map_or(0, |end| end + 1)..].lines().next();
        joints(line.unwrap_or_default(), "").iter().any(|joint| joint.is_in_a_sentence)
    })
}

/// In `see # of items`, what YAML takes for a comment may be the rest of the sentence.
fn ends_a_value_at_a_hash(text: &str, splices: &[Splice]) -> bool {
    splices.iter().any(|(range, new_text)| new_text == "'" && range.is_empty() && text[range.end..].starts_with(" # "))
}

/// Mends the value at which the parser stops, until it stops no more. No splice adds or removes a line.
fn mend(source: &str) -> Option<Vec<Splice>> {
    let lines = lines_of(source);
    let mut splices: Vec<_> = lines.iter().flat_map(|line| [line.tabs(), line.space_after_key()]).flatten().collect();
    let mut mended = Vec::new();
    while mended.len() <= MENDED_YAML_VALUES {
        let edited = spliced(source, &mut splices)?;
        let Err(fault) = yaml::parse(&edited, 0) else { return Some(splices) };
        let stopped_in = edited.get(..fault.range.start)?.matches('\n').count();
        let owner = owner_of(lines.get(..=stopped_in)?).filter(|line| !mended.contains(&line.start))?;
        splices.extend(mend_value(source, owner)?);
        mended.push(owner.start);
    }
    None
}

fn lines_of(source: &str) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    for text in source.split_inclusive('\n') {
        let start = lines.last().map_or(0, |last: &Line<'_>| last.start + last.text.len());
        lines.push(Line { start, text });
    }
    lines
}

#[derive(Clone, Copy)]
struct Line<'a> {
    start: usize,
    text: &'a str,
}

impl<'a> Line<'a> {
    fn indent(self) -> usize {
        self.text.len() - self.text.trim_start_matches([' ', '\t']).len()
    }

    /// The key that it starts with, after any dash.
    fn key(self) -> Option<&'a str> {
        let (key, rest) = self.text.trim_start().trim_start_matches("- ").split_once(':')?;
        let is_spaced = rest.is_empty() || rest.starts_with(char::is_whitespace);
        (is_key(key) && (is_spaced || self.space_after_key().is_some())).then_some(key)
    }

    /// Where the value after its key or its dash starts, in the block.
    fn value_start(self) -> Option<usize> {
        let value = match self.key() {
            Some(_) => self.text.split_once(':')?.1,
            None => self.text.trim_start().strip_prefix("- ")?,
        };
        Some(value.trim_start())
            .filter(|value| !value.is_empty())
            .map(|value| self.start + self.text.len() - value.len())
    }

    fn tabs(self) -> Option<Splice> {
        let indentation = &self.text[..self.indent()];
        indentation.starts_with('\t').then(|| (self.start..self.start + self.indent(), indentation.replace('\t', "  ")))
    }

    /// `key:value` is one word to YAML.
    fn space_after_key(self) -> Option<Splice> {
        let (key, rest) = self.text.split_once(':')?;
        let at = self.start + key.len() + 1;
        (is_key(key) && rest.starts_with(|c: char| !c.is_whitespace()) && !rest.starts_with("//"))
            .then(|| (at..at, " ".to_owned()))
    }
}

fn is_key(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}

/// The line on which the value starts that the last of these lines belongs to.
fn owner_of<'a>(lines: &[Line<'a>]) -> Option<Line<'a>> {
    lines.iter().rev().copied().find(|line| line.value_start().is_some())
}

fn mend_value(source: &str, line: Line<'_>) -> Option<Vec<Splice>> {
    let start = line.value_start()?;
    let rest = &source[start..];
    let indent = line.indent() + if line.text.trim_start().starts_with("- ") && line.key().is_some() { 2 } else { 0 };
    let first_line = without_comment(rest.lines().next()?);
    let value = &rest[..first_line.len().max(continued_length(rest, indent))];
    // A key that is indented by mistake must not become part of the text above it.
    if value.lines().skip(1).any(|text| Line { start: 0, text }.value_start().is_some()) {
        return None;
    }
    let range = start..start + value.len();
    let is_under = |keys: &[&str]| line.key().is_some_and(|key| keys.contains(&key));
    let is_prose = is_under(&PROSE_KEYS);
    match *value.as_bytes().first()? {
        _ if !joints(line.text, source).is_empty() => None,
        b'|' | b'>' if value.lines().next()?.len() <= 3 => None,
        b'[' if !is_prose => quote_items(source, range),
        b'{' if !is_prose && value.contains(": ") => None,
        _ if is_under(&MAP_KEYS) || (!is_prose && value.starts_with("- ")) => None,
        _ if !is_prose && is_quoted_items(value) => is_under(&LIST_KEYS).then(|| around(&range, "[", "]")),
        // A formatter of Markdown has escaped the star of `SERVER/*`.
        b'"' if value.ends_with(r#"/\*""#) => Some(vec![(range.end - 3..range.end - 2, String::new())]),
        b'"' | b'\'' if is_under(&LIST_KEYS) => None,
        first @ (b'"' | b'\'') if value.len() > 1 && value.ends_with(char::from(first)) => {
            between_quotes(source, range, first.into())
        }
        // The closing quote may have been forgotten.
        first @ (b'"' | b'\'') if !value[1..].contains(char::from(first)) => None,
        _ => Some(quote(source, range)),
    }
}

/// Whether the value is `"a", "b"` and nothing else.
pub(in crate::syntax) fn is_quoted_items(value: &str) -> bool {
    ['"', '\''].into_iter().any(|quote| {
        let pieces: Vec<_> = value.split(quote).step_by(2).map(str::trim).collect();
        matches!(&pieces[..], ["", between @ .., ""] if !between.is_empty() && between.iter().all(|piece| *piece == ","))
    })
}

/// For a value with a quote at each end and more inside. The inner ones tell whether the outer ones are part of the text.
fn between_quotes(source: &str, value: Range<usize>, mark: char) -> Option<Vec<Splice>> {
    let inner = value.start + 1..value.end - 1;
    let text = &source[inner.clone()];
    // An escape would become text.
    if ["\\\"", "\\\\", "\\n", "''"].iter().any(|escape| text.contains(escape)) {
        return None;
    }
    let starts_a_word =
        |at: usize| text[..at].chars().next_back().is_none_or(|c| c.is_whitespace() || "([=".contains(c));
    let is_apostrophe = |at: usize| !starts_a_word(at) && text[at + 1..].starts_with(char::is_alphabetic);
    let marks = text.match_indices(mark).map(|(at, _)| at).filter(|at| !is_apostrophe(*at));
    let opens: Vec<_> = marks.map(starts_a_word).collect();
    if opens.chunks(2).all(|pair| pair == [true, false]) {
        let outer = [value.start, inner.end].map(|at| (at..at + 1, "'".to_owned()));
        Some([double_apostrophes(source, inner), outer.into()].concat())
    } else {
        // As in `"Ship it" means tag, never "merge"`.
        opens.chunks(2).all(|pair| pair == [false, true]).then(|| quote(source, value))
    }
}

/// `# ` starts a comment. `#12` and `#tool` are taken to be meant as text.
fn without_comment(line: &str) -> &str {
    line.split(" # ").next().unwrap_or(line).trim_end()
}

/// Quotes the items of a list on one line that start with a character that YAML reserves.
fn quote_items(source: &str, list: Range<usize>) -> Option<Vec<Splice>> {
    let inside = source[list.clone()].strip_prefix('[')?.strip_suffix(']').filter(|inside| !inside.contains('{'))?;
    let (mut splices, mut start) = (Vec::new(), list.start + 1);
    for item in inside.split(',') {
        if item.trim_start().starts_with(['*', '@', '`', '%']) {
            splices.extend(quote(source, start + item.len() - item.trim_start().len()..start + item.trim_end().len()));
        }
        start += item.len() + 1;
    }
    Some(splices)
}

/// Single quotes, in which a backslash stays what it is.
pub(crate) fn quote(text: &str, value: Range<usize>) -> Vec<Splice> {
    [around(&value, "'", "'"), double_apostrophes(text, value)].concat()
}

fn double_apostrophes(text: &str, range: Range<usize>) -> Vec<Splice> {
    let places = text[range.clone()].match_indices('\'').map(|(at, _)| range.start + at);
    // The backslash of `project\'s` was meant as an escape.
    let is_escaped = |at: usize| text[..at].ends_with('\\') && text[at + 1..].starts_with(char::is_alphabetic);
    places.map(|at| (at - usize::from(at > range.start && is_escaped(at))..at + 1, "''".to_owned())).collect()
}

/// For frontmatter that blank lines, an HTML comment or a code fence keep from the top of its file.
pub(in crate::syntax) fn move_to_the_top() -> Repair {
    Repair::new(|text| {
        let unmarked = without_bom(text);
        let (top, lead) = (text.len() - unmarked.len(), unmarked.trim_start());
        let after_lead = match lead {
            _ if lead.starts_with("<!--") => lead.split_once("-->")?.1,
            _ if lead.starts_with("```") => lead.split_once('\n')?.1,
            _ => lead,
        };
        let document = after_lead.trim_start();
        let frontmatter = Frontmatter::find(document).ok()?;
        let can_be_mended = || frontmatter.yaml().len() <= MENDED_YAML_BYTES && mend(frontmatter.yaml()).is_some();
        frontmatter.parse().map_or_else(|_| can_be_mended(), |keys| !keys.members().is_empty()).then_some(())?;
        let mut splices = vec![(top..text.len() - document.len(), String::new())];
        if lead.starts_with("<!--") {
            let body = text.len() - frontmatter.body.len();
            let comment = &lead[..lead.len() - document.len()];
            splices.push(text[..body].ends_with('\n').then(|| (body..body, comment.to_owned()))?);
        } else if lead.starts_with("```") {
            splices.push((closing_fence(text, lead, frontmatter.body)?..text.len(), String::new()));
        }
        Some(splices)
    })
}

/// Where the fence that `lead` opens is closed, if that is the file's last line. The body may have code blocks of its own.
fn closing_fence(text: &str, lead: &str, body: &str) -> Option<usize> {
    let ticks = |line: &str| line.len() - line.trim_start_matches('`').len();
    let (inside, last) = body.trim_end().rsplit_once('\n').unwrap_or(("", body.trim_end()));
    let mut is_in_a_block = false;
    for fence in inside.lines().map(str::trim).filter(|line| ticks(line) >= ticks(lead)) {
        // A fence without a language, outside any block, has closed the outer one already.
        (is_in_a_block || ticks(fence) < fence.len()).then_some(())?;
        is_in_a_block = !is_in_a_block;
    }
    let closes_it = !is_in_a_block && ticks(last) == last.len() && ticks(last) >= ticks(lead);
    closes_it.then(|| text.trim_end().len() - last.len())
}
