//! The plugins that the catalogs of directory marketplaces list, and what becomes of their installed copies.

use std::cell::Cell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::Plugin;
use super::installed::Installed;
use super::marketplace::{Loading, Marketplace, superseded_by};
use super::phase::{ByPart, Phase, readings};
use super::switch::{self, ENABLED_PLUGINS, not_enabled};
use crate::diagnostic::{quoted, some_of};
use crate::limits::{CURED_SOURCES, ENTRIES_PER_FILE};
use crate::locations::{self, ConfigKind, Scope};
use crate::model::plugin::ManifestFile;
use crate::model::{CatalogEntry, catalog};
use crate::paths::{normalize, relative_text};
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

pub(super) struct Catalog {
    pub(super) path: PathBuf,
    /// The folder that each entry's `source` starts at.
    pub(super) plugin_root: PathBuf,
    /// Each with the parts that it holds inline.
    pub(super) entries: Vec<(CatalogEntry, ManifestFile)>,
    cures_sought: Cell<usize>,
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
        report_hidden_catalog(reader, folder, &path);
        let read = reader.parse_utf8(&path, "Copilot loads no plugin of this marketplace", catalog::read);
        let gone = || Reason::new(DiagnosticCode::MissingPath, "the catalog is missing").in_file(&path);
        let (catalog, inline) = read.ok_or_else(gone)??;
        let plugin_root = catalog.plugin_root(folder);
        Ok(Self {
            path,
            plugin_root,
            entries: catalog.plugins.into_iter().zip(inline).collect(),
            cures_sought: Cell::new(0),
        })
    }

    /// Each search for the right `source` reads the whole catalog again, so only the first few are made.
    pub(super) fn may_seek_a_cure(&self) -> bool {
        self.cures_sought.replace(self.cures_sought.get() + 1) < CURED_SOURCES
    }
}

/// One entry of one catalog.
pub(super) struct ListedPlugin<'a> {
    pub(super) marketplace: &'a Marketplace,
    pub(super) catalog: &'a Catalog,
    pub(super) entry: &'a CatalogEntry,
    pub(super) inline: &'a ManifestFile,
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
            let reason = off.content.unwrap_or_else(|| self.report_outside(reader));
            return Plugin::without_folder(name, marketplace, catalog_path, Some(reason));
        };
        let content_off =
            off.content.or_else(|| (!reader.is_folder(&folder)).then(|| self.note_missing(reader, &folder)));
        if content_off.is_none() {
            self.note_if_beside_plugin(reader, &folder);
        }
        let plugin = Plugin {
            hooks_off: off.hooks,
            in_place: matches!(self.marketplace.loading, Loading::InPlace),
            catalog_entry: Some((self.inline.clone(), catalog_path.clone())),
            ..Plugin::open(reader, name, marketplace, &folder, content_off)
        };
        if plugin.row.reason.is_none() {
            plugin.check_paths_of_entry(reader);
        }
        plugin
    }

    fn folder(&self) -> Option<PathBuf> {
        let folder = normalize(self.catalog.plugin_root.join(self.entry.source.as_str()?));
        folder.starts_with(&self.marketplace.folder).then_some(folder)
    }
}

/// Copilot reads only the first catalog that it finds. No other program reads one in `.github/plugin`.
fn report_hidden_catalog(reader: &mut Reader<'_>, folder: &Path, read: &Path) {
    let own = locations::GITHUB_CATALOG.under(folder);
    if own == read || !reader.exists(&own) {
        return;
    }
    let mut names_in = |path: &Path| {
        let parsed = reader.reporting_if(false, |reader| reader.parse(path, catalog::read));
        Some(parsed?.ok()?.0.plugins.into_iter().map(|entry| entry.name).collect::<BTreeSet<_>>())
    };
    let (Some(hidden), Some(listed)) = (names_in(&own), names_in(read)) else { return };
    let lost: Vec<_> = hidden.difference(&listed).map(String::as_str).collect();
    if !lost.is_empty() {
        let (winner, lost) = (quoted(&relative_text(read, folder).unwrap_or_default()), some_of(lost.into_iter()));
        let message = format!("Copilot reads {winner} in place of this catalog, so nobody can install {lost}");
        let diagnostic = Diagnostic::warning(DiagnosticCode::UnreadFile, message).in_file(own);
        reader.report(diagnostic.with_fix(format!("List those plugins in {winner}, or remove that file.")));
    }
}
