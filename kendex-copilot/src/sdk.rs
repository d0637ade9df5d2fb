//! An SDK session's directory options as they change over time, and the grants that they earn.

use std::collections::BTreeMap;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use crate::paths::normalize;
use crate::{Error, ErrorCode, Origin, Result, SdkOptions, State, Status};

/// A change to a session's options. What is absent or null stays as it is, and an empty list clears.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct SdkUpdate {
    /// The new working folder. This update's relative entries start there; retained ones do not move.
    pub working_directory: Option<PathBuf>,
    /// The new folders of skills.
    pub skill_directories: Option<Vec<String>>,
    /// The new folders of agents.
    pub agent_directories: Option<Vec<String>>,
    /// The new folders of instructions.
    pub instruction_directories: Option<Vec<String>>,
    /// The new folders of hook files. They are staged, and count only once they are accepted.
    pub hook_directories: Option<Vec<String>>,
    /// Whether skills, agents, plugins and workspace servers load from their usual places.
    pub enable_config_discovery: Option<bool>,
    /// Whether the repository's hooks load.
    pub enable_file_hooks: Option<bool>,
}

/// A replacement of the hook folders that waits to be accepted or abandoned.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct StagedHooks {
    /// Names this replacement. A later one has a higher number.
    pub id: u64,
    /// The absolute folders to load hooks from.
    pub hook_directories: Vec<String>,
}

/// The directory options that one SDK session retains, each entry fixed as an absolute path when it was supplied.
///
/// ```
/// use kendex_copilot::{SdkDirectories, SdkOptions, SdkUpdate};
///
/// let mut session = SdkDirectories::new("/repo", &SdkOptions::default())?;
/// let mut update = SdkUpdate::default();
/// update.hook_directories = Some(vec!["vendor/hooks".into()]);
/// let staged = session.update(&update)?.expect("the update has hook folders");
/// assert!(session.options().hook_directories.is_empty());
/// session.accept_hooks(staged.id)?;
/// assert_eq!(session.options().hook_directories, staged.hook_directories);
/// # Ok::<(), kendex_copilot::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct SdkDirectories {
    working_directory: PathBuf,
    retained: SdkOptions,
    staged: BTreeMap<u64, Vec<String>>,
    last_staged: u64,
    last_accepted: u64,
}

impl SdkDirectories {
    /// The options of a session that is created or resumed in the absolute `working_directory`.
    pub fn new(working_directory: impl AsRef<Path>, options: &SdkOptions) -> Result<Self> {
        let base = checked(normalize(working_directory))?;
        let retained = SdkOptions {
            skill_directories: fixed(&options.skill_directories, &base),
            agent_directories: fixed(&options.agent_directories, &base),
            instruction_directories: fixed(&options.instruction_directories, &base),
            hook_directories: fixed(&options.hook_directories, &base),
            plugin_directories: fixed(&options.plugin_directories, &base),
            additional_directories: fixed(&options.additional_directories, &base),
            ..options.clone()
        };
        Ok(Self { working_directory: base, retained, staged: BTreeMap::new(), last_staged: 0, last_accepted: 0 })
    }

    /// Applies `update` at once, but for its hook folders, which come back staged.
    pub fn update(&mut self, update: &SdkUpdate) -> Result<Option<StagedHooks>> {
        if let Some(folder) = &update.working_directory {
            self.working_directory = checked(normalize(self.working_directory.join(folder)))?;
        }
        let retained = &mut self.retained;
        for (list, supplied) in [
            (&mut retained.skill_directories, &update.skill_directories),
            (&mut retained.agent_directories, &update.agent_directories),
            (&mut retained.instruction_directories, &update.instruction_directories),
        ] {
            if let Some(entries) = supplied {
                *list = fixed(entries, &self.working_directory);
            }
        }
        retained.enable_config_discovery = update.enable_config_discovery.unwrap_or(retained.enable_config_discovery);
        retained.enable_file_hooks = update.enable_file_hooks.or(retained.enable_file_hooks);
        Ok(update.hook_directories.as_ref().map(|entries| {
            self.last_staged += 1;
            let hook_directories = fixed(entries, &self.working_directory);
            self.staged.insert(self.last_staged, hook_directories.clone());
            StagedHooks { id: self.last_staged, hook_directories }
        }))
    }

    /// The staged hooks have loaded. They are retained unless a newer replacement already is; says whether they were.
    pub fn accept_hooks(&mut self, id: u64) -> Result<bool> {
        let folders = self.settle(id)?;
        let newest = id > self.last_accepted;
        if newest {
            (self.retained.hook_directories, self.last_accepted) = (folders, id);
        }
        Ok(newest)
    }

    /// The staged hooks failed to load, or were cancelled. The retained folders stand, whichever they are by now.
    pub fn abandon_hooks(&mut self, id: u64) -> Result<()> {
        self.settle(id).map(drop)
    }

    /// The retained options, for [`Options::sdk`](crate::Options::sdk).
    pub fn options(&self) -> &SdkOptions {
        &self.retained
    }

    /// The session's working folder.
    pub fn working_directory(&self) -> &Path {
        &self.working_directory
    }

    fn settle(&mut self, id: u64) -> Result<Vec<String>> {
        self.staged
            .remove(&id)
            .ok_or_else(|| Error::new(ErrorCode::NotFound, format!("no hooks are staged under the id {id}")))
    }
}

/// The SDK skill folders that earn a read-only grant: those that contribute an active skill.
///
/// A skill that the user's settings disable or ignore earns none, although an SDK session loads it.
pub fn sdk_skill_grants(state: &State) -> Vec<PathBuf> {
    let listed = |key| {
        state.settings.get(key).into_iter().flat_map(|setting| &setting.parts).filter_map(|part| part.value.as_str())
    };
    let disabled: IndexSet<_> = listed("disabledSkills").collect();
    let ignored: Vec<_> =
        listed("ignoredSkillsLocations").filter_map(|text| state.roots.absolute_or_home(text)).collect();
    let contributed = (state.skills.iter())
        .filter(|skill| skill.origin == Origin::Sdk && skill.status == Status::Active)
        .filter(|skill| {
            !disabled.contains(skill.name.as_str()) && !ignored.iter().any(|place| skill.folder.starts_with(place))
        });
    contributed.map(|skill| &skill.folder).collect::<IndexSet<_>>().into_iter().cloned().collect()
}

fn checked(folder: PathBuf) -> Result<PathBuf> {
    if folder.has_root() && folder.to_str().is_some() {
        return Ok(folder);
    }
    Err(Error::invalid("the working directory must be an absolute UTF-8 path").at(folder))
}

fn fixed(entries: &[String], base: &Path) -> Vec<String> {
    let absolute = |entry: &str| {
        let mut path = normalize(base.join(entry)).to_string_lossy().into_owned();
        // Entries are trimmed again when they are used, which must not rename a folder.
        path.extend(path.ends_with(char::is_whitespace).then_some(MAIN_SEPARATOR));
        path
    };
    entries.iter().map(|entry| entry.trim()).filter(|entry| !entry.is_empty()).map(absolute).collect()
}
