//! The sandbox that a session runs under.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::PermissionSource;

/// What confines commands, hooks, servers and the file tools. It joins the user's settings, the flags and the policy.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Sandbox {
    /// Whether it is on, and works on this machine. The fields below say what it would do if it is not.
    pub enforcement: SandboxEnforcement,
    /// What switches it on.
    pub enabled_by: Option<PermissionSource>,
    /// The policy's file if that switches it on, or else the user's file that sets it up.
    pub path: Option<PathBuf>,
    /// The line of `sandbox` in that file, from 1.
    pub line: Option<u32>,
    /// The programs that it needs, and that are not on the `PATH`.
    pub missing_programs: Vec<String>,
    /// What can be reached, and what cannot. Commands also see the system's folders and the caches of development tools.
    pub paths: Vec<SandboxPath>,
    /// Whether tools such as `view` and `edit` keep to those paths. Absent if the library cannot tell.
    pub confines_file_tools: Option<bool>,
    /// Whether MCP servers start inside it.
    pub confines_mcp_servers: bool,
    /// Whether language servers start inside it.
    pub confines_lsp_servers: bool,
    /// Whether the program behind `grep` and `glob` can start. Absent if the library cannot tell.
    pub can_search: Option<bool>,
    /// Whether the user may let a single call out of it.
    pub allow_bypass: bool,
    /// Whether it opens the folders of development tools.
    pub allow_dev_tools: bool,
    /// Whether commands may reach the internet.
    pub allow_outbound: bool,
    /// Whether they may reach this machine and its local network.
    pub allow_local_network: bool,
    /// The only hosts that they may reach. Absent if there is no such limit.
    pub allowed_hosts: Option<Vec<String>>,
    /// The hosts that they may not reach.
    pub blocked_hosts: Vec<String>,
    /// The names of the variables whose values they do not see.
    pub masked_variables: Vec<String>,
}

/// Whether the sandbox does its work.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SandboxEnforcement {
    /// Nothing switches it on.
    #[default]
    Off,
    /// It is on, and the programs that it needs are installed.
    Enforced,
    /// The user's settings switch it on, but the machine has no bubblewrap, so Copilot runs without it.
    Ignored,
    /// It is on, but lacks a program. No command, hook or server starts inside it.
    Broken,
    /// It is switched on, and the library cannot tell whether the machine enforces it.
    Unknown,
}

/// A file or a folder, with all that is below it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SandboxPath {
    /// The path, with links resolved.
    pub path: PathBuf,
    /// What may be done there.
    pub access: SandboxAccess,
    /// What says so.
    pub source: PermissionSource,
    /// The list that names it, such as `deniedPaths`.
    pub key: Option<String>,
    /// The file of that list.
    pub file: Option<PathBuf>,
    /// Its line in that file, from 1.
    pub line: Option<u32>,
}

/// What the sandbox lets happen to a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SandboxAccess {
    /// Nothing, whatever else opens it.
    Denied,
    /// Reading.
    Read,
    /// Reading and writing.
    Write,
    /// Copilot may open some of it by itself, as it does for a toolchain or for the session's own files.
    Unknown,
}

crate::diagnostic::display_as_word!(SandboxEnforcement, SandboxAccess);

impl Sandbox {
    /// The entry that decides for a path whose links are resolved. Without one, the path is out of reach.
    ///
    /// A denial beats everything. Then the nearest entry counts, and of two for one path the stricter.
    pub(in crate::resolve) fn entry_for(&self, path: &Path) -> Option<&SandboxPath> {
        self.paths.iter().filter(|entry| path.starts_with(&entry.path)).max_by_key(|entry| {
            let is = |access| entry.access == access;
            (
                is(SandboxAccess::Denied),
                !is(SandboxAccess::Unknown),
                entry.path.as_os_str().len(),
                is(SandboxAccess::Read),
            )
        })
    }

    pub(in crate::resolve) fn limits_network(&self) -> bool {
        !self.allow_outbound
            || !self.allow_local_network
            || self.allowed_hosts.is_some()
            || !self.blocked_hosts.is_empty()
    }
}
