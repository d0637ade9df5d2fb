//! What a shell command writes, as far as its text and the files on disk tell. Nothing is run.
//!
//! `survey` goes through the commands with their folder and variables, `expand` turns words into arguments, and
//! `programs` knows what each program does with them.

mod arguments;
mod expand;
mod programs;
mod survey;

use std::path::Path;
use std::rc::Rc;

use indexmap::IndexSet;

use super::writes::Unjudged;
use crate::files::FileSystem;
use crate::shell::{self, Dialect, Fault};
use crate::{Error, ErrorCode, Options, Result, limits};
pub(super) use programs::find::Selection;
use survey::Survey;

/// Where a command starts.
pub(super) struct Machine<'a> {
    /// Absent when only the command's text may be used.
    pub(super) files: Option<&'a dyn FileSystem>,
    pub(super) cwd: &'a Path,
    pub(super) options: &'a Options,
}

/// One path that a command writes. It is absolute, or relative to the folder in which the command starts.
#[derive(Debug, Clone)]
pub(super) struct Write {
    pub(super) path: String,
    pub(super) reach: Reach,
}

/// What a write changes, if its path is a folder.
#[derive(Debug, Clone)]
pub(super) enum Reach {
    /// Only the path itself.
    Itself,
    /// Nothing: it makes an empty folder.
    NewFolder,
    /// All that the folder holds now.
    Contents,
    /// What a `find` selects in it.
    Found(Rc<Selection>),
    /// Whatever this other folder holds is copied into it.
    CopyOf(String),
    /// Anything in it, as when an archive is unpacked there.
    Unknown,
}

/// The writes of a command line, and what kept it from being judged whole.
pub(super) fn survey(command: &str, dialect: Dialect, machine: &Machine<'_>) -> (Vec<Write>, Vec<Unjudged>) {
    Survey::of(&shell::parse(command, dialect), dialect, machine)
}

/// The paths that a POSIX shell command is seen to write, from its text alone.
///
/// It cannot expand a glob or tell a folder from a file, and is silent on what it could not judge. A guard is better
/// served by [`Guard::writes`](super::Guard::writes) or [`shell_writes`](super::shell_writes).
///
/// ```
/// let paths = kendex_copilot::guard::shell_write_paths("cat a.txt > 'b c.txt' && rm -f d.txt")?;
/// assert_eq!(paths, ["b c.txt", "d.txt"]);
/// # Ok::<(), kendex_copilot::Error>(())
/// ```
pub fn shell_write_paths(command: &str) -> Result<Vec<String>> {
    let refusal = |why: String| Error::new(ErrorCode::LimitExceeded, format!("the command is too large: {why}"));
    let script = shell::parse(command, Dialect::Bash);
    if let Some(fault @ (Fault::TooDeep | Fault::TooLong)) = script.fault {
        return Err(refusal(fault.to_string()));
    }
    let machine = Machine { files: None, cwd: Path::new(""), options: &Options::default() };
    let (writes, unjudged) = Survey::of(&script, Dialect::Bash, &machine);
    let changes = writes.into_iter().filter(|write| !matches!(write.reach, Reach::NewFolder));
    let paths: IndexSet<_> = changes.map(|write| write.path).collect();
    if paths.len() > limits::SHELL_WRITES {
        return Err(refusal(format!("it has more than {} paths to write", limits::SHELL_WRITES)));
    }
    if unjudged.contains(&survey::too_much_work()) {
        return Err(refusal("it takes too long to follow".into()));
    }
    Ok(paths.into_iter().collect())
}
