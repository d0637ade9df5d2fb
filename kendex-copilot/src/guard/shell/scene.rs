//! What a shell holds at one point of a line.

use std::collections::HashMap;
use std::rc::Rc;

use indexmap::IndexMap;

use super::argument::Argument;
use crate::shell::{Command, Dialect, Part};

/// What a shell may hold at one point. After a branch or in a loop there are several possibilities.
#[derive(Clone)]
pub(super) struct Shell {
    pub(super) dialect: Dialect,
    /// The empty text is the folder in which the line starts.
    pub(super) folders: Vec<Argument>,
    /// Where `cd -` and `popd` lead.
    pub(super) earlier_folders: Vec<Argument>,
    pub(super) variables: HashMap<String, Rc<[Argument]>>,
}

/// One of a shell's possibilities: one folder, and one value for each variable that a command uses.
pub(super) struct Scene<'a> {
    pub(super) shell: &'a Shell,
    pub(super) folder: &'a Argument,
    pub(super) chosen: Vec<(&'a str, &'a Argument)>,
}

/// What a command leaves for the commands after it, over all scenes.
#[derive(Default)]
pub(super) struct Aftermath {
    pub(super) folders: Vec<Argument>,
    pub(super) variables: Vec<(String, Argument)>,
}

impl Shell {
    /// PowerShell's names have no letter case.
    pub(super) fn variable_key(&self, name: &str) -> String {
        if self.dialect == Dialect::PowerShell { name.to_ascii_uppercase() } else { name.into() }
    }

    /// PowerShell takes `\` for a separator on every system.
    pub(super) fn as_path(&self, path: &Argument) -> Argument {
        match self.dialect {
            Dialect::PowerShell => Argument { text: path.text.replace('\\', "/"), ..path.clone() },
            Dialect::Bash => path.clone(),
        }
    }

    pub(super) fn variables_with_several_values(&self, command: &Command) -> Vec<(&str, &[Argument])> {
        let assigned = command.assignments.iter().flat_map(|assignment| &assignment.values);
        let redirected = command.redirections.iter().map(|redirection| &redirection.target);
        let parts = command.words.iter().chain(assigned).chain(redirected).flat_map(|word| &word.parts);
        let used = parts.filter_map(|part| match part {
            Part::Variable { name, .. } => self.variables.get_key_value(&self.variable_key(name)),
            Part::Computed(text) => self.variables.get_key_value(trimming(text)?.0),
            // As in `$(basename "$f")`, whose line must see each value in turn.
            Part::Output(line) => {
                let name =
                    line.split_once('$')?.1.trim_start_matches('{').split(|letter: char| !is_in_name(letter)).next()?;
                self.variables.get_key_value(&self.variable_key(name))
            }
            _ => None,
        });
        let several = used.filter(|(_, values)| values.len() > 1).map(|(name, values)| (name.as_str(), &**values));
        several.collect::<IndexMap<_, _>>().into_iter().collect()
    }
}

impl Scene<'_> {
    /// A shell that starts in this scene.
    pub(super) fn child_shell(&self) -> Shell {
        let mut shell = Shell { folders: vec![self.folder.clone()], ..self.shell.clone() };
        shell.variables.extend(self.chosen.iter().map(|(name, value)| ((*name).into(), [(*value).clone()].into())));
        shell
    }
}

/// The variable of `${name%pattern}` or `${name#pattern}`, and the rest from its `%` or `#` on.
pub(super) fn trimming(written: &str) -> Option<(&str, &str)> {
    let inside = written.strip_prefix("${")?.strip_suffix('}')?;
    let (name, operation) = inside.split_at(inside.find(['%', '#'])?);
    let is_plain = !name.is_empty() && name.chars().all(is_in_name) && !operation.contains(['$', '`', '"', '\'', '(']);
    is_plain.then_some((name, operation))
}

fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}
