//! Walks the folders of a source. No link may lead out of it, or an install could publish any file.

use std::fs::Metadata;
use std::path::{Path, PathBuf};

use super::table::Read;
use super::{Importer, unreadable};
use crate::diagnostic::quoted;
use crate::files::{Disk, FileKind, FileSystem};
use crate::render::InstallFile;
use crate::render::native::is_hook_file;
use crate::secret::credential;
use crate::shell::script_ending;
use crate::write::unix_mode;
use crate::{Diagnostic, DiagnosticCode, limits};

const OWNERS_ALONE: &str = "can be read by its owner alone";

/// A file or a folder that a walk has come to.
pub(super) struct Found {
    /// With `/` between its parts.
    pub(super) relative: String,
    pub(super) path: PathBuf,
    pub(super) is_folder: bool,
}

impl Found {
    pub(super) fn name(&self) -> &str {
        self.relative.rsplit('/').next().unwrap_or_default()
    }
}

/// Is shown each entry, and says of a folder whether to go into it.
pub(super) type Visitor<'v> = &'v mut dyn FnMut(&mut Importer, Found) -> Read<bool>;

/// Visits what lies below `folder`, in the order of the names, less caches and what git ignores.
/// `source` is the real folder that bounds the walk.
pub(super) fn walk(importer: &mut Importer, source: &Path, folder: &Path, prefix: &str, visit: Visitor) -> Read<()> {
    Walk { source, above: Vec::new() }.enter(importer, folder, prefix, visit)
}

struct Walk<'a> {
    source: &'a Path,
    /// The real folders that hold the one being read.
    above: Vec<PathBuf>,
}

impl Walk<'_> {
    fn enter(&mut self, importer: &mut Importer, folder: &Path, prefix: &str, visit: Visitor) -> Read<()> {
        let real = Disk.canonicalize(folder).map_err(|error| unreadable(folder, &error))?;
        if let Some(why) = self.objection_to(&real) {
            return Err(Diagnostic::error(DiagnosticCode::RejectedPath, why).in_file(folder));
        }
        let mut entries = Disk.list(&real).map_err(|error| unreadable(folder, &error))?;
        entries.sort_by(|one, other| one.0.cmp(&other.0));
        self.above.push(real);
        for (name, kind) in entries.into_iter().filter(|(name, _)| name != ".git") {
            let path = folder.join(&name);
            let Some(name) = name.to_str() else {
                let message = format!("the name {name:?} is not UTF-8");
                return Err(Diagnostic::error(DiagnosticCode::InvalidEncoding, message).in_file(folder));
            };
            let is_folder = kind == FileKind::Directory || (kind == FileKind::Link && path.is_dir());
            if importer.passes_over(self.source, &path, is_folder) {
                continue;
            }
            importer.count_entry()?;
            if visit(importer, Found { relative: format!("{prefix}{name}"), path, is_folder })? && is_folder {
                self.enter(importer, &folder.join(name), &format!("{prefix}{name}/"), visit)?;
            }
        }
        self.above.pop();
        Ok(())
    }

    fn objection_to(&self, real: &Path) -> Option<&'static str> {
        if !real.starts_with(self.source) {
            Some("it leads outside the source folder")
        } else if self.above.iter().any(|folder| folder == real) {
            Some("it is a link to a folder that holds it")
        } else {
            (self.above.len() >= limits::INSTALL_PATH_PARTS).then_some("it lies too deep")
        }
    }
}

/// Reads the files of one item, less those that its author would not want to publish.
pub(super) struct Shipper<'a> {
    source: &'a Path,
    /// Whether a file that only its owner can read is so on purpose.
    modes_tell: bool,
    /// Whether the item is of no use without a file, which then ships whatever its mode.
    is_needed: fn(&InstallFile) -> bool,
}

impl<'a> Shipper<'a> {
    /// `typical` is a file or folder that is surely meant to ship. Under a strict umask it too is its owner's alone.
    pub(super) fn new(source: &'a Path, typical: &Path) -> Self {
        let modes_tell = !typical.metadata().is_ok_and(|found| is_owners_alone(&found));
        Self { source, modes_tell, is_needed: |_| false }
    }

    pub(super) fn needing(self, is_needed: fn(&InstallFile) -> bool) -> Self {
        Self { is_needed, ..self }
    }

    /// The files below `folder`, with paths that start with `prefix`.
    pub(super) fn folder(&self, importer: &mut Importer, folder: &Path, prefix: &str) -> Read<Vec<InstallFile>> {
        let mut files = Vec::new();
        walk(importer, self.source, folder, prefix, &mut |importer, found| {
            // A link has no mode of its own, and is judged only once it is known to stay in the source.
            let is_private =
                || found.path.symlink_metadata().is_ok_and(|own| !own.is_symlink() && is_owners_alone(&own));
            if !found.is_folder {
                files.extend(self.file(importer, &found)?);
            } else if self.modes_tell && is_private() {
                importer.warn([left_out(&found, OWNERS_ALONE)]);
                return Ok(false);
            }
            Ok(true)
        })?;
        Ok(files)
    }

    /// `None`, with a warning, for a file that is left out.
    pub(super) fn file(&self, importer: &mut Importer, found: &Found) -> Read<Option<InstallFile>> {
        let metadata = found.path.metadata().map_err(|error| unreadable(&found.path, &error))?;
        let is_private = self.modes_tell && is_owners_alone(&metadata);
        let file = match importer.bytes(&found.path, Some(self.source), limits::FILE_BYTES) {
            // A hook file is the item itself, and is judged as such.
            Ok(bytes)
                if credential::is_in_file(&found.relative, &bytes, script_ending(found.name()).is_some())
                    && !is_hook_file(&InstallFile::new(&found.relative, bytes.clone())) =>
            {
                importer.warn([left_out(found, "looks like a file of secrets")]);
                return Ok(None);
            }
            Ok(bytes) => {
                Some(InstallFile { executable: is_executable(&metadata), ..InstallFile::new(&found.relative, bytes) })
            }
            // It may be another user's, and would be left out anyway.
            Err(_) if is_private && !found.path.is_symlink() => None,
            Err(cause) => return Err(cause),
        };
        let shipped = file.filter(|file| !is_private || (self.is_needed)(file));
        if shipped.is_none() {
            importer.warn([left_out(found, OWNERS_ALONE)]);
        }
        Ok(shipped)
    }
}

fn left_out(found: &Found, why: &str) -> Diagnostic {
    let message = format!("{} {why}, so it is left out", quoted(found.name()));
    let fix = "Move it out of the folder. To ship it, make it readable for all, under a name such as `NAME.example`.";
    Diagnostic::warning(DiagnosticCode::RejectedPath, message).in_file(&found.path).with_fix(fix)
}

fn is_owners_alone(metadata: &Metadata) -> bool {
    unix_mode(metadata).is_some_and(|mode| mode & 0o044 == 0)
}

pub(super) fn is_executable(metadata: &Metadata) -> bool {
    unix_mode(metadata).is_some_and(|mode| mode & 0o100 != 0)
}
