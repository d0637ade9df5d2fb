//! What may count in a session, although no file that the library reads shows it.

use serde::{Deserialize, Serialize};

/// Something that can add to an answer or overrule it, and that the library cannot see.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Unseen {
    /// The policy, agents and instructions that GitHub's servers give to the account.
    Account,
    /// Policy from an MDM profile or from the Windows registry.
    DevicePolicy,
    /// Policy from the program that `policyHelper` names.
    PolicyHelper,
    /// The tools, hooks, skills and instructions that an SDK session's host supplies in code.
    SdkHost,
    /// Whether the system lets the sandbox's programs make their namespaces. If not, it is `ignored` or `broken`.
    SandboxSupport,
    /// Instructions that git does not track, in `node_modules`, behind a link or past the names that are searched.
    UntrackedInstructions,
}

crate::diagnostic::display_as_word!(Unseen);
