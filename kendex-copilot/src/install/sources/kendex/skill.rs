//! A catalog's skill: its whole folder, the skills that it needs, and the text that a manifest adds.

use std::path::{Path, PathBuf};

use super::catalog::Catalog;
use crate::diagnostic::quoted;
use crate::files::{Disk, FileKind, FileSystem};
use crate::install::disk::is_executable_file;
use crate::install::sources::table::{Read, Table};
use crate::install::sources::{Reader, agent, unreadable};
use crate::locations::SKILL_FILE;
use crate::mask::names::is_file_of_secrets;
use crate::render::{InstallFile, SkillDeclaration};
use crate::syntax::frontmatter::Frontmatter;
use crate::{Diagnostic, DiagnosticCode, limits};

const OWNERS_ALONE: &str = "can be read by its owner alone";

pub(super) fn read(reader: &mut Reader, catalog: &Catalog, name: &str) -> Read<SkillDeclaration> {
    let main = catalog.find("skills", &format!("{name}/{SKILL_FILE}"))?;
    // Under a strict umask every file is its owner's alone, and the mode says nothing.
    let modes_tell = !is_owners_alone(&main);
    let mut folder = Folder { source: &catalog.folder, modes_tell, above: Vec::new(), files: Vec::new() };
    folder.collect(reader, &main.with_file_name(""), "")?;
    Ok(SkillDeclaration::new(name, folder.files))
}

/// The skills that the frontmatter's `dependencies` requires, and those of its optional ones that are `chosen`.
pub(super) fn dependencies(
    reader: &mut Reader,
    catalog: &Catalog,
    skill: &SkillDeclaration,
    chosen: &[String],
) -> Read<Vec<String>> {
    let main = skill.files.iter().find(|file| file.path == SKILL_FILE && file.content.contains("dependencies:"));
    let path = catalog.find("skills", &format!("{}/{SKILL_FILE}", skill.name))?;
    // A skill whose frontmatter is broken is refused when it is rendered.
    let Some(Ok((keys, _))) = main.map(|main| agent::frontmatter(reader, &path, &main.content)) else {
        return Ok(Vec::new());
    };
    // Other tools list packages under this key, as a text or a list.
    let Ok(declared) = Table::new(&keys, &path).and_then(|keys| keys.table("dependencies")) else {
        return Ok(Vec::new());
    };
    let mut names = declared.names("required")?.unwrap_or_default();
    names.extend(declared.names("optional")?.into_iter().flatten().filter(|name| chosen.contains(name)));
    Ok(names)
}

/// Puts a manifest's text at the top of the skill's body.
pub(super) fn add_instructions(skill: &mut SkillDeclaration, text: &str) {
    let Some(main) = skill.files.iter_mut().find(|file| file.path == SKILL_FILE) else { return };
    let Ok(Frontmatter { body, .. }) = Frontmatter::find(&main.content) else { return };
    let head = main.content[..main.content.len() - body.len()].trim_end();
    let body = body.trim_start_matches(['\r', '\n']);
    main.content = format!("{head}\n\n## Project Instructions\n\n{text}\n\n{body}");
}

struct Folder<'a> {
    source: &'a Path,
    /// Whether a file that only its owner can read is so on purpose.
    modes_tell: bool,
    /// The real folders that hold the one being read.
    above: Vec<PathBuf>,
    files: Vec<InstallFile>,
}

impl Folder<'_> {
    /// Adds the files below `folder`, whose path in the skill is `prefix`.
    fn collect(&mut self, reader: &mut Reader, folder: &Path, prefix: &str) -> Read<()> {
        let real = Disk.canonicalize(folder).map_err(|error| unreadable(folder, &error))?;
        if let Some(why) = self.objection_to(&real) {
            return Err(Diagnostic::error(DiagnosticCode::RejectedPath, why).in_file(folder));
        }
        self.above.push(real.clone());
        let mut entries = Disk.list(&real).map_err(|error| unreadable(folder, &error))?;
        entries.sort_by(|one, other| one.0.cmp(&other.0));
        for (name, kind) in entries.into_iter().filter(|(name, _)| name != ".git") {
            reader.count_entry()?;
            let path = real.join(&name);
            let Some(name) = name.to_str() else {
                let message = format!("the name {name:?} is not UTF-8");
                return Err(Diagnostic::error(DiagnosticCode::InvalidEncoding, message).in_file(folder));
            };
            let relative = format!("{prefix}{name}");
            if self.modes_tell && is_owners_alone(&path) && kind != FileKind::Link {
                reader.warn([left_out(&relative, &path, OWNERS_ALONE)]);
            } else if kind == FileKind::Directory || (kind == FileKind::Link && path.is_dir()) {
                self.collect(reader, &path, &format!("{relative}/"))?;
            } else {
                self.add_file(reader, relative, &path)?;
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
            (self.above.len() >= limits::INSTALL_PATH_PARTS).then_some("it lies too deep in the skill")
        }
    }

    fn add_file(&mut self, reader: &mut Reader, relative: String, path: &Path) -> Read<()> {
        let bytes = reader.bytes(path, Some(self.source), limits::FILE_BYTES)?;
        // A link has no mode of its own, and is judged only once it is known to stay in the source.
        if self.modes_tell && is_owners_alone(path) {
            reader.warn([left_out(&relative, path, OWNERS_ALONE)]);
        } else if is_file_of_secrets(&relative, &bytes) {
            reader.warn([left_out(&relative, path, "looks like a file of secrets")]);
        } else {
            self.files.push(InstallFile { executable: is_executable_file(path), ..InstallFile::new(relative, bytes) });
        }
        Ok(())
    }
}

fn left_out(relative: &str, path: &Path, why: &str) -> Diagnostic {
    let message = format!("{} {why}, so it is left out of the skill", quoted(relative));
    let fix =
        "Move it out of the skill's folder. To ship it, make it readable for all, under a name such as `NAME.example`.";
    Diagnostic::warning(DiagnosticCode::RejectedPath, message).in_file(path).with_fix(fix)
}

#[cfg(unix)]
fn is_owners_alone(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    path.metadata().is_ok_and(|metadata| metadata.permissions().mode() & 0o044 == 0)
}

#[cfg(not(unix))]
fn is_owners_alone(_: &Path) -> bool {
    false
}
