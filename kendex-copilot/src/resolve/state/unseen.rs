//! What may count in a session, although no file that the library reads shows it.

use serde::{Deserialize, Serialize};

/// Something that can add to an answer or overrule it, and that the library cannot see.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Unseen {
    /// The policy, agents and instructions that GitHub's servers give to the account.
    Account,
    /// Policy from an MDM profile or from the Windows registry, and who may write the policy's file on Windows.
    DevicePolicy,
    /// Policy from the program that `policyHelper` names.
    PolicyHelper,
    /// The tools, hooks, skills and instructions that an SDK session's host supplies in code.
    SdkHost,
    /// Whether the system lets the sandbox's programs make their namespaces. If not, it is `ignored` or `broken`.
    SandboxSupport,
    /// Instructions that git does not track, in `node_modules`, behind a link or past the names that are searched.
    UntrackedInstructions,
    /// The value of a variable in a server or in the policy's rules for servers, which the options do not hold.
    PolicyVariables,
    /// Whether a hook of the policy fails, after which Copilot runs no other hooks of that event.
    PolicyHooks,
    /// Files that a hook or a server loads by a path that only its run decides, or past the scripts that are read.
    LoadedScripts,
}

crate::diagnostic::display_as_word!(Unseen);
