//! The files and folders that a session's settings, plugins, hooks and servers name, for a guard that protects them.

use std::path::{Path, PathBuf};

use super::hooks::HookSource;
use super::reader::{Memo, Reader};
use super::resolver::read_context;
use super::settings::parts;
use super::startable::{HookStart, ServerCommand, ServerKind};
use super::{Context, Options, agents, hooks, lsp, mcp, plugins};
use crate::ConfigKind;
use crate::diagnostic::Lines;
use crate::files::FileSystem;
use crate::model::HookEntry;

/// Those that lack trust or are switched off count too, since that may change. Skills and instructions are not read.
pub(crate) fn named_paths(files: &dyn FileSystem, cwd: &Path, options: &Options) -> Vec<(PathBuf, ConfigKind)> {
    let mut memo = Memo::default();
    let Ok((context, reader)) = &mut read_context(files, &mut memo, cwd, options) else { return Vec::new() };
    let agents = agents::resolve(context, reader);
    let by_kind = [
        (ConfigKind::Hooks, listed(context, "hookDirectories")),
        (ConfigKind::Hooks, context.sdk_list(|sdk| &sdk.hook_directories)),
        (ConfigKind::Hooks, of_programs(files_of_hooks(context, reader, agents.hooks))),
        (ConfigKind::McpServers, of_programs(mcp::files(context, reader, &agents.servers))),
        (ConfigKind::LspServers, of_programs(lsp::files(context, reader))),
        (ConfigKind::Settings, of_programs(files_of_status_line(context, reader))),
        (ConfigKind::Agent, listed(context, "agentDirectories")),
        (ConfigKind::Agent, context.sdk_list(|sdk| &sdk.agent_directories)),
        (ConfigKind::Skill, listed(context, "skillDirectories")),
        (ConfigKind::Skill, context.sdk_list(|sdk| &sdk.skill_directories)),
        (ConfigKind::Plugin, context.plugins.iter().map(|plugin| plugin.row.path.clone()).collect()),
        (ConfigKind::Marketplace, plugins::marketplace_folders(context, reader)),
    ];
    by_kind.into_iter().flat_map(|(kind, paths)| paths.into_iter().map(move |path| (path, kind))).collect()
}

/// The folders of one of the repository's lists, even those that do not exist yet.
fn listed(context: &Context<'_>, key: &str) -> Vec<PathBuf> {
    let of_repository = parts(context.settings.with_lists(), key).iter().filter(|part| !part.layer.is_users());
    let entries = of_repository.filter_map(|part| part.value.as_str()).filter(|entry| !entry.trim().is_empty());
    entries.take(crate::limits::LISTED_FOLDERS).map(|entry| context.places.roots.root.join(entry)).collect()
}

fn files_of_hooks(context: &Context<'_>, reader: &mut Reader<'_>, of_agents: Vec<HookSource>) -> Vec<PathBuf> {
    let mut files = Vec::new();
    let mut sources = hooks::sources::in_run_order(context, reader, &context.settings.repository_layers);
    sources.extend(of_agents);
    for source in &sources {
        for hook in &source.hooks {
            if let Ok(HookEntry::Command(hook)) = &hook.entry {
                files.extend(HookStart::new(context, source, hook).files());
            }
        }
    }
    files
}

/// A shell runs that line in the working folder, much as it would an agent's server.
fn files_of_status_line(context: &Context<'_>, reader: &mut Reader<'_>) -> Vec<PathBuf> {
    let setting = context.settings.if_trusted.get("statusLine");
    let Some(line) = setting.and_then(|setting| setting.value.get("command")?.as_str()) else { return Vec::new() };
    let (args, (name, cwd, env, plugin_folder, path)) = (&["-c".into(), line.into()], Default::default());
    let (kind, span) = (ServerKind::OfAgent, Lines::new("").span(&(0..0)));
    ServerCommand { kind, name, command: "sh", args, cwd, env, plugin_folder, path, span }.files(context, reader)
}

/// Each file once. Installing packages replaces `node_modules` whole, and is ordinary work.
fn of_programs(files: Vec<PathBuf>) -> Vec<PathBuf> {
    let files = indexmap::IndexSet::<_>::from_iter(files).into_iter();
    files.filter(|file| !file.iter().any(|name| name == "node_modules")).collect()
}
