//! Goes through a line as a shell would, keeping track of its folder and variables.

use std::collections::{HashMap, HashSet};

use super::argument::{Argument, Stream};
use super::call::Call;
use super::programs;
use super::scene::{Aftermath, Scene, Shell};
use super::survey::{Reach, Survey};
use crate::guard::unjudged::UnjudgedKind;
use crate::paths::normalize;
use crate::shell::{self, Command, RedirectionKind, Script, Separator};

pub(super) fn line(survey: &mut Survey<'_>, text: &str, start: Shell) -> Stream {
    survey.script(&shell::parse(text, start.dialect), start)
}

impl Survey<'_> {
    /// Gives what the script prints, if it is one pipeline.
    fn script(&mut self, script: &Script, start: Shell) -> Stream {
        if let Some(error) = script.error {
            self.cannot_judge(UnjudgedKind::Unreadable, format!("the command cannot be read, since {error}"));
        }
        let mut shells = HashMap::from([(0, start)]);
        let mut last: HashMap<usize, (Separator, Stream)> = HashMap::new();
        for command in &script.commands {
            let mut lineage = std::iter::successors(Some(command.shell), |index| Some(script.parent_shells[*index]));
            let nearest = lineage.find(|index| shells.contains_key(index))?;
            if nearest != command.shell {
                self.spend(shells[&nearest].variables.len());
                shells.insert(command.shell, shells[&nearest].clone());
            }
            let (before, printed) = last.remove(&command.shell).unwrap_or_default();
            let input = printed.filter(|_| before == Separator::Pipe);
            let printed = self.command(command, before, &input, shells.get_mut(&command.shell)?);
            last.insert(command.shell, (command.separator, printed));
            if !self.spend(1) {
                return None;
            }
        }
        let outer = script.commands.iter().filter(|command| command.shell == 0 && !command.in_block);
        let is_one_pipeline = outer.rev().skip(1).all(|command| command.separator == Separator::Pipe);
        last.remove(&0)?.1.filter(|_| is_one_pipeline)
    }

    fn command(&mut self, command: &Command, before: Separator, input: &Stream, shell: &mut Shell) -> Stream {
        let mut aftermath = Aftermath::default();
        let mut printed = Some(Vec::new());
        let used = shell.variables_with_several_values(command);
        let choices = used.iter().fold(1_usize, |product, (_, values)| product.saturating_mul(values.len()));
        for folder in &shell.folders {
            for choice in 0..choices {
                if !self.spend(1 + used.len() + folder.text.len() / 4) {
                    return None;
                }
                let scene = Scene { shell, folder, chosen: nth_choice(&used, choice) };
                let more = self.command_in_scene(command, &scene, input, &mut aftermath);
                printed = printed.zip(more).map(|(mut all, more)| {
                    all.extend(more);
                    all
                });
            }
        }
        let may_be_skipped = command.in_block || before == Separator::Or;
        self.settle(command, may_be_skipped, aftermath, shell);
        printed
    }

    fn command_in_scene(
        &mut self,
        command: &Command,
        scene: &Scene<'_>,
        piped: &Stream,
        aftermath: &mut Aftermath,
    ) -> Stream {
        for assignment in &command.assignments {
            for word in &assignment.values {
                let values = if assignment.is_list { self.expand(word, scene) } else { vec![self.text(word, scene)] };
                aftermath.variables.extend(values.into_iter().map(|value| (assignment.name.clone(), value)));
            }
        }
        let mut redirected = None;
        for redirection in &command.redirections {
            match redirection.kind {
                RedirectionKind::Write => {
                    for path in self.expand(&redirection.target, scene) {
                        self.write(&scene.folder.join(&scene.shell.as_path(&path)), Reach::Itself);
                    }
                }
                RedirectionKind::Text => redirected = Some(Some(vec![self.text(&redirection.target, scene)])),
                RedirectionKind::Read => {
                    let path = scene.folder.join(&self.text(&redirection.target, scene));
                    redirected = Some(self.read(&path).map(|text| vec![text]));
                }
                RedirectionKind::Descriptor => {}
            }
        }
        let words: Vec<_> = command.words.iter().flat_map(|word| self.expand(word, scene)).collect();
        let input = redirected.as_ref().unwrap_or(piped);
        let call = Call::new(&words, scene, scene.folder.clone(), input.as_deref())?;
        programs::run_in_shell(self, &call, aftermath)
    }

    /// Carries a command's `cd` and assignments over to the shell.
    fn settle(&mut self, command: &Command, may_be_skipped: bool, aftermath: Aftermath, shell: &mut Shell) {
        if !aftermath.folders.is_empty() {
            let may_fail = command.separator == Separator::Sequence
                && !aftermath.folders.iter().all(|folder| self.is_folder(folder));
            shell.earlier_folders = std::mem::replace(&mut shell.folders, aftermath.folders);
            if may_be_skipped || may_fail {
                shell.folders.extend(shell.earlier_folders.iter().cloned());
            }
            let mut seen = HashSet::new();
            shell.folders.retain(|folder| seen.insert(normalize(&folder.text)));
        }
        let mut assigned: HashMap<String, Vec<Argument>> = HashMap::new();
        for (name, value) in aftermath.variables {
            assigned.entry(shell.variable_key(&name)).or_default().push(value);
        }
        let starts_a_loop = command.assignments.iter().any(|assignment| assignment.is_list);
        for (name, mut values) in assigned {
            if let Some(earlier) = shell.variables.get(&name).filter(|_| may_be_skipped && !starts_a_loop) {
                values.extend(earlier.iter().filter(|value| self.spend_on(&value.text)).cloned());
            }
            shell.variables.insert(name, values.into());
        }
    }
}

/// The combination of values with this number, counting through all of them.
fn nth_choice<'a>(variables: &[(&'a str, &'a [Argument])], mut number: usize) -> Vec<(&'a str, &'a Argument)> {
    let choose = |(name, values): &(&'a str, &'a [Argument])| {
        let value = &values[number % values.len()];
        number /= values.len();
        (*name, value)
    };
    variables.iter().map(choose).collect()
}
