//! Copilot decides twice which plugins are on.
//!
//! It loads plugins once at start-up, and their hooks are fixed then. An interactive session reads the plugin settings
//! again when it is up, and reloads skills, agents and servers. Outside a git checkout only that reload sees the
//! project's settings, so a plugin can have its skills without its hooks, or its hooks without its skills
//! (cases/plugins/outside-git-late-on, cases/plugins/outside-git-late-off).

use crate::Reason;
use crate::resolve::settings::parts;
use crate::resolve::{Context, Status};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    Startup,
    Reload,
}

/// The reading of the plugin settings that has the last word on some parts of a plugin.
#[derive(Clone, Copy)]
pub(super) struct Reading<'a> {
    pub(super) phase: Phase,
    /// Why the project's settings do not count in it.
    pub(super) project_unread: Option<&'a Reason>,
}

/// One value for each group of parts that is decided together.
#[derive(Debug, Clone)]
pub(super) struct ByPart<T> {
    /// For everything but hooks.
    pub(super) content: T,
    pub(super) hooks: T,
}

impl<T> ByPart<T> {
    pub(super) fn same(value: T) -> Self
    where
        T: Clone,
    {
        Self { content: value.clone(), hooks: value }
    }

    pub(super) fn map<U>(self, change: impl Fn(T) -> U) -> ByPart<U> {
        ByPart { content: change(self.content), hooks: change(self.hooks) }
    }

    pub(super) fn zip<U>(self, other: ByPart<U>) -> ByPart<(T, U)> {
        ByPart { content: (self.content, other.content), hooks: (self.hooks, other.hooks) }
    }
}

/// The reading that decides each part, in this mode and release.
pub(super) fn readings<'a>(context: &'a Context<'_>) -> ByPart<Reading<'a>> {
    let reading = |reloads: bool, gate: &'a Option<Reason>| Reading {
        phase: if reloads { Phase::Reload } else { Phase::Startup },
        project_unread: gate.as_ref(),
    };
    ByPart {
        content: reading(context.rules.reads_plugins_again, &context.gates.plugins),
        hooks: reading(context.rules.reads_plugin_hooks_again, &context.gates.plugin_hooks),
    }
}

impl Context<'_> {
    /// Whether the session really reloads its plugins, which also changes what else it starts.
    pub(in crate::resolve) fn has_cause_to_reload_plugins(&self) -> bool {
        let repository_names_one =
            parts(&self.settings.effective, "enabledPlugins").iter().any(|part| !part.layer.is_users());
        let one_loads_in_place = self.plugins.iter().any(|plugin| plugin.in_place && plugin.row.reason.is_none());
        // A plugin that the policy wants and the session cannot get ends the attempt
        // (cases/extensions/no-reload-without-the-policys-plugin).
        let is_at_hand =
            |id| self.plugins.iter().any(|plugin| plugin.row.id == id && plugin.row.status != Status::Missing);
        let has_the_policys = self.policy.plugins_switched_on().all(is_at_hand);
        self.rules.reads_plugins_again && (repository_names_one || one_loads_in_place) && has_the_policys
    }
}
