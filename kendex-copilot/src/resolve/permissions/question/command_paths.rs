//! The words of a bash line that Copilot takes for paths (cases/permissions/paths-in-commands).

use std::path::PathBuf;

use super::Judge;
use super::judge::FilePath;
use crate::files::FileKind;
use crate::shell::{Command, Part, RedirectionKind, Script, Separator, Word};

/// Where a word leads.
pub(super) enum Reach {
    /// One path, or several after a `cd` that Copilot may or may not follow.
    OneOf(Vec<FilePath>),
    /// It depends on the environment.
    Unclear,
}

#[derive(Default)]
pub(super) struct Paths {
    /// Every word that Copilot takes for a path.
    pub(super) reaches: Vec<Reach>,
    /// The files that a policy's `Read` and `Edit` rules see.
    pub(super) read_files: Vec<FilePath>,
    pub(super) written_files: Vec<FilePath>,
    /// Whether those two lists may be wrong.
    pub(super) has_unclear_files: bool,
}

struct Search<'a> {
    judge: &'a Judge<'a>,
    script: &'a Script,
    /// Where the next command may start. There is one folder as long as Copilot is sure to follow each `cd`.
    folders: Vec<PathBuf>,
    found: Paths,
}

/// Past this many folders that `cd` may have led to, relative paths are unclear.
const MOST_FOLDERS: usize = 8;

impl Paths {
    pub(super) fn of(judge: &Judge<'_>, script: &Script, line: &str) -> Self {
        let mut search = Search { judge, script, folders: vec![judge.state.roots.cwd.clone()], found: Self::default() };
        script.commands.iter().for_each(|command| search.add_command(command));
        if script.comments.iter().any(|comment| has_path(&line[comment.clone()])) {
            search.found.reaches.push(Reach::Unclear);
        }
        search.found
    }
}

impl Search<'_> {
    fn add_command(&mut self, command: &Command) {
        for redirection in &command.redirections {
            if matches!(redirection.kind, RedirectionKind::Read | RedirectionKind::Write) {
                self.add_word(&redirection.target);
                self.add_file(&redirection.target, redirection.kind == RedirectionKind::Write);
            }
        }
        let Some((program, arguments)) = command.words.split_first() else {
            // The values of a loop count, and that of a plain assignment does not.
            let is_loop =
                |values: &&Vec<Word>| values.len() > 1 || self.script.commands.iter().any(|other| other.in_block);
            let lists: Vec<_> =
                command.assignments.iter().map(|assignment| &assignment.values).filter(is_loop).collect();
            return lists.into_iter().flatten().for_each(|word| self.add_word(word));
        };
        self.add_word(program);
        let program = program.to_string();
        let operands = operands(&program, arguments);
        operands.iter().for_each(|word| self.add_word(word));
        let edits_in_place = || {
            arguments
                .iter()
                .map(ToString::to_string)
                .any(|word| word.starts_with("-i") || word.starts_with("--in-place"))
        };
        match program.as_str() {
            "cat" => operands.iter().for_each(|word| self.add_file(word, false)),
            // It counts as a read too (cases/permissions/policy-sed-reads).
            "sed" if edits_in_place() => [false, true]
                .into_iter()
                .for_each(|writes| operands.iter().for_each(|word| self.add_file(word, writes))),
            "cd" | "pushd" => self.change_folder(command, operands.first().copied()),
            _ => {}
        }
    }

    fn add_word(&mut self, word: &Word) {
        match self.expanded(word) {
            Some(text) if !self.looks_like_path(&text) => {}
            Some(text) if self.folders.len() <= MOST_FOLDERS => {
                let readings = self.folders.iter().map(|folder| FilePath::new(self.judge, folder, &text));
                self.found.reaches.push(Reach::OneOf(readings.collect()));
            }
            _ => self.found.reaches.push(Reach::Unclear),
        }
    }

    fn add_file(&mut self, word: &Word, is_written: bool) {
        let cwd = &self.judge.state.roots.cwd;
        match word.literal().filter(|text| !text.contains(['*', '?', '[', '{', '~']) && self.folders == [cwd.as_path()])
        {
            Some(text) if text == "/dev/null" => {}
            Some(text) if is_written => self.found.written_files.push(FilePath::new(self.judge, cwd, &text)),
            Some(text) => self.found.read_files.push(FilePath::new(self.judge, cwd, &text)),
            None => self.found.has_unclear_files = true,
        }
    }

    /// Copilot fills in variables from its environment, and leaves the rest as text. None if that may matter.
    fn expanded(&self, word: &Word) -> Option<String> {
        if runs_a_command(word) {
            return Some(String::new());
        }
        let roots = &self.judge.state.roots;
        let is_set_here =
            |name: &str| self.script.commands.iter().flat_map(|each| &each.assignments).any(|set| set.name == name);
        let text_of = |(at, part): (usize, &Part)| match part {
            Part::Bare(text) | Part::Quoted(text) | Part::Output(text) | Part::Computed(text) => Some(text.clone()),
            Part::Variable { name, .. } if name == "HOME" => Some(roots.home.as_ref()?.to_string_lossy().into_owned()),
            Part::Variable { name, .. } => {
                let is_special = !name.starts_with(|letter: char| letter.is_ascii_alphabetic());
                (at > 0 || name == "PWD" || is_special || is_set_here(name)).then(|| format!("${name}"))
            }
        };
        word.parts.iter().enumerate().map(text_of).collect()
    }

    fn looks_like_path(&self, text: &str) -> bool {
        match text.strip_prefix('/') {
            Some("dev/null") => false,
            // A slash and one word may be a switch, so it counts only if it exists.
            Some(name) if !name.contains('/') => self.judge.files.kind(text.as_ref()).is_ok(),
            _ => text.len() > 2 || text == "..",
        }
    }

    fn change_folder(&mut self, command: &Command, target: Option<&Word>) {
        let Some(target) = target.and_then(|word| self.expanded(word)).filter(|_| self.folders.len() <= MOST_FOLDERS)
        else {
            return;
        };
        let entered: Vec<_> =
            self.folders.iter().map(|folder| FilePath::new(self.judge, folder, &target).named).collect();
        let exists = |folder: &PathBuf| self.judge.files.kind(folder).is_ok_and(|kind| kind == FileKind::Directory);
        if command.separator == Separator::And && command.shell == 0 && !command.in_block && entered.iter().all(exists)
        {
            self.folders.clear();
        }
        self.folders.extend(entered);
    }
}

/// The arguments that are neither options nor patterns.
fn operands<'w>(program: &str, arguments: &'w [Word]) -> Vec<&'w Word> {
    let first = arguments.first().map(ToString::to_string);
    let mut awaits_pattern = match (program, first.as_deref()) {
        ("echo" | "export" | "declare" | "local" | "readonly", _) | ("gh", Some("api")) => return Vec::new(),
        // Its sets of characters count only without quotes (cases/permissions/odd-words).
        ("tr", _) => return arguments.iter().filter(|word| !matches!(word.parts[..], [Part::Quoted(_)])).collect(),
        ("grep" | "egrep" | "fgrep" | "rg" | "sed" | "awk", _) => true,
        _ => false,
    };
    let takes_pattern = awaits_pattern;
    let mut found = Vec::new();
    let mut words = arguments.iter();
    while let Some(word) = words.next() {
        match (program, word.to_string().as_str()) {
            ("find", "-name" | "-iname" | "-path" | "-ipath" | "-regex" | "-iregex" | "-wholename") => {
                words.next();
            }
            (_, "-e" | "--regexp" | "--expression") if takes_pattern => awaits_pattern = words.next().is_none(),
            (_, "-f" | "--file") if takes_pattern => awaits_pattern = false,
            (_, text) if text.starts_with('-') => {}
            _ if awaits_pattern => awaits_pattern = false,
            _ => found.push(word),
        }
    }
    found
}

/// Copilot also finds paths in comments.
fn has_path(comment: &str) -> bool {
    comment.trim_start_matches('#').split_whitespace().any(|word| word.starts_with('/') || word.starts_with(".."))
}

/// The parser puts a path under `/dev/fd` in the place of `<(…)`.
pub(super) fn runs_a_command(word: &Word) -> bool {
    word.parts.iter().any(|part| matches!(part, Part::Output(_))) || word.to_string().starts_with("/dev/fd/")
}
