use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::SdkOptions;
use crate::files::{Disk, FileSystem, Overlay, Still};
use crate::paths::normalize;
use crate::{CliVersion, Map, Mode, Platform};

/// The variables that change what Copilot loads and can start, and where installs keep their own data.
const VARIABLES: &[&str] = &[
    "PATH",
    "XDG_DATA_HOME",
    "XDG_CONFIG_HOME",
    "COPILOT_HOME",
    "COPILOT_ALLOW_ALL",
    "COPILOT_PLUGIN_DIR_ONLY",
    "COPILOT_PROVIDERS_CONFIG",
    "TMPDIR",
    "TEMP",
    "TMP",
    "COPILOT_SKILLS_DIRS",
    "COPILOT_CUSTOM_INSTRUCTIONS_DIRS",
    "COPILOT_HOOK_ALLOW_LOCALHOST",
    "GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS",
    "GITHUB_COPILOT_PROMPT_MODE_WORKSPACE_MCP",
    "GITHUB_COPILOT_PROMPT_MODE_EXTENSIONS",
    "SKILL_CHAR_BUDGET",
    "XDG_CACHE_HOME",
    "USE_BUILTIN_RIPGREP",
    "JAVA_HOME",
    "GOROOT",
    "VIRTUAL_ENV",
];

/// The machine that Copilot runs on, and how it is started.
///
/// [`Options::default`] has no home, no environment and no policy; [`Options::from_process`] reads them. In JSON, and
/// so in the bindings, what is left out comes from the process.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default = "Options::from_process")]
#[non_exhaustive]
pub struct Options {
    /// An interactive session, which is the default, or a prompt run.
    pub mode: Mode,
    /// The CLI's release. The default is the newest one measured.
    pub cli_version: CliVersion,
    /// The operating system.
    pub platform: Platform,
    /// The user's home folder.
    pub home: Option<PathBuf>,
    /// The environment. `COPILOT_HOME` in it moves the configuration folder away from `home`.
    pub env: Map<String>,
    /// The folder with `managed-settings.json` and `policy.d`. For Windows's own folder, `policy.d` is read where the CLI
    /// reads it, in `C:\ProgramData\GitHub\Copilot`.
    pub policy_dir: Option<PathBuf>,
    /// The CLI's own arguments, without the program's name, as a user types them or `build_launch` gives them. They add
    /// to the fields below. `-p`, `-i` and the flags of a headless run also set the mode.
    pub cli_args: Vec<String>,
    /// The values of `--add-dir`.
    pub add_dirs: Vec<PathBuf>,
    /// The values of `--plugin-dir`.
    pub plugin_dirs: Vec<PathBuf>,
    /// The values of `--additional-mcp-config`: JSON text, or `@` and a path.
    pub additional_mcp_configs: Vec<String>,
    /// The values of `--disable-mcp-server`.
    pub disabled_mcp_servers: Vec<String>,
    /// `--trust-folder`. Settings, hooks and workspace servers then come from the working folder alone.
    pub trust_folder: bool,
    /// `--no-custom-instructions`.
    pub no_custom_instructions: bool,
    /// The options of an SDK session. Absent for the CLI itself.
    pub sdk: Option<SdkOptions>,
    /// Unsaved text by path, read in place of the file. A path with no text counts as deleted.
    pub overlay: BTreeMap<PathBuf, Option<String>>,
    /// Whether `overlay` is the whole tree, so that the disk is never touched.
    pub in_memory: bool,
    /// True for `--experimental`, and false for `--no-experimental`. If absent, the user's setting decides.
    pub experimental: Option<bool>,
    /// The key for digests of secrets. To compare states from two machines, give both the same long random text. If
    /// absent, a key of this machine's is used.
    pub digest_key: Option<String>,
    /// For the calls about past sessions: only those that ran in this folder or below it.
    pub sessions_in: Option<PathBuf>,
    /// For those calls: only what happened from this time on. It is in UTC, as `2027-01-31` or `2027-01-31T09:30:00Z`.
    pub since: Option<String>,
    /// For those calls: only what happened before this time.
    pub until: Option<String>,
    /// The most threads that a call may work on, its own included. With 1 it starts none. Results do not depend on it.
    pub max_threads: Option<u32>,
    /// Absent if the options are not from the process.
    #[serde(skip)]
    pub(crate) key_of_machine: Option<String>,
    /// The names of all this process's variables. Their values may be secret, so `env` holds only those that Copilot
    /// itself reads.
    #[serde(skip)]
    pub(crate) names_in_process: BTreeSet<String>,
    /// Whether others will use the same files on other platforms, as `check` assumes.
    #[serde(skip)]
    pub(crate) is_for_a_team: bool,
    /// For a project inside another, its folder. The commands of the files outside that have been examined already.
    #[serde(skip)]
    pub(crate) inner_project: Option<PathBuf>,
    /// Files and folders that `check` has the session read as if the user had installed them, each with its layout.
    #[serde(skip)]
    pub(crate) collected: Vec<(crate::locations::Layout, PathBuf)>,
}

impl Options {
    /// The real machine: this process's home, the variables that Copilot reads, and the system's policy folder.
    pub fn from_process() -> Self {
        let variable = |name: &str| Some((name.to_owned(), std::env::var(name).ok()?));
        let policy_dir = Some(super::policy::system_folder(Platform::default()).into());
        let env = VARIABLES.iter().copied().filter_map(variable).collect();
        let names_in_process = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok()).collect();
        Self {
            home: std::env::home_dir(),
            env,
            policy_dir,
            names_in_process,
            key_of_machine: key_of_machine(),
            ..Self::default()
        }
    }

    pub(super) fn examines(&self, file: Option<&Path>) -> bool {
        self.inner_project.as_ref().zip(file).is_none_or(|(project, file)| file.starts_with(project))
    }

    /// The same, for a session in this project of the checkout at `root`.
    pub(crate) fn in_project(&self, project: &Path, root: &Path) -> Self {
        Self { inner_project: (project != root).then(|| project.into()), ..self.clone() }
    }

    /// Whether the CLI would find names in any letter case, and the files at hand do not.
    pub(super) fn imitates_windows(&self) -> bool {
        self.platform == Platform::Windows && (self.in_memory || !cfg!(windows))
    }

    /// The home folder, for a CLI that starts in `cwd`.
    pub(crate) fn home_folder(&self, cwd: &Path) -> Option<PathBuf> {
        Some(normalize(cwd.join(self.home.as_ref()?)))
    }

    /// A variable's value, unless it is unset or empty.
    pub(crate) fn variable(&self, name: &str) -> Option<&str> {
        self.env.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    /// Whether a variable is certainly not set. An environment without a `PATH` is not the real one.
    pub(crate) fn lacks_variable(&self, name: &str) -> bool {
        self.variable("PATH").is_some() && self.env.get(name).is_none() && !self.names_in_process.contains(name)
    }

    /// The names of the variables that are known to be set.
    pub(crate) fn variable_names(&self) -> BTreeSet<&str> {
        self.env.iter().map(|(name, _)| name).chain(self.names_in_process.iter().map(String::as_str)).collect()
    }

    /// The disk or nothing, with the unsaved text on top. Its relative paths start at `dir`.
    pub(crate) fn files(&self, dir: &Path) -> Overlay<'static> {
        lay_over(if self.in_memory { Overlay::in_memory() } else { Overlay::new(Disk) }, &self.overlay, dir)
    }

    /// The same for one call, which may remember what it has seen of the disk.
    pub(crate) fn still_files(&self, dir: &Path) -> Overlay<'static> {
        lay_over(if self.in_memory { Overlay::in_memory() } else { Overlay::new(Still::new(Disk)) }, &self.overlay, dir)
    }
}

/// Lays unsaved text over the files. Its relative paths start at `dir`.
pub(super) fn lay_over<'a>(
    mut files: Overlay<'a>,
    unsaved: &BTreeMap<PathBuf, Option<String>>,
    dir: &Path,
) -> Overlay<'a> {
    for (path, text) in unsaved {
        match text {
            Some(text) => files.write(dir.join(path), text.as_str()),
            None => files.remove(dir.join(path)),
        }
    }
    files
}

/// What every process here knows, and a reader of a saved state does not: the random id that Linux draws when it starts,
/// or else the instant at which the home folder was made.
fn key_of_machine() -> Option<String> {
    let boot = Disk.read_start(Path::new("/proc/sys/kernel/random/boot_id"), 64).ok().filter(|id| !id.is_empty());
    let home_made = || Some(format!("{:?}", std::env::home_dir()?.metadata().ok()?.created().ok()?));
    boot.and_then(|id| String::from_utf8(id).ok()).or_else(home_made)
}

/// Leaves out whatever may hold a secret.
impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Options");
        fields.field("mode", &self.mode).field("cli_version", &self.cli_version).field("home", &self.home);
        fields
            .field("env", &self.env.iter().map(|(name, _)| name).collect::<Vec<_>>())
            .field("overlay", &self.overlay.keys())
            .finish_non_exhaustive()
    }
}
