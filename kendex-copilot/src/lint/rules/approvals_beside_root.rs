use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "approvals-beside-root",
    code: Code::IgnoredKey,
    severity: Warning,
    explanation: "Copilot finds saved approvals by the exact path of the checkout's root, so those under a subfolder, \
        a parent, a pattern or a final slash do not apply there. It is a note where a session in the parent may have \
        saved them.",
    example: &[(
        "~/.copilot/permissions-config.json",
        r#"{"locations": {"/repo/": {"tool_approvals": [{"kind": "write"}]}}}"#,
    )],
    check: Check::Fact(check),
};

/// cases/permissions/saved
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::ApprovalsBesideRoot { root, may_be_deliberate, edit } = fact else { return None };
    let message = "these approvals never apply here, as Copilot looks them up by the exact path of the checkout's root";
    let finding = RULE.finding(message).with_fix(format!("Put them under `{}`.", root.display()));
    Some(finding.fixed_by(edit.clone()).note_if(*may_be_deliberate))
}
