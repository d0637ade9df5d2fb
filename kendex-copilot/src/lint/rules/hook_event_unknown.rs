use crate::diagnostic::is_set_aside;
use crate::lint::prelude::*;
use crate::model::hooks::{CLAUDE_EVENTS, INTO_AN_EVENT, own_command, unknown_event};

pub(super) const RULE: Rule = Rule {
    name: "hook-event-unknown",
    code: Code::UnknownEvent,
    severity: Warning,
    explanation: "Copilot has no event of this name, so the hooks under it never run. It is a note for a name that \
        is commented out, such as `_preToolUse`.",
    example: &[(".github/hooks/a.json", r#"{"hooks": {"beforeToolUse": [{"bash": "true"}]}}"#)],
    check: Check::UnreadKey(check),
};

/// cases/hooks/unknown-events
fn check(&UnreadKey { member, map, owner, .. }: &UnreadKey<'_>, file: File<'_>) -> Option<Fault> {
    if owner != Owner::Events {
        return None;
    }
    if let Some(command) = own_command(map).filter(|_| !member.value.is_list()) {
        let fault = || RULE.at(&command.key_range, "a hook stands under no event, and never runs", INTO_AN_EVENT);
        return (command.key == member.key).then(fault);
    }
    let fault = unknown_event(member, map);
    Some(match () {
        () if is_set_aside(&member.key) || (member.value.is_list() && !member.value.has_parts()) => {
            fault.into_note(RULE.code)
        }
        () if member.key == "path" && member.value.as_str().is_some() => {
            Fault { fix: "To name a file of hooks, give its path as the value of `hooks` itself.".into(), ..fault }
        }
        () if CLAUDE_EVENTS.contains(&member.key.as_str()) => file.unless_claudes(fault),
        () => fault,
    })
}
