//! Which language servers Copilot may start. None of them needs trust (cases/lsp/untrusted).

mod file;

use std::collections::HashSet;
use std::path::Path;

use super::claims::{Claims, shadowed};
use super::contents::Entry;
use super::loads::Code;
use super::reader::Reader;
use super::startable::{ServerCommand, ServerKind};
use super::state::names_in;
use super::{Context, Origin, ResolvedLspServer, Status};
use crate::locations::{PROJECT_LSP_SERVERS, USER_LSP_SERVERS};
use crate::model::LspServer;
use crate::model::lsp::PlacedLspServer;
use crate::resolve::facts::{Fact, Failure, Site};
use crate::{Diagnostic, DiagnosticCode, Platform, Reason};
pub(super) use file::LspSource;

pub(super) fn resolve(context: &Context<'_>, reader: &mut Reader<'_>) -> Vec<ResolvedLspServer> {
    let sources = ranked_sources(context, reader);
    let mut names = Claims::new();
    let mut rows = Vec::new();
    for source in &sources {
        for placed in &source.servers {
            let entry = LspEntry { source, placed };
            let reason = entry.why_unusable().or_else(|| entry.claim_name(reader, &mut names));
            if let (None, Ok(server)) = (&reason, &placed.server) {
                entry.check_command(context, reader, server);
            }
            rows.push(entry.row(context, reader, reason));
        }
    }
    if !gives_the_tool(&rows, &context.places.roots.cwd) {
        rows.iter_mut().filter(|row| row.status == Status::Active).for_each(|row| note_no_tool(context, reader, row));
    }
    rows
}

/// The code that any server may run on any platform, whether or not it starts now.
pub(super) fn code(context: &Context<'_>, reader: &mut Reader<'_>) -> Vec<Code> {
    let mut code = Vec::new();
    for source in &ranked_sources(context, reader) {
        for placed in &source.servers {
            let (entry, Ok(server)) = (LspEntry { source, placed }, &placed.server) else { continue };
            for (shell, line) in [("bash", &server.bash), ("pwsh", &server.powershell)] {
                let Some(line) = line else { continue };
                code.extend(
                    entry.command(context, server, shell, &["-c".into(), line.clone()], true).code(context, reader),
                );
            }
            if let Some(command) = &server.command {
                let args = server.args.as_deref().unwrap_or_default();
                code.extend(entry.command(context, server, command, args, false).code(context, reader));
            }
        }
    }
    code
}

/// The servers of the folders above count only once another one has brought the tool (cases/lsp/only-above-cwd).
pub(super) fn gives_the_tool(rows: &[ResolvedLspServer], cwd: &Path) -> bool {
    let is_above =
        |row: &ResolvedLspServer| row.origin == Origin::Project && row.path != PROJECT_LSP_SERVERS.under(cwd);
    // A server brings it even if one of those then takes its place (cases/lsp/replaced-from-above-cwd).
    let active_above = rows.iter().filter(|row| row.status == Status::Active && is_above(row));
    let names_above: HashSet<_> = active_above.map(|row| &row.name).collect();
    let is_replaced_from_above =
        |row: &ResolvedLspServer| row.status == Status::Shadowed && names_above.contains(&row.name);
    rows.iter().filter(|row| !is_above(row)).any(|row| row.status == Status::Active || is_replaced_from_above(row))
}

/// An interactive session starts the server all the same (cases/lsp/only-above-cwd).
fn note_no_tool(context: &Context<'_>, reader: &mut Reader<'_>, row: &mut ResolvedLspServer) {
    let message = "the model gets no `lsp` tool, since every language server is defined above the working folder";
    let fix = "Start Copilot in the folder that holds this `.github`.";
    let note = Diagnostic::info(DiagnosticCode::UnreadFile, message).in_file(&row.path).of_item(&row.name);
    reader.report(note.with_fix(fix));
    if !context.rules.starts_language_servers_unasked {
        row.reason = Some(Reason::new(DiagnosticCode::UnreadFile, message).in_file(&row.path));
        row.status = Status::of(&row.reason);
    }
}

/// Highest rank first: the project's files, nearest first, then plugins', then the user's (cases/lsp/precedence).
fn ranked_sources(context: &Context<'_>, reader: &mut Reader<'_>) -> Vec<LspSource> {
    let roots = &context.places.roots;
    // Outside git the root is the working folder, so nothing above it counts (cases/lsp/without-git-cwd-only).
    let folders = roots.cwd.ancestors().take_while(|folder| folder.starts_with(&roots.root));
    let mut sources: Vec<_> = folders
        .filter_map(|folder| LspSource::read(reader, &PROJECT_LSP_SERVERS.under(folder), Origin::Project))
        .collect();
    sources.extend(context.plugin_lsp_servers(reader));
    let users = context.places.in_config(&USER_LSP_SERVERS);
    sources.extend(users.and_then(|path| LspSource::read(reader, &path, Origin::User)));
    sources
}

/// A server's entry, with the file that it stands in.
#[derive(Clone, Copy)]
struct LspEntry<'a> {
    source: &'a LspSource,
    placed: &'a PlacedLspServer,
}

impl<'a> LspEntry<'a> {
    /// A plugin can switch off only its own entry, so that entry claims no name (cases/lsp/precedence).
    fn why_unusable(self) -> Option<Reason> {
        let broken_or_off = self.placed.server.as_ref().err().or(self.source.off.as_ref()).cloned();
        broken_or_off.or_else(|| self.switch().filter(|_| self.source.plugin.is_some()))
    }

    /// The reason, if this entry says `disabled`.
    fn switch(self) -> Option<Reason> {
        self.placed.server.as_ref().is_ok_and(|server| server.disabled == Some(true)).then(|| {
            let reason = Reason::new(DiagnosticCode::Disabled, "an entry of its name says `disabled`");
            reason.in_file(&self.source.path).by_key("disabled").at(self.placed.span)
        })
    }

    fn claim_name(self, reader: &mut Reader<'_>, names: &mut Claims<&'a str, Self>) -> Option<Reason> {
        let Err(winner) = names.claim(&self.placed.name, self) else { return self.switch() };
        // A project's own server in place of the user's is what these layers are for, so it is no finding.
        let replaced = |reader: &mut Reader<'_>| {
            shadowed(reader, "language server", &self.placed.name, &self.source.path, &winner.source.path)
        };
        // One that is switched off does not bring the tool (cases/lsp/disabled-and-replaced-from-above-cwd).
        winner
            .switch()
            .or_else(|| self.switch())
            .or_else(|| Some(reader.reporting_if(false, replaced).at(winner.placed.span)))
    }

    /// A program that the entry starts. Unlike its `command`, a plugin's shell line starts in the plugin.
    fn command<'c>(
        self,
        context: &'c Context<'_>,
        server: &'c LspServer,
        command: &'c str,
        args: &'c [String],
        is_line: bool,
    ) -> ServerCommand<'c>
    where
        'a: 'c,
    {
        let plugin_folder = self.source.plugin.map(|index| context.plugins[index].row.path.as_path());
        let cwd =
            server.cwd.as_deref().or(server.root_uri.as_deref()).or(plugin_folder.filter(|_| is_line).map(|_| "."));
        let (kind, env, PlacedLspServer { name, span, .. }) = (ServerKind::Language, server.env.as_ref(), self.placed);
        ServerCommand { kind, name, command, args, cwd, env, plugin_folder, path: Some(&self.source.path), span: *span }
    }

    /// Notes why the server cannot start, if that is certain.
    fn check_command(self, context: &Context<'_>, reader: &mut Reader<'_>, server: &LspServer) {
        let (platform, PlacedLspServer { name, span, .. }) = (context.options.platform, self.placed);
        let (args, path) = (server.args.as_deref().unwrap_or_default(), Some(self.source.path.as_path()));
        match (shell_command(server, platform), &server.command) {
            (Some(_), _) if platform == Platform::Windows => {}
            (Some(line), _) => {
                self.command(context, server, "bash", &["-c".into(), line.clone()], true).check(context, reader)
            }
            (None, Some(command)) => self.command(context, server, command, args, false).check(context, reader),
            (None, None) => {
                let (cause, advice) =
                    (format!("it has no command for {platform}"), "Give both `bash` and `powershell`, or `command`.");
                let obstacle = Failure { cause, advice: advice.into(), edit: None, awaits_build: false };
                reader.note(
                    Site::new(path).at(*span).of_item(name),
                    Fact::ServerCannotStart { name: name.clone(), obstacle, is_for_windows: false },
                );
            }
        }
    }

    fn row(self, context: &Context<'_>, reader: &mut Reader<'_>, reason: Option<Reason>) -> ResolvedLspServer {
        let server = self.placed.server.as_ref().ok();
        let extensions = server.and_then(|server| server.file_extensions.as_ref());
        ResolvedLspServer {
            name: self.placed.name.clone(),
            command: server
                .and_then(|server| shell_command(server, context.options.platform).or(server.command.as_ref()))
                .cloned(),
            args: server.and_then(|server| server.args.clone()).unwrap_or_default(),
            cwd: server.and_then(|server| server.cwd.clone()),
            variables: names_in(server.and_then(|server| server.env.as_ref())),
            file_extensions: extensions.iter().flat_map(|map| map.iter()).map(|(key, _)| key.to_owned()).collect(),
            path: self.source.path.clone(),
            line: self.placed.span.start.line,
            origin: self.source.origin,
            plugin: context.plugin_id(self.source.plugin),
            status: Status::of(&reason),
            reason,
            digests: reader.digests_of(|| {
                let places = [Some(self.source.path.as_path()), context.plugin_folder(self.source.plugin)];
                Some(Entry { written: server?, places, scripts: Vec::new() })
            }),
        }
    }
}

/// It beats `command` (cases/lsp/shell-command-wins).
fn shell_command(server: &LspServer, platform: Platform) -> Option<&String> {
    if platform == Platform::Windows { server.powershell.as_ref() } else { server.bash.as_ref() }
}
