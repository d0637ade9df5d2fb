//! What keeps a command hook from starting (tests/live/test_startable.py).

use std::path::{Path, PathBuf};

use super::line::{self, LineCommand, Surroundings};
use super::program::Examiner;
use super::{HookObstacle, MistakenFolder, Obstacle, PLUGIN_VARIABLES, Start, Token, Variable, posix};
use crate::Platform;
use crate::limits::CHECKED_COMMAND_BYTES;
use crate::model::CommandHook;
use crate::model::adapter::{Handler, POWERSHELL_MARK, Spec};
use crate::model::installed_line::{InstalledLine, Runner, ScriptPath};
use crate::resolve::Context;
use crate::resolve::hooks::HookSource;
use crate::resolve::hooks::site::{DATA_VARIABLES, HOOK_FOLDER_VARIABLE, HookSite};
use crate::resolve::loads::Code;
use crate::resolve::reader::Reader;
use crate::shell::Dialect;

pub(in crate::resolve) struct HookStart<'a> {
    context: &'a Context<'a>,
    source: &'a HookSource,
    hook: &'a CommandHook,
    site: HookSite,
    platform: Platform,
}

impl<'a> HookStart<'a> {
    pub(in crate::resolve) fn new(context: &'a Context<'a>, source: &'a HookSource, hook: &'a CommandHook) -> Self {
        Self { context, source, hook, site: HookSite::new(context, source, hook), platform: context.options.platform }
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
        let at_root = &self.start(self.site.project.clone());
        let in_cwd = self
            .site
            .cwd()
            .and_then(|cwd| Examiner { context, reader, start: at_root }.folder("the `cwd`", &self.literal(cwd)));
        in_cwd
            .or_else(|| self.folder_hidden_by_sandbox(reader))
            .map(fatal)
            .or_else(|| self.obstacle_among(reader, self.commands()))
            .or_else(|| self.obstacle_behind_adapter(reader))
    }

    /// The sandbox opens the folder of a script that the line names, and so the way to it (tests/live/test_sandbox.py).
    fn folder_hidden_by_sandbox(&self, reader: &mut Reader<'_>) -> Option<Obstacle> {
        (self.context.sandbox.enforcement == crate::SandboxEnforcement::Enforced).then_some(())?;
        let start = &self.start(self.site.project.join(self.site.cwd().unwrap_or_default()));
        let names_no_file = self.commands().iter().flat_map(LineCommand::files).next().is_none();
        (names_no_file && self.site.plugin_folder.is_none()).then_some(())?;
        Examiner { context: self.context, reader, start }.folder_hidden_by_sandbox()
    }

    fn without_command(&self, platform: Platform) -> Option<HookObstacle> {
        let cause = format!("there is no command for {platform}");
        let mut fix = "Give both `bash` and `powershell`, or `command`.".to_owned();
        if self.hook.command_on(Platform::Windows).is_some() {
            fix += " If everyone works on Windows, check with `--platform windows`.";
        }
        let obstacle = Obstacle::new(cause, fix);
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
        let prepared = self.site.with_plugin_variables(line);
        let in_powershell = match is_for_powershell {
            true => posix::slip_in_own_line(&prepared),
            false => self.hook.command.as_ref().and_then(|_| posix::obstacle(&prepared)),
        };
        // To install bash would not help with this.
        if in_powershell.as_ref().is_some_and(|found| found.fails_the_hook) {
            return in_powershell;
        }
        let starts_bash = ["bash ", "sh "].iter().any(|start| line.starts_with(start));
        if (self.hook.needs_bash_on_windows() || starts_bash) && self.is_on_path(reader, "bash.exe") != Some(true) {
            let cause = "the command needs bash, which Windows has on its PATH only if its user has put it there";
            return Some(fatal(cause, "Give the hook a `powershell` command that needs no bash."));
        }
        in_powershell
    }

    /// None if the options hold no PATH.
    fn is_on_path(&self, reader: &mut Reader<'_>, file: &str) -> Option<bool> {
        let Variable::Set(search_path) = self.variable("PATH") else { return None };
        let mut folders = std::env::split_paths(&search_path).take(crate::limits::SEARCHED_FOLDERS);
        Some(folders.any(|folder| reader.is_installed(&folder.join(file))))
    }

    fn obstacle_among(&self, reader: &mut Reader<'_>, commands: Vec<LineCommand>) -> Option<HookObstacle> {
        commands.into_iter().filter(|command| command.is_certain).find_map(|command| {
            let obstacle = self.missing_output_folder(reader, &command).or_else(|| self.examine(reader, &command))?;
            Some(HookObstacle { obstacle, fails_the_hook: command.decides_exit })
        })
    }

    /// No shell makes the folder of a file that it writes to. Another hook may, and only a project's folder is known.
    fn missing_output_folder(&self, reader: &mut Reader<'_>, command: &LineCommand) -> Option<Obstacle> {
        let start = command.folder.as_ref().filter(|_| self.source.origin == crate::Origin::Project)?;
        let files = command.outputs.iter().filter(|file| file.unexpanded.is_none());
        let folders = files.filter_map(|file| Some(file.known_start().rsplit_once('/')?.0));
        let is_plain = |folder: &&str| !folder.is_empty() && !folder.starts_with('/') && !folder.contains(':');
        let missing =
            folders.filter(is_plain).find(|folder| !reader.exists(&crate::paths::normalize(start.join(folder))))?;
        let text = reader.peek(&self.source.path)?;
        (!text.contains("mkdir") && !text.contains("New-Item")).then(|| {
            let cause = format!("the folder {} that it writes to does not exist", crate::diagnostic::quoted(missing));
            Obstacle::new(cause, "Have the command make the folder first, as `mkdir -p` does.")
        })
    }

    /// One of Claude Code's hooks that cannot start lets the call pass, as it does there.
    fn obstacle_behind_adapter(&self, reader: &mut Reader<'_>) -> Option<HookObstacle> {
        let found = self.obstacle_among(reader, self.commands_behind_adapter())?;
        // The command is to be corrected in the file that it was imported from.
        Some(HookObstacle { obstacle: found.obstacle.with_edit(None), fails_the_hook: false })
    }

    pub(in crate::resolve) fn code(self) -> Vec<Code> {
        self.on_every_platform().iter().flat_map(LineCommand::code).collect()
    }

    /// The files that its words name.
    pub(in crate::resolve) fn files(self) -> Vec<PathBuf> {
        self.on_every_platform().iter().flat_map(LineCommand::files).collect()
    }

    /// A teammate's machine runs what is written here.
    fn on_every_platform(mut self) -> Vec<LineCommand> {
        let macos = (self.hook.linux.is_some() || self.hook.osx.is_some()).then_some(Platform::Macos);
        let of_platform = |platform| {
            self.platform = platform;
            self.commands().into_iter().chain(self.commands_behind_adapter())
        };
        [Platform::Linux].into_iter().chain(macos).chain([Platform::Windows]).flat_map(of_platform).collect()
    }

    fn examine(&self, reader: &mut Reader<'_>, command: &LineCommand) -> Option<Obstacle> {
        let mut start = Start { through_shell: command.through_shell, ..self.start(command.folder.clone()?) };
        let program = command.words.first()?;
        // The bash of Git for Windows adds its own programs to the PATH.
        let may_be_gits = self.is_windows() && self.dialect() == Dialect::Bash && program.written != "node";
        if command.has_own_search_path || command.may_be_cmdlet || may_be_gits {
            start.search_path = None;
        }
        // Copilot does that for the line's first word, if it finds the file without a shell's help.
        let first_word = self.line().split_ascii_whitespace().next().unwrap_or_default();
        let is_plain_path =
            program.written.contains('/') && !self.site.with_plugin_variables(first_word).contains(['$', '~']);
        start.gets_run_bit = command.opens_the_line && is_plain_path;
        let mut examiner = Examiner { context: self.context, reader, start: &start };
        match command.words.get(1) {
            Some(folder) if program.written == "cd" && !folder.written.starts_with('-') => {
                examiner.folder("the target of `cd`", folder)
            }
            _ => examiner.command(&command.words),
        }
    }

    fn commands(&self) -> Vec<LineCommand> {
        if let Some(program) = &self.hook.exec {
            let words = std::iter::once(program).chain(self.hook.args.iter().flatten()).map(|word| self.literal(word));
            let command = LineCommand::direct(words.collect(), &self.site.folder());
            return self.follow(|_| vec![command]);
        }
        let installed = InstalledLine::read(self.line()).and_then(|installed| self.plain_line(installed));
        let (line, folder) = installed.unwrap_or_else(|| (self.line().into(), self.site.folder()));
        self.commands_of(&line, &folder)
    }

    fn commands_behind_adapter(&self) -> Vec<LineCommand> {
        let hooks = Spec::within(self.line()).map(|spec| spec.hooks).unwrap_or_default();
        let lines = hooks.iter().filter_map(Handler::line);
        let mut commands = Vec::from_iter(lines.flat_map(|line| self.commands_of(&line, &self.site.folder())));
        commands.iter_mut().for_each(|command| command.opens_the_line = false);
        commands
    }

    fn commands_of(&self, line: &str, folder: &Path) -> Vec<LineCommand> {
        if line.len() > CHECKED_COMMAND_BYTES {
            return Vec::new();
        }
        self.follow(|surroundings| line::of_line(line, self.dialect(), folder, surroundings))
    }

    fn follow(&self, outer: impl FnOnce(&Surroundings<'_>) -> Vec<LineCommand>) -> Vec<LineCommand> {
        let surroundings = Surroundings {
            git_root: self.context.places.roots.git_root.as_deref(),
            variable: &|name| self.variable(name),
            prepared: &|text| self.site.with_plugin_variables(text),
        };
        line::with_inner_lines(outer(&surroundings), &surroundings)
    }

    /// A line that starts an installed script in the same way, and the folder at which its path starts.
    fn plain_line(&self, installed: InstalledLine) -> Option<(String, PathBuf)> {
        let runner = match installed.runner {
            // The hook's own bash reads it, and that need not be on the PATH.
            Runner::Bash => ".",
            Runner::Itself => "exec",
            Runner::Adapter(_) => "node",
        };
        let (script, folder) = match installed.script {
            ScriptPath::Word(word) => (word, self.site.folder()),
            ScriptPath::InProject(path) => {
                let (hook_file, hooks_folder) = (&self.source.path, Path::new(&path).parent()?);
                let project = hook_file.ancestors().find(|folder| hook_file.starts_with(folder.join(hooks_folder)))?;
                (path, project.into())
            }
        };
        Some((format!("{runner} {script}"), folder))
    }

    fn line(&self) -> &str {
        let line = match self.dialect() {
            Dialect::Bash if self.is_windows() && self.hook.exec.is_none() => self.hook.bash.as_ref(),
            _ => self.hook.command_on(self.platform),
        };
        line.map_or("", String::as_str)
    }

    fn is_windows(&self) -> bool {
        self.platform == Platform::Windows
    }

    /// Where our own command for PowerShell mirrors that for bash, the second is the one to examine.
    fn dialect(&self) -> Dialect {
        let is_mirror = self.hook.command_on(Platform::Windows).is_some_and(|line| line.starts_with(POWERSHELL_MARK));
        if is_mirror { Dialect::Bash } else { self.site.dialect(self.platform) }
    }

    /// A `cwd`, an `exec` or one of its `args`, which no shell sees.
    fn literal(&self, written: &str) -> Token {
        let value = self.site.with_plugin_variables(written);
        let is_known = self.site.plugin_folder.is_none() || !DATA_VARIABLES.iter().any(|name| written.contains(name));
        let variable = value.split('/').find(|name| name.starts_with('$') || (*name == "~" && value.starts_with('~')));
        let unexpanded = variable.filter(|_| is_known).map(String::from);
        Token { value: is_known.then_some(value), unexpanded, ..Token::of_field(written) }
    }

    fn variable(&self, name: &str) -> Variable {
        match self.site.env.get(name) {
            // A plugin fills that folder when it runs.
            _ if DATA_VARIABLES.contains(&name) => Variable::Unknown,
            Some(value) => Variable::Set(value.clone()),
            None if PLUGIN_VARIABLES.contains(&name) || name == HOOK_FOLDER_VARIABLE => Variable::Unset,
            None if self.site.withholds(name) => Variable::Unset,
            None => Variable::inherited(self.context, name),
        }
    }

    fn start(&self, folder: PathBuf) -> Start {
        let (root, plugin_folder) = (self.site.project.as_path(), self.site.plugin_folder.as_deref());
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
            let otherwise = match self.source.origin {
                crate::Origin::User => "Give the path in full.",
                _ => "Give its path from the project's root.",
            };
            mistaken(folder, "beside this file", prefix, otherwise)
        };
        let config =
            self.context.places.roots.config_folder.as_deref().filter(|_| self.source.origin == crate::Origin::User);
        let in_config = |config| mistaken(config, "in the configuration folder", None, "Give the path in full.");
        let mistaken_folders = [
            plugin_folder.map(in_plugin),
            Some(mistaken(root, "at the project's root", in_shell(root, "$COPILOT_PROJECT_DIR/"), "Set `cwd` to `.`.")),
            self.source.path.parent().map(beside),
            config.map(in_config),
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
            own_folder: plugin_folder.unwrap_or(root).into(),
            // The policy's hooks run outside it (tests/live/test_sandbox.py).
            opened_by_sandbox: (self.source.origin != crate::Origin::Policy)
                .then(|| plugin_folder.into_iter().chain(self.source.path.parent()).map(Into::into).collect()),
            mistaken_folders: mistaken_folders.into_iter().flatten().collect(),
        }
    }
}
