//! What `enabledPlugins` and policy say of one plugin.

use std::path::Path;

use crate::model::MergedSetting;
use crate::resolve::Context;
use crate::{DiagnosticCode, Map, Reason};

/// One reading of the plugin settings. An interactive session may read them again after its start.
#[derive(Clone, Copy)]
pub(super) struct Look<'a> {
    /// Why the project's settings do not count.
    pub(super) gate: Option<&'a Reason>,
    pub(super) is_second: bool,
}

impl<'a> Look<'a> {
    /// The one that decides skills, agents and servers, and the one that decides hooks.
    pub(super) fn both(context: &'a Context<'_>) -> [Self; 2] {
        [
            Self { gate: context.gates.plugins.as_ref(), is_second: context.rules.reads_plugins_again },
            Self { gate: context.gates.plugin_hooks.as_ref(), is_second: context.rules.reads_plugin_hooks_again },
        ]
    }

    /// Why the plugin is off. `unnamed` is the answer when neither policy nor settings name it.
    pub(super) fn switch(self, context: &Context<'_>, id: &str, unnamed: Option<&Reason>) -> Option<Reason> {
        if let Some(pinned) = context.discovery_off().map(Some).or_else(|| context.policy.plugin_switch(id)) {
            return pinned;
        }
        let decide =
            |settings: &Map<MergedSetting>| match settings.get("enabledPlugins").and_then(|setting| setting.member(id))
            {
                Some(part) if part.value.as_bool() == Some(true) => None,
                Some(part) => Some(not_enabled("`enabledPlugins` switches it off", &part.path).at(part.span)),
                None => unnamed.cloned(),
            };
        let with_repository = decide(&context.settings.if_trusted);
        match self.gate {
            None => with_repository,
            Some(gate) => {
                decide(&context.settings.user).map(|own| if with_repository.is_none() { gate.clone() } else { own })
            }
        }
    }
}

pub(super) fn not_enabled(message: &str, path: &Path) -> Reason {
    Reason::new(DiagnosticCode::Disabled, message).in_file(path).by_key("enabledPlugins")
}
