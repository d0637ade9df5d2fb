use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "sandbox-not-enabled",
    code: Code::NotEnforced,
    severity: Warning,
    explanation: "The sandbox is off by default, so its paths and hosts restrict nothing until `enabled` is true. \
        If you start it only with `--sandbox`, write `\"enabled\": false`.",
    example: &[(
        "~/.copilot/settings.json",
        r#"{"sandbox": {"userPolicy": {"filesystem": {"deniedPaths": [".env"]}}}}"#,
    )],
    check: Check::Fact(check),
};

/// tests/live/test_sandbox.py
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::SandboxNeverEnabled = fact else { return None };
    let fix = "Add `\"enabled\": true` to `sandbox`, or `\"enabled\": false` if it is only for runs with `--sandbox`.";
    Some(RULE.finding("nothing switches the sandbox on, so its restrictions do not apply").with_fix(fix))
}
