//! The files and folders that a session's settings, plugins, hooks and servers name, for a guard that protects them.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::hooks::HookSource;
use super::loads::{Code, Load};
use super::reader::{Memo, Reader};
use super::resolver::read_context;
use super::settings::parts;
use super::startable::{HookStart, ServerCommand, ServerKind};
use super::tasks::Task;
use super::{Context, Options, agents, hooks, loads, lsp, mcp, plugins, start};
use crate::diagnostic::Lines;
use crate::files::{FileKind, FileSystem};
use crate::limits::{CHECKED_COMMAND_BYTES, FOLLOWED_SCRIPT_BYTES, GUARDED_SCRIPTS};
use crate::model::HookEntry;
use crate::paths::normalize;
use crate::shell::Dialect;
use crate::{ConfigKind, Platform};

/// Those that lack trust or are switched off count too, since that may change. Skills and instructions are not read.
pub(crate) fn named_paths(files: &dyn FileSystem, cwd: &Path, options: &Options) -> Vec<(PathBuf, ConfigKind)> {
    let mut memo = Memo::default();
    let Ok((context, reader)) = &mut read_context(files, &mut memo, cwd, options) else { return Vec::new() };
    let agents = agents::resolve(context, reader);
    let started = [
        (ConfigKind::Hooks, code_of_hooks(context, reader, agents.hooks)),
        (ConfigKind::McpServers, mcp::code(context, reader, &agents.servers)),
        (ConfigKind::LspServers, lsp::code(context, reader)),
        (ConfigKind::Settings, code_of_status_line(context, reader)),
    ];
    let programs = started.map(|(kind, code)| (kind, with_what_it_loads(context, reader, code)));
    let by_kind = [
        (ConfigKind::Hooks, listed(context, "hookDirectories")),
        (ConfigKind::Hooks, context.sdk_list(|sdk| &sdk.hook_directories)),
        (ConfigKind::CliConfig, start::provider_files(context).collect()),
        (ConfigKind::Agent, listed(context, "agentDirectories")),
        (ConfigKind::Agent, context.sdk_list(|sdk| &sdk.agent_directories)),
        (ConfigKind::Skill, listed(context, "skillDirectories")),
        (ConfigKind::Skill, context.sdk_list(|sdk| &sdk.skill_directories)),
        (ConfigKind::Plugin, context.plugins.iter().map(|plugin| plugin.row.path.clone()).collect()),
        (ConfigKind::Marketplace, plugins::marketplace_folders(context, reader)),
    ];
    let all = programs.into_iter().chain(by_kind);
    all.flat_map(|(kind, paths)| paths.into_iter().map(move |path| (path, kind))).collect()
}

/// The folders of one of the repository's lists, even those that do not exist yet.
fn listed(context: &Context<'_>, key: &str) -> Vec<PathBuf> {
    let of_repository = parts(context.settings.with_lists(), key).iter().filter(|part| !part.layer.is_users());
    let entries = of_repository.filter_map(|part| part.value.as_str()).filter(|entry| !entry.trim().is_empty());
    entries.take(crate::limits::LISTED_FOLDERS).map(|entry| context.places.roots.root.join(entry)).collect()
}

fn code_of_hooks(context: &Context<'_>, reader: &mut Reader<'_>, of_agents: Vec<HookSource>) -> Vec<Code> {
    let mut code = Vec::new();
    let mut sources = hooks::sources::in_run_order(context, reader, &context.settings.repository_layers);
    sources.extend(of_agents);
    for source in &sources {
        for hook in &source.hooks {
            if let Ok(HookEntry::Command(hook)) = &hook.entry {
                code.extend(HookStart::new(context, source, hook).code());
                let line = hook.command_on(Platform::Linux).filter(|line| line.len() <= CHECKED_COMMAND_BYTES);
                let loads = loads::of_line(line.map_or("", String::as_str), Dialect::Bash);
                let computed = loads.iter().filter(|load| matches!(load, Load::Computed(_)));
                code.extend(computed.flat_map(|load| meant_by(context, reader, load, &[&context.places.roots.root])));
            }
        }
    }
    code
}

/// A shell runs that line in the working folder, much as it would an agent's server.
fn code_of_status_line(context: &Context<'_>, reader: &mut Reader<'_>) -> Vec<Code> {
    let setting = context.settings.if_trusted.get("statusLine");
    let Some(line) = setting.and_then(|setting| setting.value.get("command")?.as_str()) else { return Vec::new() };
    let (args, (name, cwd, env, plugin_folder, path)) = (&["-c".into(), line.into()], Default::default());
    let (kind, span) = (ServerKind::OfAgent, Lines::new("").span(&(0..0)));
    ServerCommand { kind, name, command: "sh", args, cwd, env, plugin_folder, path, span }.code(context, reader)
}

/// Each file once.
fn with_what_it_loads(context: &Context<'_>, reader: &mut Reader<'_>, started: Vec<Code>) -> Vec<PathBuf> {
    let mut all = IndexSet::<_>::from_iter(started);
    let (mut next, mut read) = (0, 0);
    while let Some(code) = all.get_index(next).filter(|_| read < GUARDED_SCRIPTS).cloned() {
        next += 1;
        let file = code.file();
        // A program imports from where it really lies.
        let real = reader.real(file).filter(|_| matches!(code, Code::File(_))).unwrap_or_else(|| file.into());
        let Some((bytes, folder)) = reader.first_bytes(file, FOLLOWED_SCRIPT_BYTES).zip(real.parent()) else {
            continue;
        };
        read += 1;
        // A task runs beside its file. A script may be started in the project too.
        let starts = [folder, if matches!(code, Code::Task(_)) { folder } else { &context.places.roots.root }];
        for load in code.loads(&String::from_utf8_lossy(&bytes)) {
            all.extend(meant_by(context, reader, &load, &starts));
        }
    }
    IndexSet::<_>::from_iter(all.iter().map(Code::file)).into_iter().map(Path::to_owned).collect()
}

/// The files, folders or tasks that it may mean, from each of these folders.
fn meant_by(context: &Context<'_>, reader: &mut Reader<'_>, load: &Load, starts: &[&Path]) -> Vec<Code> {
    const ENDINGS: [&str; 8] = ["", ".js", ".mjs", ".cjs", ".ts", ".py", "/index.js", "/__init__.py"];
    let (roots, starts) = (&context.places.roots, starts.iter());
    let (path, endings, kind) = match load {
        Load::Named(path) => (path, &ENDINGS[..], FileKind::File),
        Load::Computed(Some(path)) => (path, &ENDINGS[..1], FileKind::Directory),
        Load::Computed(None) => return Vec::new(),
        Load::Task(task) => {
            let tasks = starts.map(|start| task.started_in(start));
            let is_in_the_project = |task: &Task| task.file.parent() == Some(&roots.root);
            return tasks.filter(|task| is_in_the_project(task) || reader.exists(&task.file)).map(Code::Task).collect();
        }
    };
    // TypeScript imports `a.ts` as `a.js`.
    let path = path.strip_suffix(".js").filter(|_| kind == FileKind::File).unwrap_or(path);
    let places =
        starts.flat_map(|start| endings.iter().map(move |ending| normalize(start.join(format!("{path}{ending}")))));
    places.filter(|place| !roots.cwd.starts_with(place) && reader.kind(place) == Some(kind)).map(Code::File).collect()
}
