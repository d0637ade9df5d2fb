use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "hook-shell-key",
    code: Code::IgnoredKey,
    severity: Warning,
    explanation: "Copilot ignores a hook's `shell`. Give a PowerShell command under `powershell`, beside one under \
        `bash`.",
    example: &[(".github/hooks/a.json", r#"{"hooks": {"agentStop": [{"command": "echo done", "shell": "pwsh"}]}}"#)],
    check: Check::UnreadKey(check),
};

/// tests/live/test_findings.py, test_claudes_keys_are_ignored
fn check(&UnreadKey { member, owner, .. }: &UnreadKey<'_>, _: File<'_>) -> Option<Fault> {
    let fix = "Start the command with `pwsh -Command`, or give it under `powershell` beside one under `bash`.";
    (owner == Owner::Hook && member.key == "shell" && matches!(member.value.as_str(), Some("powershell" | "pwsh")))
        .then(|| RULE.at_key(member, "is ignored, so on Linux and macOS the command goes to bash", fix))
}
