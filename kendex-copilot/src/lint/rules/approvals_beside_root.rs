use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "approvals-beside-root",
    code: Code::IgnoredKey,
    severity: Warning,
    explanation: "Copilot finds saved approvals by the exact path of the checkout's root, so those under a subfolder \
        or with a final slash never apply.",
    example: &[(
        "~/.copilot/permissions-config.json",
        r#"{"locations": {"/repo/": {"tool_approvals": [{"kind": "write"}]}}}"#,
    )],
    check: Check::Fact(check),
};

/// cases/permissions/saved
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::ApprovalsBesideRoot { root } = fact else { return None };
    let message = "these approvals never apply, as Copilot looks them up by the exact path of the checkout's root";
    Some(RULE.finding(message).with_fix(format!("Put them under `{}`.", root.display())))
}
