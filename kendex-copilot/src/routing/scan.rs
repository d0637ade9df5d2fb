//! One level of each folder, never through a link, afresh on every call.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::io;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::routing_key;
use crate::files::{FileKind, FileSystem, locate};
use crate::locations::SKILL_FILE;
use crate::model::{Skill, parse_skill};
use crate::resolve::exact_state_in;
use crate::{DiagnosticCode, Error, Options, Reason, ResolvedSkill, Result, State, Status, limits};

const FOLDERS: [&str; 5] = [".squad/skills", ".copilot/skills", ".github/skills", ".claude/skills", ".agents/skills"];

/// What a routing scan found.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SkillRouting {
    /// The skills, by folder and then by name.
    pub skills: Vec<RoutedSkill>,
    /// What was passed over, and why.
    pub skipped: Vec<SkippedSkill>,
}

/// A skill that a coordinator may attach.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RoutedSkill {
    /// The name of its folder, as it is on disk.
    pub name: String,
    /// That name in the form that is compared.
    pub key: String,
    /// The `description` of its frontmatter, if Copilot could read that.
    pub description: Option<String>,
    /// Its `SKILL.md`.
    pub path: PathBuf,
    /// The scanned folder that holds it.
    pub folder: PathBuf,
    /// Whether Copilot also loads this very file by itself.
    pub loaded_by_copilot: bool,
    /// Why Copilot does not.
    pub not_loaded_reason: Option<Reason>,
    /// Whether `disabledSkills` names it, even in a folder that Copilot does not read. Do not attach it then.
    pub disabled: bool,
}

/// A skill or a whole folder that the scan passed over.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SkippedSkill {
    /// The folder. A name that is not UTF-8 has replacement characters.
    pub path: PathBuf,
    /// Why.
    pub reason: Reason,
}

/// Finds `FOLDER/NAME/SKILL.md` under the project `dir`. Of equal names the first wins.
///
/// `folders` are relative to `dir`. The default is the `skills` of `.squad`, `.copilot`, `.github`, `.claude` and
/// `.agents`, in that order.
///
/// ```
/// use kendex_copilot::Options;
/// use kendex_copilot::routing::route_skills;
///
/// let mut options = Options::default();
/// options.in_memory = true;
/// options.overlay.insert("/repo/.squad/skills/Lint/SKILL.md".into(), Some("Ours".into()));
/// options.overlay.insert("/repo/.github/skills/lint/SKILL.md".into(), Some("Theirs".into()));
/// let routing = route_skills("/repo", None, &options)?;
/// assert_eq!((routing.skills[0].name.as_str(), routing.skills[0].loaded_by_copilot), ("Lint", false));
/// assert_eq!(routing.skipped.len(), 1);
/// # Ok::<(), kendex_copilot::Error>(())
/// ```
pub fn route_skills(dir: impl AsRef<Path>, folders: Option<&[PathBuf]>, options: &Options) -> Result<SkillRouting> {
    let folders = folders.map_or_else(|| FOLDERS.map(PathBuf::from).into(), <[_]>::to_vec);
    let stays_inside =
        |folder: &PathBuf| folder.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    if let Some(folder) = folders.iter().find(|folder| !stays_inside(folder) || folder.to_str().is_none()) {
        return Err(Error::invalid(format!("{} is not a UTF-8 path inside the project", folder.display())).at(folder));
    }
    let state = exact_state_in(&options.files(dir.as_ref()), dir, options)?.masked(options.max_threads)?;
    let files = options.files(&state.roots.cwd);
    let mut scan = Scan::new(&files, &state);
    let mut seen = HashSet::new();
    for folder in folders.iter().map(crate::paths::normalize).filter(|folder| seen.insert(folder.clone())) {
        if let Err(reason) = scan.folder(&folder) {
            scan.skip(&state.roots.cwd.join(folder), reason);
        }
    }
    Ok(scan.routing)
}

struct Scan<'a> {
    files: &'a dyn FileSystem,
    state: &'a State,
    /// Copilot's row for each real file: the active one, if it reaches the file in several ways.
    copilots: HashMap<PathBuf, &'a ResolvedSkill>,
    winners: HashMap<String, PathBuf>,
    bytes_read: usize,
    routing: SkillRouting,
}

impl<'a> Scan<'a> {
    fn new(files: &'a dyn FileSystem, state: &'a State) -> Self {
        let mut rows: Vec<_> = state.skills.iter().collect();
        rows.sort_by_key(|row| row.status == Status::Active);
        let copilots = rows.into_iter().map(|row| (locate(files, &row.path), row)).collect();
        Self { files, state, copilots, winners: HashMap::new(), bytes_read: 0, routing: SkillRouting::default() }
    }

    fn skip(&mut self, path: &Path, reason: Reason) {
        let path = PathBuf::from(path.to_string_lossy().into_owned());
        let reason = if reason.path.is_some() { reason } else { reason.in_file(&path) };
        self.routing.skipped.push(SkippedSkill { path, reason });
    }

    fn folder(&mut self, relative: &Path) -> Result<(), Reason> {
        let mut folder = self.state.roots.cwd.clone();
        for name in relative {
            if self.entry(&folder, name)? != Some(FileKind::Directory) {
                return Ok(());
            }
            folder.push(name);
        }
        if self.is_personal(&folder) {
            return Err(Reason::new(DiagnosticCode::RejectedPath, "it holds the user's personal skills"));
        }
        let mut entries = self.files.list(&folder).map_err(unreadable)?;
        if entries.len() > limits::SCAN_ENTRIES {
            return Err(Reason::new(
                DiagnosticCode::LimitExceeded,
                format!("it has over {} entries", limits::SCAN_ENTRIES),
            ));
        }
        entries.sort_by(|(one, _), (other, _)| one.cmp(other));
        for (name, kind) in entries {
            if let Err(reason) = self.skill(&folder, &name, kind) {
                self.skip(&folder.join(name), reason);
            }
        }
        Ok(())
    }

    fn skill(&mut self, folder: &Path, name: &OsStr, kind: FileKind) -> Result<(), Reason> {
        let bundle = folder.join(name);
        if unlinked(&bundle, kind)? != FileKind::Directory || self.entry(&bundle, SKILL_FILE.as_ref())?.is_none() {
            return Ok(());
        }
        let name =
            name.to_str().ok_or_else(|| Reason::new(DiagnosticCode::InvalidEncoding, "the name is not UTF-8"))?;
        let key = routing_key(name).map_err(|refusal| Reason::new(DiagnosticCode::InvalidName, refusal.message))?;
        if let Some(winner) = self.winners.get(&key) {
            return Err(Reason::new(DiagnosticCode::Shadowed, "an earlier skill has the same name").in_file(winner));
        }
        let path = bundle.join(SKILL_FILE);
        let frontmatter = self.frontmatter(&path, &bundle)?;
        let (declared_name, description) = frontmatter.map_or((None, None), |skill| (skill.name, skill.description));
        let disabled = self.is_disabled(declared_name.as_deref().unwrap_or(name));
        let not_loaded_reason = match self.copilots.get(&path) {
            Some(row) => row.reason.clone(),
            None => {
                Some(Reason::new(DiagnosticCode::UnreadFile, "Copilot does not look for a skill here").in_file(&path))
            }
        };
        self.winners.insert(key.clone(), path.clone());
        self.routing.skills.push(RoutedSkill {
            name: name.into(),
            key,
            description,
            path,
            folder: folder.into(),
            loaded_by_copilot: not_loaded_reason.is_none(),
            not_loaded_reason,
            disabled,
        });
        Ok(())
    }

    fn is_disabled(&self, name: &str) -> bool {
        let listed = self.state.settings.get("disabledSkills").and_then(|setting| setting.value.as_list());
        listed.unwrap_or_default().iter().any(|disabled| disabled.as_str() == Some(name))
    }

    fn frontmatter(&mut self, path: &Path, bundle: &Path) -> Result<Option<Skill>, Reason> {
        if self.bytes_read > limits::ROUTING_BYTES {
            let message = format!("the scan has read its {} bytes", limits::ROUTING_BYTES);
            return Err(Reason::new(DiagnosticCode::LimitExceeded, message));
        }
        // Confined, in case the file became a link after it was listed.
        let bytes = self.files.read_within(path, bundle, limits::DEFINITION_BYTES).map_err(unreadable)?;
        self.bytes_read += bytes.len();
        Ok(parse_skill(&String::from_utf8_lossy(&bytes)).value)
    }

    /// What `name` is in `folder`. Only a listing tells a link from what it leads to.
    fn entry(&self, folder: &Path, name: &OsStr) -> Result<Option<FileKind>, Reason> {
        let entry = self.files.list(folder).map_err(unreadable)?.into_iter().find(|(other, _)| other == name);
        entry.map(|(_, kind)| unlinked(&folder.join(name), kind)).transpose()
    }

    fn is_personal(&self, folder: &Path) -> bool {
        let roots = &self.state.roots;
        let in_home = roots.home.iter().flat_map(|home| [".copilot", ".agents", ".claude"].map(|name| home.join(name)));
        in_home
            .chain(roots.config_folder.clone())
            .any(|personal| locate(self.files, &personal.join("skills")) == folder)
    }
}

fn unlinked(path: &Path, kind: FileKind) -> Result<FileKind, Reason> {
    if kind == FileKind::Link || is_reparse_point(path) {
        return Err(Reason::new(DiagnosticCode::RejectedPath, "routing follows no link or reparse point"));
    }
    Ok(kind)
}

/// A listing reports symbolic links and junctions, but not the other kinds of reparse point.
#[cfg(windows)]
fn is_reparse_point(path: &Path) -> bool {
    use std::os::windows::fs::MetadataExt;
    const FILE_ATTRIBUTE_REPARSE_POINT: u32 = 0x400;
    path.symlink_metadata().is_ok_and(|metadata| metadata.file_attributes() & FILE_ATTRIBUTE_REPARSE_POINT != 0)
}

#[cfg(not(windows))]
fn is_reparse_point(_: &Path) -> bool {
    false
}

fn unreadable(error: io::Error) -> Reason {
    let too_large = error.kind() == io::ErrorKind::FileTooLarge;
    Reason::new(if too_large { DiagnosticCode::LimitExceeded } else { DiagnosticCode::Unreadable }, error.to_string())
}
