//! The places that an install may write, and the only way from such a place to a real path.
//!
//! A place is a path as [`InstallScope`] spells it. Locks and journals hold places, never real paths.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::InstallTarget;
use super::content::sha256;
use crate::files::{Disk, FileSystem, locate};
use crate::render::{DISABLED, DeclarationKind, InstallScope, SHARED_SKILLS, is_plain_path, kebab_name};
use crate::{Error, ErrorCode, Result};

const LOCK: &str = "kendex-copilot.lock";

pub(super) struct Layout {
    pub(super) scope: InstallScope,
    /// The project's folder, or the home folder.
    root: PathBuf,
    /// `.github`, or Copilot's config folder.
    pub(super) copilot: PathBuf,
    /// Holds the journals and the trash.
    pub(super) data: PathBuf,
    /// The real folders that no link may lead out of.
    bounds: Vec<PathBuf>,
}

impl Layout {
    pub(super) fn new(scope: InstallScope, target: &InstallTarget) -> Result<Self> {
        let InstallTarget { root, copilot_folder, data_folder, .. } = target.clone();
        if ![&root, &copilot_folder, &data_folder].iter().all(|path| path.is_absolute()) {
            return Err(Error::invalid("the folders of an install's target must be absolute"));
        }
        let mut bounds = vec![locate(&Disk, &root)];
        bounds.extend((scope == InstallScope::Global).then(|| locate(&Disk, &copilot_folder)));
        Ok(Self { scope, root, copilot: copilot_folder, data: data_folder, bounds })
    }

    /// Copilot drops `~/.agents/skills` when its config folder is elsewhere.
    pub(super) fn reads_shared_skills(&self) -> bool {
        self.copilot == self.root.join(self.scope.copilot_folder())
    }

    /// The folder that this scope is known by: no other scope writes its files.
    pub(super) fn identity(&self) -> &Path {
        self.bounds.last().unwrap_or(&self.root)
    }

    /// The part of the data folder that belongs to this scope.
    pub(super) fn state_folder(&self) -> PathBuf {
        let identity = format!("{} {}", self.scope, self.identity().display());
        self.data.join("scopes").join(&sha256(identity.as_bytes())[..32])
    }

    pub(super) fn lock_file(&self) -> String {
        format!("{}/{LOCK}", self.scope.copilot_folder())
    }

    /// Whether others write this file too.
    pub(super) fn is_shared(&self, place: &str) -> bool {
        place == self.scope.servers_file() || place == self.scope.settings_file()
    }

    fn item_folders(&self) -> [&'static str; 4] {
        [self.scope.agents_folder(), self.scope.hooks_folder(), self.scope.own_skills_folder(), SHARED_SKILLS]
    }

    pub(super) fn allows_file(&self, place: &str) -> bool {
        let in_item_folder = self.item_folders().iter().any(|folder| below(place, folder).is_some());
        is_plain_path(place) && (in_item_folder || self.is_shared(place) || place == self.lock_file())
    }

    pub(super) fn allows_folder(&self, place: &str) -> bool {
        let leads_to = |other: &str| place == other || below(other, place).is_some();
        let is_skill = [self.scope.own_skills_folder(), SHARED_SKILLS].iter().any(|top| below(place, top).is_some());
        is_plain_path(place)
            && (is_skill
                || self.item_folders().into_iter().any(leads_to)
                || below(self.scope.settings_file(), place).is_some())
    }

    /// Whether the item of this kind and name could have written this file.
    pub(super) fn allows_item_file(&self, kind: DeclarationKind, name: &str, place: &str) -> bool {
        let is_kebab = |name: &str| kebab_name(name).is_ok_and(|kebab| kebab == name);
        let after_name = |folder| below(place.strip_suffix(DISABLED).unwrap_or(place), folder)?.strip_prefix(name);
        let in_hooks = after_name(self.scope.hooks_folder());
        let fits = match kind {
            DeclarationKind::Agent => {
                after_name(self.scope.agents_folder()) == Some(".agent.md")
                    || in_hooks.and_then(|rest| rest.strip_prefix('.')?.strip_suffix(".sh")).is_some_and(is_kebab)
            }
            DeclarationKind::Hook => matches!(in_hooks, Some(".json" | ".sh")),
            DeclarationKind::Skill => [self.scope.own_skills_folder(), SHARED_SKILLS]
                .into_iter()
                .any(|folder| after_name(folder).is_some_and(|rest| rest.starts_with('/'))),
            _ => false,
        };
        fits && is_kebab(name) && is_plain_path(place)
    }

    /// The path of a place as Copilot sees it, links unresolved.
    pub(super) fn path(&self, place: &str) -> PathBuf {
        let mut parts = place.split('/').peekable();
        let in_copilot = parts.next_if_eq(&self.scope.copilot_folder()).is_some();
        let mut path = if in_copilot { self.copilot.clone() } else { self.root.clone() };
        path.extend(parts);
        path
    }

    /// Where a write to `place` would land now. Fails unless that is inside the scope.
    ///
    /// Copilot's own folders and the shared files may be links. Nothing that belongs to an item may.
    pub(super) fn real_path(&self, place: &str) -> Result<PathBuf> {
        if !self.allows_file(place) && !self.allows_folder(place) {
            return Err(Error::invalid(format!("{place:.200?} is not a place that an install writes")));
        }
        let followed = if place == self.lock_file() { 1 } else { 2 + usize::from(self.is_shared(place)) };
        let parts: Vec<_> = place.split('/').collect();
        let (anchor, rest) = parts.split_at(followed.min(parts.len()));
        let anchor = self.path(&anchor.join("/"));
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

    /// The same place in the other skills folder, if links make the two folders one.
    pub(super) fn twin(&self, place: &str) -> Option<String> {
        let own = self.scope.own_skills_folder();
        let (rest, other) =
            below(place, own).map(|rest| (rest, SHARED_SKILLS)).or(below(place, SHARED_SKILLS).zip(Some(own)))?;
        (self.real_path(own).ok()? == self.real_path(SHARED_SKILLS).ok()?).then(|| format!("{other}/{rest}"))
    }

    /// Removes a folder that is empty and no link. One that cannot go does no harm.
    pub(super) fn remove_if_empty(&self, place: &str) {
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
    for existing in path.ancestors() {
        match Disk.canonicalize(existing) {
            Ok(mut real) => {
                real.extend(path.iter().skip(existing.iter().count()));
                return Ok(real);
            }
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(Error::io(existing, &error)),
            Err(_) if fs::symlink_metadata(existing).is_ok() => return Err(conflict(existing, "is a link to nothing")),
            Err(_) => {}
        }
    }
    Err(Error::io(path, &io::ErrorKind::NotFound.into()))
}

pub(super) fn conflict(path: &Path, what: &str) -> Error {
    Error::new(ErrorCode::Conflict, format!("{}: it {what}", path.display())).at(path)
}

/// What is left of `place` below `folder`.
pub(super) fn below<'a>(place: &'a str, folder: &str) -> Option<&'a str> {
    place.strip_prefix(folder)?.strip_prefix('/')
}

/// The folders above a place, outermost first.
pub(super) fn folders_above(place: &str) -> impl DoubleEndedIterator<Item = &str> {
    place.match_indices('/').map(|(at, _)| &place[..at])
}
