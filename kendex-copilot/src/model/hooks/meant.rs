//! What a hook document that Copilot cannot use was meant as.

use std::path::Path;

use crate::diagnostic::{Fault, Findings, Repair, has_rival, nearest};
use crate::model::keys::hooks::ENTRY;
use crate::syntax::json::{self, Dialect};
use crate::syntax::{Checked, Member, Node, Shape, repair};
use crate::{DiagnosticCode, HookEvent};

/// Events of Claude Code's that have no counterpart.
#[rustfmt::skip]
pub(crate) const CLAUDE_EVENTS: &[&str] = &[
    "StopFailure", "PostCompact", "PostToolBatch", "Setup", "TeammateIdle", "TaskCreated", "TaskCompleted",
    "ConfigChange", "CwdChanged", "FileChanged", "InstructionsLoaded", "PermissionDenied", "UserPromptExpansion",
    "WorktreeCreate", "WorktreeRemove", "Elicitation", "ElicitationResult",
];

/// What other programs, and people's memory, call an event.
#[rustfmt::skip]
const OTHER_EVENT_NAMES: &[(&str, &[&str])] = &[
    ("preToolUse", &["beforeToolUse", "beforeTool", "BeforeTool", "beforeToolCall", "preTool", "preToolCall", "tool.execute.before"]),
    ("postToolUse", &["afterToolUse", "afterTool", "AfterTool", "afterToolCall", "postTool", "postToolCall", "tool.execute.after"]),
    ("sessionStart", &["startSession", "sessionBegin"]),
    ("sessionEnd", &["endSession", "sessionStop"]),
    ("errorOccurred", &["onError"]),
    ("agentStop", &["stop", "agentEnd", "agentStopped", "AfterAgent"]),
    ("subagentStop", &["subagentStopped", "subagentEnd"]),
    ("userPromptSubmitted", &["userPromptSubmit", "beforeSubmitPrompt", "promptSubmitted"]),
    ("UserPromptSubmit", &["UserPromptSubmitted"]),
    ("Stop", &["AgentStop"]),
];

/// A list under `events` names the events of one hook, and is no map of hooks under another name.
pub(super) fn other_wrappers(document: &Node) -> &'static [(&'static str, &'static str)] {
    if document.get("events").is_some_and(Node::is_list) { &[] } else { &[("events", "hooks")] }
}

/// The SDK's callbacks are called `onSessionStart` and so on.
fn by_other_name(key: &str) -> Option<&'static str> {
    let of_callback = |name: &str| {
        HookEvent::all_keys()
            .into_iter()
            .find(|event| event.starts_with(char::is_lowercase) && event.eq_ignore_ascii_case(name))
    };
    let listed = OTHER_EVENT_NAMES.iter().find(|(_, names)| names.contains(&key)).map(|(event, _)| *event);
    listed.or_else(|| of_callback(key.strip_prefix("on")?))
}

/// The spelling decides the payload, so a name keeps the case of its first letter where it can.
fn meant_event(key: &str) -> Option<&'static str> {
    by_other_name(key).or_else(|| nearest(key, HookEvent::all_keys()))
}

/// What stands under an event.
pub(super) fn list_of_entries(node: &Node) -> Checked<&[Node]> {
    node.list().map_err(|_| node.mismatch("a list").repaired_by(as_list(node)).into())
}

/// Makes a list of one entry, or of one command.
pub(super) fn as_list(node: &Node) -> Option<Repair> {
    match node.as_str() {
        Some(command) => (!command.is_empty()).then(|| repair::surround(node, "[{\"command\": ", "}]")),
        None => repair::wrap_in_list(node),
    }
}

/// The event that an unknown key is meant as, if the same hooks stand under it too.
pub(crate) fn twin_of(member: &Member, events: &Node) -> Option<&'static str> {
    meant_event(&member.key)
        .filter(|meant| events.get(meant).is_some_and(|hooks| hooks.to_value() == member.value.to_value()))
}

/// A key of a map of events that is none. `events` is that map.
pub(crate) fn unknown_event(member: &Member, events: &Node) -> Fault {
    let fault = |fix: &str| {
        member.fault(DiagnosticCode::UnknownEvent, "is not an event of Copilot's, and its hooks never run", fix)
    };
    if CLAUDE_EVENTS.contains(&member.key.as_str()) {
        return fault("Only Claude Code has this event; Copilot has no counterpart.");
    }
    if ["hooks", "version"].contains(&member.key.as_str()) {
        let is_whole_file = events.members().iter().all(|one| ["hooks", "version"].contains(&one.key.as_str()));
        let can_unwrap = is_whole_file && member.key == "hooks" && would_all_load(&member.value);
        return fault("Put the events directly here, without the `version` and `hooks` of a hook file.")
            .repaired_by(can_unwrap.then(|| repair::unwrap(events, &member.value)));
    }
    match meant_event(&member.key) {
        Some(meant) if events.member(meant).is_some() => fault(&format!("Remove it, or move its hooks to `{meant}`.")),
        Some(meant) => {
            let is_sure = by_other_name(&member.key).is_some() || !has_rival(&member.key, meant, HookEvent::all_keys());
            let can_rename = is_sure && member.value.is_list() && would_load(&member.value);
            fault(&format!("Rename it to `{meant}`."))
                .repaired_by(can_rename.then(|| repair::rename_key(member, meant)))
        }
        None => {
            let holds = |event: &&str| member.key.to_ascii_lowercase().contains(&event.to_ascii_lowercase());
            let events = HookEvent::all_keys().find(holds).map(|event| format!("`{event}`"));
            fault(&format!(
                "Use an event such as {}.",
                events.as_deref().unwrap_or("`preToolUse`, `postToolUse` or `sessionStart`")
            ))
        }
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
        || path.iter().rev().take_while(|part| *part != "hooks").any(|part| part == "fixtures")
        || path.iter().any(|part| part == "node_modules");
    let mentions_hooks = || {
        let text = text.to_ascii_lowercase();
        let text = text.replace(['_', '-', ' '], "");
        let words = [
            "hook",
            "\"bash\"",
            "\"command",
            "\"powershell\"",
            "\"version\":1,",
            "tooluse",
            "sessionstart",
            "sessionend",
            "stop\"",
        ];
        name.contains("hook") || !text.contains('"') || words.iter().any(|word| text.contains(word))
    };
    let is_json =
        || json::parse_object(text, Dialect::Commented).err().is_none_or(|it| it.code == DiagnosticCode::WrongType);
    let is_other = !has_hooks && (is_a_tools || (!mentions_hooks() && is_json()));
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

pub(crate) const INTO_AN_EVENT: &str =
    r#"Put the hook in the list of its event, as in {"hooks": {"preToolUse": [{"bash": …}]}}."#;

/// The key that shows a map to be one hook.
pub(crate) fn own_command(map: &Node) -> Option<&Member> {
    ["command", "bash", "script"]
        .into_iter()
        .find_map(|key| map.member(key))
        .filter(|command| command.value.as_str().is_some())
}

/// The fault of events, or of one hook, that stand at the top of a document, where they belong under `hooks`.
pub(crate) fn events_without_wrapper(document: &Node) -> Option<Fault> {
    let members = document.members();
    if let Some(command) = own_command(document) {
        let cause = "a hook stands outside `hooks`";
        return Some(Fault::new(DiagnosticCode::MissingKey, &command.key_range, cause, INTO_AN_EVENT));
    }
    let is_event = |member: &Member| HookEvent::from_key(&member.key).is_some() && member.value.is_list();
    let events = &members[members.iter().position(is_event)?..=members.iter().rposition(is_event)?];
    let can_wrap = document.member("hooks").is_none() && events.iter().all(is_event);
    let fault =
        events[0].fault(DiagnosticCode::MissingKey, "stands outside `hooks`", "Put the events under a `hooks` key.");
    Some(fault.repaired_by(repair::wrap_members(events, "hooks").filter(|_| can_wrap)))
}
