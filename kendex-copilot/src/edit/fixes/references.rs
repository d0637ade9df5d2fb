//! Whether a move would leave a link, or a path in some file, that leads to nothing.
//!
//! Any file may name a path, in any syntax. So every word that can be read as the path counts, and a move is refused
//! rather than anybody's text rewritten.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::bounds::Allowed;
use super::tree::rebased;
use crate::diagnostic::quoted;
use crate::files::{FileKind, FileSystem, locate};
use crate::git::Repository;
use crate::limits::{DEFINITION_BYTES, PATH_BYTES, SEARCHED_BYTES, SEARCHED_FILES};
use crate::paths::{normalize, relative_text};

/// Both paths are real.
pub(super) struct Move {
    pub(super) from: PathBuf,
    pub(super) to: PathBuf,
}

/// A verdict for each move, from one reading of the checkout.
pub(super) fn judge(files: &dyn FileSystem, repository: &Repository<'_>, moves: &[Move]) -> Vec<Allowed> {
    let mut search = Referrers::new(files, &repository.root, moves);
    let (mut pending, mut files_left, mut bytes_left) = (vec![repository.root.clone()], SEARCHED_FILES, SEARCHED_BYTES);
    while let Some(folder) = pending.pop() {
        for (name, kind) in files.list(&folder).unwrap_or_default() {
            let path = folder.join(&name);
            match kind {
                FileKind::Link => search.follow_link(&path),
                // An ignored folder of Copilot's or Claude Code's holds a person's own files, and any other a build's.
                FileKind::Directory if crate::paths::is_never_searched(&name) => {}
                FileKind::Directory
                    if repository.ignores(&path, true) && !is_in_a_tools_folder(&path, &repository.root) => {}
                FileKind::Directory => pending.push(path),
                _ => bytes_left = bytes_left.saturating_sub(search.read(&path)),
            }
            files_left = files_left.saturating_sub(1);
        }
        if files_left == 0 || bytes_left == 0 {
            return vec![Err("the checkout is too large to look for what names the file".into()); moves.len()];
        }
    }
    search.verdicts
}

fn is_in_a_tools_folder(path: &Path, root: &Path) -> bool {
    let names = [".agents", ".claude", ".copilot", ".cursor", ".github", ".vscode"];
    path.iter().skip(root.iter().count()).any(|name| names.iter().any(|tool| name == *tool))
}

struct Referrers<'a> {
    files: &'a dyn FileSystem,
    root: &'a Path,
    moves: &'a [Move],
    verdicts: Vec<Allowed>,
    /// The number of the move of each path.
    moved: HashMap<&'a Path, usize>,
    /// The folders that something moves out of, each with the numbers of those moves.
    left: HashMap<&'a Path, Vec<usize>>,
    /// The last names of all those paths, without one of which no word can mean them.
    names: HashSet<&'a OsStr>,
    /// The folders that a path to one of them may start at: the root, and those on the way to each.
    starts: HashSet<&'a Path>,
    /// The moves that change a name, and those whose name is no one word.
    renames: Vec<usize>,
    odd_names: Vec<(usize, &'a str)>,
}

impl<'a> Referrers<'a> {
    fn new(files: &'a dyn FileSystem, root: &'a Path, moves: &'a [Move]) -> Self {
        let moved: HashMap<_, _> = moves.iter().map(|one| one.from.as_path()).zip(0..).collect();
        let (mut left, mut starts) = (HashMap::<_, Vec<_>>::new(), HashSet::from([root]));
        for (number, Move { from, to }) in moves.iter().enumerate() {
            for folder in from.ancestors().skip(1).take_while(|folder| !to.starts_with(folder)) {
                left.entry(folder).or_default().push(number);
            }
            let shared = from.ancestors().skip(1).filter(|folder| to.starts_with(folder));
            starts.extend(shared.take_while(|folder| folder.starts_with(root)));
        }
        let names = moved.keys().chain(left.keys()).filter_map(|path| path.file_name()).collect();
        let renames = (0..moves.len()).filter(|at| moves[*at].from.file_name() != moves[*at].to.file_name()).collect();
        let odd_name = |one: &'a Move| one.from.file_name()?.to_str().filter(|name| !name.chars().all(is_in_a_path));
        let odd_names = moves.iter().enumerate().filter_map(|(number, one)| Some((number, odd_name(one)?))).collect();
        Self { files, root, moves, renames, odd_names, verdicts: vec![Ok(()); moves.len()], moved, left, names, starts }
    }

    fn move_holding(&self, path: &Path) -> Option<usize> {
        path.ancestors().find_map(|above| self.moved.get(above).copied())
    }

    fn place_afterwards(&self, path: &Path) -> PathBuf {
        let one = self.move_holding(path).map(|number| &self.moves[number]);
        one.map_or_else(|| path.into(), |Move { from, to }| rebased(path, from, to))
    }

    /// Refuses the moves after which `path` is gone, or has lost an entry.
    fn refuse_those_of(&mut self, path: &Path, why: &dyn Fn() -> String) {
        let numbers = self.move_holding(path).into_iter().chain(self.left.remove(path).into_iter().flatten());
        numbers.for_each(|number| self.verdicts[number] = Err(why()));
    }

    fn follow_link(&mut self, link: &Path) {
        let (target, shown) = (locate(self.files, link), shown(link, self.root));
        self.refuse_those_of(&target, &|| format!("the link {shown} leads to what it would move"));
    }

    /// Gives the number of bytes that it read.
    fn read(&mut self, file: &Path) -> usize {
        let bytes = self.files.read(file, DEFINITION_BYTES).unwrap_or_default();
        if let Some(text) = searchable(&bytes) {
            let own_move = self.move_holding(file);
            self.judge_odd_names(file, &text);
            for word in paths_in(&text) {
                self.judge_glob(file, &word);
                self.judge_mention(file, &word);
                if let Some(number) = own_move.filter(|_| word.starts_at_its_file) {
                    self.judge_own_link(number, file, &word);
                }
            }
        }
        bytes.len()
    }

    /// A name with a space, say, is no one word, so it counts wherever it stands.
    fn judge_odd_names(&mut self, file: &Path, text: &str) {
        for (number, _) in self.odd_names.iter().filter(|(_, name)| text.contains(name)) {
            self.verdicts[*number] = Err(names_it(file, self.root));
        }
    }

    /// As `*.instruction.md` or `*/skill.md` takes a file only under its old name.
    fn judge_glob(&mut self, file: &Path, word: &PathWord<'_>) {
        let takes = |path: &Path| relative_text(path, self.root).is_some_and(|path| path.ends_with(word.text));
        let renames = self.renames.iter().filter(|_| word.follows_a_star);
        for number in renames.filter(|number| takes(&self.moves[**number].from) && !takes(&self.moves[**number].to)) {
            self.verdicts[*number] = Err(names_it(file, self.root));
        }
    }

    fn judge_mention(&mut self, file: &Path, word: &PathWord<'_>) {
        // The user's own `~/.copilot` is another folder.
        let is_in_home =
            ["~/", "HOME/", "USERPROFILE/"].iter().any(|home| word.text.starts_with(home)) || word.follows_home;
        if is_in_home || !word.text.split('/').any(|name| self.names.contains(OsStr::new(name))) {
            return;
        }
        let (folder, root) = (file.parent().unwrap_or(self.root), self.root);
        let why = || names_it(file, root);
        let from_file = normalize(folder.join(word.text));
        // Inside a moved folder, a path from one of its files to another stays right.
        let moves_along = self.move_holding(file).is_some() && self.move_holding(file) == self.move_holding(&from_file);
        let is_a_path = word.text.contains(['/', '.']);
        if is_a_path && !moves_along {
            self.refuse_those_of(&from_file, &why);
        }
        // Whatever stands before the path, such as a variable or the address of the repository, is passed over.
        let tails = [0].into_iter().chain(word.text.match_indices('/').map(|(slash, _)| slash + 1));
        for tail in tails.map(|start| &word.text[start..]).filter(|tail| !tail.starts_with("..") && is_a_path) {
            let is_whole = tail.len() == word.text.len() || tail.trim_end_matches('/').contains('/');
            let meant: Vec<_> = self
                .starts
                .iter()
                .filter(|start| is_whole || **start == self.root)
                .map(|start| normalize(start.join(tail)))
                .collect();
            let is_another_file = !is_whole && self.files.kind(&self.root.join(word.text)).is_ok();
            meant.iter().filter(|_| !moves_along && !is_another_file).for_each(|path| self.refuse_those_of(path, &why));
        }
    }

    /// A moved file's own links must still lead where they did.
    fn judge_own_link(&mut self, number: usize, file: &Path, word: &PathWord<'_>) {
        let from = |file: &Path| normalize(file.with_file_name("").join(word.text));
        let (target, one) = (from(file), &self.moves[number]);
        let expected = if target.starts_with(&one.from) { self.place_afterwards(&target) } else { target.clone() };
        if from(&self.place_afterwards(file)) != expected && self.files.kind(&target).is_ok() {
            self.verdicts[number] = Err(format!("its link to {} would lead elsewhere", quoted(word.text)));
        }
    }
}

/// A word that may be a path.
struct PathWord<'a> {
    text: &'a str,
    /// It is a link of Markdown's, an import, or starts with a dot and a slash.
    starts_at_its_file: bool,
    /// It goes on from `${HOME}`.
    follows_home: bool,
    follows_a_star: bool,
}

fn paths_in(text: &str) -> impl Iterator<Item = PathWord<'_>> {
    let mut start = 0;
    text.split_inclusive(|c: char| !is_in_a_path(c)).filter_map(move |piece| {
        let before = &text[..start];
        start += piece.len();
        let word = piece.trim_end_matches(|c: char| !is_in_a_path(c));
        // A full stop ends the sentence, and no name.
        let word = if word.ends_with("..") { word } else { word.trim_end_matches('.') };
        // As in `$(dirname "$0")/../shared`.
        let word = word.strip_prefix('/').filter(|rest| rest.starts_with("../")).unwrap_or(word);
        (!word.is_empty() && word.len() <= PATH_BYTES).then(|| PathWord {
            text: word,
            starts_at_its_file: ["./", "../"].iter().any(|dots| word.starts_with(dots))
                || ["](", "](<", "]: ", "@", "#file:"].iter().any(|mark| before.ends_with(mark)),
            follows_home: before.ends_with("HOME}"),
            follows_a_star: before.ends_with('*'),
        })
    })
}

/// The text with `/` for each backslash and the escapes of addresses undone. Nothing for a binary file.
fn searchable(bytes: &[u8]) -> Option<String> {
    // In UTF-16, as PowerShell saves scripts, a path is ASCII with zeros between.
    let is_utf16 = bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff");
    (is_utf16 || memchr::memchr(0, bytes).is_none())
        .then(|| percent_encoding::percent_decode(bytes).decode_utf8_lossy().replace('\0', "").replace('\\', "/"))
}

fn names_it(file: &Path, root: &Path) -> String {
    format!("{} names what it would move, or its folder", shown(file, root))
}

fn is_in_a_path(c: char) -> bool {
    c.is_alphanumeric() || "/._-~+".contains(c)
}

fn shown(path: &Path, root: &Path) -> String {
    quoted(&relative_text(path, root).unwrap_or_default())
}
