//! How Copilot starts an MCP server or a language server (tests/live/test_startable.py). No shell is involved.

use std::path::{Path, PathBuf};

use super::line::{self, LineCommand, Surroundings};
use super::program::Examiner;
use super::{MistakenFolder, Obstacle, PLUGIN_VARIABLES, PROJECT_VARIABLES, Start, Token, Variable};
use crate::diagnostic::quoted;
use crate::limits::PATH_BYTES;
use crate::model::literals::variable_after_sign;
use crate::model::{arguments, launcher};
use crate::paths::{has_drive, normalize};
use crate::resolve::Context;
use crate::resolve::facts::{Fact, Site};
use crate::resolve::loads::Code;
use crate::resolve::reader::Reader;
use crate::{Map, Platform, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::resolve) enum ServerKind {
    Mcp,
    /// One of a plugin in the Agent Plugins format, whose paths all start in the plugin
    /// (tests/probe/slips/kinds/servers.py, `cwd_in_the_agent_plugins_format`).
    OfAgentPlugins,
    /// One in an agent's frontmatter, which starts in the working folder even if the agent is a plugin's.
    OfAgent,
    Language,
}

/// The entry of a server that Copilot would start.
pub(in crate::resolve) struct ServerCommand<'a> {
    pub(in crate::resolve) kind: ServerKind,
    pub(in crate::resolve) name: &'a str,
    pub(in crate::resolve) command: &'a str,
    pub(in crate::resolve) args: &'a [String],
    pub(in crate::resolve) cwd: Option<&'a str>,
    pub(in crate::resolve) env: Option<&'a Map<String>>,
    pub(in crate::resolve) plugin_folder: Option<&'a Path>,
    /// Absent for a server from a flag.
    pub(in crate::resolve) path: Option<&'a Path>,
    pub(in crate::resolve) span: Span,
}

impl ServerCommand<'_> {
    /// Notes why the server cannot start, if that is certain.
    pub(in crate::resolve) fn check(&self, context: &Context<'_>, reader: &mut Reader<'_>) {
        let Some(obstacle) = self.obstacle(context, reader) else { return };
        let site = Site::new(self.path).at(self.span).of_item(self.name);
        let obstacle = obstacle.at(&site, reader);
        let mut words = self.args.iter().map(String::as_str).chain(self.cwd).chain([self.command]);
        let is_for_windows = context.options.platform != Platform::Windows && words.any(has_drive);
        reader.note(site, Fact::ServerCannotStart { name: self.name.into(), obstacle, is_for_windows });
    }

    /// The files that the server may run. A runner such as `fastmcp run` is not known, so any argument that is a script counts.
    pub(in crate::resolve) fn code(&self, context: &Context<'_>, reader: &mut Reader<'_>) -> Vec<Code> {
        let (default_folder, _) = self.folders(context);
        let entered = |from: &Path, to: Token| Some(normalize(from.join(to.value?)));
        let (folder, command, args) = match launcher::read(self.command, self.args) {
            Some(launch) => {
                let root = default_folder.ancestors().find(|folder| reader.exists(&folder.join(launch.landmark)));
                let folder = root.and_then(|root| entered(root, self.token(context, launch.folder)));
                (folder, self.token(context, launch.command), launch.args)
            }
            None => (self.folder(context), self.program(context), self.args),
        };
        let Some(folder) = folder else { return Vec::new() };
        let words: Vec<_> = std::iter::once(command).chain(args.iter().map(|word| self.token(context, word))).collect();
        let variable = |name: &str| match self.env.and_then(|env| env.get(name)) {
            Some(value) => self.token(context, value).value.map_or(Variable::Unknown, Variable::Set),
            None => self.variable(context, name),
        };
        let git_root = context.places.roots.git_root.as_deref();
        let surroundings = Surroundings { git_root, variable: &variable, prepared: &|text| text.into() };
        let commands = line::with_inner_lines(vec![LineCommand::direct(words, &folder)], &surroundings);
        let scripts = commands.iter().flat_map(LineCommand::scripts_among_arguments).map(Code::File);
        commands.iter().flat_map(LineCommand::code).chain(scripts).collect()
    }

    /// Where it starts with no `cwd`, and what a relative `cwd` is taken from.
    fn folders<'s>(&'s self, context: &'s Context<'_>) -> (&'s Path, &'s Path) {
        let roots = &context.places.roots;
        match self.kind {
            ServerKind::Mcp => (self.plugin_folder.unwrap_or(&roots.cwd), &roots.cwd),
            ServerKind::OfAgentPlugins => [self.plugin_folder.unwrap_or(&roots.cwd); 2].into(),
            ServerKind::OfAgent => (&roots.cwd, &roots.cwd),
            ServerKind::Language => (&roots.root, self.plugin_folder.unwrap_or(&roots.root)),
        }
    }

    /// The `cwd`, if Copilot goes by it.
    fn own_cwd(&self) -> Option<&str> {
        let is_of_the_format = |cwd: &str| cwd.starts_with("./") || cwd.starts_with("${PLUGIN_");
        self.cwd.filter(|cwd| !cwd.is_empty() && (self.kind != ServerKind::OfAgentPlugins || is_of_the_format(cwd)))
    }

    /// The folder in which it starts. None if that depends on a variable that the options do not give.
    pub(in crate::resolve) fn folder(&self, context: &Context<'_>) -> Option<PathBuf> {
        let (default_folder, base) = self.folders(context);
        let Some(cwd) = self.own_cwd() else { return Some(default_folder.into()) };
        Some(normalize(base.join(self.cwd_token(context, cwd).value?)))
    }

    /// In the Agent Plugins format, a `cwd` does not move the program.
    fn program(&self, context: &Context<'_>) -> Token {
        let token = self.token(context, self.command);
        let in_plugin =
            self.plugin_folder.filter(|_| self.kind == ServerKind::OfAgentPlugins && self.command.starts_with("./"));
        let value = in_plugin.map(|plugin| normalize(plugin.join(self.command)).to_string_lossy().into_owned());
        Token { value: value.or(token.value.clone()), ..token }
    }

    /// Only here is a `~` expanded.
    fn cwd_token(&self, context: &Context<'_>, written: &str) -> Token {
        let below_home = written.strip_prefix('~').filter(|_| self.kind != ServerKind::Language);
        let spelt = below_home.map_or(written.into(), |below| format!("${{HOME}}{below}"));
        Token { written: written.into(), place: None, ..self.token(context, &spelt) }
    }

    fn obstacle(&self, context: &Context<'_>, reader: &mut Reader<'_>) -> Option<Obstacle> {
        if self.command.trim().is_empty() {
            return Some(Obstacle::new("its `command` is empty", "Name the program."));
        }
        let (default_folder, base) = self.folders(context);
        let mut start = self.start(context, default_folder);
        if let Some(launch) = launcher::read(self.command, self.args) {
            return self.obstacle_behind(&launch, start, context, reader);
        }
        let mut relative_cwd = None;
        if let Some(written) = self.own_cwd() {
            let cwd = self.cwd_token(context, written);
            start.folder = base.into();
            if let Some(obstacle) = (Examiner { context, reader, start: &start }).folder("its `cwd`", &cwd) {
                return Some(obstacle);
            }
            relative_cwd = cwd.value.clone().filter(|cwd| Path::new(cwd).is_relative());
            start.folder = normalize(base.join(cwd.value?));
        }
        // An argument in a shell's syntax has a finding of its own, and the paths are judged once that is mended.
        let mut args = Vec::from_iter(self.args.iter().map(String::as_str));
        if !arguments::shell_syntax(self.command, &args).is_empty() {
            args.clear();
        }
        let args = args.into_iter().map(|word| self.token(context, word));
        let words: Vec<_> = std::iter::once(self.program(context)).chain(args).collect();
        let obstacle = examine(&words, &start, context, reader);
        obstacle.or_else(|| self.cwd_counts_twice(context, reader, &start.folder.join(relative_cwd?), &words[0]))
    }

    /// The launcher's shell goes up to the folder that has the landmark, and starts the server from there.
    fn obstacle_behind(
        &self,
        launch: &launcher::Launch,
        mut start: Start,
        context: &Context<'_>,
        reader: &mut Reader<'_>,
    ) -> Option<Obstacle> {
        let root = start.folder.ancestors().find(|folder| reader.exists(&folder.join(launch.landmark)));
        let Some(root) = root.map(Path::to_owned) else {
            return Some(Obstacle::new(
                format!("{} does not exist", quoted(launch.landmark)),
                "Install the server again.",
            ));
        };
        start.folder = root;
        let folder = self.token(context, launch.folder);
        let mut examiner = Examiner { context, reader, start: &start };
        let own = examiner.command(&[Token::literal(launcher::PROGRAM)]);
        if let Some(obstacle) = own.or_else(|| examiner.folder("its working folder", &folder)) {
            return Some(obstacle);
        }
        start.folder = normalize(start.folder.join(folder.value?));
        let words = std::iter::once(launch.command).chain(launch.args.iter().map(String::as_str));
        examine(&Vec::from_iter(words.map(|word| self.token(context, word))), &start, context, reader)
    }

    /// Copilot puts an MCP server's relative `cwd` before its relative `command`, and then starts that from the `cwd`.
    fn cwd_counts_twice(
        &self,
        context: &Context<'_>,
        reader: &mut Reader<'_>,
        twice: &Path,
        program: &Token,
    ) -> Option<Obstacle> {
        let command = program.value.as_deref().filter(|text| text.contains('/') && Path::new(text).is_relative())?;
        let applies = self.kind != ServerKind::Language && context.options.platform != Platform::Windows;
        (applies && !reader.exists(&normalize(twice.join(command)))).then(|| {
            let fix =
                "Make one of the two absolute, or start the script through its interpreter, as in `sh server.sh`.";
            Obstacle::new("Copilot does not find a relative `command` in a relative `cwd`", fix)
        })
    }

    fn start(&self, context: &Context<'_>, folder: &Path) -> Start {
        let root = &context.places.roots.root;
        let mistaken =
            |path: &Path, name, fix: &str| MistakenFolder { path: path.into(), name, fix: fix.into(), prefix: None };
        let mistaken_folders = [
            self.plugin_folder.map(|plugin| MistakenFolder {
                prefix: Some("${PLUGIN_ROOT}/"),
                ..mistaken(plugin, "in the plugin", "Start the path with `${PLUGIN_ROOT}/`.")
            }),
            Some(mistaken(root, "at the project's root", "Start Copilot at the root, or give the path in full.")),
            self.path.and_then(Path::parent).map(|own| {
                let fix = match context.places.roots.config_folder.as_deref() == Some(own) {
                    true => "Give the path in full. It may start with `${HOME}`.",
                    false => "Give its path from the folder in which the server starts.",
                };
                mistaken(own, "beside this file", fix)
            }),
        ];
        let search_path = match self.env.and_then(|env| env.get("PATH")) {
            Some(own) => Some(own.as_str()).filter(|own| !own.contains('$') && *own != "PATH"),
            None => context.options.variable("PATH"),
        };
        Start {
            folder: folder.into(),
            search_path: search_path.filter(|_| context.options.variable("PATH").is_some()).map(String::from),
            through_shell: false,
            gets_run_bit: false,
            home_variable: Some("${HOME}"),
            own_folder: self.plugin_folder.unwrap_or(root).into(),
            opened_by_sandbox: match self.kind {
                ServerKind::Language => context.sandbox.confines_lsp_servers,
                _ => context.sandbox.confines_mcp_servers,
            }
            .then(|| Vec::from_iter(self.plugin_folder.map(Into::into))),
            mistaken_folders: mistaken_folders.into_iter().flatten().collect(),
        }
    }

    /// Expands `$NAME`, `${NAME}` and `${NAME:-fallback}`.
    fn token(&self, context: &Context<'_>, written: &str) -> Token {
        let mut token = Token::of_field(written);
        token.unexpanded = (written == "~" || written.starts_with("~/")).then(|| "~".into());
        let mut rest = written;
        while let Some((before, after)) = rest.split_once('$').filter(|_| written.len() <= PATH_BYTES) {
            token.push(Some(before));
            let (name, fallback, following) = variable_after_sign(after);
            let spelt = &rest[before.len()..rest.len() - following.len()];
            match (self.variable(context, name), fallback) {
                (Variable::Set(value), _) => token.push(Some(&value)),
                (Variable::Unknown, _) => token.push(None),
                (Variable::Unset, Some(fallback)) => token.push(Some(fallback).filter(|text| !text.contains('$'))),
                // An MCP server gets the variable as it was written, and a language server gets nothing for it.
                (Variable::Unset, None) => {
                    token.push(Some(if self.kind != ServerKind::Language { spelt } else { "" }));
                    token.unexpanded.get_or_insert(spelt.into());
                }
            }
            rest = following;
        }
        token.push(Some(rest).filter(|_| written.len() <= PATH_BYTES));
        token
    }

    fn variable(&self, context: &Context<'_>, name: &str) -> Variable {
        match (name, self.kind) {
            _ if self.env.is_some_and(|env| env.get(name).is_some()) => Variable::Unknown,
            _ if PLUGIN_VARIABLES.contains(&name) => Variable::of_path(self.plugin_folder),
            ("workspaceFolder", ServerKind::Language) => Variable::of_path(Some(&context.places.roots.root)),
            // Only hooks get the project's variables. `${env:NAME}` and `${input:NAME}` are VS Code's.
            _ if PROJECT_VARIABLES.contains(&name) || name.contains(':') => match context.options.variable(name) {
                Some(value) => Variable::Set(value.into()),
                None => Variable::Unset,
            },
            _ => Variable::inherited(context, name),
        }
    }
}

/// The program, and if it is a shell, the commands of its line.
fn examine(words: &[Token], start: &Start, context: &Context<'_>, reader: &mut Reader<'_>) -> Option<Obstacle> {
    let git_root = context.places.roots.git_root.as_deref();
    let surroundings = Surroundings { git_root, variable: &|_| Variable::Unknown, prepared: &|text| text.into() };
    let commands = line::with_inner_lines(vec![LineCommand::direct(words.into(), &start.folder)], &surroundings);
    commands.into_iter().filter(|command| command.is_certain).find_map(|command| {
        let search_path = start.search_path.clone().filter(|_| !command.has_own_search_path);
        let start =
            &Start { folder: command.folder?, through_shell: command.through_shell, search_path, ..start.clone() };
        Examiner { context, reader, start }.command(&command.words)
    })
}
