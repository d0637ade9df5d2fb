//! A source folder, and what its own `kendex.toml` says of its items.
//! No link may lead out of the folder, or an install could publish any file.

use std::path::{Path, PathBuf};

use crate::files::{Disk, FileSystem};
use crate::import::table::{Read, Table};
use crate::import::{Importer, unreadable};
use crate::locations::CLAUDE_SKILLS;
use crate::render::DeclarationKind;
use crate::{DiagnosticCode, Map, Value};

/// The second is the file's former name.
const CONTROL_FILES: [&str; 2] = ["kendex.toml", "vstack.toml"];

/// The source `local`, which needs no entry in `[sources]`.
const LOCAL_FOLDER: &str = ".kendex-local";

/// For each kind, its table in a manifest and its word in a bundle's `members`.
pub(super) const KINDS: [(DeclarationKind, &str, &str); 7] = [
    (DeclarationKind::Hook, "hooks", "hook"),
    (DeclarationKind::Agent, "agents", "agent"),
    (DeclarationKind::Skill, "skills", "skill"),
    (DeclarationKind::McpServer, "mcp-servers", "mcp-server"),
    (DeclarationKind::Command, "commands", "command"),
    (DeclarationKind::PiExtension, "pi-extensions", "pi-extension"),
    (DeclarationKind::OutputStyle, "output-styles", "output-style"),
];

pub(super) struct Catalog {
    /// The real path of the folder.
    pub(super) folder: PathBuf,
    pub(super) enabled: bool,
    control_file: PathBuf,
    control: Value,
}

impl Catalog {
    /// The folder of one of a manifest's sources.
    pub(super) fn of_source(importer: &mut Importer, manifest: &Table, name: &str) -> Read<Self> {
        let sources = manifest.table("sources")?;
        let source = sources.table(name)?;
        let path = match source.text("path")? {
            Some(path) => path,
            None if source.get("repo").is_some() => {
                let remote =
                    sources.refusal(DiagnosticCode::Unsupported, name, "is a remote source, and nothing is fetched");
                return Err(remote.with_fix("Clone the repository, and give its folder as the source's `path`."));
            }
            None if name == "local" => LOCAL_FOLDER.into(),
            None => return Err(sources.refusal(DiagnosticCode::MissingKey, name, "is not a source with a `path`")),
        };
        importer.warn(source.dropped_keys(&["path", "enabled"], &["repo", "rev"]));
        Self::open(importer, &manifest.file.with_file_name("").join(path), source.flag("enabled")?.unwrap_or(true))
    }

    fn open(importer: &mut Importer, folder: &Path, enabled: bool) -> Read<Self> {
        let folder = Disk.canonicalize(folder).map_err(|error| unreadable(folder, &error))?;
        let found = CONTROL_FILES.iter().map(|name| folder.join(name)).find(|path| path.symlink_metadata().is_ok());
        // A broken file may hold an agent's denials, so nothing of its catalog is read without it.
        let control = match &found {
            Some(path) => importer.toml(path, Some(&folder))?,
            None => Value::Map(Map::new()),
        };
        let control_file = found.unwrap_or_else(|| folder.join(CONTROL_FILES[0]));
        Ok(Self { folder, enabled, control_file, control })
    }

    /// The catalog's own `kendex.toml`, which reads as empty if there is none.
    pub(super) fn tables(&self) -> Read<Table<'_>> {
        Table::new(&self.control, &self.control_file)
    }

    /// The path of `file` in the first folder of its kind that has it: those that `[catalog]` names, then the usual.
    pub(super) fn find(&self, usual_folder: &str, file: &str) -> Read<PathBuf> {
        let mut folders = self.tables()?.table("catalog")?.texts(usual_folder)?.unwrap_or_default();
        folders.push(usual_folder.into());
        if usual_folder == "skills" {
            folders.push(CLAUDE_SKILLS.path.into());
        }
        let found = folders.iter().map(|folder| self.folder.join(folder).join(file)).find(|path| path.exists());
        Ok(found.unwrap_or_else(|| self.folder.join(usual_folder).join(file)))
    }

    /// The skills that the catalog gives an agent, by its name and by its role.
    pub(super) fn skills_of(&self, agent: &str, role: Option<&str>) -> Read<Vec<String>> {
        let tables = self.tables()?;
        let mut skills = assigned_skills(&tables, agent)?.unwrap_or_default();
        if let Some(role) = role {
            skills.extend(tables.table("role-skills")?.names(role)?.unwrap_or_default());
        }
        Ok(skills)
    }

    /// The items of a bundle, which lists them by kind or as `members = ["skill/NAME"]`.
    pub(super) fn bundle(&self, name: &str) -> Read<Vec<(DeclarationKind, String)>> {
        let bundles = self.tables()?.table("bundles")?;
        let bundle = bundles.table(name)?;
        let mut members = Vec::new();
        for (kind, table, _) in KINDS {
            members.extend(bundle.texts(table)?.into_iter().flatten().map(|name| (kind, name)));
        }
        for member in bundle.texts("members")?.unwrap_or_default() {
            let (word, name) = member.split_once('/').unwrap_or_default();
            let Some((kind, ..)) = KINDS.iter().find(|(.., known)| *known == word) else {
                return Err(bundle.refusal(DiagnosticCode::InvalidValue, "members", "must each be `KIND/NAME`"));
            };
            members.push((*kind, name.into()));
        }
        if members.is_empty() {
            return Err(bundles.refusal(DiagnosticCode::MissingKey, name, "is missing or has no members"));
        }
        Ok(members)
    }
}

/// An agent's entry in `[agent-skills]`. Without one of its own, `reviewer-NAME` has that of `NAME`.
pub(super) fn assigned_skills(tables: &Table, agent: &str) -> Read<Option<Vec<String>>> {
    let by_agent = tables.table("agent-skills")?;
    match by_agent.names(agent)? {
        None => by_agent.names(agent.strip_prefix("reviewer-").unwrap_or(agent)),
        own => Ok(own),
    }
}
