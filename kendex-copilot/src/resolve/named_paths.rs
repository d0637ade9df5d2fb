//! The files and folders that a session's settings, plugins, hooks and servers name, for a guard that protects them.

use std::path::{Path, PathBuf};

use super::hooks::HookSource;
use super::loads::{Code, Load};
use super::reach::Reach;
use super::reader::{Memo, Reader};
use super::resolver::read_context;
use super::settings::parts;
use super::startable::{HookStart, ServerCommand, ServerKind};
use super::{Context, Options, agents, hooks, loads, lsp, mcp, plugins, start};
use crate::diagnostic::Lines;
use crate::files::FileSystem;
use crate::limits::CHECKED_COMMAND_BYTES;
use crate::model::HookEntry;
use crate::shell::Dialect;
use crate::{ConfigKind, Platform};

#[derive(Default)]
pub(crate) struct NamedPaths {
    pub(crate) paths: Vec<(PathBuf, ConfigKind)>,
    /// Whether a program may load a file that is not among them.
    pub(crate) has_gap: bool,
}

/// Those that lack trust or are switched off count too, since that may change. Skills and instructions are not read.
pub(crate) fn named_paths(files: &dyn FileSystem, cwd: &Path, options: &Options) -> NamedPaths {
    let mut memo = Memo::default();
    let Ok((context, reader)) = &mut read_context(files, &mut memo, cwd, options) else { return NamedPaths::default() };
    let agents = agents::resolve(context, reader);
    let started = [
        (ConfigKind::Hooks, code_of_hooks(context, reader, agents.hooks)),
        (ConfigKind::McpServers, mcp::code(context, reader, &agents.servers)),
        (ConfigKind::LspServers, lsp::code(context, reader)),
        (ConfigKind::Settings, code_of_status_line(context, reader)),
    ];
    let programs = started.map(|(kind, code)| (kind, Reach::of(&context.places.roots, reader, code)));
    let has_gap = programs.iter().any(|(_, reach)| reach.has_gap);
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
    let all = programs.into_iter().map(|(kind, reach)| (kind, Vec::from_iter(reach.files))).chain(by_kind);
    NamedPaths {
        paths: all.flat_map(|(kind, paths)| paths.into_iter().map(move |path| (path, kind))).collect(),
        has_gap,
    }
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
                let computed = loads.into_iter().filter(|load| matches!(load, Load::Computed(_)));
                code.extend(computed.map(|load| Code::Loaded(context.places.roots.root.clone(), load)));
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
