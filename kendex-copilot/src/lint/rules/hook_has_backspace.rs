use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "hook-has-backspace",
    code: Code::InvalidValue,
    severity: Warning,
    explanation: "In a JSON string, `\\b` is the backspace character. A pattern with it does not find the edge of a word.",
    example: &[(".github/hooks/a.json", r#"{"hooks": {"preToolUse": [{"command": "! grep -E '\brm\b'"}]}}"#)],
    check: Check::Hook(check),
};

/// tests/live/test_lookalikes.py, test_a_backspace_reaches_the_shell
fn check(&Hook { node }: &Hook<'_>, _: File<'_>) -> Option<Fault> {
    let mut commands = node.members().iter();
    let (command, line) =
        commands.find_map(|one| Some((one, one.value.as_str().filter(|line| line.contains('\u{8}'))?)))?;
    let fault = RULE.at_key(command, r"has `\b`, which the shell gets as a backspace", r"Write `\\b`.");
    Some(fault.repaired_by(repair::set_string(&command.value, &line.replace('\u{8}', r"\b")).into_unsafe()))
}
