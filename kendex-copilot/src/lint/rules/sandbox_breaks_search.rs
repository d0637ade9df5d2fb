use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "sandbox-breaks-search",
    code: Code::Unsupported,
    severity: Warning,
    explanation: "On Linux, the program behind `grep` and `glob` lies in Copilot's cache, which the sandbox does not open. \
        Add `~/.cache/copilot` to `readonlyPaths`.",
    example: &[
        (
            "~/.copilot/settings.json",
            r#"{"sandbox": {"enabled": true, "userPolicy": {"network": {"allowOutbound": false, "allowLocalNetwork": false}}}}"#,
        ),
        ("~/bin/bwrap", ""),
        ("options", r#"{"env": {"PATH": "/home/bin"}}"#),
    ],
    check: Check::Fact(check),
};

/// tests/live/test_sandbox.py
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::SandboxHidesSearch { folder } = fact else { return None };
    let folder = quoted(&folder.to_string_lossy());
    let message = "the sandbox hides Copilot's own search program, so every call of `grep` and `glob` fails";
    Some(RULE.finding(message).with_fix(format!("Add {folder} to `sandbox.userPolicy.filesystem.readonlyPaths`.")))
}
