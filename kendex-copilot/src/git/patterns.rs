//! Lists of paths in the syntax of `.gitignore`.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use foldhash::HashMap;
use gix_ignore::glob::Pattern;
use gix_ignore::glob::pattern::Case;
use gix_ignore::glob::wildmatch;

use crate::limits::{GLOB_BRACES, IGNORE_STEPS, PATTERN_BYTES};

/// Four bytes in a row, in lower case.
type Letters = [u8; 4];

/// Reading a line, which also stays in memory, costs as much as trying this many.
const STEPS_PER_LINE: usize = 50;
/// Lists of an ordinary length cost nothing, however many paths are tried on them.
const FREE_STEPS: usize = 200;

/// The work that a checkout's lists have taken. Once it is spent, they name no further path.
#[derive(Default)]
pub(super) struct Budget(AtomicUsize);

impl Budget {
    /// Says whether there is room for more.
    fn spend(&self, steps: usize) -> bool {
        !self.is_spent() && self.0.fetch_add(steps, Ordering::Relaxed) + steps <= IGNORE_STEPS
    }

    pub(super) fn is_spent(&self) -> bool {
        self.0.load(Ordering::Relaxed) > IGNORE_STEPS
    }
}

pub(crate) struct Patterns {
    lines: Vec<Pattern>,
    /// The numbers of the lines that match only a path with these letters in it. A list may have a million lines.
    by_letters: HashMap<Letters, Vec<usize>>,
    /// The numbers of the other lines.
    general: Vec<usize>,
    case: Case,
}

impl Patterns {
    /// As in git, a malformed line matches nothing.
    pub(crate) fn new<'a>(lines: impl IntoIterator<Item = &'a str>) -> Self {
        Self::read(Vec::from_iter(lines).join("\n").as_bytes(), Case::Sensitive, &Budget::default())
    }

    pub(super) fn read(list: &[u8], case: Case, budget: &Budget) -> Self {
        let mut patterns = Self { lines: Vec::new(), by_letters: HashMap::default(), general: Vec::new(), case };
        let lines = gix_ignore::parse(list, false).map(|(pattern, ..)| pattern);
        for line in lines.take_while(|line| budget.spend(STEPS_PER_LINE.max(line.text.len()))).filter(is_within_limits)
        {
            patterns.add(line);
        }
        patterns
    }

    fn add(&mut self, line: Pattern) {
        let crowd = |letters: &Letters| self.by_letters.get(letters).map_or(0, Vec::len);
        let numbers = match needed_letters(&line.text).min_by_key(crowd) {
            Some(rarest) => self.by_letters.entry(rarest).or_default(),
            None => &mut self.general,
        };
        numbers.push(self.lines.len());
        self.lines.push(line);
    }

    /// The numbers of the lines that may match this path or a folder above it, in several ascending runs.
    fn candidates(&self, relative: &str) -> impl Iterator<Item = &Vec<usize>> {
        let by_letters = letters_in(relative.as_bytes()).filter_map(|letters| self.by_letters.get(&letters));
        by_letters.chain([&self.general])
    }

    /// Git itself takes an open `[` in silence, and matches nothing with it.
    pub(crate) fn is_valid(line: &str) -> bool {
        let has_open_bracket = line.replace("\\[", "").rsplit_once('[').is_some_and(|(_, rest)| !rest.contains(']'));
        Self::new([line]).lines.len() == 1 && !has_open_bracket
    }

    /// Whether the last line that matches this path names it or takes it back. Nothing if no line matches.
    pub(super) fn verdict(&self, relative: &str, is_folder: bool, budget: &Budget) -> Option<bool> {
        let (name_start, mode) = (relative.rfind('/').map(|slash| slash + 1), wildmatch::Mode::NO_MATCH_SLASH_LITERAL);
        let mut steps = 0;
        let mut matches = |number: &&usize| {
            let line = &self.lines[**number];
            let cost = 1 + line.text.len() * relative.len() / 512;
            steps += cost;
            (steps > FREE_STEPS && !budget.spend(cost))
                || line.matches_repo_relative_path(relative.into(), name_start, Some(is_folder), self.case, mode)
        };
        if self.lines.is_empty() || budget.is_spent() {
            return None;
        }
        let last = self.candidates(relative).filter_map(|numbers| numbers.iter().rfind(&mut matches)).max()?;
        (!budget.is_spent()).then(|| !self.lines[*last].is_negative())
    }

    /// Whether the list names this path or a folder above it.
    pub(crate) fn cover(&self, relative: &str, is_folder: bool) -> bool {
        let mut folders_above = relative.match_indices('/').map(|(end, _)| &relative[..end]);
        let names = |path, is_folder| self.verdict(path, is_folder, &Budget::default()) == Some(true);
        folders_above.any(|folder| names(folder, true)) || names(relative, is_folder)
    }
}

/// Many lists, each of which stands for a value. A path is tried only on those that have some of its letters.
pub(crate) struct PatternTable<T> {
    rows: Vec<(Patterns, T)>,
    all_lines: Patterns,
    row_of_line: Vec<usize>,
}

impl<T> PatternTable<T> {
    pub(crate) fn new(rows: Vec<(Patterns, T)>) -> Self {
        let (mut all_lines, mut row_of_line) = (Patterns::new([]), Vec::new());
        for (row, (list, _)) in rows.iter().enumerate() {
            list.lines.iter().for_each(|line| all_lines.add(line.clone()));
            row_of_line.resize(all_lines.lines.len(), row);
        }
        Self { rows, all_lines, row_of_line }
    }

    /// The values of the lists that [`cover`](Patterns::cover) this path, in their order.
    pub(crate) fn covering(&self, relative: &str, is_folder: bool) -> impl DoubleEndedIterator<Item = &T> {
        let rows =
            BTreeSet::from_iter(self.all_lines.candidates(relative).flatten().map(|line| self.row_of_line[*line]));
        let rows = rows.into_iter().map(|row| &self.rows[row]);
        rows.filter(move |(list, _)| list.cover(relative, is_folder)).map(|(_, value)| value)
    }
}

fn is_within_limits(pattern: &Pattern) -> bool {
    pattern.text.len() <= PATTERN_BYTES && memchr::memchr_iter(b'*', &pattern.text).count() <= GLOB_BRACES
}

fn letters_in(text: &[u8]) -> impl Iterator<Item = Letters> {
    text.windows(4).map(|four| std::array::from_fn(|at| four[at].to_ascii_lowercase()))
}

/// Letters that every path has which this pattern matches. What follows a bracket or an escape is left aside.
fn needed_letters(pattern: &[u8]) -> impl Iterator<Item = Letters> {
    let plain = pattern.split(|byte| b"[\\".contains(byte)).next().unwrap_or_default();
    plain.split(|byte| b"*?/".contains(byte)).flat_map(letters_in)
}
