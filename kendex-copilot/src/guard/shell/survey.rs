//! Goes through a script as a shell would, keeping track of its folder and variables, and notes every write.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;

use indexmap::IndexSet;

use super::arguments::{Argument, Certainty};
use super::programs::{self, Call};
use super::{Machine, Reach, Write};
use crate::diagnostic::quoted;
use crate::files::FileKind;
use crate::guard::writes::{Unjudged, UnjudgedKind};
use crate::limits;
use crate::paths::normalize;
use crate::shell::{self, Command, Dialect, RedirectionKind, Script, Separator};

/// The lines that a command prints, or the items that it passes on. None if they are not known.
pub(super) type Stream = Option<Vec<Argument>>;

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

pub(super) struct Survey<'a> {
    pub(super) machine: &'a Machine<'a>,
    writes: Vec<Write>,
    unjudged: IndexSet<Unjudged>,
    /// Folders that an earlier command of the line makes.
    new_folders: HashSet<PathBuf>,
    /// Links that an earlier command makes, with where each leads.
    new_links: HashMap<PathBuf, PathBuf>,
    steps: usize,
    depth: usize,
}

pub(super) fn too_much_work() -> Unjudged {
    Unjudged::new(UnjudgedKind::Unreadable, "the command does too much to be followed to its end")
}

impl<'a> Survey<'a> {
    pub(super) fn of(script: &Script, dialect: Dialect, machine: &'a Machine<'a>) -> (Vec<Write>, Vec<Unjudged>) {
        let mut survey = Self {
            machine,
            writes: Vec::new(),
            unjudged: IndexSet::new(),
            new_folders: HashSet::new(),
            new_links: HashMap::new(),
            steps: 0,
            depth: 0,
        };
        let folders = vec![Argument::default()];
        survey.script(script, Shell { dialect, folders, earlier_folders: Vec::new(), variables: HashMap::new() });
        if !survey.spend(0) {
            survey.unjudged.insert(too_much_work());
        }
        (survey.writes, survey.unjudged.into_iter().collect())
    }

    /// Counts work, and says whether there is room for more. A guard that runs out of time lets the call through.
    pub(super) fn spend(&mut self, steps: usize) -> bool {
        self.steps = self.steps.saturating_add(steps);
        self.steps <= limits::SHELL_STEPS
    }

    /// Counts the work of copying or reading a text.
    pub(super) fn spend_on(&mut self, text: &str) -> bool {
        self.spend(1 + text.len() / 64)
    }

    /// Runs `inner` one level deeper. Every recursion passes here, which bounds the stack.
    pub(super) fn nested(&mut self, inner: impl FnOnce(&mut Self) -> Stream) -> Stream {
        if self.depth == limits::SHELL_NESTING {
            self.spend(usize::MAX);
        }
        if !self.spend(1) {
            return None;
        }
        self.depth += 1;
        let printed = inner(self);
        self.depth -= 1;
        printed
    }

    /// Follows a command line that another command runs, as `bash -c` does.
    pub(super) fn line(&mut self, text: &str, start: Shell) -> Stream {
        self.spend(text.len() / 8 + start.variables.len());
        self.nested(|survey| survey.script(&shell::parse(text, start.dialect), start))
    }

    /// What the line of a `$(…)` prints. Its writes were noted with the script that holds it.
    pub(super) fn output_of(&mut self, text: &str, scene: &Scene<'_>) -> Stream {
        let (writes, unjudged) = (self.writes.len(), self.unjudged.len());
        let printed = self.line(text, scene.child_shell());
        self.writes.truncate(writes);
        self.unjudged.truncate(unjudged);
        printed
    }

    /// Gives what the script prints, if it is one pipeline.
    fn script(&mut self, script: &Script, start: Shell) -> Stream {
        if let Some(fault) = script.fault {
            self.cannot_judge(UnjudgedKind::Unreadable, format!("the command cannot be read, since {fault}"));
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
                && self.machine.files.is_some()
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

    /// Notes a write to a path that is taken from the line's own folder.
    pub(super) fn write(&mut self, path: &Argument, reach: Reach) {
        const STEPS_TO_JUDGE_A_PATH: usize = 100;
        if path.text.is_empty() || !self.spend(STEPS_TO_JUDGE_A_PATH) {
            return;
        }
        let reach = match &path.certainty {
            Certainty::Known => reach,
            Certainty::Found(selection) => Reach::Found(selection.clone()),
            Certainty::SomewhereBelow => Reach::Unknown,
            Certainty::Unknown => {
                let message = format!("the path {} is known only when the command runs", quoted(&path.text));
                self.cannot_judge(UnjudgedKind::UnknownPath, message);
                Reach::Itself
            }
        };
        let absolute = self.absolute(path);
        if matches!(reach, Reach::NewFolder) {
            self.new_folders.extend(absolute.ancestors().take(limits::NESTING).map(Into::into));
        }
        self.writes.push(Write { path: path.text.clone(), reach: reach.clone() });
        let through_link = absolute
            .ancestors()
            .take(limits::NESTING)
            .find_map(|link| Some(self.new_links.get(link)?.join(absolute.strip_prefix(link).ok()?)));
        self.writes.extend(through_link.map(|real| Write { path: normalize(real).to_string_lossy().into(), reach }));
    }

    pub(super) fn note_link(&mut self, link: &Argument, target: &Argument) {
        let link = self.absolute(link);
        let target = normalize(link.parent().unwrap_or(&link).join(&target.text));
        // A later call could create the target through the link, and a link to nothing cannot be followed then.
        if self.machine.files.is_some_and(|files| files.kind(&target).is_err()) {
            self.write(&Argument::known(target.to_string_lossy()), Reach::Itself);
        }
        self.new_links.insert(link, target);
    }

    pub(super) fn cannot_judge(&mut self, kind: UnjudgedKind, message: String) {
        if self.spend(10) {
            self.unjudged.insert(Unjudged::new(kind, message));
        }
    }

    pub(super) fn absolute(&self, path: &Argument) -> PathBuf {
        normalize(self.machine.cwd.join(&path.text))
    }

    pub(super) fn is_folder(&mut self, path: &Argument) -> bool {
        let absolute = self.absolute(path);
        let is_on_disk = |files: &dyn crate::files::FileSystem| files.kind(&absolute).ok() == Some(FileKind::Directory);
        self.spend(5) && (self.new_folders.contains(&absolute) || self.machine.files.is_some_and(is_on_disk))
    }

    /// The text of a file that a command takes its orders from, such as a patch.
    pub(super) fn read(&mut self, path: &Argument) -> Option<Argument> {
        let absolute = self.absolute(path);
        let is_rewritten = self.writes.iter().any(|write| write.path == path.text);
        if !path.is_known() || is_rewritten || !self.spend(20 + self.writes.len() / 16) {
            return None;
        }
        let bytes = self.machine.files?.read(&absolute, limits::DEFINITION_BYTES).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        self.spend_on(&text).then(|| Argument::known(text))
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
