use crate::lint::prelude::*;
use crate::model::is_only_a_shell;

pub(super) const RULE: Rule = Rule {
    name: "hook-names-a-shell",
    code: Code::HookCannotRun,
    severity: Warning,
    explanation: "A hook's `bash` and `powershell` hold commands, and do not choose the shell for `command`. They run in \
        its place.",
    example: &[(".github/hooks/a.json", r#"{"hooks": {"agentStop": [{"command": "npm test", "bash": "bash"}]}}"#)],
    check: Check::Hook(check),
};

/// cases/hooks/shell-named-beside-command
fn check(&Hook { node }: &Hook<'_>, _: File<'_>) -> Option<Fault> {
    node.member("command")?;
    let mut own = ["bash", "powershell"].into_iter().filter_map(|key| node.member(key));
    let shell = own.find(|member| member.value.as_str().is_some_and(is_only_a_shell))?;
    let fault = RULE.at_key(shell, "only starts a shell, and runs in the place of `command`", "Remove this key.");
    Some(fault.repaired_by(repair::remove_member(shell).into_unsafe()))
}
