use crate::EventSpelling::{Camel, Pascal};
use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "hook-reads-other-payload",
    code: Code::MissingKey,
    severity: Warning,
    explanation: "The spelling of the event picks the payload. `preToolUse` sends `toolName` and `toolArgs`, and \
        `PreToolUse` sends `tool_name` and `tool_input`. It is a note if the script is written for VS Code.",
    example: &[(".github/hooks/a.json", r#"{"hooks": {"preToolUse": [{"command": "jq -e .tool_input.command"}]}}"#)],
    check: Check::Fact(check),
};

/// `build_hook_payload` is held to the same payloads.
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let &Fact::HookReadsAbsentField { event, spelling, field, is_for_vs_code } = fact else { return None };
    let (other, sent) = if spelling == Pascal {
        (Camel, "`tool_name` and `tool_input`")
    } else {
        (Pascal, "`toolName` and `toolArgs`")
    };
    let message = format!("this hook reads `{field}`, which the CLI does not send on `{}`", event.key(spelling));
    let fix = format!("Register it under `{}`, or have it read {sent}.", event.key(other));
    Some(RULE.finding(message).with_fix(fix).note_if(is_for_vs_code))
}
