//! Finds the parts of a repository: its projects, plugins, marketplaces, collections and configuration folders.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Checkout;
use crate::files::{FileKind, FileSystem};
use crate::limits::CHECKED_FOLDERS;
use crate::locations::{self, CLAUDE_FOLDER, ConfigKind, Layout, Location, PROJECT_FOLDER, SKILL_FILE, Scope};
use crate::syntax::Node;
use crate::{Diagnostic, DiagnosticCode};

/// A folder of a repository that is judged in a session of its own.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CheckedPart {
    /// What it was judged as. One folder may be several things.
    pub kind: CheckedKind,
    /// Its folder.
    pub path: PathBuf,
}

/// What a folder is judged as.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum CheckedKind {
    /// A folder in which Copilot is started.
    Project,
    /// A folder with a plugin's manifest.
    Plugin,
    /// A folder with a catalog of plugins.
    Marketplace,
    /// A folder of skills, agents, instructions or hooks that Copilot does not read where it lies, for people to install.
    Collection,
    /// A user's configuration folder, such as `~/.copilot`.
    ConfigFolder,
}

crate::diagnostic::display_as_word!(CheckedKind);

#[derive(Default)]
pub(crate) struct Search {
    /// Each folder before those inside it.
    pub(crate) parts: Vec<CheckedPart>,
    /// About the folders that could not be searched.
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// Every folder that was looked into.
    pub(crate) folders: Vec<PathBuf>,
    /// The paths that the caller named.
    named: HashSet<PathBuf>,
    /// Those among them that are only a piece of a project, such as one hook file.
    pieces: HashSet<PathBuf>,
}

impl Search {
    pub(crate) fn asked_for<'p>(self, pieces: impl Iterator<Item = &'p Path>) -> Self {
        Self { pieces: pieces.map(Path::to_owned).collect(), ..self }
    }

    pub(crate) fn is_named(&self, folder: &Path) -> bool {
        self.named.contains(folder)
    }

    /// Whoever names a project's file means it to work in Copilot.
    pub(crate) fn is_asked_for(&self, path: &Path) -> bool {
        path.ancestors().any(|above| self.pieces.contains(above))
    }

    /// The name of the folder that marks a part as a sample or a copy. Whoever names a folder means it to be in use.
    pub(crate) fn folder_of_samples<'a>(&self, checkout: &Checkout<'_>, part: &'a Path) -> Option<&'a str> {
        let top = part.ancestors().find(|folder| self.named.contains(*folder))?;
        let relative = part.strip_prefix(top).ok()?;
        let is_disowned = |_: &&str| {
            let [vendored] = checkout.git.attributes(&part.join(locations::PROJECT_FOLDER), ["linguist-vendored"]);
            vendored.is_none_or(|value| value != "false")
        };
        // GitHub runs only the root's workflows, so a folder with its own, and with its own licence, came from elsewhere.
        let is_a_copy = |folder: &&Path| {
            [".github/workflows", "LICENSE"].iter().all(|name| checkout.kind(&folder.join(name)).is_ok())
        };
        let copy = || part.ancestors().take_while(|folder| *folder != top).find(is_a_copy)?.file_name()?.to_str();
        super::samples::folder_of_samples(relative)
            .or_else(|| super::vendors_folder(relative).or_else(copy).filter(is_disowned))
    }

    fn warn(&mut self, code: DiagnosticCode, folder: &Path, message: String, fix: &str) {
        self.diagnostics.push(Diagnostic::warning(code, message).in_file(&*folder.to_string_lossy()).with_fix(fix));
    }
}

impl Checkout<'_> {
    /// The caller has named `top`, and the paths in it that are `named`. `is_left_out` says which folders are not entered.
    pub(crate) fn find_parts(&self, top: &Path, named: &[&Path], is_left_out: &dyn Fn(&Path) -> bool) -> Search {
        let named = named.iter().copied().chain([top]).map(Path::to_owned).collect();
        let mut search = Search { named, ..Search::default() };
        // The folders that a collection has taken, and those whose items are a plugin's or another program's.
        let (mut taken, mut theirs) = (HashSet::new(), HashSet::new());
        let mut pending = vec![top.to_owned()];
        for _ in 0..CHECKED_FOLDERS {
            let Some(path) = pending.pop() else { break };
            search.folders.push(path.clone());
            let folder = match self.list(&path) {
                Ok(entries) => Folder { checkout: self, is_top: search.named.contains(&path), path, entries },
                Err(error) => {
                    let message = format!("this folder cannot be read, so it is not checked: {error}");
                    let fix = "Correct its permissions, or have git ignore it.";
                    search.warn(DiagnosticCode::Unreadable, &path, message, fix);
                    continue;
                }
            };
            if !folder.is_top && folder.is_another_repository() {
                continue;
            }
            let mut kinds = folder.kinds();
            let is_hidden = (folder.is_hidden() && !is_a_hidden_group(&folder.path) && !is_a_source(&folder.path))
                || is_named_for_another_program(&folder.path)
                || locations::FOREIGN_MANIFEST_FOLDERS.iter().any(|manifest| folder.has_entry(manifest));
            if !folder.is_top && (is_hidden || kinds.contains(&CheckedKind::Plugin)) {
                theirs.insert(folder.path.clone());
            }
            let mut visible = folder.path.ancestors().take_while(|above| !is_a_hidden_group(above));
            let is_free = !visible.any(|above| taken.contains(above))
                && !folder.path.ancestors().any(|above| theirs.contains(above));
            let is_config_folder = kinds.contains(&CheckedKind::ConfigFolder);
            if !is_config_folder && (folder.is_top || is_free) {
                let collected = self.collected_in(&folder.path);
                kinds.extend((!collected.is_empty()).then_some(CheckedKind::Collection));
                let is_searched_whole = |layout: Layout| layout.is_recursive() && layout != Layout::LooseInstructions;
                taken.extend(
                    collected.into_iter().filter(|(layout, _)| is_searched_whole(*layout)).map(|(_, path)| path),
                );
            }
            if folder.path.to_str().is_none() && !kinds.is_empty() {
                let message = "the path of this folder is not UTF-8, so it is not checked".to_owned();
                search.warn(DiagnosticCode::InvalidEncoding, &folder.path, message, "Rename it.");
                continue;
            }
            search.parts.extend(kinds.into_iter().map(|kind| CheckedPart { kind, path: folder.path.clone() }));
            if is_config_folder {
                search.diagnostics.extend(folder.files_of_chezmoi());
            } else {
                pending.extend(folder.subfolders().into_iter().rev().filter(|path| !is_left_out(path)));
            }
        }
        if !pending.is_empty() {
            let message = format!("the repository has over {CHECKED_FOLDERS} folders; the rest are not checked");
            let diagnostic = Diagnostic::error(DiagnosticCode::LimitExceeded, message).in_file(top);
            search
                .diagnostics
                .push(diagnostic.with_fix("List the large folders under `ignore` in the configuration file."));
        }
        search
    }
}

/// Such as `opencode`, or `dot_pi`, which is how chezmoi spells `.pi`.
fn is_named_for_another_program(folder: &Path) -> bool {
    let name = folder.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    match name.trim_start_matches("exact_").trim_start_matches("private_").strip_prefix("dot_") {
        Some(hidden) => !["agents", "copilot", "github"].contains(&hidden),
        None => is_another_programs_name(name),
    }
}

pub(crate) fn is_another_programs_name(word: &str) -> bool {
    ["codex", "cursor", "gemini", "kiro", "opencode", "windsurf"].contains(&word)
}

/// A collection may keep a group such as `skills/.curated` out of sight of a search for skills.
fn is_a_hidden_group(folder: &Path) -> bool {
    folder.parent().is_some_and(|parent| parent.ends_with(locations::USER_SKILLS.path))
        && folder.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Hidden folders whose items an installer gives to Copilot as they are.
fn is_a_source(folder: &Path) -> bool {
    [".apm", ".skills"].iter().any(|name| folder.ends_with(name))
}

/// Whether this is a data folder of this library's, whose trash holds old copies of projects.
pub(crate) fn is_data_folder(files: &dyn FileSystem, folder: &Path) -> bool {
    let is_a_hash = |name: &OsString| name.len() == 32 && name.as_encoded_bytes().iter().all(u8::is_ascii_hexdigit);
    let scopes = folder.join("scopes");
    files.kind(&scopes).and_then(|_| files.list(&scopes)).is_ok_and(|all| all.iter().any(|(name, _)| is_a_hash(name)))
}

struct Folder<'a, 'files> {
    checkout: &'a Checkout<'files>,
    path: PathBuf,
    /// It is the folder that the caller named.
    is_top: bool,
    entries: Vec<(OsString, FileKind)>,
}

impl Folder<'_, '_> {
    fn kinds(&self) -> Vec<CheckedKind> {
        if self.is_config_folder() {
            return vec![CheckedKind::ConfigFolder];
        }
        let is_plugin = self.is_plugin();
        let kinds = [
            (CheckedKind::Project, self.is_top || self.is_project(is_plugin)),
            (CheckedKind::Marketplace, self.is_marketplace()),
            (CheckedKind::Plugin, is_plugin),
        ];
        kinds.into_iter().filter_map(|(kind, applies)| applies.then_some(kind)).collect()
    }

    /// `COPILOT_HOME` may give it any name, so one that the caller names is known by its files too.
    fn is_config_folder(&self) -> bool {
        let only_there = [locations::USER_MCP_SERVERS, locations::SAVED_PERMISSIONS, locations::INSTALLED_PLUGINS];
        let has_its_files = || {
            (only_there.iter().any(|place| self.has(place)) || self.has_entry("session-state"))
                && !(self.has_entry(".git") || self.is_project(false) || self.is_plugin())
        };
        (self.is_top && (self.path.ends_with(locations::CONFIG_FOLDER) || has_its_files()))
            || locations::looks_like_config_folder(&self.path, |path| self.checkout.kind(path).is_ok())
    }

    /// chezmoi gives them their names, and their text too if they are templates, only when it puts them in a home.
    fn files_of_chezmoi(&self) -> impl Iterator<Item = Diagnostic> {
        let names = self.entries.iter().filter_map(|(name, _)| name.to_str());
        names.filter(|name| name.starts_with("private_") || name.ends_with(".tmpl")).map(|name| {
            let note =
                Diagnostic::info(DiagnosticCode::OtherProgram, "this is a source of chezmoi's, and is not checked");
            note.in_file(self.path.join(name)).with_fix("Run `kendex-copilot check ~/.copilot` once it is applied.")
        })
    }

    fn is_hidden(&self) -> bool {
        self.path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    }

    /// Whether another program keeps its manifest or catalog here, for the folder above, as in `.cursor-plugin`.
    fn is_another_programs(&self) -> bool {
        !self.is_top && (self.is_hidden() || self.path.ends_with(".agents/plugins"))
    }

    fn document(&self, place: &Location) -> Option<Node> {
        self.checkout.document(&place.under(&self.path))
    }

    /// An `AGENTS.md` alone makes no project, and neither does a file that the plugin in this folder reads.
    fn is_project(&self, is_plugin: bool) -> bool {
        let is_loose_instructions =
            |place: &Location| place.kind == ConfigKind::Instructions && !place.path.contains('/');
        let is_plugins = |place: &Location| in_scope(Scope::Plugin).any(|of_plugin| of_plugin.path == place.path);
        let is_inside_a_project = [PROJECT_FOLDER, CLAUDE_FOLDER, ".vscode"].iter().any(|own| self.path.ends_with(own));
        let has_stray_items = || {
            let own = self.path.join(locations::CONFIG_FOLDER);
            let exists = |path: &Path| self.checkout.kind(path).is_ok();
            self.has_entry(locations::CONFIG_FOLDER)
                && ["skills", "agents"].iter().any(|items| exists(&own.join(items)))
                && !locations::looks_like_config_folder(&own, exists)
                && self
                    .entries
                    .iter()
                    .any(|(name, kind)| *kind == FileKind::File && !name.as_encoded_bytes().starts_with(b"."))
        };
        let mut places =
            in_scope(Scope::Project).filter(|place| !(is_loose_instructions(place) || is_plugin && is_plugins(place)));
        !is_inside_a_project && (places.any(|place| self.has(place)) || has_stray_items())
    }

    /// Many programs have a `plugin.json`, so deeper down that name counts only beside a part that Copilot would load.
    fn is_plugin(&self) -> bool {
        let is_foreign = |manifest: Node| ["id", "main", "entry", "type"].iter().any(|key| manifest.get(key).is_some());
        let has_a_part = || in_scope(Scope::Plugin).any(|place| place.kind != ConfigKind::Plugin && self.has(place));
        let has_a_stray_part = || {
            // The plugins of any program may have these.
            let is_telling = |stray: &&&str| !["command", "prompts", "mcp.json"].contains(*stray);
            let mut strays = locations::STRAYS_IN_A_PLUGIN.iter().flat_map(|(_, strays)| *strays).filter(is_telling);
            strays.any(|stray| self.checkout.kind(&self.path.join(stray)).is_ok())
        };
        locations::of(ConfigKind::Plugin, Scope::Plugin).filter(|manifest| self.has(manifest)).any(|manifest| {
            *manifest != locations::ROOT_MANIFEST
                || (!self.is_another_programs() && (self.has_entry(SKILL_FILE) || has_a_part()))
                || ((self.is_top || (!self.is_another_programs() && has_a_stray_part()))
                    && !self.document(manifest).is_some_and(is_foreign))
        })
    }

    /// For the same reason, deeper down a `marketplace.json` counts only if it lists plugins.
    fn is_marketplace(&self) -> bool {
        let may_be_a_catalog =
            |keys: Node| keys.members().is_empty() || keys.get("plugins").or(keys.get("owner")).is_some();
        let lists_plugins = |catalog: &Location| {
            let bytes = self.checkout.read(&catalog.under(&self.path), crate::limits::FILE_BYTES).unwrap_or_default();
            ["\"plugins\"", "\"owner\""].iter().all(|key| memchr::memmem::find(&bytes, key.as_bytes()).is_some())
        };
        locations::of(ConfigKind::Marketplace, Scope::Marketplace).filter(|catalog| self.has(catalog)).any(|catalog| {
            *catalog != locations::ROOT_CATALOG
                || (!self.is_another_programs() && lists_plugins(catalog))
                || (self.is_top && self.document(catalog).is_none_or(may_be_a_catalog))
        })
    }

    /// A submodule or a clone inside a checkout has authors of its own.
    fn is_another_repository(&self) -> bool {
        self.checkout.is_in_git && self.has_entry(".git")
    }

    /// Those that may hold further parts, sorted. What lies in a skill or in a folder of agents is their content.
    fn subfolders(&self) -> Vec<PathBuf> {
        let is_ours = self.has_entry("trash") && is_data_folder(self.checkout, &self.path);
        if is_ours || (!self.is_top && self.has_entry(SKILL_FILE)) {
            return Vec::new();
        }
        let manifests = || in_scope(Scope::Plugin).filter(|place| place.kind == ConfigKind::Plugin);
        let holds_no_part = |path: &Path| {
            path.file_name().is_some_and(crate::paths::is_never_searched)
                || in_scope(Scope::Project).any(|place| place.layout != Layout::File && path.ends_with(place.path))
                || manifests().filter_map(|place| place.path.rsplit_once('/')).any(|(folder, _)| path.ends_with(folder))
        };
        let folders = self.entries.iter().filter(|(_, kind)| *kind == FileKind::Directory);
        let mut paths: Vec<_> =
            folders.map(|(name, _)| self.path.join(name)).filter(|path| !holds_no_part(path)).collect();
        paths.sort_unstable();
        paths
    }

    fn has(&self, place: &Location) -> bool {
        match place.path.split_once('/') {
            Some((first, _)) => self.has_entry(first) && self.checkout.kind(&place.under(&self.path)).is_ok(),
            None => self.has_entry(place.path),
        }
    }

    fn has_entry(&self, name: &str) -> bool {
        self.entries.iter().any(|(entry, _)| entry == name)
    }
}

pub(crate) fn in_scope(scope: Scope) -> impl Iterator<Item = &'static Location> {
    locations::ALL.iter().filter(move |location| location.scope == scope)
}
