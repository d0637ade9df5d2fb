use super::entry::ServerEntry;
use super::{ServerSource, sources};
use crate::model::McpServer;
use crate::resolve::Context;
use crate::resolve::settings::Names;
use crate::{DiagnosticCode, Reason};

/// What can stop a server that has won its name.
pub(super) struct Switches<'a> {
    context: &'a Context<'a>,
    disabled: Names<'a>,
    /// Absent if the user's server file is broken (cases/mcp/broken-user-file-lifts-nothing).
    enabled: Option<Names<'a>>,
}

impl<'a> Switches<'a> {
    pub(super) fn new(context: &'a Context<'a>, sources: &[ServerSource]) -> Self {
        // cases/sdk/without-discovery-keeps-servers
        let settings =
            if context.discovery_off().is_some() { &context.settings.user } else { &context.settings.effective };
        let enabled = sources::broken_user_file(sources).is_none().then(|| Names::of(settings, "enabledMcpServers"));
        Self { context, disabled: Names::of(settings, "disabledMcpServers"), enabled }
    }

    pub(super) fn stop(&self, entry: ServerEntry<'_>, server: &McpServer) -> Option<Reason> {
        let name = &entry.placed.name;
        (self.context.policy.blocks_server(name, server, &self.context.options.env))
            .or_else(|| self.stop_by_name(name))
            .or_else(|| self.stop_by_own_key(entry, server))
    }

    /// These beat `enabledMcpServers` (cases/mcp/disabled-list-exact-and-final, cases/flags/mcp-servers).
    fn stop_by_name(&self, name: &str) -> Option<Reason> {
        let is_flagged = self.context.flags.values("--disable-mcp-server").any(|flagged| flagged == name);
        let by_flag = || {
            Reason::new(DiagnosticCode::Disabled, "a flag of this run switches it off").by_key("--disable-mcp-server")
        };
        let by_setting = self.disabled.disables(name).filter(|_| !self.is_enabled_by_flag(name));
        by_setting.or_else(|| is_flagged.then(by_flag))
    }

    /// cases/flags/enable-mcp-server
    fn is_enabled_by_flag(&self, name: &str) -> bool {
        self.context.flags.values("--enable-mcp-server").any(|enabled| enabled == name)
    }

    pub(super) fn stop_built_in(&self, name: &str) -> Option<Reason> {
        const FLAG: &str = "--disable-builtin-mcps";
        let by_flag = || Reason::new(DiagnosticCode::Disabled, "a flag of this run switches it off").by_key(FLAG);
        self.stop_by_name(name).or_else(|| self.context.flags.has(FLAG).then(by_flag))
    }

    fn stop_by_own_key(&self, entry: ServerEntry<'_>, server: &McpServer) -> Option<Reason> {
        let is_listed = self.enabled.as_ref().is_some_and(|enabled| enabled.has(&entry.placed.name));
        let is_enabled_again = (is_listed && entry.source.can_be_enabled(self.context.rules))
            || (self.is_enabled_by_flag(&entry.placed.name) && self.context.rules.enabled_list_reaches_files);
        (server.disabled == Some(true) && !is_enabled_again).then(|| {
            entry.cited_in(Reason::new(DiagnosticCode::Disabled, "its entry says `disabled`").by_key("disabled"))
        })
    }
}
