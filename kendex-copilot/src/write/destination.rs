//! The places that may be written in one scope, and the only way from such a place to a real path.
//!
//! A place is a path as [`InstallScope`] spells it. Locks and journals hold places, never real paths.

use std::cell::OnceCell;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::outcome::InstallTarget;
use crate::diagnostic::sha256;
use crate::files::{Disk, FileSystem, locate};
use crate::locations::ROOT_MANIFEST;
use crate::model::SettingsLayer;
use crate::paths::relative_text;
use crate::scope::{DISABLED, DeclarationKind, InstallScope, is_plain_path, kebab_name, layout};
use crate::{Error, ErrorCode, Result};

const LOCK: &str = "kendex-copilot.lock";
/// Its name must match no common line of a `.gitignore`, such as `*.d`.
const RECORDS: &str = "kendex-copilot.locks";
/// The endings of the scripts that are installed beside a hook file.
const SCRIPT_ENDINGS: [&str; 2] = [".sh", ".cjs"];

/// Which files of a scope may be written.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Reach {
    /// The files of installed items, the shared files and the lock.
    #[default]
    Items,
    /// Any file of the project, or of Copilot's config folder: a fix or a single edit may concern any.
    AnyFile,
}

/// What a journal says of its destination, so that a write in another folder can find that.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct StoredDestination {
    scope: InstallScope,
    root: PathBuf,
    copilot_folder: PathBuf,
    dir: Option<PathBuf>,
}

#[derive(Clone)]
pub(crate) struct Destination {
    pub(super) reach: Reach,
    pub(crate) scope: InstallScope,
    /// The project's or the plugin's folder, or the home folder.
    root: PathBuf,
    /// `.github`, Copilot's config folder, or the folder of a plugin's lock.
    pub(crate) copilot: PathBuf,
    /// Holds the journals and the trash.
    pub(crate) data: PathBuf,
    /// The folder in which the write was asked for.
    pub(super) dir: Option<PathBuf>,
    /// The real folders that no link may lead out of.
    bounds: Vec<PathBuf>,
    /// Whether links make the two skills folders one, found out on first use.
    has_one_skills_folder: OnceCell<bool>,
}

impl Destination {
    pub(crate) fn new(scope: InstallScope, target: &InstallTarget) -> Result<Self> {
        let InstallTarget { root, copilot_folder, data_folder, dir, .. } = target.clone();
        Self::at(StoredDestination { scope, root, copilot_folder, dir }, data_folder)
    }

    pub(super) fn at(origin: StoredDestination, data_folder: PathBuf) -> Result<Self> {
        let StoredDestination { scope, root, copilot_folder, dir } = origin;
        if ![&root, &copilot_folder, &data_folder].iter().all(|path| path.is_absolute()) {
            return Err(Error::invalid("the folders of an install's target must be absolute"));
        }
        let mut bounds = vec![locate(&Disk, &root)];
        if scope == InstallScope::Global {
            bounds.push(locate(&Disk, &copilot_folder));
        }
        Ok(Self {
            reach: Reach::Items,
            scope,
            root,
            copilot: copilot_folder,
            data: data_folder,
            dir,
            bounds,
            has_one_skills_folder: OnceCell::new(),
        })
    }

    pub(super) fn origin(&self) -> StoredDestination {
        StoredDestination {
            scope: self.scope,
            root: self.root.clone(),
            copilot_folder: self.copilot.clone(),
            dir: self.dir.clone(),
        }
    }

    /// Whether the two are the same scope, and so have the same journal.
    pub(super) fn is(&self, other: &Self) -> bool {
        self.scope == other.scope && self.identity() == other.identity()
    }

    /// Whether the project's, the plugin's or the home folder exists.
    pub(super) fn has_root(&self) -> bool {
        self.root.is_dir()
    }

    pub(crate) fn reaching(&self, reach: Reach) -> Self {
        Self { reach, ..self.clone() }
    }

    /// The place of a path, if it lies in the project, or for the global scope in Copilot's config folder.
    pub(crate) fn place_of(&self, path: &Path) -> Option<String> {
        let place = match self.scope {
            InstallScope::Project | InstallScope::Plugin => relative_text(path, &self.root)?,
            InstallScope::Global => format!("{}/{}", self.scope.copilot_folder(), relative_text(path, &self.copilot)?),
        };
        self.allows_file(&place).then_some(place)
    }

    /// The place of a real path in the scope's folder, whether or not it may be written.
    pub(super) fn place_of_real(&self, real: &Path) -> Option<String> {
        let relative = relative_text(real, self.identity())?;
        Some(if self.scope == InstallScope::Global {
            format!("{}/{relative}", self.scope.copilot_folder())
        } else {
            relative
        })
    }

    /// Copilot drops `~/.agents/skills` when its config folder is elsewhere.
    pub(crate) fn reads_shared_skills(&self) -> bool {
        self.copilot == self.root.join(self.scope.copilot_folder())
    }

    /// The real folder that this scope is known by.
    pub(crate) fn identity(&self) -> &Path {
        self.bounds.last().unwrap_or(&self.root)
    }

    /// The real folders that hold all its files, but for those that a link leads out of them.
    pub(super) fn folders(&self) -> Vec<PathBuf> {
        let has_skills_outside = self.scope == InstallScope::Global && self.reads_shared_skills();
        let skills = has_skills_outside.then(|| locate(&Disk, &self.path(self.scope.shared_skills_folder())));
        [self.identity().to_owned()].into_iter().chain(skills).collect()
    }

    /// Holds the state folder of every scope.
    pub(super) fn scopes_folder(&self) -> PathBuf {
        self.data.join("scopes")
    }

    /// The part of the data folder that belongs to this scope.
    pub(crate) fn state_folder(&self) -> PathBuf {
        let identity = format!("{} {}", self.scope, self.identity().display());
        self.scopes_folder().join(&sha256(identity.as_bytes())[..32])
    }

    /// The journal of the write that is running, or of one that was interrupted.
    pub(crate) fn journal_path(&self) -> PathBuf {
        Self::journal_in(&self.state_folder())
    }

    pub(super) fn journal_in(state_folder: &Path) -> PathBuf {
        state_folder.join("journal.json")
    }

    /// A short name that no other writer has at the same time: each scope of each data folder has its own.
    pub(super) fn tag(&self) -> String {
        format!("{:.16}", sha256(locate(&Disk, &self.state_folder()).as_os_str().as_encoded_bytes()))
    }

    pub(crate) fn lock_file(&self) -> String {
        format!("{}/{LOCK}", self.scope.copilot_folder())
    }

    /// The folder in which a project's lock keeps one record for each item.
    pub(crate) fn records_folder(&self) -> String {
        format!("{}/{RECORDS}", self.scope.copilot_folder())
    }

    /// Whether this is the lock file or one of the lock's records.
    pub(crate) fn is_lock(&self, place: &str) -> bool {
        let Some(name) = below(place, self.scope.copilot_folder()) else { return false };
        name == LOCK || below(name, RECORDS).is_some_and(|record| record.ends_with(".lock") && !record.contains('/'))
    }

    /// Whether others write this file too.
    pub(crate) fn is_shared(&self, place: &str) -> bool {
        // The CLI writes this one too, but an install never does.
        let is_only_edited = self.scope == InstallScope::Global
            && self.scope.relative(place) == Some(SettingsLayer::LegacyConfig.relative_path());
        self.scope.kinds_in(place).next().is_some() || (is_only_edited && self.reach == Reach::AnyFile)
    }

    /// Whether Copilot reads this file as a list of hooks.
    pub(crate) fn is_hook_file(&self, place: &str) -> bool {
        match self.scope {
            InstallScope::Plugin => self.scope.kinds_in(place).any(|kind| kind == DeclarationKind::Hook),
            _ => below(place, self.scope.hooks_folder()).is_some_and(|name| name.ends_with(".json")),
        }
    }

    fn skills_folders(&self) -> [&'static str; 2] {
        [self.scope.own_skills_folder(), self.scope.shared_skills_folder()]
    }

    /// Whether this lies in one of the folders that hold items.
    fn is_in_item_folder(&self, place: &str) -> bool {
        let in_own_folder = self.scope.relative(place).and_then(|relative| relative.split_once('/'));
        in_own_folder.is_some_and(|(folder, _)| layout::FOLDERS.contains(&folder))
            || below(place, self.scope.shared_skills_folder()).is_some()
    }

    /// Whether a file that a shipped command needs may lie here.
    fn keeps_support(&self, place: &str) -> bool {
        self.scope.relative(place).is_some_and(|path| layout::keeps_support(self.scope, path))
    }

    /// Whether this is the file of an item that has no folder.
    fn is_lone_file(&self, place: &str) -> bool {
        let lone = if self.scope == InstallScope::Plugin { ROOT_MANIFEST.path } else { layout::MAIN_INSTRUCTIONS };
        self.scope.relative(place.strip_suffix(DISABLED).unwrap_or(place)) == Some(lone)
    }

    /// Whether a place stays inside the scope, and out of git's own folder.
    fn is_inside(&self, place: &str) -> bool {
        let is_one_name = |part: &str| {
            let mut components = Path::new(part).components();
            matches!((components.next(), components.next()), (Some(Component::Normal(_)), None))
        };
        let is_in_scope =
            self.scope != InstallScope::Global || place.split('/').next() == Some(self.scope.copilot_folder());
        is_in_scope && place.split('/').all(|part| is_one_name(part) && !part.eq_ignore_ascii_case(".git"))
    }

    pub(crate) fn allows_file(&self, place: &str) -> bool {
        if self.reach == Reach::AnyFile {
            return self.is_inside(place) && !self.is_lock(place);
        }
        let is_of_an_item = self.is_in_item_folder(place) || self.is_lone_file(place) || self.keeps_support(place);
        is_plain_path(place) && (is_of_an_item || self.is_lock(place) || self.is_shared(place))
    }

    pub(crate) fn allows_folder(&self, place: &str) -> bool {
        if self.reach == Reach::AnyFile {
            return self.is_inside(place);
        }
        let leads_to = |inner: &str| inner == place || below(inner, place).is_some();
        let holds_items = self.is_in_item_folder(&format!("{place}/"))
            || leads_to(self.scope.shared_skills_folder())
            || self.keeps_support(place);
        let mut shared_files = DeclarationKind::ALL.into_iter().filter_map(|kind| self.scope.shared_files(kind));
        let holds_shared_file = shared_files.any(|files| files.all.iter().any(|file| below(file, place).is_some()));
        is_plain_path(place) && (holds_items || holds_shared_file || leads_to(&self.records_folder()))
    }

    /// Whether an item in Copilot's own format could have written this file.
    pub(crate) fn allows_native_file(&self, kind: DeclarationKind, name: &str, place: &str) -> bool {
        let enabled_place = place.strip_suffix(DISABLED).unwrap_or(place);
        let fits = self.scope.relative(enabled_place).is_some_and(|path| layout::holds(kind, name, path));
        let is_support = kind.starts_programs() && self.keeps_support(place);
        (fits || is_support) && self.allows_file(place) && !self.is_shared(place)
    }

    /// Whether the item of this kind and name could have written this file.
    pub(crate) fn allows_item_file(&self, kind: DeclarationKind, name: &str, place: &str) -> bool {
        let is_kebab = |name: &str| kebab_name(name).is_ok_and(|kebab| kebab == name);
        let enabled_place = place.strip_suffix(DISABLED).unwrap_or(place);
        // What follows `FOLDER/NAME` in the place.
        let ending_in = |folder| below(enabled_place, folder)?.strip_prefix(name);
        let fits = match kind {
            DeclarationKind::Agent => {
                // The scripts of an agent's own hooks are called `AGENT.HOOK.sh`.
                let script = ending_in(self.scope.hooks_folder()).and_then(|ending| ending.strip_prefix('.'));
                let hook = SCRIPT_ENDINGS.iter().find_map(|ending| script?.strip_suffix(ending));
                ending_in(self.scope.agents_folder()) == Some(".agent.md") || hook.is_some_and(is_kebab)
            }
            DeclarationKind::Hook => ending_in(self.scope.hooks_folder())
                .is_some_and(|ending| ending == ".json" || SCRIPT_ENDINGS.contains(&ending)),
            DeclarationKind::Skill => {
                self.skills_folders().into_iter().filter_map(ending_in).any(|ending| ending.starts_with('/'))
            }
            DeclarationKind::Manifest => return self.scope == InstallScope::Plugin && place == ROOT_MANIFEST.path,
            _ => false,
        };
        fits && is_kebab(name) && is_plain_path(place)
    }

    /// The path of a place as Copilot sees it, links unresolved.
    pub(crate) fn path(&self, place: &str) -> PathBuf {
        let mut parts = place.split('/').peekable();
        let in_copilot = parts.next_if_eq(&self.scope.copilot_folder()).is_some();
        let mut path = if in_copilot { self.copilot.clone() } else { self.root.clone() };
        path.extend(parts);
        path
    }

    /// Where a write to `place` would land now. Fails unless that is inside the scope.
    pub(crate) fn real_path(&self, place: &str) -> Result<PathBuf> {
        if !self.allows_file(place) && !self.allows_folder(place) {
            return Err(Error::invalid(format!("{place:.200?} is not a place that an install writes")));
        }
        let parts: Vec<_> = place.split('/').collect();
        let (linkable, rest) = parts.split_at(self.linkable_parts(place).min(parts.len()));
        let anchor = self.path(&linkable.join("/"));
        let whole = self.path(place);
        if self.contains(&anchor) && whole.starts_with(&anchor) && has_no_link(&whole) {
            return Ok(whole);
        }
        let mut real = follow(&anchor)?;
        // People keep their own settings with their dotfiles, and no checkout can plant a link there.
        let is_users_own = self.scope == InstallScope::Global && self.is_shared(place);
        if !is_users_own && !self.contains(&real) {
            return Err(conflict(&anchor, &format!("leads to {}, outside the scope", real.display())));
        }
        for part in rest {
            real.push(part);
            if real.is_symlink() {
                return Err(conflict(&real, "is a link, which an install neither follows nor replaces"));
            }
        }
        Ok(real)
    }

    /// How many of the first parts of a place may be links. Nothing that belongs to an item or to the lock may.
    fn linkable_parts(&self, place: &str) -> usize {
        if self.reach == Reach::AnyFile || self.is_shared(place) {
            usize::MAX
        } else if self.is_lone_file(place) {
            place.matches('/').count() // Only its folder.
        } else if self.is_lock(place) || place == self.records_folder() || self.scope == InstallScope::Plugin {
            1 // Such as `.github`, or a plugin's `agents`.
        } else {
            2 // Such as `.github/agents`.
        }
    }

    /// The same place in the other skills folder, if links make the two folders one.
    pub(crate) fn twin(&self, place: &str) -> Option<String> {
        let [own, shared] = Some(self.skills_folders()).filter(|[own, shared]| own != shared)?;
        let twin = match below(place, own) {
            Some(rest) => format!("{shared}/{rest}"),
            None => format!("{own}/{}", below(place, shared)?),
        };
        let are_one =
            || matches!((self.real_path(own), self.real_path(shared)), (Ok(own), Ok(shared)) if own == shared);
        self.has_one_skills_folder.get_or_init(are_one).then_some(twin)
    }

    /// Removes a folder that is empty and no link. One that cannot go does no harm.
    pub(crate) fn remove_if_empty(&self, place: &str) {
        if let Some(real) = self.real_path(place).ok().filter(|_| !self.path(place).is_symlink()) {
            let _ = fs::remove_dir(real);
        }
    }

    fn contains(&self, real: &Path) -> bool {
        let mut inside = self.bounds.iter().filter_map(|bound| real.strip_prefix(bound).ok());
        inside.any(|rest| !rest.iter().any(|part| part.eq_ignore_ascii_case(".git")))
    }
}

/// Resolves the links in as much of `path` as exists.
fn follow(path: &Path) -> Result<PathBuf> {
    if has_no_link(path) {
        return Ok(path.into());
    }
    for existing in path.ancestors() {
        match Disk.canonicalize(existing) {
            Ok(mut real) => {
                real.extend(path.iter().skip(existing.iter().count()));
                return Ok(real);
            }
            Err(error) if !is_absent(&error) => return Err(Error::io(existing, &error)),
            Err(_) if fs::symlink_metadata(existing).is_ok() => return Err(conflict(existing, "is a link to nothing")),
            Err(_) => {}
        }
    }
    Err(Error::io(path, &io::ErrorKind::NotFound.into()))
}

/// Whether the system says that as much of `path` as exists is its own real path. Every file is checked several times
/// before it is written, and this takes one call where the search above takes one for each part.
#[cfg(target_os = "linux")]
fn has_no_link(path: &Path) -> bool {
    use rustix::fs::{CWD, Mode, OFlags, ResolveFlags, openat2};
    let open = || openat2(CWD, path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty(), ResolveFlags::NO_SYMLINKS);
    !path.components().any(|part| part == Component::ParentDir)
        && matches!(open(), Ok(_) | Err(rustix::io::Errno::NOENT))
}

#[cfg(not(target_os = "linux"))]
fn has_no_link(_: &Path) -> bool {
    false
}

/// A path that leads through a file does not exist either.
fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

pub(crate) fn conflict(path: &Path, what: &str) -> Error {
    Error::new(ErrorCode::Conflict, format!("{}: it {what}", path.display())).at(path)
}

/// What is left of `place` below `folder`.
pub(crate) fn below<'a>(place: &'a str, folder: &str) -> Option<&'a str> {
    place.strip_prefix(folder)?.strip_prefix('/')
}

/// The folders above a place, outermost first.
pub(crate) fn folders_above(place: &str) -> impl DoubleEndedIterator<Item = &str> {
    place.match_indices('/').map(|(at, _)| &place[..at])
}
