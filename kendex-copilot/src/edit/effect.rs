//! Says whether an edit does what was asked, from the state that comes of it.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::diagnostic::quoted;
use crate::files::FileSystem;
use crate::model::{MergedSetting, SettingPart, SettingsLayer};
use crate::{Diagnostic, DiagnosticCode, Reason, Severity, Span, State, Status, limits};

/// What an edit leads to.
pub(super) struct After<'a> {
    pub(super) state: &'a State,
    pub(super) tree: &'a dyn FileSystem,
    /// The files that it has changed.
    pub(super) edited: &'a [&'a Path],
}

/// What should hold after an edit.
pub(super) enum Goal {
    /// The setting, or this member of it, comes from `file`.
    Set {
        key: String,
        member: Option<String>,
        file: PathBuf,
    },
    /// Neither `layer` nor a stronger one gives the setting a value. Without a layer, none does.
    Unset {
        key: String,
        members: Vec<String>,
        layer: Option<SettingsLayer>,
    },
    /// Copilot uses the folder or the marketplace that `file` lists under `key`.
    Listed {
        key: &'static str,
        entry: String,
        file: PathBuf,
    },
    Trusted(PathBuf),
    Switched {
        item: Switchable,
        enabled: bool,
    },
}

/// Something that can be switched, by the name or key that the state gives it.
pub(super) enum Switchable {
    Skill(String),
    Agent(String),
    Hook(String),
    Server(String),
    Plugin(String),
}

impl Switchable {
    /// For each of its rows, why it is not active. It has no rows if the state does not list it.
    pub(super) fn reasons<'s>(&self, state: &'s State) -> Vec<Option<&'s Reason>> {
        let built_in = |rows: &'s [crate::BuiltInItem], name: &str| {
            Vec::from_iter(rows.iter().filter(|row| row.name == name).map(|row| row.reason.as_ref()))
        };
        match self {
            Self::Skill(name) => {
                let rows = state.skills.iter().filter(|row| row.name == *name).map(|row| row.reason.as_ref());
                rows.chain(built_in(&state.built_in.skills, name)).collect()
            }
            Self::Agent(id) => {
                let rows = state.agents.iter().filter(|row| row.id == *id);
                let reasons = rows.map(|row| row.reason.as_ref().or(row.switched_off.as_ref()));
                reasons.chain(built_in(&state.built_in.agents, id)).collect()
            }
            Self::Hook(key) => {
                let rows = state.hooks.iter().chain(&state.agent_hooks).filter(|row| row.key.as_ref() == Some(key));
                rows.map(|row| row.reason.as_ref()).collect()
            }
            Self::Server(name) => {
                let servers = state.mcp_servers.iter().chain(&state.agent_mcp_servers);
                let rows = servers.filter(|row| row.name == *name).map(|row| row.reason.as_ref());
                rows.chain(built_in(&state.built_in.mcp_servers, name)).collect()
            }
            Self::Plugin(id) => {
                state.plugins.iter().filter(|row| row.id == *id).map(|row| row.reason.as_ref()).collect()
            }
        }
    }
}

impl fmt::Display for Switchable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Skill(name) => write!(f, "skill {}", quoted(name)),
            Self::Agent(id) => write!(f, "agent {}", quoted(id)),
            Self::Hook(key) => write!(f, "hook with the key {}", quoted(key)),
            Self::Server(name) => write!(f, "MCP server {}", quoted(name)),
            Self::Plugin(id) => write!(f, "plugin {}", quoted(id)),
        }
    }
}

impl Goal {
    pub(super) fn why_unmet(&self, after: &After<'_>) -> Option<Reason> {
        let After { state, edited, .. } = *after;
        if let Some(reason) = &state.startup_error {
            return Some(reason.clone());
        }
        match self {
            Self::Set { key, member, file } => why_not_set(after, key, member.as_deref(), file),
            Self::Unset { key, members, layer } => why_still_set(state.settings.get(key)?, key, members, *layer),
            Self::Listed { key, entry, file } => why_not_listed(after, key, entry, file),
            Self::Trusted(folder) => (!state.trust.cwd).then(|| {
                let untrusted =
                    || Reason::new(DiagnosticCode::Untrusted, format!("{} is not trusted", folder.display()));
                why_ignored(state, edited).unwrap_or_else(untrusted)
            }),
            Self::Switched { item, enabled: true } => why_still_off(state, item),
            Self::Switched { item, enabled: false } => why_still_on(after, item),
        }
    }
}

fn why_not_set(after: &After<'_>, key: &str, member: Option<&str>, file: &Path) -> Option<Reason> {
    let Some(setting) = after.state.settings.get(key) else { return Some(why_unread(after, key, file)) };
    let is_concerned = |part: &&SettingPart| member.is_none() || part.name.as_deref() == member;
    let parts: Vec<_> = setting.parts.iter().filter(is_concerned).collect();
    if parts.iter().any(|part| part.path == file) || (setting.path == file && member.is_none()) {
        return None;
    }
    let (winner, span) = parts.last().map_or((&setting.path, setting.span), |part| (&part.path, part.span));
    Some(finding_on_key(after, key, file).unwrap_or_else(|| overruled(key, winner, span)))
}

fn why_still_set(
    setting: &MergedSetting,
    key: &str,
    members: &[String],
    layer: Option<SettingsLayer>,
) -> Option<Reason> {
    members.iter().try_fold(&setting.value, |value, member| value.get(member))?;
    let part = setting.parts.iter().rfind(|part| part.name.is_some() && part.name.as_ref() == members.first());
    let (deciding, path, span) =
        part.map_or((setting.layer, &setting.path, setting.span), |part| (part.layer, &part.path, part.span));
    layer.is_none_or(|layer| deciding >= layer).then(|| overruled(key, path, span))
}

fn why_not_listed(after: &After<'_>, key: &str, entry: &str, file: &Path) -> Option<Reason> {
    let state = after.state;
    let Some(setting) = state.settings.get(key) else { return Some(why_unread(after, key, file)) };
    let is_entry = |part: &&SettingPart| part.name.as_deref().or(part.value.as_str()) == Some(entry);
    let Some(part) = setting.parts.iter().filter(is_entry).find(|part| part.path == file) else {
        // Of two marketplaces with one name the user's loads, although the repository's wins the merge.
        let wins_anyway =
            setting.parts.iter().filter(is_entry).any(|part| part.name.is_some() && !part.layer.is_users())
                && state.roots.config_folder.as_deref() == file.parent();
        let lost = || finding_on_key(after, key, file).unwrap_or_else(|| overruled(key, &setting.path, setting.span));
        return why_ignored(state, &[file]).or_else(|| (!wins_anyway).then(lost));
    };
    let is_at_entry = |found: &&Diagnostic| found.span.is_some_and(|span| span.start == part.span.start);
    let fault = findings_in(state, file).filter(is_at_entry).find(|found| found.code != DiagnosticCode::ModeDependent);
    let of_marketplace = state.plugins.iter().filter(|row| part.name.is_some() && row.marketplace == part.name);
    let blocked = || of_marketplace.filter(|row| row.status == Status::Blocked).find_map(|row| row.reason.clone());
    fault.map(Reason::of).or_else(blocked)
}

fn why_still_off(state: &State, item: &Switchable) -> Option<Reason> {
    let reasons: Vec<_> = item.reasons(state).into_iter().collect::<Option<_>>()?;
    // A row that merely loses to another of the same name does not say why that one is off.
    let telling = reasons.iter().find(|reason| reason.code != DiagnosticCode::Shadowed).or(reasons.first());
    Some(telling.map_or_else(
        || Reason::new(DiagnosticCode::MissingPath, format!("there is no {item} then")),
        |reason| (*reason).clone(),
    ))
}

fn why_still_on(after: &After<'_>, item: &Switchable) -> Option<Reason> {
    let state = after.state;
    if item.reasons(state).iter().all(Option::is_some) {
        return None;
    }
    let key = match item {
        Switchable::Skill(_) => "disabledSkills",
        Switchable::Agent(_) => "subagents",
        Switchable::Hook(_) => "disabledHooks",
        Switchable::Server(_) => "disabledMcpServers",
        Switchable::Plugin(_) => "enabledPlugins",
    };
    if let Some(reason) = after.edited.iter().find_map(|file| finding_on_key(after, key, file)) {
        return Some(reason);
    }
    if let (Switchable::Plugin(id), Some(setting)) = (item, state.settings.get(key))
        && let Some(part) = setting.member(id).filter(|part| part.value.as_bool() == Some(true))
    {
        return Some(overruled(key, &part.path, part.span));
    }
    let message =
        format!("the settings cannot switch the {item} off here: a policy, a flag or the SDK session keeps it on");
    Some(Reason::new(DiagnosticCode::NotEnforced, message).by_key(key))
}

/// Why no setting of this name applies at all, although `file` has one.
fn why_unread(after: &After<'_>, key: &str, file: &Path) -> Reason {
    let unread = || {
        Reason::new(
            DiagnosticCode::IgnoredKey,
            format!("Copilot takes no such value of {} from this file", quoted(key)),
        )
    };
    finding_on_key(after, key, file).unwrap_or_else(|| unread().in_file(file).by_key(key))
}

/// The finding that explains why a key of a file does not count: one on the whole file, or one on the key.
fn finding_on_key(after: &After<'_>, key: &str, file: &Path) -> Option<Reason> {
    let (state, written) = (after.state, format!("\"{key}\""));
    let bytes = after.tree.read(file, limits::FILE_BYTES).unwrap_or_default();
    let underlines_key =
        |span: Span| bytes.get(span.start.offset as usize..span.end.offset as usize) == Some(written.as_bytes());
    let is_on_key = |found: &&Diagnostic| found.key.as_deref() == Some(key) || found.span.is_some_and(underlines_key);
    why_ignored(state, &[file]).or_else(|| {
        let found = findings_in(state, file).filter(is_on_key).max_by_key(|found| found.severity)?;
        Some(Reason::of(found).by_key(key))
    })
}

/// Why Copilot reads nothing of one of these files: it is broken, or the folder is not trusted.
fn why_ignored(state: &State, files: &[&Path]) -> Option<Reason> {
    let costs_the_file =
        |found: &&Diagnostic| found.severity == Severity::Error || found.code == DiagnosticCode::Untrusted;
    files.iter().find_map(|file| findings_in(state, file).find(costs_the_file)).map(Reason::of)
}

fn findings_in<'s>(state: &'s State, file: &'s Path) -> impl Iterator<Item = &'s Diagnostic> {
    state.diagnostics.iter().filter(move |found| found.path.as_deref() == Some(file))
}

fn overruled(key: &str, winner: &Path, span: Span) -> Reason {
    let message = format!("the {} of {} decides", quoted(key), winner.display());
    Reason::new(DiagnosticCode::Shadowed, message).in_file(winner).by_key(key).at(span)
}
