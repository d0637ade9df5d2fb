//! What is known before any kind is resolved.

use super::flags::Flags;
use super::options::Options;
use super::plugins::Plugin;
use super::policy::Policy;
use super::roots::Places;
use super::settings::SettingsView;
use super::trust::Gates;
use crate::rules::Rules;
use crate::{Platform, SandboxEnforcement, Unseen};

/// What every kind is resolved against.
pub(super) struct Context<'a> {
    /// For the machine. How the run is started is in `flags`.
    pub(super) options: &'a Options,
    pub(super) flags: Flags,
    pub(super) rules: Rules,
    pub(super) places: Places,
    pub(super) gates: Gates,
    pub(super) settings: SettingsView,
    pub(super) policy: Policy,
    /// Known once the fields above are.
    pub(super) sandbox: super::Sandbox,
    pub(super) plugins: Vec<Plugin>,
    /// Known only once `plugins` is.
    pub(super) reloads_plugins: bool,
}

impl Context<'_> {
    pub(super) fn plugin_folder(&self, plugin: Option<usize>) -> Option<&std::path::Path> {
        plugin.map(|index| self.plugins[index].row.path.as_path())
    }

    pub(super) fn temporary_folder(&self) -> Option<std::path::PathBuf> {
        let folder = match self.options.platform {
            crate::Platform::Windows => self.options.variable("TEMP").or(self.options.variable("TMP")),
            _ => self.options.variable("TMPDIR").or(Some("/tmp")),
        };
        Some(self.places.at_cwd(folder?))
    }

    pub(super) fn loopback_hooks(&self) -> bool {
        self.options.variable("COPILOT_HOOK_ALLOW_LOCALHOST") == Some("1")
    }

    pub(super) fn unseen(&self) -> Vec<Unseen> {
        let applies = [
            (Unseen::Account, self.options.variable("COPILOT_OFFLINE") != Some("true")),
            (Unseen::DevicePolicy, self.options.platform != Platform::Linux),
            (Unseen::PolicyHelper, self.policy.has_helper()),
            (Unseen::SdkHost, self.options.sdk.is_some()),
            (Unseen::SandboxSupport, self.sandbox.enforcement == SandboxEnforcement::Enforced),
        ];
        applies.into_iter().filter_map(|(unseen, applies)| applies.then_some(unseen)).collect()
    }
}
