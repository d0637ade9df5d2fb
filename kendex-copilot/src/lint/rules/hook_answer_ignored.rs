use crate::EventSpelling;
use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "hook-answer-ignored",
    code: Code::IgnoredKey,
    severity: Warning,
    explanation: "The hook answers only in another program's form, so its denial or its context is lost. It is a note \
        if the hook may be written for Claude Code or VS Code.",
    example: &[(
        ".github/hooks/a.json",
        r#"{"hooks": {"preToolUse": [{"bash": "echo '{\"decision\": \"block\"}'"}]}}"#,
    )],
    check: Check::Fact(check),
};

/// `interpret_hook_output` is held to the same answers.
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let &Fact::HookAnswerIgnored { event, spelling, written, read, is_for_vs_code } = fact else { return None };
    let message = format!("this hook answers with `{written}`, which the CLI ignores on `{}`", event.key(spelling));
    let value = match read {
        "permissionDecision" | "behavior" => ", with the value `deny` to stop a call",
        "decision" => ", with the value `block` and a `reason`, and exit 0",
        _ => "",
    };
    let fix = format!("Have it print JSON to standard output that has `{read}` at the top{value}.");
    Some(RULE.finding(message).with_fix(fix).note_if(is_for_vs_code || spelling == EventSpelling::Pascal))
}
