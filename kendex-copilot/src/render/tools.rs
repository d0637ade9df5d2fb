//! An agent's tool intent as Copilot's allowlist, which never grants more than was declared.

use indexmap::IndexSet;

use super::output::Warnings;
use crate::diagnostic::{nearest, quoted};
use crate::vocabulary::permission::kind_of;
use crate::vocabulary::tool;
use crate::{Diagnostic, DiagnosticCode};

/// What one declared name stands for.
enum Declared {
    Everything,
    /// The entry that Copilot knows it by, and the runtime tools that its author means.
    BuiltIn {
        entry: String,
        means: Vec<&'static str>,
    },
    /// `server/tool`, where either part may hold a `*`.
    OfServer(String),
    /// A name that grants no built-in tool. It may be the runtime name of a server's tool, `server-tool`.
    Other(String),
}

/// All that an agent must not get.
#[derive(Default)]
struct Denied {
    everything: bool,
    built_in: IndexSet<&'static str>,
    /// Names of servers' tools in lower case, as `server/tool` or `server-tool`.
    of_servers: IndexSet<String>,
}

/// The `tools` to write, or `None` for no restriction.
pub(super) fn allowlist(allow: Option<&[String]>, deny: &[String], warnings: &mut Warnings) -> Option<Vec<String>> {
    let mut allowed: Vec<_> = match allow {
        Some(names) => names.iter().map(|name| Declared::read(name)).collect(),
        None => vec![Declared::Everything],
    };
    let denied = Denied::read(deny, warnings);
    if denied.everything {
        return Some(Vec::new());
    }
    if allowed.iter().any(|name| matches!(name, Declared::Everything)) {
        if denied.built_in.is_empty() && denied.of_servers.is_empty() {
            return None;
        }
        allowed.splice(..0, every_built_in());
        if !denied.of_servers.contains("*/*") {
            let message = "Copilot has no deny list, so the agent gets the other built-in tools by name, \
                and no tools of an MCP server that it does not name";
            let fix = "To keep a server, allow `*` and `mcp__NAME`.";
            warnings.push(Diagnostic::warning(DiagnosticCode::Approximated, message).with_fix(fix));
        }
    }

    let permitted: IndexSet<_> =
        allowed.iter().flat_map(Declared::built_in).copied().filter(|tool| !denied.built_in.contains(tool)).collect();
    let mut list = IndexSet::new();
    for name in &allowed {
        match name {
            Declared::Everything => {}
            Declared::BuiltIn { entry, means } => list.extend(built_in_entries(entry, means, &permitted, warnings)),
            Declared::OfServer(name) | Declared::Other(name) => list.extend(server_entry(name, &denied, warnings)),
        }
    }
    Some(Vec::from_iter(list))
}

impl Declared {
    fn read(name: &str) -> Self {
        let name = name.trim();
        if name == "*" {
            return Self::Everything;
        }
        if let Some((server, own)) = tool::claude_mcp_name(name) {
            return Self::OfServer(format!("{server}/{}", own.unwrap_or("*")));
        }
        let grants = tool::granted_by(name);
        // VS Code's `edit/editFiles` starts with a set of built-in tools, where `db/execute` starts with a server.
        let names_server = |(set, _)| grants.is_empty() || tool::granted_by(set).is_empty();
        if name.split_once('/').is_some_and(names_server) {
            return Self::OfServer(name.into());
        }
        if grants.is_empty() {
            return Self::Other(name.into());
        }
        let entry = match tool::shared_claude_tool(name) {
            Some("Task") => "agent".into(),
            Some(known) => known.to_lowercase(),
            None => name.to_owned(),
        };
        let means = match entry.as_str() {
            // In lower case it is Copilot's own name for both ways to write.
            _ if name == "edit" => grants,
            "edit" | "multiedit" => vec!["edit"],
            "write" => vec!["create"],
            "notebookread" | "notebookedit" => vec![],
            _ => grants,
        };
        Self::BuiltIn { entry, means }
    }

    fn built_in(&self) -> &[&'static str] {
        match self {
            Self::BuiltIn { means, .. } => means,
            _ => &[],
        }
    }
}

impl Denied {
    fn read(names: &[String], warnings: &mut Warnings) -> Self {
        let mut denied = Self::default();
        for name in names {
            let whole_tool = kind_of(name);
            if whole_tool != name {
                let message = format!("Copilot cannot deny {} alone, so the agent loses the whole tool", quoted(name));
                let fix = "To keep the tool, deny these calls with a hook.";
                warnings.push(Diagnostic::warning(DiagnosticCode::Approximated, message).with_fix(fix));
            }
            match Declared::read(whole_tool) {
                Declared::Everything => denied.everything = true,
                Declared::BuiltIn { means, .. } => denied.built_in.extend(means),
                Declared::Other(name) if !name.contains(['-', '*']) => {
                    warnings.extend(misspelt_denial(&name));
                    denied.built_in.extend(tool::runtime_names(&name));
                }
                Declared::OfServer(name) | Declared::Other(name) => drop(denied.of_servers.insert(name.to_lowercase())),
            }
        }
        // Some models have one tool in place of others, so a denial goes both ways.
        let both_ways = tool::gpt_replacements().chain(tool::gpt_replacements().map(|(one, other)| (other, one)));
        for (name, stands_for) in both_ways {
            if denied.built_in.contains(name) {
                denied.built_in.insert(stands_for);
            }
        }
        denied
    }
}

/// What a session offers when nothing restricts it, without the names that another name brings along.
fn every_built_in() -> Vec<Declared> {
    let mut covered = IndexSet::<_>::from_iter(tool::gpt_replacements().map(|(replacement, _)| replacement));
    let mut entries = Vec::new();
    for name in tool::default_tools() {
        if !covered.contains(name) {
            covered.extend(tool::granted_by(name));
            entries.push(Declared::read(name));
        }
    }
    entries
}

/// The entry itself if all that it grants is permitted. Else narrower ones: Copilot's `write` also grants editing.
fn built_in_entries(
    entry: &str,
    means: &[&'static str],
    permitted: &IndexSet<&str>,
    warnings: &mut Warnings,
) -> Vec<String> {
    let is_permitted = |entry: &str| tool::granted_by(entry).iter().all(|granted| permitted.contains(granted));
    if is_permitted(entry) {
        return vec![entry.into()];
    }
    if means.is_empty() {
        warnings.push(too_wide(entry));
    }
    let narrower = means.iter().map(|&meant| if meant == "edit" { "editFiles" } else { meant });
    // `read_bash` and its like are of no use without the tool that they serve.
    let is_helper = |name: &&str| name.ends_with("_bash") || name.ends_with("_agent") || name.ends_with("_agents");
    narrower.filter(|name| is_permitted(name) && !is_helper(name)).map(Into::into).collect()
}

/// The entry for a server or one of its tools, unless it is denied or cannot be told from a built-in tool.
fn server_entry(name: &str, denied: &Denied, warnings: &mut Warnings) -> Option<String> {
    let overlaps: Vec<_> = denied.of_servers.iter().map(|denial| overlap(&name.to_lowercase(), denial)).collect();
    if overlaps.contains(&Overlap::Whole) {
        return None;
    }
    if overlaps.contains(&Overlap::Part) {
        warnings.push(too_wide(name));
        return None;
    }
    if name.contains('/') && name.strip_suffix("/*").unwrap_or(name).contains('*') {
        let message =
            format!("{} is left out, because Copilot takes a `*` only for all tools of one server", quoted(name));
        warnings.push(Diagnostic::warning(DiagnosticCode::Approximated, message).with_fix("Name each server or tool."));
        return None;
    }
    // Where the server is missing, `db/execute` grants the shell and `db-execute` nothing
    // (cases/agents/tools-after-slash).
    let runtime_name = name.rsplit_once('/').map(|(server, own)| tool::mcp_runtime_name(server, own));
    let safe = [name.to_owned()].into_iter().chain(runtime_name).find(|entry| tool::granted_by(entry).is_empty());
    if safe.is_none() {
        warnings.push(too_wide(name));
    }
    safe
}

/// How much of an allowed name a denial covers.
#[derive(PartialEq)]
enum Overlap {
    None,
    Part,
    Whole,
}

fn overlap(allowed: &str, denial: &str) -> Overlap {
    // A runtime name does not show where the server's name ends, so both are then compared in that form.
    let separator = if allowed.contains('/') && denial.contains('/') { "/" } else { "-" };
    let comparable = |name: &str| name.replace(['.', '_'], "-").replace('/', separator);
    let (allowed, denial) = (comparable(allowed), comparable(denial));
    let start = denial.split('*').next().unwrap_or_default();
    let end = denial.rsplit('*').next().unwrap_or_default();
    let is_covered = match denial.contains('*') {
        true => allowed.starts_with(start) && allowed.ends_with(end),
        false => allowed == denial,
    };
    match allowed.strip_suffix('*') {
        _ if is_covered => Overlap::Whole,
        Some(server) if start.starts_with(server) || (denial.contains('*') && server.starts_with(start)) => {
            Overlap::Part
        }
        _ => Overlap::None,
    }
}

/// A name that Copilot has no tool for denies nothing, which matters if it was meant as one that it has.
fn misspelt_denial(name: &str) -> Option<Diagnostic> {
    let meant = nearest(name, tool::shared_claude_tools())?;
    let message = format!("the denial of {} takes no tool away", quoted(name));
    Some(Diagnostic::warning(DiagnosticCode::NotEnforced, message).with_fix(format!("Write `{meant}`.")))
}

fn too_wide(name: &str) -> Diagnostic {
    let message = format!("{} is left out, because under Copilot it grants more than was declared", quoted(name));
    Diagnostic::warning(DiagnosticCode::Approximated, message)
}
