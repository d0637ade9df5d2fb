use std::collections::BTreeSet;

use super::ServerSource;
use crate::model::McpServer;
use crate::model::literals::variables_in;
use crate::model::mcp::{self, PlacedServer};
use crate::resolve::Context;
use crate::resolve::contents::Entry;
use crate::resolve::facts::{Fact, Site};
use crate::resolve::reader::Reader;
use crate::resolve::startable::{ServerCommand, ServerKind};
use crate::resolve::state::names_in;
use crate::{Reason, ResolvedMcpServer, Status};

/// A server's entry, with the file that it stands in.
#[derive(Clone, Copy)]
pub(super) struct ServerEntry<'a> {
    pub(super) source: &'a ServerSource,
    pub(super) placed: &'a PlacedServer,
}

impl<'a> ServerEntry<'a> {
    pub(super) fn usable(self) -> Result<&'a McpServer, &'a Reason> {
        let server = self.placed.server.as_ref()?;
        self.source.off.as_ref().map_or(Ok(server), Err)
    }

    pub(super) fn command(self, context: &'a Context<'_>) -> Option<ServerCommand<'a>> {
        let server = self.placed.server.as_ref().ok()?;
        let is_of_agent_plugins =
            self.source.plugin.is_some_and(|index| context.plugins[index].follows_agent_plugins());
        Some(ServerCommand {
            kind: if is_of_agent_plugins { ServerKind::OfAgentPlugins } else { ServerKind::Mcp },
            name: &self.placed.name,
            command: server.command.as_deref()?,
            args: server.args.as_deref().unwrap_or_default(),
            cwd: server.cwd.as_deref(),
            env: server.env.as_ref(),
            plugin_folder: self.source.plugin.map(|index| context.plugins[index].row.path.as_path()),
            path: self.source.path.as_deref(),
            span: self.placed.span,
        })
    }

    pub(super) fn is_like(self, other: Self) -> bool {
        matches!((&self.placed.server, &other.placed.server), (Ok(one), Ok(other)) if mcp::are_alike(one, other))
    }

    pub(super) fn note_unset_variables(self, context: &Context<'_>, reader: &mut Reader<'_>, server: &McpServer) {
        let maps =
            [&server.env, &server.headers].into_iter().flatten().flat_map(|map| map.iter().map(|(_, value)| value));
        // A shell, or a container, may have variables of its own.
        let is_script = |argument: &&String| argument.contains(' ');
        let values =
            maps.chain(server.args.iter().flatten().filter(|argument| !is_script(argument))).chain(&server.url);
        let is_given = |name: &str| {
            !context.options.lacks_variable(name)
                || name.contains("PLUGIN_")
                || name.ends_with("_PROJECT_DIR")
                || server.env.as_ref().and_then(|env| env.get(name)).is_some_and(|value| !value.contains('$'))
        };
        let unset: BTreeSet<_> = values.flat_map(|value| variables_in(value)).filter(|name| !is_given(name)).collect();
        if unset.is_empty() {
            return;
        }
        let (name, variables) = (self.placed.name.clone(), unset.into_iter().map(String::from).collect());
        reader.note(self.site(), Fact::ServerVariablesUnset { name, variables });
    }

    pub(super) fn site(self) -> Site {
        Site::new(self.source.path.as_deref()).at(self.placed.span).of_item(&self.placed.name)
    }

    /// A reason that points at this entry.
    pub(super) fn cited_in(self, reason: Reason) -> Reason {
        Reason { path: self.source.path.clone(), ..reason.at(self.placed.span) }
    }

    pub(super) fn row(
        self,
        context: &Context<'_>,
        reader: &mut Reader<'_>,
        reason: Option<Reason>,
    ) -> ResolvedMcpServer {
        let Self { source, placed } = self;
        let server = placed.server.as_ref().ok();
        ResolvedMcpServer {
            name: placed.name.clone(),
            transport: server.map(|server| server.transport).unwrap_or_default(),
            command: server.and_then(|server| server.command.clone()),
            args: server.and_then(|server| server.args.clone()).unwrap_or_default(),
            variables: names_in(server.and_then(|server| server.env.as_ref())),
            cwd: self.command(context).and_then(|command| command.folder(context)),
            url: server.and_then(|server| server.url.clone()),
            tools: server.and_then(|server| server.tools.clone()).unwrap_or_else(|| vec!["*".to_owned()]),
            path: source.path.clone(),
            line: source.path.as_ref().map(|_| placed.span.start.line),
            origin: source.origin,
            plugin: context.plugin_id(source.plugin),
            status: Status::of(&reason),
            reason,
            agent: None,
            digests: reader.digests_of(|| {
                let places = [source.path.as_deref(), context.plugin_folder(source.plugin)];
                Some(Entry { written: server?, places, scripts: Vec::new() })
            }),
        }
    }
}
