//! Names of skills and servers that lead to nothing, in agents and in settings.

use std::collections::BTreeSet;
use std::path::Path;

use super::rows::Rows;
use super::vscode;
use crate::Span;
use crate::diagnostic::nearest;
use crate::limits::NAME_COMPARISONS;
use crate::model::SettingPart;
use crate::model::tools::{Reference, References};
use crate::resolve::facts::{Fact, Meant, Site};
use crate::resolve::reader::Reader;
use crate::resolve::settings::parts;
use crate::resolve::{BUILT_IN_SERVERS, Context, ResolvedAgent, Status};
use crate::syntax::repair;
use crate::vocabulary::tool::Servers;

/// Servers that an agent has on GitHub, and under these names, without any configuration.
const GITHUBS_SERVERS: [&str; 2] = ["github", "playwright"];

/// Tools that Visual Studio gives an agent. A list with one of them is written for that program.
const VISUAL_STUDIOS_TOOLS: [&str; 9] = [
    "code_search",
    "find_references",
    "find_symbol",
    "get_file",
    "get_files_in_project",
    "get_projects_in_solution",
    "getwebpages",
    "run_build",
    "runcommandinterminal",
];

pub(super) fn note_unknown(context: &Context<'_>, reader: &mut Reader<'_>, rows: &Rows<'_>) {
    let servers: BTreeSet<_> = rows.servers.iter().map(|row| row.name.as_str()).chain(BUILT_IN_SERVERS).collect();
    let by_name = Servers::new(servers.iter().map(|name| (*name, ())));
    let mut finder = NameFinder {
        context,
        reader,
        rows,
        servers: by_name,
        comparisons_left: NAME_COMPARISONS,
        editors_servers: None,
    };
    let mut skills = None;
    for (index, references) in rows.references {
        let agent = &rows.agents[*index];
        finder.tools(agent, references, &servers);
        for skill in &references.skills {
            finder.skill(agent, skill, skills.get_or_insert_with(|| skill_names(context, rows)));
        }
    }
    for key in ["disabledMcpServers", "enabledMcpServers"] {
        let of_agents = rows.agents.iter().flat_map(|agent| &agent.mcp_servers).map(String::as_str);
        let listed = parts(&context.settings.effective, key);
        if !listed.is_empty() {
            finder.list(key, listed, "server", &servers.iter().copied().chain(of_agents).collect());
        }
    }
    let listed = parts(&context.settings.effective, "disabledSkills");
    if !listed.is_empty() {
        let skills = skills.get_or_insert_with(|| skill_names(context, rows));
        finder.list("disabledSkills", listed, "skill", &skills.iter().map(String::as_str).collect());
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

struct NameFinder<'a, 'b> {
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

impl NameFinder<'_, '_> {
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
                    let edit = self.respell(written, format!("{name}/*"), true).edit;
                    self.note(written, Fact::BareServerInTools { server: name.into(), edit });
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
        let entry = written.name.to_owned();
        let root = &self.context.places.roots.root;
        let editors =
            self.editors_servers.get_or_insert_with(|| vscode::servers(self.reader, root).into_iter().collect());
        if editors.contains(server) {
            return self.note(written, Fact::ToolOfVsCodeServer { entry, server: server.into() });
        }
        // Nobody can tell which servers the user has without a home folder, or in the profile of VS Code.
        let can_tell = self.context.places.roots.home.is_some() && editors.is_empty() && !is_for_vs_code;
        let meant =
            guess.map(|(meant, tool)| self.respell(written, format!("{meant}/{tool}"), is_respelling(server, meant)));
        self.note(written, Fact::ToolOfUnknownServer { entry, server: server.into(), meant, can_tell });
    }

    /// Names of no built-in tool. An extension's tool goes by such a name, and a server's does not.
    fn loose_tools(&mut self, names: &[Written<'_>], has_servers: bool) {
        let Some(first) = names.first() else { return };
        let root = &self.context.places.roots.root;
        let may_be_an_extensions = self.reader.exists(&crate::locations::PROJECT_EXTENSIONS.under(root));
        let looks_like_a_servers = has_servers && names.iter().any(|written| written.name.contains('_'));
        let looks_like_a_servers =
            looks_like_a_servers && !names.iter().any(|written| VISUAL_STUDIOS_TOOLS.contains(&written.name));
        let is_sure = looks_like_a_servers && !may_be_an_extensions && !crate::model::is_claudes(Some(first.path));
        let names = names.iter().map(|written| written.name.to_owned()).collect();
        self.note(*first, Fact::UnknownTools { names, look_like_a_servers: is_sure });
    }

    fn skill(&mut self, agent: &ResolvedAgent, skill: &Reference, names: &BTreeSet<String>) {
        if names.contains(&skill.name) {
            return;
        }
        let written = Written::in_agent(agent, "skills", skill);
        let meant = self.meant(&skill.name, "skill", names.iter().map(String::as_str));
        let meant = meant.map(|(meant, is_sure)| self.respell(written, meant, is_sure));
        // Claude Code has skills and plugins of its own, and without a home folder nobody knows the user's plugins.
        let is_a_plugins = skill.name.contains(':') && self.context.places.roots.home.is_none();
        let can_tell = !is_a_plugins && !crate::model::is_claudes(Some(&agent.path));
        self.note(written, Fact::UnknownSkillOfAgent { name: skill.name.clone(), meant, can_tell });
    }

    /// These lists take exact names (cases/skills/disabled-exact-name, cases/mcp/disabled-list-exact-and-final).
    fn list(&mut self, key: &'static str, listed: &[SettingPart], what: &'static str, names: &BTreeSet<&str>) {
        let exact: BTreeSet<_> = listed.iter().filter_map(|part| part.value.as_str()).collect();
        for part in listed {
            let Some(name) = part.value.as_str().filter(|name| !names.contains(name)) else { continue };
            let written = Written { name, path: &part.path, key, span: part.span };
            // A server as an agent's `tools` or Claude Code names it.
            let bare = name.trim().trim_start_matches("mcp__").trim_end_matches("/*").trim_end_matches("__*");
            let bare = names.contains(bare).then(|| (bare.to_owned(), true));
            let holds_several = name.contains(',') && name.split(',').any(|one| names.contains(one.trim()));
            if bare.is_none() && (name.contains('*') || holds_several) {
                self.note(written, Fact::PatternInList { list: key, what, pattern: name.into() });
                continue;
            }
            let meant = bare.or_else(|| self.meant(name, what, names.iter().copied()));
            let meant = meant.filter(|(meant, _)| !exact.contains(meant.as_str()));
            let meant = meant.map(|(meant, is_sure)| self.respell(written, meant, is_sure));
            let is_users = part.layer.is_users();
            self.note(written, Fact::UnknownNameInList { list: key, what, name: name.into(), meant, is_users });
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
            if let Some(row) = bundles.find(|row| row.path.parent().and_then(Path::file_name) == Some(folder.as_ref()))
            {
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

    fn respell(&mut self, written: Written<'_>, meant: String, is_sure: bool) -> Meant {
        let needs_no_escapes = meant.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./*:".contains(&byte));
        let range = written.span.start.offset as usize..written.span.end.offset as usize;
        let repair = (is_sure && needs_no_escapes).then(|| repair::replace_within(&range, written.name, &meant));
        Meant { name: meant, edit: repair.and_then(|repair| self.reader.fix(written.path, written.key, &repair)) }
    }

    fn note(&mut self, written: Written<'_>, fact: Fact) {
        self.reader.note(Site::file(written.path).at(written.span).of_key(written.key), fact);
    }
}

/// Whether two names have the same letters and digits, whatever their order, case and punctuation.
fn is_respelling(one: &str, other: &str) -> bool {
    crate::diagnostic::letters_of(one) == crate::diagnostic::letters_of(other)
}
