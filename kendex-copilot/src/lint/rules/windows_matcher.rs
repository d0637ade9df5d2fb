use crate::ResolvedHook;
use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "windows-matcher",
    code: Code::FailsOnWindows,
    severity: Warning,
    explanation: "On Windows the shell's tool is `powershell`, so a hook that matches only `bash` misses every \
        command there. On other platforms `check` gives a note.",
    example: &[(".github/hooks/a.json", r#"{"hooks": {"preToolUse": [{"command": "echo", "matcher": "bash"}]}}"#)],
    check: Check::State(|review| for_windows(review, review.rows.hooks, check)),
};

/// cases/windows/shell-tool
fn check(hook: &ResolvedHook) -> Option<Diagnostic> {
    let matcher = hook.own_matcher().filter(|_| hook.status == Status::Active && hook.event.is_about_a_tool())?;
    (matcher.matches("bash") && !matcher.matches("powershell")).then(|| {
        let message = format!(
            "on Windows the shell's tool is `powershell`, which the matcher {} misses",
            quoted(matcher.pattern)
        );
        let found = RULE.finding(message).with_fix("Add `|powershell` to the matcher.").in_file(&hook.path);
        Diagnostic { line: Some(hook.line), ..found.of_item(hook.event.to_string()) }
    })
}
