//! The files that a script says it loads or starts, and the paths that it works out only as it runs.
//!
//! `commands` reads shell lines, and `code` reads JavaScript and Python. Where either cannot tell, it says so.

mod code;
mod commands;

use std::path::{Path, PathBuf};

pub(super) use commands::{LOADING_VARIABLES, module_folders, of_command, of_line, unnamed};

use super::tasks::NamedTask;
use crate::paths::PACKAGES;
use crate::shell::{self, Dialect};

/// The endings that an import may leave out.
pub(super) const MODULE_ENDINGS: [&str; 7] = ["js", "mjs", "cjs", "ts", "mts", "cts", "py"];
/// The files that stand for their folder in an import, without their endings.
pub(super) const INDEXES: [&str; 3] = ["index", "__init__", "__main__"];
/// Stands for text that only the run decides. A glob has it already.
const ANY: &str = "*";
/// How far above a file the top of its package is looked for.
const FOLDERS_ABOVE: usize = 4;
/// For a program that finds code to run by itself.
const UNKNOWN: Load = Load::Computed(None);

/// Each path is from the script's folder or from one in which it starts.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Load {
    /// A file, whose ending may be left out.
    Named(String),
    /// Some file in or below this folder. It has none if the script does not tell even that.
    Computed(Option<String>),
    Task(NamedTask),
    /// A task in each folder that the pattern matches.
    InMembers(String, NamedTask),
    /// A path among the installed packages, which may also lie in a folder above.
    Installed(String),
    /// One more folder in which imports are looked for.
    Searched(String),
}

/// Code that a command runs, by its whole path.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Code {
    File(PathBuf),
    /// What a command in this folder loads beside the files that its words name.
    Loaded(PathBuf, Load),
}

impl Load {
    /// A variable at the start is taken for one of those folders, as in `$DIR/lib.sh`.
    fn of(path: &str) -> Self {
        let path = path.replace('\\', "/");
        let below = path.split_once('/').filter(|(first, _)| first.contains(ANY)).map(|(_, rest)| rest);
        let known = below.unwrap_or(&path);
        let Some((start, _)) = known.split_once(ANY) else { return Self::Named(known.into()) };
        Self::Computed(start.rsplit_once('/').map(|(folder, _)| folder).or(below.and(Some("."))).map(Into::into))
    }

    /// The same for a command that has entered this folder.
    fn below(self, folder: &str) -> Self {
        let moved = |path: String| if path.starts_with('/') { path } else { format!("{folder}/{path}") };
        match self {
            Self::Named(path) => Self::Named(moved(path)),
            Self::Computed(path) => Self::Computed(path.map(moved)),
            Self::Searched(path) => Self::Searched(moved(path)),
            Self::Task(task) => Self::Task(task.started_in(folder.as_ref())),
            other => other,
        }
    }

    fn searched(folder: &str) -> Option<Self> {
        if let Self::Named(folder) = Self::of(folder) { Some(Self::Searched(folder)) } else { None }
    }
}

/// TypeScript imports `a.ts` as `a.js`, and `a.mts` as `a.mjs`.
pub(super) fn without_compiled_ending(import: &str) -> &str {
    [".js", ".mjs", ".cjs"].iter().find_map(|ending| import.strip_suffix(ending)).unwrap_or(import)
}

pub(super) fn of_script(file: &Path, text: &str) -> Vec<Load> {
    let first_line = text.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
    match file.extension().and_then(|ending| ending.to_str()) {
        Some("sh" | "bash" | "zsh") => of_line(text, Dialect::Bash),
        Some("ps1" | "psm1") => of_line(text, Dialect::PowerShell),
        None if first_line.split([' ', '/']).any(shell::is_shell) => of_line(text, Dialect::Bash),
        ending if ending == Some("py") || first_line.contains("python") => code::of_python(text),
        _ => code::of_javascript(text),
    }
}

/// `text` is that of its file.
pub(super) fn of_task(task: &NamedTask, text: &str) -> Vec<Load> {
    let work = task.work(text);
    let programs = work.programs.iter().map(|program| Load::Installed(format!("{PACKAGES}/.bin/{program}")));
    let in_members = work.in_members.into_iter().map(|(pattern, task)| Load::InMembers(pattern, task));
    work.lines
        .iter()
        .flat_map(|line| of_line(line, Dialect::Bash))
        .chain(programs)
        .chain(in_members)
        .chain(work.has_gap.then_some(UNKNOWN))
        .collect()
}

/// The folders from which a file in `folder` may name another: its own, those above it in the project, and `src`.
pub(super) fn starts(folder: &Path, root: &Path) -> Vec<PathBuf> {
    let above = folder.ancestors().skip(1).take_while(|above| above.starts_with(root) && *above != root);
    [folder]
        .into_iter()
        .chain(above.take(FOLDERS_ABOVE))
        .chain([root])
        .map(Path::to_owned)
        .chain([root.join("src")])
        .collect()
}
