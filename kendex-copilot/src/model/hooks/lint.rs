//! What looks right in a hook document and does nothing.

use std::path::Path;

use crate::diagnostic::{Fault, Findings, has_rival, nearest};
use crate::model::keys::hooks::ENTRY;
use crate::model::literals::{self, Expansion};
use crate::model::other_programs::{is_claudes, warn_unless_claudes};
use crate::syntax::json::{self, Dialect};
use crate::syntax::{Data, Fields, Member, Node, Shape, misspelt, repair};
use crate::{DiagnosticCode, HookEvent};

/// Events of Claude Code's that have no counterpart.
const CLAUDE_EVENTS: &[&str] = &[
    "StopFailure",
    "PostCompact",
    "PostToolBatch",
    "Setup",
    "TeammateIdle",
    "TaskCreated",
    "TaskCompleted",
    "ConfigChange",
    "CwdChanged",
    "FileChanged",
    "InstructionsLoaded",
    "PermissionDenied",
    "UserPromptExpansion",
    "WorktreeCreate",
    "WorktreeRemove",
    "Elicitation",
    "ElicitationResult",
];

/// What other programs, and people's memory, call an event.
const OTHER_EVENT_NAMES: &[(&str, &str)] = &[
    ("beforeToolUse", "preToolUse"),
    ("beforeTool", "preToolUse"),
    ("preToolCall", "preToolUse"),
    ("afterToolUse", "postToolUse"),
    ("afterTool", "postToolUse"),
    ("postToolCall", "postToolUse"),
    ("onSessionStart", "sessionStart"),
    ("onSessionEnd", "sessionEnd"),
    ("onError", "errorOccurred"),
    ("stop", "agentStop"),
    ("userPromptSubmit", "userPromptSubmitted"),
    ("UserPromptSubmitted", "UserPromptSubmit"),
    ("AgentStop", "Stop"),
    ("sessionStop", "sessionEnd"),
];

/// Other programs' names for a key of an entry.
pub(super) const OTHER_NAMES: &[(&str, &str)] = &[
    ("cmd", "command"),
    ("run", "command"),
    ("script", "command"),
    ("timeoutSeconds", "timeoutSec"),
    ("match", "matcher"),
    ("workingDirectory", "cwd"),
    ("environment", "env"),
];

/// A key of a map of events that is none. `events` is that map.
pub(super) fn unknown_event(member: &Member, events: &Node) -> Fault {
    let fault = |fix: &str| {
        member.fault(DiagnosticCode::UnknownEvent, "is not an event of Copilot's, and its hooks never run", fix)
    };
    if CLAUDE_EVENTS.contains(&member.key.as_str()) {
        return fault("Only Claude Code has this event; Copilot has no counterpart.");
    }
    if ["hooks", "version"].contains(&member.key.as_str()) {
        return fault("Put the events directly here, without the `version` and `hooks` of a hook file.");
    }
    // The spelling decides the payload, so a name keeps the case of its first letter where it can.
    let other_name = OTHER_EVENT_NAMES.iter().find(|(name, _)| *name == member.key).map(|(_, meant)| *meant);
    match other_name.or_else(|| nearest(&member.key, HookEvent::all_keys())) {
        Some(meant) if events.get(meant).is_some_and(|hooks| hooks.to_value() == member.value.to_value()) => member
            .fault(
                DiagnosticCode::Twin,
                &format!("is no event of Copilot's, which runs the same hooks under `{meant}`"),
                "Leave it.",
            ),
        Some(meant) if events.member(meant).is_some() => fault(&format!("Remove it, or move its hooks to `{meant}`.")),
        Some(meant) => {
            let is_sure = other_name.is_some() || !has_rival(&member.key, meant, HookEvent::all_keys());
            let can_rename = is_sure && member.value.is_list() && would_load(&member.value);
            fault(&format!("Rename it to `{meant}`."))
                .repaired_by(can_rename.then(|| repair::rename_key(member, meant)))
        }
        None => fault("Use an event such as `preToolUse`, `postToolUse` or `sessionStart`."),
    }
}

/// Whether an entry, or a list of them, is sound. Under a key that Copilot ignores a bad one costs nothing, and under an
/// event it may cost the whole file.
pub(crate) fn would_load(entries: &Node) -> bool {
    let is_sound = |entry: &Node| {
        let has_command = ["bash", "command", "powershell", "exec"].iter().any(|key| entry.get(key).is_some());
        let matcher = entry.get("matcher").map(Node::as_str);
        (has_command || entry.get("hooks").is_some_and(Node::is_list))
            && !matches!(matcher, Some(None | Some("")))
            && Shape::Object(ENTRY).check(entry).is_ok()
    };
    let entries = if entries.is_list() { entries.items() } else { std::slice::from_ref(entries) };
    let inner = entries.iter().flat_map(|entry| entry.get("hooks").map_or(&[][..], Node::items));
    entries.iter().chain(inner).all(is_sound)
}

/// The same for a map of events.
pub(crate) fn would_all_load(events: &Node) -> bool {
    let is_sound =
        |event: &Member| HookEvent::from_key(&event.key).is_some() && event.value.is_list() && would_load(&event.value);
    events.is_map() && events.members().iter().all(is_sound)
}

/// Notes JSON that only lies beside hooks, such as their scripts' `package.json` or data (cases/hooks/nested-folders).
pub(crate) fn skip_other_json(text: &str, path: &Path, findings: &mut Findings<'_>) -> bool {
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let has_hooks = text.contains("\"hooks\"");
    let is_a_tools = ["package", "tsconfig"].iter().any(|start| name.starts_with(start))
        || path.iter().any(|part| part == "node_modules");
    let mentions_hooks = || {
        let text = text.to_ascii_lowercase();
        let words = ["hook", "\"bash", "\"command", "\"powershell", "\"version", "tooluse", "session", "stop\""];
        name.contains("hook") || !text.contains("\":") || words.iter().any(|word| text.contains(word))
    };
    let is_other =
        !has_hooks && (is_a_tools || (!mentions_hooks() && json::parse_object(text, Dialect::Commented).is_ok()));
    if is_other {
        let cause = "the file has no `hooks`, so Copilot skips it; it is taken for the data of a hook's script";
        findings.info(Fault::new(
            DiagnosticCode::NotesFile,
            &(0..0),
            cause,
            "If it is meant as a hook file, add `hooks`.",
        ));
    }
    is_other
}

/// Reports a member of a map of events that Copilot ignores.
pub(super) fn ignored_event(member: &Member, fault: Fault, findings: &mut Findings<'_>) {
    if fault.code == DiagnosticCode::Twin || (member.value.is_list() && member.value.items().is_empty()) {
        findings.info(fault);
    } else if CLAUDE_EVENTS.contains(&member.key.as_str()) {
        warn_unless_claudes(findings, fault);
    } else {
        findings.warn(fault);
    }
}

/// The fault of events that stand at the top of a document, where they belong under `hooks`.
pub(crate) fn events_without_wrapper(document: &Node) -> Option<Fault> {
    let members = document.members();
    let is_event = |member: &Member| HookEvent::from_key(&member.key).is_some() && member.value.is_list();
    let events = &members[members.iter().position(is_event)?..=members.iter().rposition(is_event)?];
    let can_wrap = document.member("hooks").is_none() && events.iter().all(is_event);
    let fault =
        events[0].fault(DiagnosticCode::MissingKey, "stands outside `hooks`", "Put the events under a `hooks` key.");
    Some(fault.repaired_by(repair::wrap_members(events, "hooks").filter(|_| can_wrap)))
}

pub(super) fn idle_entry_keys(entry: &Node, event: HookEvent, fields: &Fields<'_>, findings: &mut Findings<'_>) {
    let mut faults: Vec<_> = fields.unknown().filter_map(|member| idle_key(member, fields)).collect();
    let program = entry.get("exec").and_then(Node::as_str);
    // tests/live/test_findings.py, test_claudes_keys_are_ignored
    if let Some(args) = entry.member("args").filter(|args| program.is_none() && !args.value.items().is_empty()) {
        let cause = "is ignored beside a shell command, which runs without these arguments";
        let fix = "Put the arguments into the command itself, which Claude Code understands too.";
        faults.push(args.fault(DiagnosticCode::IgnoredKey, cause, fix));
    }
    for member in [entry.member("env"), program.and(entry.member("args"))].into_iter().flatten() {
        faults.extend(literals::in_member(findings.text(), member, Expansion::Nothing, program));
    }
    for fault in faults {
        findings.warn(fault.of_item(&event.to_string()));
    }
}

/// A hook that runs more often, or in another way, than its author says is worth a warning in anybody's file
/// (tests/live/test_findings.py, test_claudes_keys_are_ignored).
fn idle_key(member: &Member, fields: &Fields<'_>) -> Option<Fault> {
    let ignored = |cause, fix| Some(member.fault(DiagnosticCode::IgnoredKey, cause, fix));
    match (member.key.as_str(), &member.value.data) {
        ("enabled", Data::Bool(false)) | ("disabled", Data::Bool(true)) => ignored(
            "is ignored, and the hook still runs",
            "Remove the entry, or list its key in the user's `disabledHooks`.",
        ),
        ("if", _) => ignored(
            "is ignored, so the hook runs, and its answer counts, for every call that its matcher takes",
            "Test the call's arguments inside the hook.",
        ),
        ("shell", Data::String(shell)) if ["powershell", "pwsh"].contains(&shell.as_str()) => ignored(
            "is ignored, so on Linux and macOS the command goes to bash",
            "Start the command with `pwsh -Command`, or give it under `powershell` beside one under `bash`.",
        ),
        ("timeoutMs" | "timeout_ms", _) => ignored("is ignored", "Give the time in seconds, as `timeoutSec`."),
        ("tools" | "toolName" | "toolNames", _) => ignored(
            "is ignored, so the hook runs for every tool",
            "Name the tools in `matcher`, with `|` between them.",
        ),
        _ => fields.slip(member),
    }
}

/// A slip for `matcher` makes the group's hooks run for everything.
pub(super) fn idle_group_keys(group: &Node, event: HookEvent, findings: &mut Findings<'_>) {
    let is_slip = |member: &&Member| {
        member.key != "matcher" && (member.key == "match" || nearest(&member.key, ["matcher"]).is_some())
    };
    if let Some(member) = group.members().iter().find(is_slip).filter(|_| event.takes_matcher()) {
        let is_safe =
            group.member("matcher").is_none() && member.value.as_str().is_some_and(|text| !["", "*"].contains(&text));
        let fault = misspelt(member, "matcher").of_item(&event.to_string());
        findings.warn(if is_safe { fault } else { fault.repaired_by(None) });
    }
}

pub(super) fn unused_matcher(member: &Member, event: HookEvent, findings: &mut Findings<'_>) {
    if matches!(member.value.as_str(), Some("" | "*" | ".*")) {
        return;
    }
    let cause = format!("is ignored on `{event}`, and the hook runs every time");
    let fault = member.fault(DiagnosticCode::IgnoredKey, &cause, "Remove it, and filter inside the hook.");
    let fault = fault.of_item(&event.to_string());
    // Claude Code has matchers for these, which name no tool.
    let has_claude_matchers = matches!(
        event,
        HookEvent::SessionStart | HookEvent::SessionEnd | HookEvent::SubagentStop | HookEvent::PostToolUseFailure
    );
    if has_claude_matchers && is_claudes(findings.path()) {
        warn_unless_claudes(findings, fault)
    } else {
        drop(findings.warn(fault))
    }
}
