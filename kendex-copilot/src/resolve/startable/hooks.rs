//! How Copilot starts a command hook (tests/live/test_startable.py).

use std::path::{Path, PathBuf};

use super::line::{self, LineCommand, Surroundings};
use super::program::Examiner;
use super::{
    MistakenFolder, Obstacle, PLUGIN_VARIABLES, PROJECT_VARIABLES, Start, Token, Variable, installed, posix, script,
};
use crate::Platform;
use crate::limits::CHECKED_COMMAND_BYTES;
use crate::model::CommandHook;
use crate::model::adapter::{Handler, POWERSHELL_MARK, Spec};
use crate::paths::normalize;
use crate::resolve::Context;
use crate::resolve::hooks::HookSource;
use crate::resolve::reader::Reader;
use crate::shell::Dialect;

pub(in crate::resolve) struct HookStart<'a> {
    context: &'a Context<'a>,
    source: &'a HookSource,
    hook: &'a CommandHook,
    plugin_folder: Option<&'a Path>,
}

/// An obstacle, and whether the hook's process fails because of it.
pub(in crate::resolve) struct HookObstacle {
    pub(in crate::resolve) obstacle: Obstacle,
    pub(in crate::resolve) fails_the_hook: bool,
}

impl<'a> HookStart<'a> {
    pub(in crate::resolve) fn new(context: &'a Context<'a>, source: &'a HookSource, hook: &'a CommandHook) -> Self {
        let plugin_folder = source.plugin.map(|index| context.plugins[index].row.path.as_path());
        Self { context, source, hook, plugin_folder }
    }

    pub(in crate::resolve) fn obstacle(&self, reader: &mut Reader<'_>) -> Option<HookObstacle> {
        let context = self.context;
        let fatal = |obstacle| HookObstacle { obstacle, fails_the_hook: true };
        // cases/policy/hooks-in-claude-spelling
        if self.hook.is_blank() {
            let cause = "under a PascalCase event of a policy file, Copilot runs no group, no `command` and no entry \
                         without a `type`";
            return Some(fatal(Obstacle::new(
                cause,
                "Use the event's camelCase name, with its entries in one flat list.",
            )));
        }
        let of_platform = match context.options.platform {
            Platform::Windows => self.obstacle_on_windows(reader),
            other => self.without_command(other),
        };
        if of_platform.is_some() {
            return of_platform;
        }
        let at_root = &self.start(self.project().into());
        let in_cwd = self.cwd().and_then(|cwd| Examiner { context, reader, start: at_root }.folder("the `cwd`", &cwd));
        in_cwd.map(fatal).or_else(|| self.obstacle_in_line(reader)).or_else(|| self.obstacle_behind_adapter(reader))
    }

    fn without_command(&self, platform: Platform) -> Option<HookObstacle> {
        let cause = format!("there is no command for {platform}");
        let obstacle = Obstacle::new(cause, "Give both `bash` and `powershell`, or `command`.");
        self.hook.command_on(platform).is_none().then_some(HookObstacle { obstacle, fails_the_hook: true })
    }

    /// What keeps the hook from working on Windows and nowhere else, whichever platform the options name.
    pub(in crate::resolve) fn obstacle_on_windows(&self, reader: &mut Reader<'_>) -> Option<HookObstacle> {
        let Some(line) = self.hook.command_on(Platform::Windows) else {
            return self.without_command(Platform::Windows);
        };
        let fatal = |cause: &str, fix| HookObstacle { obstacle: Obstacle::new(cause, fix), fails_the_hook: true };
        if self.hook.exec.is_some() || line.len() > CHECKED_COMMAND_BYTES {
            return None;
        }
        // Our own command finds bash through git, which a teammate has. Only this machine's PATH can prove otherwise.
        if line.starts_with(POWERSHELL_MARK) {
            let is_known = self.context.options.platform == Platform::Windows && cfg!(windows);
            let needs_bash =
                Spec::within(self.line()).is_none_or(|spec| spec.hooks.iter().any(|hook| hook.args.is_none()));
            let lacks_bash = ["git.exe", "bash.exe"].iter().all(|name| self.is_on_path(reader, name) == Some(false));
            let cause = "neither git nor bash is on the PATH";
            return (is_known && needs_bash && lacks_bash).then(|| fatal(cause, "Install Git for Windows."));
        }
        let is_for_powershell = self.hook.windows.is_some() || self.hook.powershell.is_some();
        let starts_bash = ["bash ", "sh "].iter().any(|start| line.starts_with(start));
        if (self.hook.needs_bash_on_windows() || starts_bash) && self.is_on_path(reader, "bash.exe") != Some(true) {
            let cause = "the command needs bash, which Windows has on its PATH only if its user has put it there";
            return Some(fatal(cause, "Give the hook a `powershell` command that needs no bash."));
        }
        let goes_to_both_shells = !is_for_powershell && self.hook.command.is_some();
        goes_to_both_shells.then(|| posix::obstacle(&self.with_plugin_variables(line))).flatten()
    }

    /// None if the options hold no PATH.
    fn is_on_path(&self, reader: &mut Reader<'_>, file: &str) -> Option<bool> {
        let Variable::Set(search_path) = self.variable("PATH") else { return None };
        let mut folders = std::env::split_paths(&search_path).take(crate::limits::SEARCHED_FOLDERS);
        Some(folders.any(|folder| reader.is_installed(&folder.join(file))))
    }

    fn obstacle_in_line(&self, reader: &mut Reader<'_>) -> Option<HookObstacle> {
        let mut certain = self.commands().into_iter().filter(|command| command.is_certain);
        certain.find_map(|command| {
            let obstacle = self.examine(reader, &command)?;
            Some(HookObstacle { obstacle, fails_the_hook: command.decides_exit })
        })
    }

    /// One of Claude Code's hooks that cannot start lets the call pass, as it does there.
    fn obstacle_behind_adapter(&self, reader: &mut Reader<'_>) -> Option<HookObstacle> {
        Spec::within(self.line())?.hooks.iter().filter_map(Handler::line).find_map(|line| {
            // Copilot gives the run bit only to a line's first word, which this command is not.
            let inner = CommandHook { bash: Some(format!(":; {line}")), ..self.hook.clone() };
            let found = HookStart { hook: &inner, ..*self }.obstacle_in_line(reader)?;
            // The command is to be corrected in the file that it was imported from.
            Some(HookObstacle { obstacle: found.obstacle.mended_by(None), fails_the_hook: false })
        })
    }

    /// The files that the command may run, as programs or as an interpreter's scripts.
    pub(in crate::resolve) fn files(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for command in self.commands() {
            let Some((words, folder)) = script::without_prefixes(&command.words).zip(command.folder.as_ref()) else {
                continue;
            };
            let program = words[0].value.as_deref().filter(|program| program.contains('/'));
            let script = script::of(words).and_then(|(script, _)| script.value.as_deref());
            files.extend(program.into_iter().chain(script).map(|file| normalize(folder.join(file))));
        }
        files
    }

    fn examine(&self, reader: &mut Reader<'_>, command: &LineCommand) -> Option<Obstacle> {
        let mut start = self.start(command.folder.clone()?);
        let program = command.words.first()?;
        // A bare name in PowerShell may be a cmdlet or an alias. One that `declare_guard` quotes is a program.
        let may_be_cmdlet =
            self.dialect() == Dialect::PowerShell && start.through_shell && !self.line().contains("& '");
        // The bash of Git for Windows adds its own programs to the PATH.
        let may_be_gits = self.is_windows() && self.dialect() == Dialect::Bash && program.written != "node";
        if command.has_own_search_path || may_be_cmdlet || may_be_gits {
            start.search_path = None;
        }
        // Copilot does that for the line's first word, if it finds the file without a shell's help.
        let first_word = self.line().split_ascii_whitespace().next().unwrap_or_default();
        let is_plain_path =
            program.written.contains('/') && !self.with_plugin_variables(first_word).contains(['$', '~']);
        start.gets_run_bit = command.opens_the_line && is_plain_path && !program.written.ends_with("/env");
        let mut examiner = Examiner { context: self.context, reader, start: &start };
        match command.words.get(1) {
            Some(folder) if program.written == "cd" && !folder.written.starts_with('-') => {
                examiner.folder("the target of `cd`", folder)
            }
            _ => examiner.command(&command.words),
        }
    }

    fn commands(&self) -> Vec<LineCommand> {
        let root = self.project();
        // A plugin's hook starts in the plugin, yet its `cwd` is taken from the project.
        let folder = match self.cwd() {
            Some(cwd) => normalize(root.join(cwd.value.unwrap_or_default())),
            None => self.plugin_folder.unwrap_or(root).to_owned(),
        };
        if let Some(program) = &self.hook.exec {
            let words = std::iter::once(program).chain(self.hook.args.iter().flatten()).map(|word| self.literal(word));
            let (words, folder) = (words.collect(), Some(folder));
            return vec![LineCommand {
                words,
                folder,
                is_certain: true,
                decides_exit: true,
                has_own_search_path: false,
                opens_the_line: false,
            }];
        }
        if self.line().len() > CHECKED_COMMAND_BYTES {
            return Vec::new();
        }
        let git_root = self.context.places.roots.git_root.as_deref();
        let variable = &|name: &str| self.variable(name);
        let (line, folder) = match installed::plain_line(self.line(), &self.source.path) {
            Some((line, project)) => (line, project.unwrap_or(folder)),
            // Outside single quotes the shell gives the same, and a message can then show what was written.
            None if self.line().contains("'${") => (self.with_plugin_variables(self.line()), folder),
            None => (self.line().into(), folder),
        };
        line::commands(&line, &Surroundings { dialect: self.dialect(), folder: &folder, git_root, variable })
    }

    fn line(&self) -> &str {
        let line = match self.dialect() {
            Dialect::Bash if self.is_windows() && self.hook.exec.is_none() => self.hook.bash.as_ref(),
            _ => self.hook.command_on(self.context.options.platform),
        };
        line.map_or("", String::as_str)
    }

    fn is_windows(&self) -> bool {
        self.context.options.platform == Platform::Windows
    }

    /// Where our own command for PowerShell mirrors that for bash, the second is the one to examine.
    fn dialect(&self) -> Dialect {
        let is_mirror = self.hook.command_on(Platform::Windows).is_some_and(|line| line.starts_with(POWERSHELL_MARK));
        if self.is_windows() && !is_mirror && !self.hook.needs_bash_on_windows() {
            Dialect::PowerShell
        } else {
            Dialect::Bash
        }
    }

    fn cwd(&self) -> Option<Token> {
        self.hook.cwd.as_deref().filter(|cwd| !cwd.is_empty()).map(|cwd| self.literal(cwd))
    }

    /// A `cwd`, an `exec` or one of its `args`, which no shell sees.
    fn literal(&self, written: &str) -> Token {
        let value = self.with_plugin_variables(written);
        let is_known = !(self.plugin_folder.is_some() && value.contains("PLUGIN_DATA}"));
        let variable = value.split('/').find(|name| name.starts_with('$') || (*name == "~" && value.starts_with('~')));
        let unexpanded = variable.filter(|_| is_known).map(String::from);
        Token { written: written.into(), value: is_known.then_some(value), unexpanded }
    }

    /// In a plugin's hooks, Copilot itself replaces `${PLUGIN_ROOT}`, `${CLAUDE_PROJECT_DIR}` and their kin.
    fn with_plugin_variables(&self, text: &str) -> String {
        let names = PLUGIN_VARIABLES.iter().chain(&PROJECT_VARIABLES).filter(|_| self.plugin_folder.is_some());
        names.fold(text.into(), |text, name| match self.variable(name) {
            Variable::Set(value) => text.replace(&format!("${{{name}}}"), &value),
            _ => text,
        })
    }

    fn variable(&self, name: &str) -> Variable {
        match self.hook.env.as_ref().and_then(|env| env.get(name)) {
            Some(value) if value.contains('$') => Variable::Unknown,
            Some(value) => Variable::Set(value.clone()),
            None if PROJECT_VARIABLES.contains(&name) => Variable::of_path(Some(self.project())),
            None if PLUGIN_VARIABLES.contains(&name) => Variable::of_path(self.plugin_folder),
            None if name == "COPILOT_HOOK_DIR" && self.plugin_folder.is_some() => Variable::Unknown,
            None if name == "COPILOT_HOOK_DIR" => {
                Variable::of_path(self.source.path.parent().filter(|_| self.source.is_hook_file))
            }
            None => Variable::inherited(self.context, name),
        }
    }

    fn project(&self) -> &Path {
        self.source.project(self.context)
    }

    fn start(&self, folder: PathBuf) -> Start {
        let root = self.project();
        let through_shell = self.hook.exec.is_none();
        let mistaken = |path: &Path, name, prefix: Option<&'static str>, otherwise: &str| {
            let fix = prefix.map_or(otherwise.into(), |prefix| format!("Start the path with `{prefix}`."));
            MistakenFolder { path: path.into(), name, fix, prefix }
        };
        // A shell would split the value of a variable at its spaces, so such a folder gets no edit.
        let in_shell = |path: &Path, prefix| {
            Some(prefix)
                .filter(|_| through_shell && self.dialect() == Dialect::Bash && !path.to_string_lossy().contains(' '))
        };
        let in_plugin = |plugin| {
            let prefix = in_shell(plugin, "${PLUGIN_ROOT}/").or((!through_shell).then_some("${PLUGIN_ROOT}/"));
            let fix =
                "Start the path with `${PLUGIN_ROOT}/`, or make that the `cwd`. Any other `cwd` starts at the project.";
            MistakenFolder { fix: fix.into(), ..mistaken(plugin, "in the plugin", prefix, "") }
        };
        let beside = |folder| {
            let prefix = in_shell(folder, "$COPILOT_HOOK_DIR/").filter(|_| self.source.is_hook_file);
            mistaken(folder, "beside this file", prefix, "Give its path from the project's root.")
        };
        let mistaken_folders = [
            self.plugin_folder.map(in_plugin),
            Some(mistaken(root, "at the project's root", in_shell(root, "$COPILOT_PROJECT_DIR/"), "Set `cwd` to `.`.")),
            self.source.path.parent().map(beside),
        ];
        let search_path = match self.variable("PATH") {
            Variable::Set(path) => Some(path),
            _ => None,
        };
        Start {
            folder,
            search_path,
            through_shell,
            gets_run_bit: false,
            home_variable: None,
            own_folder: self.plugin_folder.unwrap_or(root).into(),
            mistaken_folders: mistaken_folders.into_iter().flatten().collect(),
        }
    }
}
