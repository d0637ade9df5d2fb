use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "approvals-outside-locations",
    code: Code::MissingKey,
    severity: Warning,
    explanation: "Copilot reads saved approvals only under `locations`, and there under the path of each checkout.",
    example: &[("~/.copilot/permissions-config.json", r#"{"tool_approvals": [{"kind": "write"}]}"#)],
    check: Check::UnreadKey(check),
};

/// tests/probe/slips/kinds/approvals.py, without_the_wrapper
fn check(&UnreadKey { member, map, owner, .. }: &UnreadKey<'_>, _: File<'_>) -> Option<Fault> {
    let is_location = |member: &crate::syntax::Member| member.value.member("tool_approvals").is_some();
    let is_list = ["tool_approvals", "allowed_directories"].contains(&member.key.as_str());
    (owner == Owner::SavedPermissions && (is_list || is_location(member))).then(|| {
        let fix = "Put the approvals under `locations`, and there under the full path of the checkout's root.";
        RULE.at_key(member, "is ignored at the top of the file, so its approvals never apply", fix)
            .repaired_by(repair::wrap_members(map.members(), "locations"))
            .repaired_if(map.members().iter().all(is_location))
    })
}
