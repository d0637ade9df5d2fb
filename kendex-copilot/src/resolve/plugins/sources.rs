//! A catalog's `source` that does not lead to its plugin.

use std::path::{Path, PathBuf};

use super::listed::ListedPlugin;
use super::meant_path::{MeantPath, entry_named};
use crate::diagnostic::{Fix, Repair, quoted};
use crate::locations::{self, ConfigKind, SKILL_FILE, Scope};
use crate::paths::{normalize, relative_text};
use crate::resolve::facts::{Fact, Site};
use crate::resolve::reader::Reader;
use crate::syntax::json::{self, Dialect};
use crate::syntax::repair;
use crate::{Diagnostic, DiagnosticCode, Reason};

const FROM_THE_MARKETPLACE: &str = "Correct the path, which starts at the marketplace's folder, or remove the entry.";
const OF_A_REPOSITORY: &str = "A string is a folder. For another repository, write \
    `{\"source\": \"github\", \"repo\": \"OWNER/NAME\"}` or `{\"source\": \"url\", \"url\": \"URL\"}`.";

impl ListedPlugin<'_> {
    pub(super) fn report_outside(&self, reader: &mut Reader<'_>) -> Reason {
        let name = quoted(&self.entry.name);
        let message = format!("the `source` of the plugin {name} is not a folder inside its marketplace");
        let diagnostic = Diagnostic::warning(DiagnosticCode::RejectedPath, message).in_file(&self.catalog.path);
        let (advice, edit) = self.cure(reader).unwrap_or(("Give a relative path.".into(), None));
        reader.report_reason(diagnostic.with_fix(advice).fixed_by(edit))
    }

    pub(super) fn note_missing(&self, reader: &mut Reader<'_>, folder: &Path) -> Reason {
        let name = quoted(&self.entry.name);
        let message = format!("the `source` of the plugin {name} names no folder, so nobody can install it");
        let message = message + &self.with_plugin_root(folder);
        let is_remote = self.written().contains(':') || self.written().ends_with(".git");
        let may_be_remote = !self.written().starts_with('.') && self.written().matches('/').count() == 1;
        let (advice, edit) = match self.cure(reader).filter(|_| !is_remote) {
            Some(cure) => cure,
            None if is_remote => (OF_A_REPOSITORY.into(), None),
            None if may_be_remote => (format!("{FROM_THE_MARKETPLACE} {OF_A_REPOSITORY}"), None),
            None => (FROM_THE_MARKETPLACE.into(), None),
        };
        reader.note(self.site(), Fact::PluginFolderMissing { message, advice, edit });
        Reason::new(DiagnosticCode::MissingPath, format!("the folder of the plugin {name} is missing")).in_file(folder)
    }

    /// Copilot installs any folder, so one that is a level too high or too low gives a plugin with nothing in it.
    pub(super) fn note_if_beside_plugin(&self, reader: &mut Reader<'_>, folder: &Path) {
        let owner = manifests().filter_map(|path| Path::new(path).parent()).find_map(|holder| {
            folder
                .ancestors()
                .nth(holder.iter().count())
                .filter(|owner| *owner != folder && owner.join(holder) == folder)
        });
        if self.inline.names_parts() || holds_parts(reader, folder) || (owner.is_none() && has_manifest(reader, folder))
        {
            return;
        }
        let nearby =
            [owner.map(PathBuf::from), Some(folder.join(&self.entry.name)), folder.parent().map(PathBuf::from)];
        let base = normalize(&self.catalog.plugin_root);
        let meant =
            nearby.into_iter().flatten().filter(|path| path.starts_with(&base)).find(|path| has_manifest(reader, path));
        // An empty folder may be a submodule that is not checked out.
        if reader.list(folder).is_empty() {
            return;
        }
        let (name, more) = (quoted(&self.entry.name), self.with_plugin_root(folder));
        let message = format!("the `source` of the plugin {name} names a folder with no plugin in it{more}");
        let (advice, edit) = match meant.and_then(|meant| MeantPath::guess(&meant, &base)) {
            Some(meant) => self.rewritten(reader, &meant),
            None => ("Name the folder that holds its `plugin.json`, `skills` or `agents`.".into(), None),
        };
        reader.note(self.site(), Fact::PluginFolderMissing { message, advice, edit });
    }

    /// The end of a message about `folder`, which is empty unless `pluginRoot` has led there.
    fn with_plugin_root(&self, folder: &Path) -> String {
        let path = relative_text(folder, &self.marketplace.folder).filter(|_| self.has_plugin_root());
        path.map(|path| format!(": with `pluginRoot` before it, it is {}", quoted(&path))).unwrap_or_default()
    }

    fn site(&self) -> Site {
        Site::file(&self.catalog.path).at(self.inline.source_span).of_item(&self.entry.name).of_key("source")
    }

    fn written(&self) -> &str {
        self.entry.source.as_str().unwrap_or_default()
    }

    fn has_plugin_root(&self) -> bool {
        normalize(&self.catalog.plugin_root) != self.marketplace.folder
    }

    fn cure(&self, reader: &mut Reader<'_>) -> Option<(String, Option<Fix>)> {
        self.entry.source.as_str().filter(|_| self.catalog.may_seek_a_cure())?;
        if self.has_plugin_root() && self.needs_no_plugin_root(reader) {
            let removal = Repair::new(|text| {
                let catalog = json::parse_object(text, Dialect::Strict).ok()?;
                repair::remove_member(catalog.get("metadata")?.member("pluginRoot")?).splices(text)
            });
            let advice = "Remove `pluginRoot`, since each `source` starts at the marketplace's folder already.";
            return Some((advice.into(), reader.fix(&self.catalog.path, "pluginRoot", &removal)));
        }
        let (folder, base) = (&self.marketplace.folder, normalize(&self.catalog.plugin_root));
        let starts = [folder, self.catalog.path.parent()?, &folder.join("plugins")].map(PathBuf::from);
        let meant = MeantPath::find(reader, self.written(), &base, &starts)?;
        Some(self.rewritten(reader, &meant))
    }

    fn needs_no_plugin_root(&self, reader: &mut Reader<'_>) -> bool {
        let mut sources = self.catalog.entries.iter().filter_map(|(entry, _)| entry.source.as_str());
        sources.all(|source| {
            let mut is_in = |base: &Path| reader.is_folder(&normalize(base.join(source)));
            is_in(&self.marketplace.folder) && !is_in(&self.catalog.plugin_root)
        })
    }

    fn rewritten(&self, reader: &mut Reader<'_>, meant: &MeantPath) -> (String, Option<Fix>) {
        let name = self.entry.name.clone();
        let edit = self
            .catalog
            .may_seek_a_cure()
            .then(|| meant.fix(reader, &self.catalog.path, move |catalog| entry_named(catalog, &name)?.get("source")));
        (meant.advice(), edit.flatten())
    }
}

fn manifests() -> impl Iterator<Item = &'static str> {
    locations::of(ConfigKind::Plugin, Scope::Plugin).map(|manifest| manifest.path)
}

fn has_manifest(reader: &mut Reader<'_>, folder: &Path) -> bool {
    super::manifest::paths(folder).any(|path| reader.exists(&path))
}

fn holds_parts(reader: &mut Reader<'_>, folder: &Path) -> bool {
    let parts = locations::ALL.iter().filter(|place| place.scope == Scope::Plugin && place.kind != ConfigKind::Plugin);
    parts.map(|place| place.under(folder)).chain([folder.join(SKILL_FILE)]).any(|path| reader.exists(&path))
}
