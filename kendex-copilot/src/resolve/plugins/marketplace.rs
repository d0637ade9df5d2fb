//! Which marketplaces are folders on this machine. Their plugins need no install.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::diagnostic::quoted;
use crate::model::settings::members_of;
use crate::model::{SettingPart, SettingsLayer};
use crate::paths::{below, normalize};
use crate::resolve::Context;
use crate::resolve::claims::Claims;
use crate::resolve::reader::Reader;
use crate::resolve::settings::parts;
use crate::resolve::source::within_limit;
use crate::syntax::json::{self, Dialect};
use crate::{Diagnostic, DiagnosticCode, Reason, Span, Value};

const KEY: &str = "extraKnownMarketplaces";

pub(super) struct Marketplace {
    pub(super) name: String,
    pub(super) folder: PathBuf,
    pub(super) declared_in: PathBuf,
    pub(super) span: Span,
    pub(super) loading: Loading,
    /// Why none of its plugins loads.
    pub(super) off: Option<Reason>,
}

/// How the plugins of a directory marketplace reach a session.
pub(super) enum Loading {
    /// From the marketplace's own folder, at start-up (cases/plugins/local-marketplace-live).
    InPlace,
    /// Not at start-up, for this reason. An interactive session installs copies when it reloads its plugins
    /// (cases/plugins/outside-git-copied, cases/plugins/relative-user-marketplace-interactive).
    CopiedLater(Reason),
}

/// Of those with one name, policy's beats the user's, and the user's the repository's, even if it is of no use
/// (cases/plugins/user-marketplace-beats-repo, cases/plugins/relative-user-marketplace).
pub(super) fn find(context: &Context<'_>, reader: &mut Reader<'_>) -> Vec<Marketplace> {
    let of_repository = parts(&context.settings.if_trusted, KEY).iter().filter(|part| !part.layer.is_users());
    let of_broken_file = of_broken_claude_settings(context, reader);
    let entries = of_policy_and_user(context).chain(of_repository).chain(&of_broken_file);

    let mut names = Claims::new();
    let mut found = Vec::new();
    for entry in within_limit(reader, entries) {
        let marketplace = declared(context, reader, entry);
        let folder = marketplace.as_ref().map(|marketplace| marketplace.folder.clone());
        match (names.claim(&entry.name, (entry, folder.clone())), marketplace) {
            (Ok(()), marketplace) => found.extend(marketplace),
            (Err((winner, its_folder)), Some(lost)) if *its_folder != folder => report_replaced(reader, &lost, winner),
            _ => {}
        }
    }
    found
}

/// Copilot reads `.claude/settings.json` a second time for this key alone, so a fault in another key does not cost it
/// (cases/plugins/marketplace-outlives-void-settings).
fn of_broken_claude_settings(context: &Context<'_>, reader: &mut Reader<'_>) -> Vec<SettingPart> {
    let mut layers = context.settings.repository_layers.iter();
    let broken = layers.find(|layer| layer.layer == SettingsLayer::ClaudeShared && layer.file.is_err());
    broken.map(|broken| read_key_alone(reader, &broken.path, broken.layer)).unwrap_or_default()
}

fn report_replaced(reader: &mut Reader<'_>, lost: &Marketplace, winner: &SettingPart) {
    let (name, place) = (quoted(&lost.name), winner.path.display());
    let message = format!("the marketplace {name} of {place} takes the place of this one");
    let diagnostic = Diagnostic::warning(DiagnosticCode::Shadowed, message).in_file(&lost.declared_in).at(lost.span);
    reader.report(diagnostic.with_fix("Rename one of the two."));
}

/// The names of marketplaces whose installed copies are hidden, whatever their catalogs list.
///
/// Of the project's files, only the shared ones in the working folder do that (cases/plugins/copy-hidden-from-cwd,
/// cases/plugins/copy-not-hidden-from-root, cases/plugins/copy-outlives-local-marketplace).
pub(super) fn hiding_installed_copies(context: &Context<'_>, reader: &mut Reader<'_>) -> HashMap<String, Reason> {
    let cwd = &context.places.roots.cwd;
    let mut of_cwd = Vec::new();
    for layer in [SettingsLayer::ClaudeShared, SettingsLayer::Shared] {
        if context.gates.trust.cwd && !context.places.is_claudes_own(cwd, layer.relative_path()) {
            let path = below(cwd, layer.relative_path());
            of_cwd.extend(reader.reporting_if(false, |reader| read_key_alone(reader, &path, layer)));
        }
    }
    let directories = of_policy_and_user(context).chain(&of_cwd).filter(|entry| directory(entry).is_some());
    directories.filter_map(|entry| Some((entry.name.clone()?, superseded_by(&entry.path)))).collect()
}

pub(super) fn superseded_by(settings_file: &Path) -> Reason {
    let message = "a directory marketplace of that name takes the place of installed copies";
    Reason::new(DiagnosticCode::Shadowed, message).in_file(settings_file).by_key(KEY)
}

fn of_policy_and_user<'a>(context: &'a Context<'_>) -> impl Iterator<Item = &'a SettingPart> {
    context.policy.marketplaces().iter().chain(parts(&context.settings.user, KEY))
}

fn read_key_alone(reader: &mut Reader<'_>, path: &Path, layer: SettingsLayer) -> Vec<SettingPart> {
    let entries = reader.parse(path, |text, parsing| {
        let document = json::parse_object(text, Dialect::Strict);
        Ok(document.map(|document| members_of(&document, KEY, layer, path, &parsing.findings)).unwrap_or_default())
    });
    entries.and_then(Result::ok).unwrap_or_default()
}

/// The path as written, if the entry's source is a folder.
fn directory(entry: &SettingPart) -> Option<&str> {
    let source = entry.value.get("source")?;
    source.get("path")?.as_str().filter(|_| source.get("source").and_then(Value::as_str) == Some("directory"))
}

fn declared(context: &Context<'_>, reader: &mut Reader<'_>, entry: &SettingPart) -> Option<Marketplace> {
    let path = directory(entry)?;
    let is_users = entry.layer.is_users();
    let (folder, loading) =
        if is_users { locate_users(context, reader, entry, path)? } else { locate_projects(context, entry, path) };
    let untrusted = context.gates.plugins.clone().filter(|gate| gate.code == DiagnosticCode::Untrusted && !is_users);
    let off = context.policy.blocks_marketplace(&folder).or(untrusted);
    let (name, declared_in) = (entry.name.clone()?, entry.path.clone());
    Some(Marketplace { name, folder, declared_in, span: entry.span, loading, off })
}

/// The user's path must be absolute at start-up. A reload takes it from the working folder
/// (cases/plugins/relative-user-marketplace, cases/plugins/relative-user-marketplace-interactive).
fn locate_users(
    context: &Context<'_>,
    reader: &mut Reader<'_>,
    entry: &SettingPart,
    path: &str,
) -> Option<(PathBuf, Loading)> {
    if let Some(folder) = context.places.roots.absolute_or_home(path) {
        return Some((folder, Loading::InPlace));
    }
    let message = "at the start, a marketplace's relative path counts only in a repository's settings";
    let diagnostic = Diagnostic::warning(DiagnosticCode::RejectedPath, message).in_file(&entry.path).at(entry.span);
    let reason = reader.report_reason(diagnostic.with_fix("Make it absolute, or start it with `~`.")).by_key(KEY);
    context.rules.reads_plugins_again.then(|| (context.places.at_cwd(path), Loading::CopiedLater(reason)))
}

/// A project's path starts at its root (cases/plugins/repo-marketplace-relative-path).
fn locate_projects(context: &Context<'_>, entry: &SettingPart, path: &str) -> (PathBuf, Loading) {
    let places = &context.places;
    let folder = places.roots.absolute_or_home(path).unwrap_or_else(|| normalize(places.settings_root.join(path)));
    if places.roots.git_root.is_some() {
        return (folder, Loading::InPlace);
    }
    // cases/plugins/outside-git-hides-copy
    let message = "outside a git checkout, Copilot loads nothing from a project's marketplace at the start";
    let reason = Reason::new(DiagnosticCode::UnreadFile, message).in_file(&entry.path).by_key(KEY).at(entry.span);
    (folder, Loading::CopiedLater(reason))
}
