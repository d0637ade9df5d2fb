//! From a hook's row in a state back to how Copilot starts it.

use std::path::Path;

use super::hooks::site::HookSite;
use super::hooks::{HookSource, entry_of, sources};
use super::reader::Memo;
use super::resolver::read_context;
use super::{Options, ResolvedHook, agents, working_folder};
use crate::files::{FileSystem, in_any_case_if};
use crate::model::HookEntry;
use crate::model::hooks::PlacedHook;
use crate::secret::MASK;
use crate::secret::digest::are_alike;
use crate::{Error, Result};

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
    // The digests tell apart what the mask hides. Its scripts may have changed since.
    reader.begin_digests(&context.places.roots, options);
    let mut is_listed = |source, hook: &PlacedHook| match listed.key.as_deref() {
        Some(MASK) => {
            let digests = reader.digests_of(|| entry_of(context, source, hook));
            let mut parts = digests.iter().chain(listed.digests.iter()).filter(|(part, _)| *part != "scripts");
            let is_alike = |part| Some(are_alike(digests.get(part)?, listed.digests.get(part)?) != Some(false));
            (hook.event, hook.spelling) == (listed.event, listed.spelling)
                && parts.all(|(part, _)| is_alike(part) == Some(true))
        }
        _ => hook.key == listed.key,
    };
    let mut matching = hooks.filter(|(source, hook)| hook.span.start.line == listed.line && is_listed(source, hook));
    let fault = |message: &str| Error::invalid(message).at(&listed.path);
    let (source, hook) = matching.next().ok_or_else(|| fault("Copilot does not find this hook from that folder"))?;
    if matching.any(|(_, other)| other.key != hook.key) {
        return Err(fault("the masked row fits several hooks of that line. Take it from `resolve_with_secrets`"));
    }
    match &hook.entry {
        Ok(HookEntry::Command(entry)) => Ok(HookSite::new(context, source, entry)),
        Ok(_) => Err(fault("the hook is no command, so Copilot starts no process for it")),
        Err(reason) => Err(fault(&format!("the hook is invalid: {}", reason.message))),
    }
}
