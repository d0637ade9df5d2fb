//! The writes that a command line has been seen to make so far, and the work that it took to see them.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;

use indexmap::IndexSet;

use super::argument::{Argument, Certainty, Stream};
use super::call::Call;
use super::scene::{Scene, Shell};
use super::selection::Selection;
use super::tree_change::Checkouts;
use crate::diagnostic::quoted;
use crate::files::FileKind;
use crate::guard::command::ShellCommand;
use crate::guard::protected::Protected;
use crate::guard::unjudged::{Unjudged, UnjudgedKind};
use crate::limits;
use crate::paths::normalize;
use crate::shell::Dialect;

/// One path that a command writes. It is absolute, or relative to the folder in which the command starts.
#[derive(Debug, Clone)]
pub(in crate::guard) struct Write {
    pub(in crate::guard) path: String,
    pub(in crate::guard) reach: Reach,
}

/// What a write changes, if its path is a folder.
#[derive(Debug, Clone)]
pub(in crate::guard) enum Reach {
    /// Only the path itself.
    Itself,
    /// Nothing: it makes an empty folder.
    NewFolder,
    /// All that the folder holds now.
    Contents,
    /// Files in it that are known to be none of Copilot's configuration.
    AroundConfig,
    /// What a `find` selects in it.
    Found(Rc<Selection>),
    /// Whatever this other folder holds is copied into it.
    CopyOf(String),
    /// Anything in it, as when an archive is unpacked there.
    Unknown,
}

/// Lines hold programs, and programs run lines. So the files that know each hand the way back in through these.
type FollowLine = fn(&mut Survey<'_>, &str, Shell) -> Stream;
type FollowCall = fn(&mut Survey<'_>, &Call<'_>) -> Stream;

pub(super) struct Survey<'a> {
    pub(super) machine: &'a Protected<'a>,
    follow_line: FollowLine,
    follow_call: FollowCall,
    writes: Vec<Write>,
    unjudged: IndexSet<Unjudged>,
    pub(super) commands: IndexSet<ShellCommand>,
    pub(super) checkouts: Checkouts<'a>,
    /// Folders that an earlier command of the line makes.
    new_folders: HashSet<PathBuf>,
    /// Links that an earlier command makes, with where each leads.
    new_links: HashMap<PathBuf, PathBuf>,
    steps: usize,
    depth: usize,
}

impl<'a> Survey<'a> {
    pub(super) fn new(machine: &'a Protected<'a>, follow_line: FollowLine, follow_call: FollowCall) -> Self {
        let (writes, unjudged, commands, checkouts, new_folders, new_links) = Default::default();
        Self {
            machine,
            follow_line,
            follow_call,
            writes,
            unjudged,
            commands,
            checkouts,
            new_folders,
            new_links,
            steps: 0,
            depth: 0,
        }
    }

    pub(super) fn finish(mut self) -> (Vec<Write>, Vec<Unjudged>, Vec<ShellCommand>) {
        if !self.spend(0) {
            let message = "the command does too much to be followed to its end";
            self.unjudged.insert(Unjudged::new(UnjudgedKind::Unreadable, message));
        }
        (self.writes, self.unjudged.into_iter().collect(), self.commands.into_iter().collect())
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
        self.nested(|survey| (survey.follow_line)(survey, text, start))
    }

    /// What the line of a `$(…)` prints. Its writes were noted with the script that holds it.
    pub(super) fn output_of(&mut self, text: &str, scene: &Scene<'_>) -> Stream {
        let (writes, unjudged) = (self.writes.len(), self.unjudged.len());
        let printed = self.line(text, scene.child_shell());
        self.writes.truncate(writes);
        self.unjudged.truncate(unjudged);
        printed
    }

    /// Notes a write to a path that is taken from the line's own folder.
    pub(super) fn write(&mut self, path: &Argument, reach: Reach) {
        const STEPS_TO_JUDGE_A_PATH: usize = 100;
        if path.text.is_empty() || !self.spend(STEPS_TO_JUDGE_A_PATH) {
            return;
        }
        let reach = match &path.certainty {
            Certainty::Known => reach,
            Certainty::Found(_) if matches!(reach, Reach::AroundConfig) => reach,
            // Each may mean reading all of the configuration.
            Certainty::Found(selection) if selection.needed_text.is_some() && !self.spend(limits::SHELL_STEPS / 20) => {
                return;
            }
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
        if self.machine.files().kind(&target).is_err() {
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
        let (absolute, files) = (self.absolute(path), self.machine.files());
        self.spend(5)
            && (self.new_folders.contains(&absolute) || files.kind(&absolute).ok() == Some(FileKind::Directory))
    }

    /// The text of a file that a command takes its orders from, such as a patch.
    pub(super) fn read(&mut self, path: &Argument) -> Option<Argument> {
        let absolute = self.absolute(path);
        let is_rewritten = self.writes.iter().any(|write| write.path == path.text);
        if !path.is_known() || is_rewritten || !self.spend(20 + self.writes.len() / 16) {
            return None;
        }
        let bytes = self.machine.files().read(&absolute, limits::DEFINITION_BYTES).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        self.spend_on(&text).then(|| Argument::known(text))
    }

    /// Notes a write to each of these arguments of a call.
    pub(super) fn write_all<'b>(
        &mut self,
        call: &Call<'_>,
        paths: impl IntoIterator<Item = &'b Argument>,
        reach: &Reach,
    ) {
        // A dash stands for standard output.
        for path in paths.into_iter().filter(|path| !matches!(path.text.as_str(), "" | "-")) {
            self.write(&call.path(path), reach.clone());
        }
    }

    /// Follows the command that these words make, which `call` starts.
    pub(super) fn run_words(&mut self, call: &Call<'_>, words: &[Argument]) -> Stream {
        let inner = Call::new(words, call.scene, call.folder.clone(), call.input)?;
        self.nested(|survey| (survey.follow_call)(survey, &inner))
    }

    /// Follows a command line that `call` hands to a shell, with the values of `$0`, `$1` and so on.
    pub(super) fn run_line(
        &mut self,
        call: &Call<'_>,
        line: &Argument,
        dialect: Dialect,
        parameters: &[Argument],
    ) -> Stream {
        let mut shell = call.scene.child_shell();
        (shell.dialect, shell.folders) = (dialect, vec![call.folder.clone()]);
        for (index, parameter) in parameters.iter().enumerate().take(10) {
            shell.variables.insert(index.to_string(), [parameter.clone()].into());
        }
        if parameters.len() > 1 {
            shell.variables.insert("@".into(), parameters[1..].into());
        }
        if !line.is_known() {
            let message = format!("part of what {} runs is known only when the command runs", quoted(&call.name));
            self.cannot_judge(UnjudgedKind::UnknownCommand, message);
        }
        self.line(&line.text, shell)
    }

    pub(super) fn runs_unseen_code(&mut self, call: &Call<'_>) {
        let message = format!("what {} writes does not show in the command", quoted(&call.program.text));
        self.cannot_judge(UnjudgedKind::Program, message);
    }

    pub(super) fn runs_its_input(&mut self, call: &Call<'_>) {
        let message = format!("{} runs its input, which is known only when the command runs", quoted(&call.name));
        self.cannot_judge(UnjudgedKind::UnknownCommand, message);
    }
}
