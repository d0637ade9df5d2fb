//! Names of skills and servers that lead to nothing, in agents and in settings.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Rows, file_name, vscode};
use crate::diagnostic::{nearest, quoted};
use crate::limits::NAME_COMPARISONS;
use crate::model::SettingPart;
use crate::model::agent_checks::{Reference, References};
use crate::resolve::reader::Reader;
use crate::resolve::settings::parts;
use crate::resolve::{BUILT_IN_SERVERS, Context, ResolvedAgent, Status};
use crate::syntax::repair;
use crate::vocabulary::tool::Servers;
use crate::{Diagnostic, DiagnosticCode, Severity, Span};

/// Servers that an agent has on GitHub, and under these names, without any configuration.
const GITHUBS_SERVERS: [&str; 2] = ["github", "playwright"];

pub(super) fn check(context: &Context<'_>, reader: &mut Reader<'_>, rows: &Rows<'_>) {
    let servers: BTreeSet<_> = rows.servers.iter().map(|row| row.name.as_str()).chain(BUILT_IN_SERVERS).collect();
    let by_name = Servers::new(servers.iter().map(|name| (*name, ())));
    let mut check =
        Check { context, reader, rows, servers: by_name, comparisons_left: NAME_COMPARISONS, editors_servers: None };
    let mut skills = None;
    for (index, references) in rows.references {
        let agent = &rows.agents[*index];
        check.tools(agent, references, &servers);
        for skill in &references.skills {
            check.skill(agent, skill, skills.get_or_insert_with(|| skill_names(context, rows)));
        }
    }
    for key in ["disabledMcpServers", "enabledMcpServers"] {
        let of_agents = rows.agents.iter().flat_map(|agent| &agent.mcp_servers).map(String::as_str);
        let listed = parts(&context.settings.effective, key);
        if !listed.is_empty() {
            check.list(key, listed, "server", &servers.iter().copied().chain(of_agents).collect());
        }
    }
    let listed = parts(&context.settings.effective, "disabledSkills");
    if !listed.is_empty() {
        let skills = skills.get_or_insert_with(|| skill_names(context, rows));
        check.list("disabledSkills", listed, "skill", &skills.iter().map(String::as_str).collect());
    }
}

/// Every name that a skill goes by, whether or not it loads: one that does not has a finding or a reason of its own.
fn skill_names(context: &Context<'_>, rows: &Rows<'_>) -> BTreeSet<String> {
    let mut names: BTreeSet<_> = crate::resolve::skills::BUILT_IN.map(|(name, _)| name.to_owned()).into();
    for row in rows.skills {
        let bare =
            row.plugin.as_ref().and_then(|_| row.name.split_once(':')).map_or(row.name.as_str(), |(_, bare)| bare);
        let plugin = context.plugins.iter().find(|plugin| Some(&plugin.row.id) == row.plugin.as_ref());
        names.extend(plugin.map(|plugin| format!("{}:{bare}", plugin.row.name)));
        names.extend([bare.to_owned(), row.name.clone()]);
    }
    names
}

struct Check<'a, 'b> {
    context: &'a Context<'a>,
    reader: &'a mut Reader<'b>,
    rows: &'a Rows<'a>,
    servers: Servers<()>,
    comparisons_left: usize,
    /// Read when they are first needed.
    editors_servers: Option<BTreeSet<String>>,
}

/// A name, and where it is written.
#[derive(Clone, Copy)]
struct Written<'a> {
    name: &'a str,
    path: &'a Path,
    key: &'a str,
    span: Span,
}

impl<'a> Written<'a> {
    fn in_agent(agent: &'a ResolvedAgent, key: &'a str, reference: &'a Reference) -> Self {
        Self { name: &reference.name, path: &agent.path, key, span: reference.span }
    }
}

impl Check<'_, '_> {
    /// cases/agents/tools-at-run-time
    fn tools(&mut self, agent: &ResolvedAgent, references: &References, configured: &BTreeSet<&str>) {
        let own: BTreeSet<_> = agent.mcp_servers.iter().map(String::as_str).collect();
        let is_server = |name: &str| configured.contains(name) || own.contains(name);
        let of_agent = Servers::new(own.iter().map(|name| (*name, ())));
        let (mut missing_servers, mut loose_tools) = (BTreeSet::new(), Vec::new());
        for entry in &references.tools {
            let written = Written::in_agent(agent, "tools", entry);
            let name = written.name;
            if self.servers.splits(name).chain(of_agent.splits(name)).next().is_some() {
                continue;
            }
            match name.rsplit_once('/') {
                None if is_server(name) => {
                    let message = format!("{} alone grants none of that server's tools", quoted(name));
                    let found = Diagnostic::warning(DiagnosticCode::UnknownTool, message);
                    self.report_slip(found, written, &format!("{name}/*"), true);
                }
                None => loose_tools.push(written),
                Some((server, _)) if GITHUBS_SERVERS.contains(&server) || !missing_servers.insert(server) => {}
                Some((server, tool)) => {
                    let guess = self.guess(server, configured.iter().chain(&own).copied());
                    self.missing_server(written, server, guess.map(|meant| (meant, tool)), references.is_for_vs_code);
                }
            }
        }
        let has_servers = !own.is_empty() || self.rows.servers.iter().any(|row| row.status == Status::Active);
        self.loose_tools(&loose_tools, has_servers && !references.is_for_vs_code);
    }

    fn missing_server(
        &mut self,
        written: Written<'_>,
        server: &str,
        guess: Option<(&str, &str)>,
        is_for_vs_code: bool,
    ) {
        let message = format!("no server is called {}, so {} grants nothing", quoted(server), quoted(written.name));
        let root = &self.context.places.roots.root;
        let editors =
            self.editors_servers.get_or_insert_with(|| vscode::servers(self.reader, root).into_iter().collect());
        let found = if editors.contains(server) {
            Diagnostic::info(
                DiagnosticCode::OtherProgram,
                format!("{message} in the CLI; only VS Code has that server"),
            )
            .with_fix("To use it in the CLI, add it to the project's `.mcp.json`.")
        } else if let Some((meant, tool)) = guess {
            let found = Diagnostic::warning(DiagnosticCode::UnknownName, message);
            return self.report_slip(found, written, &format!("{meant}/{tool}"), is_respelling(server, meant));
        } else {
            // Nobody can tell which servers the user has without a home folder, or in the profile of VS Code.
            let can_tell = self.context.places.roots.home.is_some() && editors.is_empty() && !is_for_vs_code;
            let severity = if can_tell { Severity::Warning } else { Severity::Info };
            Diagnostic::new(severity, DiagnosticCode::UnknownName, message)
                .with_fix("Add the server under the agent's `mcp-servers` or to `.mcp.json`, or correct its name.")
        };
        self.report(found, written);
    }

    /// Names of no built-in tool. An extension's tool goes by such a name, and a server's does not.
    fn loose_tools(&mut self, names: &[Written<'_>], has_servers: bool) {
        let Some(first) = names.first() else { return };
        let listed = crate::model::agent_checks::some_of(names.iter().map(|written| written.name));
        let root = &self.context.places.roots.root;
        let may_be_an_extensions = self.reader.exists(&crate::locations::PROJECT_EXTENSIONS.under(root));
        let looks_like_a_servers = has_servers && names.iter().any(|written| written.name.contains('_'));
        let is_sure = looks_like_a_servers && !may_be_an_extensions && !crate::model::is_claudes(Some(first.path));
        let severity = if is_sure { Severity::Warning } else { Severity::Info };
        let found =
            Diagnostic::new(severity, DiagnosticCode::UnknownTool, format!("the CLI has no tool called {listed}"));
        self.report(found.with_fix("Name a server's tool as `SERVER/TOOL`, or all of them as `SERVER/*`."), *first);
    }

    fn skill(&mut self, agent: &ResolvedAgent, skill: &Reference, names: &BTreeSet<String>) {
        if names.contains(&skill.name) {
            return;
        }
        let written = Written::in_agent(agent, "skills", skill);
        let message = format!("no skill is called {}, so the agent starts without it", quoted(&skill.name));
        let found = Diagnostic::warning(DiagnosticCode::UnknownName, message);
        match self.meant(&skill.name, "skill", names.iter().map(String::as_str)) {
            Some((meant, is_sure)) => self.report_slip(found, written, &meant, is_sure),
            None => self.report(found.with_fix("Add the skill, or remove its name."), written),
        }
    }

    /// These lists take exact names (cases/skills/disabled-exact-name, cases/mcp/disabled-list-exact-and-final).
    fn list(&mut self, key: &str, listed: &[SettingPart], what: &str, names: &BTreeSet<&str>) {
        let exact: BTreeSet<_> = listed.iter().filter_map(|part| part.value.as_str()).collect();
        for part in listed {
            let Some(name) = part.value.as_str().filter(|name| !names.contains(name)) else { continue };
            let written = Written { name, path: &part.path, key, span: part.span };
            let message = format!("no {what} is called {}, so this entry of `{key}` does nothing", quoted(name));
            if name.contains('*') {
                let message = format!("`{key}` takes exact names, so the pattern {} matches no {what}", quoted(name));
                let found = Diagnostic::warning(DiagnosticCode::TakenLiterally, message);
                self.report(found.with_fix(format!("List each {what} by its name.")), written);
                continue;
            }
            let meant =
                self.meant(name, what, names.iter().copied()).filter(|(meant, _)| !exact.contains(meant.as_str()));
            match meant {
                Some((meant, is_sure)) => {
                    self.report_slip(
                        Diagnostic::warning(DiagnosticCode::UnknownName, message),
                        written,
                        &meant,
                        is_sure,
                    );
                }
                // The user's list serves every project, and a project's may name what only some users have.
                None if part.layer.is_users() => {}
                None => {
                    let found = Diagnostic::info(DiagnosticCode::UnknownName, message);
                    self.report(found.with_fix(format!("Remove it, unless some users have such a {what}.")), written);
                }
            }
        }
    }

    /// The name that was likely meant, and whether that is sure. People often take a skill's folder for its name.
    fn meant<'n>(
        &mut self,
        name: &str,
        what: &str,
        names: impl Iterator<Item = &'n str> + Clone,
    ) -> Option<(String, bool)> {
        if what == "skill" && self.can_compare(self.rows.skills.len()) {
            let folder = name.trim_end_matches("/SKILL.md").trim_end_matches('/').rsplit('/').next()?;
            let mut bundles = self.rows.skills.iter().filter(|row| row.path.ends_with(crate::locations::SKILL_FILE));
            if let Some(row) = bundles.find(|row| row.path.parent().map(file_name) == Some(folder)) {
                return Some((row.name.clone(), true));
            }
        }
        self.guess(name, names).map(|meant| (meant.to_owned(), is_respelling(name, meant)))
    }

    fn guess<'n>(&mut self, name: &str, names: impl Iterator<Item = &'n str> + Clone) -> Option<&'n str> {
        let count = names.size_hint().0;
        self.can_compare(count).then(|| nearest(name, names))?
    }

    /// Past the limit a name is still reported, without a guess at what it means.
    fn can_compare(&mut self, count: usize) -> bool {
        self.comparisons_left = self.comparisons_left.saturating_sub(count);
        self.comparisons_left > 0
    }

    fn report_slip(&mut self, found: Diagnostic, written: Written<'_>, meant: &str, is_sure: bool) {
        let needs_no_escapes = meant.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./*:".contains(&byte));
        let range = written.span.start.offset as usize..written.span.end.offset as usize;
        let repair = (is_sure && needs_no_escapes).then(|| repair::replace_within(&range, written.name, meant));
        let fix = repair.and_then(|repair| self.reader.fix(written.path, written.key, &repair));
        self.report(found.with_fix(format!("Write {}.", quoted(meant))).fixed_by(fix), written);
    }

    fn report(&mut self, found: Diagnostic, written: Written<'_>) {
        self.reader.report(found.in_file(written.path).at(written.span).of_key(written.key));
    }
}

/// Whether two names have the same letters and digits, whatever their order, case and punctuation.
fn is_respelling(one: &str, other: &str) -> bool {
    crate::diagnostic::letters_of(one) == crate::diagnostic::letters_of(other)
}
