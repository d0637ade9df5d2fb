use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "hook-args-beside-command",
    code: Code::IgnoredKey,
    severity: Warning,
    explanation: "A hook's `args` are for `exec`. A shell command runs without them, so put them into the command.",
    example: &[(".github/hooks/a.json", r#"{"hooks": {"preToolUse": [{"bash": "true", "args": ["--strict"]}]}}"#)],
    check: Check::Hook(check),
};

/// tests/live/test_findings.py, test_claudes_keys_are_ignored
fn check(&Hook { node }: &Hook<'_>, _: File<'_>) -> Option<Fault> {
    let args = node.member("args").filter(|args| !args.value.items().is_empty())?;
    let message = "is ignored beside a shell command, which runs without these arguments";
    let fix = "Put the arguments into the command itself, which Claude Code understands too.";
    node.get("exec").and_then(|program| program.as_str()).is_none().then(|| RULE.at_key(args, message, fix))
}
