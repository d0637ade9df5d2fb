//! What looks right in a hook document and does nothing.

use crate::diagnostic::{Fault, Findings, nearest, quoted};
use crate::pattern::matcher::Matcher;
use crate::syntax::{Data, Fields, Member, Node};
use crate::vocabulary::tool;
use crate::{DiagnosticCode, HookEvent};

/// Events of Claude Code's that have no counterpart.
const CLAUDE_EVENTS: &[&str] = &[
    "StopFailure",
    "PostCompact",
    "Setup",
    "TeammateIdle",
    "TaskCreated",
    "TaskCompleted",
    "ConfigChange",
    "CwdChanged",
    "FileChanged",
    "InstructionsLoaded",
    "PermissionDenied",
    "WorktreeCreate",
    "WorktreeRemove",
    "Elicitation",
    "ElicitationResult",
];

/// Whether the key holds an empty list, so that ignoring it changes nothing.
pub(super) fn loses_nothing(member: &Member) -> bool {
    member.value.is_list() && member.value.items().is_empty()
}

pub(super) fn unknown_event(member: &Member) -> Fault {
    let fix = match nearest(&member.key, HookEvent::all_keys()) {
        _ if CLAUDE_EVENTS.contains(&member.key.as_str()) => {
            "Only Claude Code has this event; Copilot has no counterpart.".to_owned()
        }
        Some(meant) => format!("Rename it to `{meant}`."),
        None => "Use an event such as `preToolUse`, `postToolUse` or `sessionStart`.".to_owned(),
    };
    member.fault(DiagnosticCode::UnknownEvent, "is not an event of Copilot's, and its hooks never run", fix)
}

pub(super) fn idle_entry_keys(fields: &Fields<'_>, findings: &mut Findings<'_>) {
    fields.warn_of_slips(findings);
    for member in fields.unknown() {
        if let ("enabled", Data::Bool(false)) | ("disabled", Data::Bool(true)) =
            (member.key.as_str(), &member.value.data)
        {
            let fix = "Remove the entry, or list its key in the user's `disabledHooks`.";
            findings.warn(member.fault(DiagnosticCode::IgnoredKey, "is ignored, and the hook still runs", fix));
        }
    }
}

pub(super) fn unused_matcher(member: &Member, event: HookEvent, findings: &mut Findings<'_>) {
    if !matches!(member.value.as_str(), Some("" | "*" | ".*")) {
        let cause = format!("is ignored on `{event}`, and the hook runs every time");
        findings.warn(member.fault(DiagnosticCode::IgnoredKey, &cause, "Remove it, and filter inside the hook."));
    }
}

/// Any unknown name may be an MCP tool's, so this reports only names that are surely meant as something else.
pub(super) fn idle_matcher(matcher: Matcher<'_>, node: &Node, findings: &mut Findings<'_>) {
    if !matcher.event.is_about_a_tool() || findings.is_full() {
        return;
    }
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    let words: Vec<_> = matcher.pattern.split(|c| !is_word(c)).filter(|word| !word.is_empty()).take(32).collect();
    let negates = matcher.pattern.contains("(?!");
    let slip = words.iter().filter(|_| !negates).find_map(|word| Some((*word, meant_tools(matcher, word)?)));
    let Some((word, meant)) = slip.filter(|(_, meant)| !meant.iter().any(|tool| matcher.matches(tool))) else { return };
    let key = matcher.event.key(matcher.spelling);
    let cause = format!("{} in this matcher never matches on `{key}`", quoted(word));
    let fix = format!("Write {}, with `|` alone between names.", quoted(&meant.join("|")));
    findings.warn(Fault::new(DiagnosticCode::MatcherNeverMatches, &node.range, cause, fix));
}

/// The names that the event reports for the tool that `word` stands for, unless the matcher already catches it.
fn meant_tools(matcher: Matcher<'_>, word: &str) -> Option<Vec<String>> {
    let asks_permission = matcher.event == HookEvent::PermissionRequest;
    if let Some((server, tool)) = tool::claude_mcp_name(word) {
        let tool = tool.unwrap_or_default();
        let or_any = |part: &str| if part.is_empty() { ".*".to_owned() } else { part.to_owned() };
        return Some(vec![format!("{}{}{}", or_any(server), if asks_permission { '/' } else { '-' }, or_any(tool))]);
    }
    let mut tools = tool::runtime_names(word);
    if tools.is_empty() {
        tools.extend(
            tool::runtime_tools().find(|tool| tool.eq_ignore_ascii_case(word)).or((word == "shell").then_some("bash")),
        );
    }
    if asks_permission && tools == ["create"] {
        tools = vec!["edit"];
    }
    let idle = !tools.is_empty() && !tools.iter().any(|tool| matcher.matches(tool));
    idle.then(|| tools.into_iter().map(str::to_owned).collect())
}
