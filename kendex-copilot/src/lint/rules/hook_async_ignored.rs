use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "hook-async-ignored",
    code: Code::IgnoredKey,
    severity: Warning,
    explanation: "Copilot ignores `async`, and waits for the hook. It is a note in a file of Claude Code's.",
    example: &[(".github/hooks/a.json", r#"{"hooks": {"postToolUse": [{"bash": "npm test", "async": true}]}}"#)],
    check: Check::UnreadKey(check),
};

/// tests/live/test_surprises.py, test_a_hook_is_waited_for_and_gets_the_call_in_no_variable
fn check(&UnreadKey { member, owner, .. }: &UnreadKey<'_>, file: File<'_>) -> Option<Fault> {
    let fix = "Start the work in the background, as in `(COMMAND) >/dev/null 2>&1 &`, and remove `async`.";
    (owner == Owner::Hook && member.key == "async" && member.value.data == Data::Bool(true))
        .then(|| file.note_if_claudes(RULE.at_key(member, "is ignored, so the session waits for this hook", fix)))
}
