//! The `@path` mentions in an instruction file (cases/instructions/import-syntax).

use std::ops::Range;

/// Where a path ends, beside white space.
const TERMINATORS: [char; 5] = ['"', '\'', '`', '<', '>'];
/// What belongs to the sentence, if the path ends with it.
const CLOSING_PUNCTUATION: [char; 9] = ['.', ',', ';', ':', '!', '?', ')', ']', '}'];
/// After one of these, or an ASCII letter or digit, an `@` is taken for part of an e-mail address.
const ADDRESS_PUNCTUATION: &str = "._-+%";
/// No longer path is looked up, so that a line of nothing but `@` stays cheap.
const LONGEST_PATH: usize = 1024;

/// Something that Copilot will try to import.
#[derive(Debug, Clone)]
pub(crate) struct Mention<'a> {
    /// As written, without the `@`.
    pub(crate) path: &'a str,
    /// With the `@`.
    pub(crate) range: Range<usize>,
}

/// Every mention outside code, in the order of the text. Comments, frontmatter and indented lines are no shelter.
pub(crate) fn find(text: &str) -> impl Iterator<Item = Mention<'_>> {
    let mut open_fence = None;
    let mut next_start = 0;
    text.split_inclusive('\n').flat_map(move |line| {
        let start = next_start;
        next_start += line.len();
        let is_code = is_fenced(line, &mut open_fence);
        let prose = if is_code || !line.contains('@') { Vec::new() } else { outside_code_spans(line) };
        let signs = prose
            .into_iter()
            .flat_map(move |part| line[part.clone()].match_indices('@').map(move |(at, _)| part.start + at));
        signs.filter_map(move |at| mention_at(text, start + at))
    })
}

/// Any line that starts with three of the opening marks closes a block, however many opened it.
fn is_fenced(line: &str, open_fence: &mut Option<&'static str>) -> bool {
    let fence = ["```", "~~~"].into_iter().find(|fence| line.trim_start().starts_with(fence));
    let was_open = open_fence.is_some();
    match *open_fence {
        None => *open_fence = fence,
        Some(_) if fence == *open_fence => *open_fence = None,
        Some(_) => {}
    }
    was_open || fence.is_some()
}

/// A span ends at a run of as many backticks as began it, or else at the end of the line.
fn outside_code_spans(line: &str) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    let (mut at, mut open_run) = (0, None);
    while let Some(offset) = line[at..].find('`') {
        let run_start = at + offset;
        let run = line[run_start..].bytes().take_while(|byte| *byte == b'`').count();
        match open_run {
            None => {
                parts.push(at..run_start);
                open_run = Some(run);
            }
            Some(opening) if opening == run => open_run = None,
            Some(_) => {}
        }
        at = run_start + run;
    }
    parts.extend(open_run.is_none().then_some(at..line.len()));
    parts
}

fn mention_at(text: &str, sign: usize) -> Option<Mention<'_>> {
    let is_in_address = |before: char| before.is_ascii_alphanumeric() || ADDRESS_PUNCTUATION.contains(before);
    if text[..sign].ends_with(is_in_address) {
        return None;
    }
    let rest = &text[sign + 1..];
    let is_end = |(at, character): &(usize, char)| {
        *at > LONGEST_PATH || character.is_whitespace() || TERMINATORS.contains(character)
    };
    let length = rest.char_indices().find(is_end).map_or(rest.len(), |(at, _)| at);
    let path = rest[..length].trim_end_matches(CLOSING_PUNCTUATION);
    (length <= LONGEST_PATH && !path.is_empty()).then(|| Mention { path, range: sign..sign + 1 + path.len() })
}
