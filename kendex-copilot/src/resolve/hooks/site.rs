//! A listed hook's entry as written, and the folders that Copilot tells it about (tests/live/test_hook_kit.py).

use std::path::{Path, PathBuf};

use super::{HookSource, sources};
use crate::diagnostic::sha256;
use crate::files::{FileSystem, in_any_case_if};
use crate::model::{CommandHook, HookEntry};
use crate::resolve::plugins::Plugin;
use crate::resolve::reader::Memo;
use crate::resolve::resolver::read_context;
use crate::resolve::{Context, Options, ResolvedHook, agents, working_folder};
use crate::{Error, Map, Result, Value};

pub(crate) struct HookSite {
    pub(crate) entry: CommandHook,
    pub(crate) project: PathBuf,
    /// Absent for a hook in settings, a manifest, an agent or policy.
    pub(crate) hook_folder: Option<PathBuf>,
    pub(crate) plugin: Option<PluginFolders>,
    /// The names that `--secret-env-vars` gives.
    pub(crate) secret_variables: Vec<String>,
}

pub(crate) struct PluginFolders {
    pub(crate) root: PathBuf,
    /// Absent where there is no home.
    pub(crate) data: Option<PathBuf>,
}

/// The state leaves a hook's `env` out, since it may hold secrets. So this reads the hook's file again.
pub(crate) fn hook_site(dir: &Path, listed: &ResolvedHook, options: &Options) -> Result<HookSite> {
    in_any_case_if(options.imitates_windows(), &options.files(dir), |files| read_site(files, dir, listed, options))
}

fn read_site(files: &dyn FileSystem, dir: &Path, listed: &ResolvedHook, options: &Options) -> Result<HookSite> {
    let mut memo = Memo::default();
    let (ref context, ref mut reader) = read_context(files, &mut memo, &working_folder(files, dir)?, options)?;
    let sources = match listed.agent {
        Some(_) => agents::resolve(context, reader).hooks,
        None => {
            let own_layers = sources::own_layers(context, reader);
            sources::in_run_order(context, reader, own_layers.as_ref().unwrap_or(&context.settings.repository_layers))
        }
    };

    let is_its_source = |source: &&HookSource| {
        source.path == listed.path
            && source.origin == listed.origin
            && context.plugin_id(source.plugin) == listed.plugin
    };
    let hooks =
        sources.iter().filter(is_its_source).flat_map(|source| source.hooks.iter().map(move |hook| (source, hook)));
    let mut matching = hooks.filter(|(_, hook)| hook.key == listed.key && hook.span.start.line == listed.line);
    let fault = |message: &str| Error::invalid(message).at(&listed.path);
    let (source, hook) = matching.next().ok_or_else(|| fault("Copilot does not find this hook from that folder"))?;
    let entry = match &hook.entry {
        Ok(HookEntry::Command(entry)) => entry.clone(),
        Ok(_) => return Err(fault("the hook is no command, so Copilot starts no process for it")),
        Err(reason) => return Err(fault(&format!("the hook is invalid: {}", reason.message))),
    };

    Ok(HookSite {
        entry,
        project: source.project(context).into(),
        hook_folder: source.path.parent().filter(|_| source.is_hook_file).map(Into::into),
        plugin: source
            .plugin
            .map(|index| &context.plugins[index])
            .map(|plugin| PluginFolders { root: plugin.row.path.clone(), data: data_folder(context, plugin) }),
        secret_variables: context.flags.items("--secret-env-vars").map(String::from).collect(),
    })
}

/// A plugin without a marketplace is known by a hash of where it came from.
fn data_folder(context: &Context<'_>, plugin: &Plugin) -> Option<PathBuf> {
    let all = context.places.roots.config_folder.as_ref()?.join("plugin-data");
    if let Some(marketplace) = &plugin.row.marketplace {
        return Some(all.join(marketplace).join(&plugin.row.name));
    }
    let given = plugin.installed_from.as_ref();
    let text = |key| given.and_then(|source| source.get(key)?.as_str()).unwrap_or_default();
    let (folder, reference) = (plugin.row.path.to_string_lossy(), [("ref", text("ref")), ("path", text("path"))]);
    let source = match (given.and_then(Value::as_str), text("source")) {
        (Some(repository), _) => [[("source", "github"), ("repo", repository)], reference].concat(),
        (None, "github") => [[("source", "github"), ("repo", text("repo"))], reference].concat(),
        (None, "url") => [[("source", "url"), ("url", text("url"))], reference].concat(),
        (None, "local") => vec![("source", "local"), ("path", text("path"))],
        (None, _) => vec![("source", "local"), ("path", &folder)],
    };
    Some(all.join("_direct").join(sha256(Value::from(Map::from_iter(source)).to_string().as_bytes())))
}
