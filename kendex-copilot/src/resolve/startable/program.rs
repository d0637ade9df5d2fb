//! What keeps one program, or the script that it is given, from starting.

use std::path::{Path, PathBuf};

use super::built::is_plainly_built;
use super::edit::PlannedEdit;
use super::{Obstacle, Start, Token, line};
use crate::Platform;
use crate::diagnostic::quoted;
use crate::files::FileKind;
use crate::model::literals::is_variable;
use crate::paths::{has_drive, normalize};
use crate::resolve::Context;
use crate::resolve::reader::Reader;
use crate::shell::{Run, Task, script_ending};

/// What bash runs without looking for a file.
const BUILTINS: &str = ". : [ [[ alias break builtin cd command continue declare echo eval exec exit export false \
    getopts hash kill let local mapfile popd printf pushd pwd read readarray readonly return set shift shopt source \
    test trap true type typeset ulimit umask unset wait";
const WINDOWS_ENDINGS: [&str; 6] = ["", ".exe", ".cmd", ".bat", ".com", ".ps1"];

pub(super) struct Examiner<'a, 'r> {
    pub(super) context: &'a Context<'a>,
    pub(super) reader: &'a mut Reader<'r>,
    pub(super) start: &'a Start,
}

impl<'a> Examiner<'a, '_> {
    pub(super) fn command(&mut self, words: &[Token]) -> Option<Obstacle> {
        let (first, run) = (words.first()?, Run::of(words));
        // A fault in the checkout comes first, since it is a fault on every machine.
        (self.unexpanded(first))
            .or_else(|| self.behind_wrappers(&run, run.words.len() < words.len()))
            .or_else(|| self.program(first))
    }

    /// The script, and the real program if that `is_wrapped`.
    fn behind_wrappers(&mut self, run: &Run<'_, Token>, is_wrapped: bool) -> Option<Obstacle> {
        let program = run.words.first().filter(|_| run.is_sure)?;
        let mut start = Start { folder: line::entered(&self.start.folder, &run.folders)?, ..self.start.clone() };
        if is_wrapped {
            // A wrapper runs a script that has no `#!` line as a shell does.
            (start.through_shell, start.gets_run_bit) = (true, false);
            start.search_path.take_if(|_| run.is_found_by_wrapper || run.variables.contains(&"PATH"));
        }
        let mut inner = Examiner { context: self.context, reader: self.reader, start: &start };
        let is_for_shell = matches!(run.task, Some(Task::Script { is_for_shell: true, .. }));
        let script = run.script_file().filter(|script| is_for_shell || script_ending(&script.written).is_some());
        let in_script = inner.unexpanded(program).or_else(|| inner.unexpanded(script?));
        let in_script = in_script.or_else(|| inner.script(script?, is_for_shell)).or_else(|| inner.modules(run));
        in_script.or_else(|| match run.task {
            _ if !is_wrapped => None,
            None if run.is_found_by_wrapper => inner.script(run.program_file()?, false),
            Some(_) if run.is_found_by_wrapper || program.written == "-c" => None,
            _ => inner.program(program),
        })
    }

    /// A folder to start in, which is taken from the start's own folder.
    pub(super) fn folder(&mut self, what: &str, folder: &Token) -> Option<Obstacle> {
        // VS Code's name for the folder that `.` is here.
        let obstacle =
            self.unexpanded(folder).map(|obstacle| match folder.written.strip_prefix("${workspaceFolder}") {
                Some(rest) => {
                    Obstacle { fix: format!("Write the relative path {}.", quoted(&format!(".{rest}"))), ..obstacle }
                }
                None => obstacle,
            });
        obstacle.or_else(|| {
            let path = self.judged_path(folder.value.as_deref()?)?;
            let cause = format!("{what} {} is not a folder", quoted(&folder.written));
            let fix = format!("Correct it. It is relative to {}.", self.start.folder.display());
            let plugin = self.start.mistaken_folders.iter().find(|one| one.prefix == Some("${PLUGIN_ROOT}/"));
            let is_in_plugin = plugin.is_some_and(|plugin| self.reader.is_folder(&plugin.path.join(&folder.written)));
            let fix =
                if is_in_plugin { "It lies in the plugin, so start it with `${PLUGIN_ROOT}/`.".into() } else { fix };
            match self.reader.is_folder(&path) {
                true => self.left_out_of_clone(folder, &path, true),
                false => Some(Obstacle { awaits_build: self.awaits_build(&path, true), ..Obstacle::new(cause, fix) }),
            }
        })
    }

    fn unexpanded(&mut self, token: &Token) -> Option<Obstacle> {
        let variable = token.unexpanded.as_deref()?;
        let exists_anyway = token.value.as_ref().is_some_and(|text| self.reader.exists(&self.start.folder.join(text)));
        let within = if token.written == variable { String::new() } else { format!(" in {}", shown(token)) };
        let cause = format!("{}{within} is not expanded here", quoted(variable));
        if exists_anyway {
            return None;
        }
        Some(match self.start.home_variable.filter(|_| variable == "~") {
            Some(home) => {
                let edit =
                    token.place.clone().map(|place| PlannedEdit::WordStart { place, old: "~".into(), new: home });
                Obstacle::new(cause, format!("Write `{home}` in its place.")).with_edit(edit)
            }
            None => self.with_right_start(token, &cause).unwrap_or_else(|| {
                Obstacle::new(cause, format!("Give the path in full, or relative to {}.", self.start.folder.display()))
            }),
        })
    }

    fn is_windows(&self) -> bool {
        self.context.options.platform == Platform::Windows
    }

    fn program(&mut self, program: &Token) -> Option<Obstacle> {
        if let Some(obstacle) = self.for_another_reader(program) {
            return Some(obstacle);
        }
        let text = program.value.as_deref()?;
        if text.contains(['/', '\\']) {
            let Some(path) = self.judged_path(text) else { return self.out_of_project(program) };
            return match self.runnable_file(&path) {
                Some(file) => self
                    .left_out_of_clone(program, &file, false)
                    .or_else(|| self.first_line(program, &file))
                    .or_else(|| self.hidden_by_sandbox(&shown(program), &file)),
                None if self.reader.is_folder(&path) => {
                    Some(Obstacle::new(format!("{} is a folder", shown(program)), "Name the program in it."))
                }
                None => Some(self.arguments_in_name(program).unwrap_or_else(|| self.missing(program, &path))),
            };
        }
        if self.start.through_shell && BUILTINS.split_ascii_whitespace().any(|builtin| builtin == text) {
            return None;
        }
        match self.is_on_search_path(text) {
            Some(true) => None,
            is_found => self.arguments_in_name(program).or_else(|| self.needs_a_dot(program)).or_else(|| {
                let cause = format!("the program {} is not on the PATH", shown(program));
                is_found.map(|_| Obstacle::new(cause, "Install it, or give its whole path."))
            }),
        }
    }

    pub(super) fn script(&mut self, script: &Token, is_for_shell: bool) -> Option<Obstacle> {
        let text = script.value.as_deref()?;
        let Some(path) = self.judged_path(text) else { return self.out_of_project(script) };
        if !self.reader.exists(&path) {
            // Bash looks for a script without a slash on the PATH too.
            let is_elsewhere = is_for_shell && !text.contains('/') && self.is_on_search_path(text) == Some(true);
            return (!is_elsewhere).then(|| self.missing(script, &path));
        }
        if let Some(obstacle) =
            self.left_out_of_clone(script, &path, false).or_else(|| self.hidden_by_sandbox(&shown(script), &path))
        {
            return Some(obstacle);
        }
        let reads_lines = is_for_shell && !self.is_windows();
        (reads_lines && breaks_on_crlf(&self.reader.start_of(&path)?)).then(|| has_crlf(script, &path))
    }

    /// The path, unless it lies on a part of the machine that the options do not describe.
    pub(super) fn judged_path(&self, text: &str) -> Option<PathBuf> {
        let options = &self.context.options;
        let path = normalize(self.start.folder.join(text));
        let is_own = [&self.start.own_folder, &self.context.places.hook_root].iter().any(|own| path.starts_with(own));
        let is_this_system = options.platform == Platform::default() && !options.in_memory;
        let knows_machine = is_this_system && (options.home.is_some() || options.variable("PATH").is_some());
        let is_known = match (has_drive(text), self.is_windows()) {
            // Only Windows has drives, whichever system runs this check.
            (true, false) => true,
            (true, true) if !is_this_system => false,
            _ => is_own || knows_machine,
        };
        is_known.then_some(path)
    }

    fn runnable_file(&mut self, path: &Path) -> Option<PathBuf> {
        let endings = if self.is_windows() { &WINDOWS_ENDINGS[..] } else { &[""] };
        let mut candidates = endings.iter().map(|ending| PathBuf::from(format!("{}{ending}", path.display())));
        candidates.find(|file| self.reader.kind(file).is_some_and(|kind| kind != FileKind::Directory))
    }

    /// None if it is not known, or belongs to another machine than these files.
    fn search_path(&self) -> Option<&'a str> {
        let options = &self.context.options;
        self.start.search_path.as_deref().filter(|_| !options.in_memory && options.platform == Platform::default())
    }

    fn is_on_search_path(&mut self, name: &str) -> Option<bool> {
        let search_path = self.search_path()?;
        let endings = if self.is_windows() { &WINDOWS_ENDINGS[..] } else { &[""] };
        let mut folders = std::env::split_paths(search_path).take(crate::limits::SEARCHED_FOLDERS);
        Some(folders.any(|folder| {
            let folder = self.start.folder.join(folder);
            endings.iter().any(|ending| self.reader.is_installed(&folder.join(format!("{name}{ending}"))))
        }))
    }

    /// A program's name with something in it that only a shell, or only a person, would understand.
    fn for_another_reader(&self, program: &Token) -> Option<Obstacle> {
        let sets_variable = program.written.split_once('=').is_some_and(|(name, _)| is_variable(name));
        if sets_variable && !self.start.through_shell {
            let cause = format!("{} is taken for the program, since no shell reads it", shown(program));
            return Some(Obstacle::new(cause, "Set the variable under `env`, and name only the program here."));
        }
        program.written.starts_with(['“', '”', '‘']).then(|| {
            Obstacle::new(
                format!("{} starts with a typographic quote", shown(program)),
                "Use straight quotes, or none.",
            )
        })
    }

    /// Without a shell, `command` is one name however many spaces it has.
    fn arguments_in_name(&mut self, program: &Token) -> Option<Obstacle> {
        let (first, _) = program.value.as_deref()?.split_once(' ')?;
        let is_program = (!first.contains(['/', '\\']) && !self.start.through_shell)
            || self.runnable_file(&self.start.folder.join(first)).is_some();
        is_program.then(|| {
            let cause = format!("the arguments after {} are taken as part of the program's name", shown(program));
            match self.start.through_shell {
                true => Obstacle::new(cause, "Remove the quotes around the whole command."),
                false => Obstacle::new(cause, "Move the arguments to `args`.").with_edit(PlannedEdit::Arguments),
            }
        })
    }

    fn needs_a_dot(&mut self, program: &Token) -> Option<Obstacle> {
        let name = program.value.as_deref().filter(|name| script_ending(name).is_some() && !self.is_windows())?;
        self.reader.exists(&self.start.folder.join(name)).then(|| {
            let cause = format!("{} has no `/`, and so is not looked for in the working folder", shown(program));
            Obstacle::new(cause, format!("Write {}.", quoted(&format!("./{}", program.written))))
                .with_edit(PlannedEdit::prefix(program.place.clone(), "./"))
        })
    }

    fn missing(&mut self, token: &Token, path: &Path) -> Obstacle {
        let name = if self.start.through_shell { quoted(&token.written) } else { shown(token) };
        let text = token.value.as_deref().unwrap_or_default();
        if has_drive(text) && !self.is_windows() {
            let fix =
                "Give its path from the project's root. If everyone works on Windows, check with `--platform windows`.";
            return Obstacle::new(format!("{name} lies on a drive of Windows"), fix);
        }
        if text.contains('\\') && !self.is_windows() {
            return Obstacle::new(format!("{name} has `\\`, which is no separator on this system"), "Use `/`.");
        }
        let is_relative = Path::new(text).is_relative();
        let mut mistaken = self.start.mistaken_folders.iter().filter(|_| is_relative);
        if let Some(meant) = mistaken.find(|folder| self.reader.exists(&normalize(folder.path.join(text)))) {
            let cause = format!("{name} is looked for in {}, but lies {}", self.start.folder.display(), meant.name);
            let edit = meant.prefix.and_then(|prefix| PlannedEdit::prefix(token.place.clone(), prefix));
            return Obstacle::new(cause, &meant.fix).with_edit(edit);
        }
        if self.awaits_build(path, false) {
            let cause = format!("{name} does not exist yet, and git ignores it");
            return Obstacle { awaits_build: true, ..Obstacle::new(cause, "Build or install the project first.") };
        }
        if self.is_in_empty_submodule(path) {
            let cause = format!("{name} lies in a submodule that is not checked out");
            return Obstacle { awaits_build: true, ..Obstacle::new(cause, "Run `git submodule update --init`.") };
        }
        if let Some(obstacle) = self.with_right_start(token, &format!("{name} does not exist")) {
            return obstacle;
        }
        let origin = format!(" It is relative to {}.", self.start.folder.display());
        Obstacle::new(
            format!("{name} does not exist"),
            format!("Correct the path, or add the file.{}", if is_relative { origin.as_str() } else { "" }),
        )
    }

    fn is_in_empty_submodule(&mut self, path: &Path) -> bool {
        let Some(root) = &self.context.places.roots.git_root else { return false };
        let mut folders = path.ancestors().take_while(|folder| folder.starts_with(root) && folder != root);
        folders.any(|folder| self.reader.repository(root).is_submodule(folder) && self.reader.list(folder).is_empty())
    }

    /// Whether git would not take this missing path, and a build or an install makes it, as with `dist` or `.venv`.
    fn awaits_build(&mut self, path: &Path, is_folder: bool) -> bool {
        let top =
            [&self.context.places.hook_root, &self.start.own_folder].into_iter().find(|top| path.starts_with(top));
        top.is_some_and(|top| {
            self.reader.is_excluded_by_git(top, path, is_folder) && is_plainly_built(self.reader, top, path)
        })
    }

    /// What is wrong for a teammate with a path that exists here.
    fn left_out_of_clone(&mut self, token: &Token, path: &Path, is_folder: bool) -> Option<Obstacle> {
        if !self.context.options.is_for_a_team {
            return None;
        }
        let real = self.reader.real(path)?;
        let root = self.reader.checkout_that_ignores(&real, is_folder)?;
        (!is_plainly_built(self.reader, &root, &real)).then(|| {
            let cause = format!("git ignores {}, which a clone therefore lacks", shown(token));
            Obstacle::new(cause, "Commit it with `git add --force`, or take it out of `.gitignore`.")
        })
    }

    /// What the system makes of the file when it is started by its own name.
    fn first_line(&mut self, program: &Token, file: &Path) -> Option<Obstacle> {
        if self.is_windows() {
            return None;
        }
        let name = quoted(&program.written);
        if !self.start.gets_run_bit && self.reader.is_executable(file) == Some(false) {
            let fix = "Run `chmod +x` on it, and in a checkout `git update-index --chmod=+x` too.";
            return Some(Obstacle::new(format!("{name} is not executable"), fix));
        }
        let start = self.reader.start_of(file)?;
        let Some(after_mark) = start.strip_prefix(b"#!") else {
            return self.without_interpreter(program, file, &start);
        };
        let line = String::from_utf8_lossy(after_mark.split(|byte| *byte == b'\n').next()?);
        if line.ends_with('\r') {
            return Some(has_crlf(program, file));
        }
        let mut words = line.split_ascii_whitespace();
        let (interpreter, argument) = (words.next()?, words.next());
        // Whether an interpreter is installed is a question about the machine, like the search path.
        self.search_path()?;
        let absent = match argument
            .filter(|argument| interpreter.ends_with("/env") && !argument.starts_with('-') && !argument.contains('='))
        {
            _ if !self.reader.is_installed(&self.start.folder.join(interpreter)) => interpreter,
            Some(named) if !named.contains('/') && !self.is_on_search_path(named)? => named,
            _ => return None,
        };
        let cause = format!("the first line of {name} names {}, which is not installed", quoted(absent));
        Some(Obstacle::new(cause, "Install it, or correct the `#!` line."))
    }

    fn without_interpreter(&self, program: &Token, file: &Path, start: &[u8]) -> Option<Obstacle> {
        let is_binary = start.contains(&0);
        let is_shell_script = script_ending(&program.written).is_none_or(|ending| ending == "sh" || ending == "bash");
        let name = quoted(&program.written);
        if is_binary {
            None
        } else if self.start.through_shell && is_shell_script {
            breaks_on_crlf(start).then(|| has_crlf(program, file))
        } else if start.starts_with("\u{feff}#!".as_bytes()) {
            let cause = format!("{name} has a byte order mark before its `#!`");
            Some(
                Obstacle::new(cause, "Save it as UTF-8 without one.")
                    .with_edit(PlannedEdit::ByteOrderMark(file.into())),
            )
        } else {
            let fix = "Start the file with a line such as `#!/usr/bin/env bash` that names its interpreter.";
            Some(Obstacle::new(format!("{name} has no `#!` line"), fix))
        }
    }
}

/// A program's name without any arguments in it, or the value of a `NAME=value`. Either may be secret.
fn shown(program: &Token) -> String {
    let first_word = program.written.split_ascii_whitespace().next().unwrap_or_default();
    quoted(first_word.split_inclusive('=').next().unwrap_or_default())
}

fn has_crlf(script: &Token, file: &Path) -> Obstacle {
    let fix = "Save it with LF line ends, and keep them with a line such as `*.sh text eol=lf` in `.gitattributes`.";
    Obstacle::new(format!("{} has CRLF line ends", quoted(&script.written)), fix)
        .with_edit(PlannedEdit::LineEnds(file.into()))
}

/// A shell takes the CR for a letter. That does no harm at the end of an `echo`, but it spoils a keyword or a number.
fn breaks_on_crlf(script: &[u8]) -> bool {
    let text = String::from_utf8_lossy(script);
    let mut lines = text.split('\n').filter_map(|line| line.strip_suffix('\r')).map(str::trim);
    lines.any(|line| {
        let first_word = line.split(' ').next().unwrap_or_default();
        ["", "set", "exit", "cd", "fi", "done", "esac", "}"].contains(&first_word)
    })
}
