//! An agent's tool intent as Copilot's allowlist, which never grants more than was declared.

use indexmap::IndexSet;

use crate::vocabulary::tool;
use crate::{Diagnostic, DiagnosticCode};

const VOCABULARY: [&str; 14] = [
    "read",
    "grep",
    "glob",
    "bash",
    "edit",
    "multiedit",
    "write",
    "webfetch",
    "websearch",
    "todowrite",
    "agent",
    "notebookread",
    "notebookedit",
    "skill",
];

/// The `tools` to write, or `None` for no restriction.
pub(super) fn allowlist(
    allow: Option<&[String]>,
    deny: &[String],
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Vec<String>> {
    let allowed: Option<IndexSet<_>> = allow.map(|names| names.iter().map(|name| copilot_name(name)).collect());
    let denied: IndexSet<_> = deny.iter().map(|name| copilot_name(name)).collect();
    let Some(allowed) = allowed.filter(|names| !names.contains("*")) else {
        diagnostics.extend(kept_in_spite(deny.iter()));
        return None;
    };
    // A rule for some calls, such as `Bash(rm:*)`, is no reason to take the whole tool away.
    let is_kept = |rule: &&String| rule.split_once('(').is_some_and(|(name, _)| allowed.contains(&copilot_name(name)));
    diagnostics.extend(kept_in_spite(deny.iter().filter(is_kept)));

    let denied_tools: IndexSet<_> = denied.iter().flat_map(|name| meant_by(name)).collect();
    let partly_denied_servers: IndexSet<_> = denied.iter().filter_map(|name| Some(name.split_once('/')?.0)).collect();
    let is_denied = |name: &&String| {
        denied.contains(*name)
            || denied.contains("*")
            || name.split_once('/').is_some_and(|(server, _)| denied.contains(&format!("{server}/*")))
    };
    let mut list = IndexSet::new();
    for name in allowed.iter().filter(|name| !is_denied(name)) {
        let grants = tool::granted_by(name);
        let is_too_wide = match name.as_str() {
            "notebookread" => !allowed.contains("read"),
            "notebookedit" => !["edit", "multiedit", "write"].iter().any(|other| allowed.contains(*other)),
            _ => name.strip_suffix("/*").is_some_and(|server| partly_denied_servers.contains(server)),
        };
        if is_too_wide {
            let message = format!("`{name}` is left out, because under Copilot it grants more than was declared");
            diagnostics.push(Diagnostic::warning(DiagnosticCode::Approximated, message));
        } else if grants.iter().any(|granted| denied_tools.contains(granted)) {
            let left = meant_by(name).into_iter().filter(|meant| !denied_tools.contains(meant));
            list.extend(left.map(|meant| if meant == "edit" { "editFiles" } else { meant }).map(String::from));
        } else {
            list.insert(name.clone());
        }
    }
    Some(Vec::from_iter(list))
}

fn kept_in_spite<'a>(denied: impl Iterator<Item = &'a String>) -> Option<Diagnostic> {
    let kept = denied.map(String::as_str).collect::<Vec<_>>().join(", ");
    let message = format!("Copilot has no deny list, so the agent keeps {kept}");
    let fix = "Declare the tools that the agent may use, or deny these calls with a hook.";
    (!kept.is_empty()).then(|| Diagnostic::warning(DiagnosticCode::NotEnforced, message).with_fix(fix))
}

/// The runtime tools that an author means by an entry. Copilot's `write` and `edit` each grant both.
fn meant_by(name: &str) -> Vec<&'static str> {
    match name {
        "write" => vec!["create"],
        "edit" | "multiedit" => vec!["edit"],
        "notebookread" | "notebookedit" => vec![],
        _ => tool::granted_by(name),
    }
}

fn copilot_name(name: &str) -> String {
    let name = name.trim();
    if let Some((server, tool)) = tool::claude_mcp_name(name) {
        return format!("{server}/{}", tool.unwrap_or("*"));
    }
    let name = if name.eq_ignore_ascii_case("task") { "agent" } else { name };
    VOCABULARY.into_iter().find(|word| word.eq_ignore_ascii_case(name)).unwrap_or(name).into()
}
