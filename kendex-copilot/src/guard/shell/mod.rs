//! What a shell command writes, as far as its text and the files on disk tell. Nothing is run.
//!
//! `walk` goes through the commands with their folder and variables, `expand` turns words into arguments, `programs`
//! knows what each program does with them, and `survey` keeps what they find.

mod argument;
mod call;
mod expand;
mod programs;
mod scene;
mod selection;
mod survey;
mod tree_change;
mod walk;

use super::command::ShellCommand;
use super::protected::Protected;
use super::unjudged::Unjudged;
use crate::shell::Dialect;
use scene::Shell;
pub(super) use selection::Selection;
use survey::Survey;
pub(super) use survey::{Reach, Write};

/// The writes of a command line, what kept it from being judged whole, and its commands.
pub(super) fn survey(
    command: &str,
    dialect: Dialect,
    machine: &Protected<'_>,
) -> (Vec<Write>, Vec<Unjudged>, Vec<ShellCommand>) {
    let mut survey = Survey::new(machine, walk::line, programs::run);
    let (earlier_folders, variables) = Default::default();
    walk::line(&mut survey, command, Shell { dialect, folders: vec![Default::default()], earlier_folders, variables });
    survey.finish()
}
