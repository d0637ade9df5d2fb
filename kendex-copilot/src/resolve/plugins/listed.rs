//! The plugins that the catalogs of directory marketplaces list, and what becomes of their installed copies.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::Plugin;
use super::installed::Installed;
use super::marketplace::{Loading, Marketplace, superseded_by};
use super::phase::{ByPart, Phase, readings};
use super::switch::{self, ENABLED_PLUGINS, not_enabled};
use crate::diagnostic::quoted;
use crate::limits::ENTRIES_PER_FILE;
use crate::locations::{self, ConfigKind, Scope};
use crate::model::plugin::ManifestFile;
use crate::model::{CatalogEntry, catalog};
use crate::paths::normalize;
use crate::resolve::Context;
use crate::resolve::reader::Reader;
use crate::{Diagnostic, DiagnosticCode, Reason};

/// Notes in `unusable` why a marketplace lists nothing.
pub(super) fn plugins<'a>(
    context: &Context<'_>,
    reader: &mut Reader<'_>,
    marketplaces: &'a [Marketplace],
    installed: &mut [Installed<'_>],
    unusable: &mut HashMap<&'a str, Reason>,
) -> Vec<Plugin> {
    let mut plugins = Vec::new();
    let mut entries_seen = 0;
    for marketplace in marketplaces {
        let read = Catalog::read(reader, marketplace).map_err(|reason| unusable.insert(&marketplace.name, reason));
        let Ok(catalog) = read else { continue };
        entries_seen += catalog.entries.len();
        if entries_seen > ENTRIES_PER_FILE {
            let message =
                format!("the marketplaces list over {ENTRIES_PER_FILE} plugins in all; these are not examined");
            let diagnostic = Diagnostic::error(DiagnosticCode::LimitExceeded, message).in_file(&catalog.path);
            reader.report(diagnostic.with_fix("List fewer."));
            break;
        }
        for (entry, inline) in &catalog.entries {
            let listing = ListedPlugin { marketplace, catalog: &catalog, entry, inline };
            plugins.extend(listing.plugin(context, reader, installed));
        }
    }
    plugins
}

struct Catalog {
    path: PathBuf,
    /// The folder that each entry's `source` starts at.
    plugin_root: PathBuf,
    /// Each with the parts that it holds inline.
    entries: Vec<(CatalogEntry, ManifestFile)>,
}

impl Catalog {
    /// One bad entry costs them all (cases/plugins/catalog-faults).
    fn read(reader: &mut Reader<'_>, marketplace: &Marketplace) -> Result<Self, Reason> {
        let Marketplace { name, folder, declared_in, span, .. } = marketplace;
        let mut paths = locations::of(ConfigKind::Marketplace, Scope::Marketplace).map(|file| file.under(folder));
        let Some(path) = paths.find(|path| reader.exists(path)) else {
            let message = format!("the marketplace {} has no `marketplace.json` in {}", quoted(name), folder.display());
            let diagnostic = Diagnostic::warning(DiagnosticCode::MissingPath, message).in_file(declared_in).at(*span);
            return Err(reader.report_reason(diagnostic.with_fix("Correct its path.")));
        };
        let read = reader.parse_utf8(&path, "Copilot loads no plugin of this marketplace", catalog::read);
        let gone = || Reason::new(DiagnosticCode::MissingPath, "the catalog is missing").in_file(&path);
        let (catalog, inline) = read.ok_or_else(gone)??;
        let plugin_root = catalog.metadata.as_ref().and_then(|metadata| metadata.get("pluginRoot")?.as_str());
        let plugin_root = folder.join(plugin_root.unwrap_or_default());
        Ok(Self { path, plugin_root, entries: catalog.plugins.into_iter().zip(inline).collect() })
    }
}

/// One entry of one catalog.
struct ListedPlugin<'a> {
    marketplace: &'a Marketplace,
    catalog: &'a Catalog,
    entry: &'a CatalogEntry,
    inline: &'a ManifestFile,
}

impl ListedPlugin<'_> {
    /// Nothing if its installed copy stands for it.
    fn plugin(
        &self,
        context: &Context<'_>,
        reader: &mut Reader<'_>,
        installed: &mut [Installed<'_>],
    ) -> Option<Plugin> {
        let copy = installed.iter_mut().find(|copy| self.is_source_of(copy)).filter(|_| self.marketplace.off.is_none());
        let off = self.why_off(context, copy.as_deref());
        match (copy, &self.marketplace.loading) {
            (None, _) => {}
            (Some(copy), Loading::InPlace) => {
                copy.superseded = ByPart::same(Some(superseded_by(&self.marketplace.declared_in)));
            }
            (Some(copy), Loading::CopiedLater(_)) => {
                self.bring_back(context, copy);
                return None;
            }
        }
        Some(self.open(reader, off))
    }

    fn id(&self) -> String {
        format!("{}@{}", self.entry.name, self.marketplace.name)
    }

    fn is_source_of(&self, copy: &Installed<'_>) -> bool {
        copy.record.marketplace == self.marketplace.name && copy.record.name == self.entry.name
    }

    /// Where `enabledPlugins` is silent, the plugin is on if its installed copy would be
    /// (cases/plugins/record-turns-on-in-place). A hidden copy has that say only on a reload
    /// (cases/plugins/hidden-record-interactive).
    fn why_off(&self, context: &Context<'_>, copy: Option<&Installed<'_>>) -> ByPart<Option<Reason>> {
        let off_by_default = not_enabled("no `enabledPlugins` switches it on", &self.marketplace.declared_in);
        readings(context).map(|reading| {
            let if_unnamed = match copy {
                Some(copy) if copy.superseded.content.is_none() || reading.phase == Phase::Reload => {
                    copy.off_if_unnamed.as_ref()
                }
                _ => Some(&off_by_default),
            };
            (self.marketplace.off.clone())
                .or_else(|| switch::why_off(context, reading, &self.id(), if_unnamed))
                .or_else(|| self.why_not_copied(context, reading.phase))
        })
    }

    /// A session that would copy the plugin uses the copy that is there, even a hidden one
    /// (cases/plugins/outside-git-copied-before).
    fn bring_back(&self, context: &Context<'_>, copy: &mut Installed<'_>) {
        copy.superseded = readings(context)
            .zip(copy.superseded.clone())
            .map(|(reading, superseded)| superseded.filter(|_| self.why_not_copied(context, reading.phase).is_some()));
    }

    /// Why a plugin that loads only as a copy has none in this phase.
    fn why_not_copied(&self, context: &Context<'_>, phase: Phase) -> Option<Reason> {
        match (&self.marketplace.loading, phase) {
            (Loading::InPlace, _) => None,
            (Loading::CopiedLater(not_yet), Phase::Startup) => Some(not_yet.clone()),
            (Loading::CopiedLater(_), Phase::Reload) => self.named_by_project(context),
        }
    }

    /// A project may provide a plugin or switch it on, but not both (cases/plugins/outside-git-not-copied).
    fn named_by_project(&self, context: &Context<'_>) -> Option<Reason> {
        let switch = context.settings.if_trusted.get(ENABLED_PLUGINS)?.member(&self.id())?;
        (!switch.layer.is_users() && !context.rules.project_installs_plugins).then(|| {
            let message = "Copilot installs no copy from this marketplace of a plugin that the project names";
            Reason::new(DiagnosticCode::UnreadFile, message)
                .in_file(&switch.path)
                .by_key(ENABLED_PLUGINS)
                .at(switch.span)
        })
    }

    fn open(&self, reader: &mut Reader<'_>, off: ByPart<Option<Reason>>) -> Plugin {
        let (name, marketplace, catalog_path) = (&self.entry.name, &self.marketplace.name, &self.catalog.path);
        let Some(folder) = self.folder() else {
            let reason = off.content.unwrap_or_else(|| report_outside(reader, name, catalog_path));
            return Plugin::without_folder(name, marketplace, catalog_path, Some(reason));
        };
        Plugin {
            hooks_off: off.hooks,
            in_place: matches!(self.marketplace.loading, Loading::InPlace),
            catalog_entry: Some((self.inline.clone(), catalog_path.clone())),
            ..Plugin::open(reader, name, marketplace, &folder, off.content)
        }
    }

    fn folder(&self) -> Option<PathBuf> {
        let folder = normalize(self.catalog.plugin_root.join(self.entry.source.as_str()?));
        folder.starts_with(&self.marketplace.folder).then_some(folder)
    }
}

fn report_outside(reader: &mut Reader<'_>, name: &str, catalog: &Path) -> Reason {
    let message = format!("the `source` of the plugin {} is not a folder inside its marketplace", quoted(name));
    let diagnostic = Diagnostic::warning(DiagnosticCode::RejectedPath, message).in_file(catalog);
    reader.report_reason(diagnostic.with_fix("Give a relative path."))
}
