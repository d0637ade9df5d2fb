//! Words for a terminal. Names and paths come from files, and must not steer it or a CI log.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anstyle::{AnsiColor, Style};
use kendex_copilot::install::InstallChange;
use kendex_copilot::{Reason, printable};

use crate::Context;

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const BAD: Style = AnsiColor::Red.on_default();
/// A wider cell does not widen its column.
const COLUMN_WIDTH: usize = 40;

pub(crate) fn lines(lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    lines.into_iter().map(|line| printable(line.as_ref()) + "\n").collect()
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The width of a column with these cells.
pub(crate) fn width_of(cells: impl IntoIterator<Item = impl AsRef<str>>) -> usize {
    cells.into_iter().map(|cell| cell.as_ref().chars().count().min(COLUMN_WIDTH)).max().unwrap_or_default()
}

/// A line for each row, under a line of titles. A title that starts with `>` is that of a column of numbers.
pub(crate) fn table<const N: usize>(titles: [&str; N], rows: &[[String; N]], pen: &Pen) -> String {
    let heading = titles.map(|title| title.trim_start_matches('>').to_owned());
    let widths: [_; N] = std::array::from_fn(|column| {
        rows.iter().chain([&heading]).map(|row| row[column].chars().count()).fold(0, usize::max)
    });
    let line = |row: &[String; N]| {
        let cell = |((cell, width), title): ((&String, usize), &str)| match title.starts_with('>') {
            true => format!("{cell:>width$}"),
            false => format!("{:width$}", printable(cell)),
        };
        row.iter().zip(widths).zip(titles).map(cell).collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    [pen.paint(&line(&heading), BOLD)].into_iter().chain(rows.iter().map(line)).map(|line| line + "\n").collect()
}

/// The day and the minute of a time in RFC 3339.
pub(crate) fn minute(time: Option<&String>) -> String {
    time.and_then(|time| time.get(.."2027-01-31T09:30".len())).unwrap_or_default().replace('T', " ")
}

/// The start of the first line.
pub(crate) fn excerpt(text: &str, letters: usize) -> String {
    let start: String = text.lines().next().unwrap_or_default().chars().take(letters).collect();
    if start.len() < text.trim_end().len() { start + "…" } else { start }
}

/// Writes paths from one folder, or else from `~`, and in colour if the terminal has it.
pub(crate) struct Pen {
    base: Option<PathBuf>,
    home: Option<PathBuf>,
    colour: bool,
}

impl Pen {
    pub(crate) fn new(context: &Context<'_>, base: &Path) -> Self {
        Self { base: Some(base.into()), home: context.machine.home.clone(), colour: context.colour }
    }

    /// For paths that have no folder in common.
    pub(crate) fn from_home(context: &Context<'_>) -> Self {
        Self { base: None, ..Self::new(context, Path::new("")) }
    }

    pub(crate) fn paint(&self, text: &str, style: Style) -> String {
        let text = printable(text);
        if self.colour { format!("{style}{text}{style:#}") } else { text }
    }

    pub(crate) fn mark(&self, is_good: bool) -> String {
        if is_good { self.paint("✓", GOOD) } else { self.paint("✗", BAD) }
    }

    pub(crate) fn path(&self, path: &Path) -> String {
        let in_home = || Some(Path::new("~").join(path.strip_prefix(self.home.as_ref()?).ok()?));
        let short =
            self.base.as_ref().and_then(|base| path.strip_prefix(base).ok()).map(Path::to_owned).or_else(in_home);
        let text = short.as_deref().unwrap_or(path).to_string_lossy().replace(MAIN_SEPARATOR, "/");
        if text.is_empty() { ".".into() } else { printable(&text) }
    }

    pub(crate) fn place(&self, path: &Path, line: Option<u32>) -> String {
        self.path(path) + &line.map(|line| format!(":{line}")).unwrap_or_default()
    }

    /// With the file that decided.
    pub(crate) fn reason(&self, reason: &Reason) -> String {
        let place = reason.path.as_ref().map(|path| format!(" ({})", self.place(path, reason.line)));
        printable(&reason.message) + &place.unwrap_or_default()
    }

    /// A change that has no diff, such as that of a binary file, gets a line.
    pub(crate) fn diffs(&self, changes: &[InstallChange]) -> String {
        let piece = |piece: &str| {
            let text = piece.trim_end_matches(['\n', '\r', '\t']);
            printable(text) + &piece[text.len()..]
        };
        let shown = |change: &InstallChange| match change.diff.as_deref().filter(|diff| !diff.is_empty()) {
            Some(diff) => diff.split_inclusive(['\n', '\r', '\t']).map(piece).collect(),
            None => format!("Would {} {}\n", change.action, self.path(&change.path)),
        };
        changes.iter().map(shown).collect()
    }
}
