//! A folder to scan, with what brought it in; and the discovery lists that name more of them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::policy::Surface;
use super::reader::{Reader, Remembered, Scan};
use super::settings::parts;
use super::trust::report_if_untrusted;
use super::{Context, Origin, SdkOptions};
use crate::diagnostic::quoted;
use crate::limits::LISTED_FOLDERS;
use crate::locations::{self, ConfigKind, Layout, Location, Scope};
use crate::model::SettingPart;
use crate::paths::normalize;
use crate::{Diagnostic, DiagnosticCode, Reason};

#[derive(Debug, Clone)]
pub(super) struct Source {
    pub(super) folder: PathBuf,
    pub(super) layout: Layout,
    pub(super) origin: Origin,
    /// The real folder that links may not leave.
    pub(super) within: Option<PathBuf>,
    /// The index of its plugin.
    pub(super) plugin: Option<usize>,
    /// Why nothing in it loads.
    pub(super) off: Option<Reason>,
}

impl Source {
    pub(super) fn new(folder: PathBuf, layout: Layout, origin: Origin) -> Self {
        Self { folder, layout, origin, within: None, plugin: None, off: None }
    }

    pub(super) fn all(folders: impl IntoIterator<Item = PathBuf>, layout: Layout, origin: Origin) -> Vec<Self> {
        folders.into_iter().map(|folder| Self::new(folder, layout, origin)).collect()
    }

    /// A location of the table, where `base` is the folder of its scope.
    pub(super) fn at(base: &Path, location: &Location, origin: Origin) -> Self {
        Self::new(location.under(base), location.layout, origin)
    }

    /// What is wrong in a folder that only lacks trust is still worth mending.
    pub(super) fn scan<T: Remembered>(&self, reader: &mut Reader<'_>) -> Arc<Scan<T>> {
        let may_load = self.off.as_ref().is_none_or(|reason| reason.code == DiagnosticCode::Untrusted);
        reader.reporting_if(may_load, |reader| reader.scan(&self.folder, self.layout, self.within.as_deref()))
    }
}

impl Context<'_> {
    /// The folders of one of the repository's four lists. An entry that cannot be used costs only itself
    /// (cases/directories/rejected-paths, cases/directories/from-git-root-only).
    pub(super) fn repository_list(&self, reader: &mut Reader<'_>, key: &str, layout: Layout) -> Vec<Source> {
        let root = &self.places.roots.root;
        let mut sources = Vec::new();
        let listed = parts(self.settings.with_lists(), key).iter().filter(|part| !part.layer.is_users());
        for part in within_limit(reader, listed) {
            report_if_untrusted(reader, self.gates.lists.as_ref(), &part.path, "these settings");
            match listed_folder(reader, root, part) {
                Ok(folder) => {
                    let source = Source::new(folder, layout, Origin::ProjectList);
                    sources.push(Source { within: Some(root.clone()), off: self.gates.lists.clone(), ..source });
                }
                Err(diagnostic) => reader.report(diagnostic.in_file(&part.path).at(part.span)),
            }
        }
        sources
    }

    pub(super) fn sdk_list(&self, list: fn(&SdkOptions) -> &Vec<String>) -> Vec<PathBuf> {
        self.places.listed(self.options.sdk.iter().flat_map(list).map(String::as_str))
    }

    /// Each of a kind's locations in the project, from the working folder up to the root
    /// (cases/skills/parents-to-git-root, cases/agents/parents).
    pub(super) fn project_sources(&self, kind: ConfigKind) -> Vec<Source> {
        let chain = if kind == ConfigKind::Agent { &self.places.agent_chain } else { &self.places.chain };
        let mut sources = Vec::new();
        for location in locations::of(kind, Scope::Project) {
            let folders = chain.iter().filter(|folder| !self.places.is_claudes_own(folder, location.path));
            sources.extend(folders.map(|folder| Source::at(folder, location, Origin::Project)));
        }
        sources
    }

    /// A location of the configuration folder.
    pub(super) fn user_source(&self, location: &Location) -> Option<Source> {
        Some(Source::at(self.places.roots.config_folder.as_ref()?, location, Origin::User))
    }

    /// The folders of a collection that have one of these layouts.
    pub(super) fn collected(&self, layouts: &[Layout]) -> Vec<Source> {
        let wanted = self.options.collected.iter().filter(|(layout, _)| layouts.contains(layout));
        wanted.map(|(layout, path)| Source::new(path.clone(), *layout, Origin::User)).collect()
    }

    pub(super) fn added_folders(&self) -> Vec<PathBuf> {
        self.flags.folders("--add-dir").map(|folder| self.places.of_flag(folder)).collect()
    }

    /// A project's location in each folder of `--add-dir`.
    pub(super) fn added_sources(&self, location: &Location) -> Vec<Source> {
        self.added_folders().iter().map(|folder| Source::at(folder, location, Origin::Flag)).collect()
    }

    /// Why policy or an SDK session leaves out the skills or agents of this origin.
    pub(super) fn shuts_out(&self, surface: Surface, origin: Origin) -> Option<Reason> {
        // Whether discovery stops a plugin is decided for the plugin as a whole.
        let needs_discovery = !matches!(origin, Origin::Sdk | Origin::Plugin);
        self.policy.locks(surface, origin).or_else(|| self.discovery_off().filter(|_| needs_discovery))
    }

    /// Why an SDK session leaves out what is in the usual places (cases/sdk/defaults).
    pub(super) fn discovery_off(&self) -> Option<Reason> {
        let reason = || {
            Reason::new(DiagnosticCode::Disabled, "the SDK session does not discover configuration")
                .by_key("enableConfigDiscovery")
        };
        self.options.sdk.as_ref().is_some_and(|sdk| !sdk.enable_config_discovery).then(reason)
    }

    pub(super) fn plugin_id(&self, plugin: Option<usize>) -> Option<String> {
        plugin.map(|index| self.plugins[index].row.id.clone())
    }

    pub(super) fn plugin_name(&self, plugin: Option<usize>) -> Option<&str> {
        plugin.map(|index| self.plugins[index].row.name.as_str())
    }
}

/// The first entries, each of which costs a walk. The first of the rest is reported.
pub(super) fn within_limit<'a>(
    reader: &mut Reader<'_>,
    mut entries: impl Iterator<Item = &'a SettingPart>,
) -> Vec<&'a SettingPart> {
    let first = entries.by_ref().take(LISTED_FOLDERS).collect();
    if let Some(next) = entries.next() {
        let message = format!("there are over {LISTED_FOLDERS} entries; the rest are not examined");
        let diagnostic = Diagnostic::error(DiagnosticCode::LimitExceeded, message).in_file(&next.path).at(next.span);
        reader.report(diagnostic.with_fix("List fewer, such as a folder that holds several."));
    }
    first
}

/// cases/directories/odd-paths-accepted, cases/directories/linked-roots
fn listed_folder(reader: &mut Reader<'_>, root: &Path, part: &SettingPart) -> Result<PathBuf, Box<Diagnostic>> {
    let entry = part.value.as_str().unwrap_or_default();
    let folder = normalize(root.join(entry));
    let literal = !entry.trim().is_empty() && !entry.starts_with('~') && !entry.contains(['$', '%', '*', '?', '\0']);
    let inside = folder.starts_with(root) && reader.real(&folder).is_none_or(|real| real.starts_with(root));
    let (code, problem, fix) = match () {
        () if !literal || Path::new(entry).has_root() || !inside => (
            DiagnosticCode::RejectedPath,
            "is not a plain relative path to a folder inside the checkout",
            "Use no absolute path, `~`, variable or glob. List a folder outside the checkout in your own settings.",
        ),
        () if !reader.is_folder(&folder) => {
            (DiagnosticCode::MissingPath, "is missing or not a folder", "Install it, or correct the path.")
        }
        () => return Ok(folder),
    };
    let finding = Diagnostic::warning(code, format!("{} {problem}, so Copilot skips it", quoted(entry)));
    let meant = without_decoration(entry);
    if meant.is_empty() || meant == entry || entry.starts_with('~') || !reader.is_folder(&root.join(&meant)) {
        return Err(finding.with_fix(fix).into());
    }
    let range = part.span.start.offset as usize..part.span.end.offset as usize;
    let written = crate::syntax::Node { range, data: crate::syntax::Data::Null };
    let edit = reader.fix(&part.path, "", &crate::syntax::repair::set_string(&written, &meant).into_unsafe());
    Err(finding.with_fix(format!("Write {}, which starts at the root.", quoted(&meant))).fixed_by(edit).into())
}

/// A path without the variable, the `..` or the slash at its start, and without the glob at its end.
fn without_decoration(entry: &str) -> String {
    let names = entry.split(['/', '\\']).skip_while(|name| ["", ".", ".."].contains(name) || name.starts_with('$'));
    names.take_while(|name| !name.contains('*')).filter(|name| !name.is_empty()).collect::<Vec<_>>().join("/")
}
