use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "sandbox-unsupported",
    code: Code::NotEnforced,
    severity: Warning,
    explanation: "On Linux the sandbox needs bubblewrap, and slirp4netns and iptables for its network. Without bubblewrap, \
        Copilot ignores the user's `sandbox.enabled`. In every other case, nothing that the sandbox confines can start.",
    example: &[
        ("~/.copilot/settings.json", r#"{"sandbox": {"enabled": true}}"#),
        ("~/bin/bwrap", ""),
        ("options", r#"{"env": {"PATH": "/home/bin"}}"#),
    ],
    check: Check::Fact(check),
};

/// tests/live/test_sandbox.py
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::SandboxUnsupported { missing, is_ignored } = fact else { return None };
    let effect = match is_ignored {
        true => "Copilot runs without it, and confines nothing",
        false => "shell commands, searches, and the hooks and servers inside it all fail",
    };
    let message = format!("the sandbox needs `{}`, which the PATH lacks, so {effect}", missing.join("`, `"));
    Some(RULE.finding(message).with_fix("Install the packages bubblewrap, slirp4netns, iptables and util-linux."))
}
