use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::Platform;

/// What a state's questions need of the options that it was resolved with.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CarriedOptions {
    /// The operating system.
    pub platform: Platform,
    /// Whether the run loads no instructions.
    pub no_custom_instructions: bool,
    /// Whether no instructions are sent on demand, as in an SDK session by default.
    #[serde(default)]
    pub no_on_demand_instructions: bool,
    /// Whether a host of the SDK decides on each call.
    #[serde(default)]
    pub is_sdk_session: bool,
    /// Whether the disk is not to be read.
    pub in_memory: bool,
    /// The unsaved instruction files that Copilot reads on demand. A path with no text counts as deleted.
    pub overlay: BTreeMap<PathBuf, Option<String>>,
}
