use crate::HookEvent::{PostToolUseFailure, SessionEnd, SessionStart, SubagentStop};
use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "matcher-ignored",
    code: Code::IgnoredKey,
    severity: Warning,
    explanation: "This event takes no matcher, so the hook runs every time. Filter inside the hook.",
    example: &[(".github/hooks/a.json", r#"{"hooks": {"sessionStart": [{"bash": "true", "matcher": "startup"}]}}"#)],
    check: Check::UnreadKey(check),
};

/// cases/hooks/matcher-unused-on-other-events
fn check(&UnreadKey { member, owner, .. }: &UnreadKey<'_>, file: File<'_>) -> Option<Fault> {
    let Owner::MatcherOn(event) = owner else { return None };
    let names = |source| member.value.as_str().is_some_and(|matcher| matcher.split('|').any(|name| name == source));
    // Copilot starts a session in no other way.
    let names_every_start = event == SessionStart && names("startup") && names("resume");
    if names_every_start || matches!(member.value.as_str(), Some("" | "*" | ".*")) {
        return None;
    }
    let message = format!("is ignored on `{event}`, and the hook runs every time");
    let picks_tools = !event.is_about_a_tool() && ["Bash", "bash", "Edit", "edit", "Write"].into_iter().any(names);
    let fix = match picks_tools {
        true => "It names tools, and this event has none. Move the hook to `PreToolUse` or `PostToolUse`.",
        false => "Remove it, and filter inside the hook.",
    };
    let fault = RULE.at_key(member, &message, fix);
    // Whoever lists several ways to start wants the hook at the start of a session, and gets it there.
    let fault = Fault { is_note: event == SessionStart && names("startup") && names("clear"), ..fault };
    // Claude Code has matchers for these, which name no tool.
    let is_claudes_too = matches!(event, SessionStart | SessionEnd | SubagentStop | PostToolUseFailure);
    Some(if is_claudes_too { file.unless_claudes(fault) } else { fault })
}
