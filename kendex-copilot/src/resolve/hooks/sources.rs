//! Which files give hooks, and in what order they run.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::HookSource;
use crate::locations::{Layout, PROJECT_HOOKS, USER_HOOKS};
use crate::model::SettingsLayer;
use crate::resolve::facts::{Fact, Site};
use crate::resolve::reader::Reader;
use crate::resolve::reader::documents::HookDocument;
use crate::resolve::settings::{Layer, all_hooks_off};
use crate::resolve::source::Source;
use crate::resolve::trust::above_trusted_folder;
use crate::resolve::{Context, Origin};
use crate::{DiagnosticCode, Reason};

/// The folder whose hooks count as the repository's (cases/hooks/subfolder-uses-git-root).
pub(super) fn repository_folder<'a>(context: &'a Context<'_>) -> &'a Path {
    if context.flags.trust_folder { &context.places.roots.cwd } else { &context.places.hook_root }
}

impl HookSource {
    /// The folder in which these hooks start (tests/live/test_hook_kit.py).
    pub(in crate::resolve) fn project<'a>(&'a self, context: &'a Context<'_>) -> &'a Path {
        self.added_root.as_deref().unwrap_or_else(|| repository_folder(context))
    }
}

/// The reason, if the last of the files that set `disableAllHooks` makes it true
/// (cases/hooks/claude-false-loses-to-copilot-true).
pub(super) fn last_switch(layers: &[Layer]) -> Option<Reason> {
    layers.iter().rev().find_map(Layer::hook_switch).flatten()
}

/// The settings files of that folder, unless they are the session's.
pub(in crate::resolve) fn own_layers(context: &Context<'_>, reader: &mut Reader<'_>) -> Option<Vec<Layer>> {
    let folder = repository_folder(context);
    (folder != context.places.settings_root).then(|| Layer::of_repository(reader, &context.places, folder))
}

/// cases/hooks/order-of-sources, cases/flags/hook-order
pub(in crate::resolve) fn in_run_order(
    context: &Context<'_>,
    reader: &mut Reader<'_>,
    repository_layers: &[Layer],
) -> Vec<HookSource> {
    let repository = repository_folder(context);
    let mut list = Sources::default();
    list.all.extend(context.policy.hooks(reader));
    list.add_folders(reader, context.user_source(&USER_HOOKS));
    list.add_folders(reader, context.collected(&[Layout::HookFiles]));
    list.add_users_inline(context, reader);
    let of_sdk = context.sdk_list(|sdk| &sdk.hook_directories);
    list.add_folders(reader, Source::all(of_sdk, Layout::HookFiles, Origin::Sdk));
    list.add_folders(reader, [Source::at(repository, &PROJECT_HOOKS, Origin::Project)]);
    list.add_inline(repository_layers, Origin::Project);
    let listed = context.repository_list(reader, "hookDirectories", Layout::HookFiles);
    list.add_folders(reader, listed);
    if context.rules.added_folder_hooks {
        list.add_added_folders(context, reader);
    }
    list.all.extend(context.plugin_hooks(reader));
    if repository != context.places.hook_root {
        let passed_over = Source::at(&context.places.hook_root, &PROJECT_HOOKS, Origin::Project);
        list.add_folders(reader, [Source { off: Some(above_trusted_folder()), ..passed_over }]);
    }
    list.all
}

#[derive(Default)]
struct Sources {
    all: Vec<HookSource>,
    /// The real files that load, so that a folder reached twice is read once (cases/directories/hooks-overlap).
    files: HashSet<PathBuf>,
}

impl Sources {
    fn add_folders(&mut self, reader: &mut Reader<'_>, folders: impl IntoIterator<Item = Source>) {
        for folder in folders {
            for found in &folder.scan::<HookDocument>(reader).found {
                if let Ok(document) = &found.document
                    && self.files.insert(found.real.clone())
                {
                    let source = HookSource::of_file(&found.path, folder.origin, document.clone());
                    self.all.push(HookSource { off: folder.off.clone().or(source.off), ..source });
                }
            }
        }
    }

    /// The hooks of an `--add-dir` are those of its checkout's root (cases/flags/add-dir-hooks-of-its-root).
    fn add_added_folders(&mut self, context: &Context<'_>, reader: &mut Reader<'_>) {
        let mut roots = HashSet::from([repository_folder(context).to_owned()]);
        for added in context.added_folders() {
            let root = added.ancestors().find(|folder| reader.exists(&folder.join(".git"))).unwrap_or(&added);
            if roots.insert(root.to_owned()) {
                self.add_other_root(context, reader, root);
            }
        }
    }

    /// Only its own settings switch these off (cases/flags/add-dir-has-its-own-hook-switch).
    fn add_other_root(&mut self, context: &Context<'_>, reader: &mut Reader<'_>, root: &Path) {
        let first = self.all.len();
        let layers = Layer::of_repository(reader, &context.places, root);
        self.add_folders(reader, [Source::at(root, &PROJECT_HOOKS, Origin::Flag)]);
        self.add_inline(&layers, Origin::Flag);
        let switch = last_switch(&layers);
        for source in &mut self.all[first..] {
            source.off = source.off.take().or_else(|| switch.clone());
            source.added_root = Some(root.to_owned());
        }
    }

    /// Each settings file adds its hooks to those of the others (cases/hooks/local-inline-adds-to-shared).
    fn add_inline(&mut self, layers: &[Layer], origin: Origin) {
        self.all.extend(layers.iter().map(|layer| HookSource::new(&layer.path, origin, layer.hooks().to_vec())));
    }

    /// The user's `disableAllHooks` stops these alone (cases/hooks/user-switch-spares-files).
    fn add_users_inline(&mut self, context: &Context<'_>, reader: &mut Reader<'_>) {
        let user = &context.settings.user;
        let switch = user.get("disableAllHooks").filter(|switch| switch.value.as_bool() == Some(true));
        if let Some(switch) = switch {
            reader.note(Site::file(&switch.path).at(switch.span).of_key("disableAllHooks"), Fact::UsersHookSwitch);
        }
        for layer in &context.settings.user_layers {
            let off = match user.get("hooks") {
                // cases/hooks/legacy-config-inline-ignored
                _ if layer.layer == SettingsLayer::LegacyConfig && !context.rules.legacy_config => Some(
                    Reason::new(DiagnosticCode::UnreadFile, "this CLI runs no hooks from `config.json`")
                        .in_file(&layer.path),
                ),
                Some(winner) if winner.layer != layer.layer => Some(
                    Reason::new(DiagnosticCode::Shadowed, "the `hooks` of `config.json` replace these")
                        .in_file(&winner.path),
                ),
                _ => switch.map(|switch| all_hooks_off(&switch.path).at(switch.span)),
            };
            self.all.push(HookSource { off, ..HookSource::new(&layer.path, Origin::User, layer.hooks().to_vec()) });
        }
    }
}
