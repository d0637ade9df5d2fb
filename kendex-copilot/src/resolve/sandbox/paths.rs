//! What the sandbox opens and what it shuts (cases/permissions/sandbox-paths, cases/permissions/sandbox-in-subfolder).

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{Layers, host};
use crate::model::settings::{PathEntry, SandboxSettings};
use crate::resolve::SandboxAccess::{self, Denied, Read, Unknown, Write};
use crate::resolve::facts::{Fact, Site};
use crate::resolve::reader::Reader;
use crate::resolve::{Context, PermissionSource, SandboxPath};

/// The entries of the settings. A list of the policy's opens nothing, but limits what the user's list may name
/// (cases/permissions/sandbox-policy).
pub(super) fn listed(context: &Context<'_>, reader: &mut Reader<'_>, layers: &Layers) -> Vec<SandboxPath> {
    let Layers { user, policy } = layers;
    let mut paths = Vec::new();
    let mut add = |file: &SandboxSettings, source, access, entries: &[PathEntry], limit: &[PathEntry]| {
        let limit: HashSet<_> = limit.iter().map(|entry| &entry.text).collect();
        let counts = |entry: &&PathEntry| !entry.text.is_empty() && (limit.is_empty() || limit.contains(&entry.text));
        for PathEntry { list, text, span } in entries.iter().filter(counts) {
            let path = context.places.of_flag(text);
            if looks_expandable(text) && !reader.exists(&path) {
                let fact = Fact::SandboxPathLiteral { list, entry: text.clone() };
                reader.note(Site::new(file.path().as_deref()).at(file.path().map(|_| *span)).of_key(list), fact);
            }
            let (key, file, line) = (Some((*list).into()), file.path(), file.path().map(|_| span.start.line));
            paths.push(SandboxPath { path: real(reader, &path), access, source, key, file, line });
        }
    };
    add(policy, PermissionSource::Policy, Denied, &policy.denied_paths, &[]);
    add(user, PermissionSource::Setting, Denied, &user.denied_paths, &[]);
    add(user, PermissionSource::Setting, Read, &user.readonly_paths, &policy.readonly_paths);
    add(user, PermissionSource::Setting, Write, &user.readwrite_paths, &policy.readwrite_paths);
    paths
}

/// Copilot expands only a `~` that stands for the user's own home.
fn looks_expandable(entry: &str) -> bool {
    let is_another_home =
        entry.strip_prefix('~').is_some_and(|rest| !rest.is_empty() && !rest.starts_with(['/', '\\']));
    let is_windows_variable = entry.strip_prefix('%').is_some_and(|rest| rest.contains('%'));
    entry.contains(['*', '?', '$', '{']) || is_another_home || is_windows_variable
}

/// What Copilot opens by itself.
pub(super) fn built_in(context: &Context<'_>, reader: &mut Reader<'_>, layers: &Layers) -> Vec<SandboxPath> {
    let roots = &context.places.roots;
    let mut opened: Vec<(SandboxAccess, PathBuf)> = Vec::new();
    if layers.opens(|file| file.working_folder) {
        opened.push((Write, roots.cwd.clone()));
        if let Some(root) = roots.git_root.as_ref().filter(|root| **root != roots.cwd) {
            opened.extend([(Read, root.clone()), (Write, root.join(".git"))]);
        }
        opened.extend(roots.main_checkout.clone().map(|checkout| (Unknown, checkout)));
    }
    // cases/permissions/sandbox-policy-limits-added-folders
    let limit = &layers.policy.readwrite_paths;
    let is_within_limit =
        |folder: &PathBuf| limit.is_empty() || limit.iter().any(|entry| Path::new(&entry.text) == folder);
    let added = context.added_folders().into_iter().filter(is_within_limit);
    opened.extend(context.temporary_folder().into_iter().chain(added).map(|folder| (Write, folder)));
    let of_session = roots.config_folder.iter().flat_map(|folder| [folder.join("session-state"), folder.join("logs")]);
    opened.extend(of_session.map(|folder| (Unknown, folder)));
    if layers.opens(|file| file.dev_tools) {
        opened.extend(toolchains(context).into_iter().map(|folder| (Unknown, folder)));
    }
    let source = PermissionSource::BuiltIn;
    let entry = |(access, path): (_, PathBuf)| SandboxPath {
        path: real(reader, &path),
        access,
        source,
        key: None,
        file: None,
        line: None,
    };
    opened.into_iter().map(entry).collect()
}

/// The folders of the `PATH` with what is installed beside them, and those that a toolchain's variable names.
fn toolchains(context: &Context<'_>) -> Vec<PathBuf> {
    let home = context.places.roots.home.as_deref();
    let with_siblings = |folder: PathBuf| match folder.parent() {
        Some(parent) if folder.ends_with("bin") && parent.parent().is_some() && Some(parent) != home => parent.into(),
        _ => folder,
    };
    let is_toolchains = |name: &str| {
        let is_of_session = name.starts_with("XDG_") || name.starts_with("COPILOT_");
        !is_of_session && ["_HOME", "ROOT", "_ENV", "_PREFIX"].iter().any(|ending| name.ends_with(ending))
    };
    let named =
        context.options.env.iter().filter(|(name, _)| is_toolchains(name)).map(|(_, value)| PathBuf::from(value));
    let on_the_path = host::search_path(context).into_iter().flatten().map(with_siblings);
    on_the_path.chain(named.filter(|folder| folder.has_root())).collect()
}

/// The path with its links followed, as far as it exists.
pub(super) fn real(reader: &mut Reader<'_>, path: &Path) -> PathBuf {
    let found = path.ancestors().find_map(|start| Some(reader.real(start)?.join(path.strip_prefix(start).ok()?)));
    crate::paths::normalize(found.as_deref().unwrap_or(path))
}
