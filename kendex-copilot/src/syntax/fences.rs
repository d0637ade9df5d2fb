//! Frontmatter that is meant as such, but whose `---` lines are missing, misspelt or not at the top.

use std::ops::Range;

use super::yaml;
use crate::diagnostic::{Fault, Repair, Splice};
use crate::limits::MENDED_YAML_BYTES;
use crate::text::without_bom;

/// Keys that tell frontmatter from prose with a colon in it.
const TELLING_KEYS: [&str; 6] = ["applyTo", "description", "model", "name", "paths", "tools"];
/// How far down the first key may stand.
const LEADING_LINES: usize = 12;

/// What is wrong with the fences, and the edits that mend them.
pub(super) struct Misfenced {
    cause: &'static str,
    fix: &'static str,
    splices: Vec<Splice>,
    is_a_guess: bool,
}

impl Misfenced {
    /// Gives the fault this cause, advice and repair.
    pub(super) fn explain(self, fault: Fault) -> Fault {
        let Self { cause, fix, splices, is_a_guess } = self;
        let repair = Repair::new(move |_| Some(splices.clone())).into_unsafe_if(is_a_guess);
        Fault { cause: cause.into(), fix: fix.into(), ..fault }.repaired_by(repair)
    }
}

#[derive(Clone, Copy)]
struct Line<'a> {
    start: usize,
    /// Without its line break.
    text: &'a str,
    next: usize,
}

impl Line<'_> {
    fn range(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    fn is_blank(self) -> bool {
        self.text.trim().is_empty()
    }

    fn is_heading(self) -> bool {
        self.text.starts_with('#')
    }

    fn is_prose(self) -> bool {
        self.text.starts_with(char::is_uppercase) && self.text.split(' ').nth(3).is_some()
    }

    fn is_code_fence(self) -> bool {
        ["```", "```yaml", "```yml"].contains(&self.text.trim())
    }

    /// Editors escape the dashes, indent them, or make one long dash of them.
    fn resembles_a_fence(self) -> bool {
        let is_padding = |c: &char| c.is_whitespace() || ['\\', '\u{200b}', '\u{feff}'].contains(c);
        let marks: String = self.text.chars().filter(|c| !is_padding(c)).collect();
        let are_dashes = marks.len() > 1 && marks.chars().all(|c| "-–—−".contains(c));
        are_dashes || ["...", "***", "___", "+++", "===", "---yaml", "'---", "\"---"].contains(&marks.as_str())
    }
}

fn lines_from(text: &str, start: usize) -> impl Iterator<Item = Line<'_>> + Clone {
    let lines = text[start..].split_inclusive('\n').scan(start, |next, line| {
        let start = std::mem::replace(next, *next + line.len());
        Some(Line { start, text: line.trim_end_matches(['\r', '\n']), next: *next })
    });
    lines.take_while(move |line| line.start - start <= MENDED_YAML_BYTES)
}

fn key_of(line: &str) -> Option<&str> {
    let (key, rest) = line.split_once(':')?;
    let is_word = key.starts_with(char::is_alphabetic) && key.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    (is_word && (rest.is_empty() || rest.starts_with([' ', '\t']))).then_some(key)
}

fn has_telling_key(line: Line<'_>) -> bool {
    key_of(line.text).is_some_and(|key| TELLING_KEYS.contains(&key))
}

pub(super) fn line_break(text: &str) -> &'static str {
    if text.split_inclusive('\n').next().is_some_and(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" }
}

/// For a text whose first line is no fence.
pub(super) fn at_the_top(text: &str) -> Option<Misfenced> {
    let top = text.len() - without_bom(text).len();
    let mut lines = lines_from(text, top).take(LEADING_LINES).filter(|line| !line.is_blank()).peekable();
    let is_title = |line: &Line<'_>| {
        // Such as `chatagent`, which is what is left of the start of a code block.
        let is_stray = line.text.starts_with(char::is_alphabetic)
            && key_of(line.text).is_none()
            && lines_from(text, line.next).next().is_some_and(|next| next.text.trim_end() == "---");
        is_stray || ["#", "<!--", "//", ">"].iter().any(|start| line.text.starts_with(start))
    };
    let title_end = std::iter::from_fn(|| lines.next_if(is_title)).last().map(|line| line.next);
    let fence = lines.next_if(|line| line.resembles_a_fence() || line.is_code_fence());
    let first = lines.next()?;
    let keys = first.text.strip_prefix("---").map_or(first.text, str::trim_start);
    // Below a title, keys between anything but dashes are an example.
    key_of(keys).filter(|_| title_end.is_none() || fence.is_some_and(Line::resembles_a_fence))?;
    let start = first.range().end - keys.len();
    let end = End::of(text, start, fence.is_some_and(Line::is_code_fence))?;
    let mut block = lines_from(&text[..end.of_keys], start);
    // Keys that the end of a code block follows are a piece of an example.
    (block.clone().any(has_telling_key) && !block.any(Line::is_code_fence)).then_some(())?;
    let (cause, fix) = match (title_end, fence) {
        (Some(_), _) => ("text stands before the frontmatter", "Move it below the second `---`."),
        (_, None) if keys == first.text => {
            ("no `---` line opens the frontmatter", "Put its keys between two lines that hold only `---`.")
        }
        _ => ("line 1 is not exactly `---`", "Put the keys between two lines of three plain dashes, and nothing else."),
    };
    let opening = (top..start, format!("---{}", line_break(text)));
    let title = title_end.map_or("", |title_end| &text[top..title_end]);
    // Keys inside a comment are switched off.
    (title.matches("<!--").count() <= title.matches("-->").count()).then_some(())?;
    Some(Misfenced { cause, fix, splices: vec![opening, end.mended(text, title)], is_a_guess: end.is_a_guess })
}

/// For keys at `start` that no fence closes.
pub(super) fn at_the_end(text: &str, start: usize) -> Option<Misfenced> {
    End::of(text, start, false).map(|end| end.misfenced(text, false))
}

/// For a `block` that is no YAML since it runs on into the body, up to a line across the page there.
pub(super) fn before_the_end(text: &str, block: Range<usize>) -> Option<Misfenced> {
    let end = End::of(text, block.start, false).filter(|end| end.of_fence < block.end)?;
    let mut rest = lines_from(&text[..block.end], end.of_fence);
    let first = rest.clone().find(|line| !line.is_blank())?;
    let starts_a_body = first.is_heading() || (first.start > end.of_fence && (!end.is_missing() || first.is_prose()));
    let is_yaml = || yaml::parse(&text[block.start..end.of_keys], 0).is_ok();
    let has_keys = lines_from(&text[..end.of_keys], block.start).any(|line| key_of(line.text).is_some());
    (starts_a_body && has_keys && !rest.any(has_telling_key) && is_yaml())
        .then(|| end.misfenced(text, end.is_missing()))
}

/// Whether a block that is no YAML is the page itself.
pub(super) fn encloses_the_body(block: &str) -> bool {
    let mut lines = lines_from(block, 0).filter(|line| !line.is_blank());
    lines.next().is_some_and(Line::is_heading) && !lines.any(has_telling_key)
}

/// Where the keys end, and where what stands for the closing fence does.
struct End {
    of_keys: usize,
    of_fence: usize,
    /// Whether some of what it takes for keys may be the body.
    is_a_guess: bool,
}

impl End {
    fn of(text: &str, start: usize, is_in_code: bool) -> Option<Self> {
        let (mut after_keys, mut before_body, mut is_in_block_text) = (start, None, false);
        for line in lines_from(text, start).filter(|line| !line.is_blank()) {
            let is_key = key_of(line.text).is_some();
            // Below a blank line, `Note: this` and a list are the body, unless a fence shows otherwise.
            let goes_on = if is_key { line.text.starts_with(char::is_lowercase) } else { is_in_block_text };
            if line.start > after_keys && after_keys > start && !goes_on {
                before_body.get_or_insert(after_keys);
            }
            if is_key {
                is_in_block_text = line.text.trim_end().trim_end_matches(['-', '+']).ends_with(['|', '>']);
            }
            let (of_keys, of_fence) = if line.resembles_a_fence() || (is_in_code && line.is_code_fence()) {
                (line.start, line.next)
            } else if line.text.starts_with("---") {
                (line.start, line.range().end - line.text.trim_start_matches(['-', ' ']).len())
            } else if let Some(keys) = line.text.trim_end().strip_suffix("---").filter(|_| is_key) {
                (line.start + keys.trim_end().len(), line.next)
            } else if !is_key && !line.text.starts_with([' ', '\t', '-']) && line.start > after_keys {
                let end = before_body.unwrap_or(after_keys);
                (end, end)
            } else {
                after_keys = line.next;
                continue;
            };
            let is_early = lines_from(text, of_fence).take(LEADING_LINES).any(has_telling_key);
            let spans_a_gap = || lines_from(&text[..of_keys], start).any(Line::is_blank);
            let end = Self { of_keys, of_fence, is_a_guess: of_keys == of_fence && spans_a_gap() };
            return Some(end).filter(|_| (after_keys > start || of_keys > start) && !is_early);
        }
        None
    }

    fn is_missing(&self) -> bool {
        self.of_keys == self.of_fence
    }

    /// Puts a fence there, and `below` after it.
    fn mended(&self, text: &str, below: &str) -> Splice {
        let line_break = line_break(text);
        let before = if text[..self.of_keys].ends_with('\n') { "" } else { line_break };
        (self.of_keys..self.of_fence, format!("{before}---{line_break}{below}"))
    }

    fn misfenced(&self, text: &str, is_a_guess: bool) -> Misfenced {
        let (cause, fix) = if self.is_missing() {
            ("the frontmatter is never closed", "End it with a line that holds only `---`.")
        } else {
            (
                "the line that should close the frontmatter is not exactly `---`",
                "Put `---` alone on it, with no indent.",
            )
        };
        Misfenced { cause, fix, splices: vec![self.mended(text, "")], is_a_guess: is_a_guess || self.is_a_guess }
    }
}
