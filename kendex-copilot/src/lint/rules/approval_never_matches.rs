use crate::lint::prelude::*;
use crate::vocabulary::idle_pattern::saved_command;

pub(super) const RULE: Rule = Rule {
    name: "approval-never-matches",
    code: Code::UnknownTool,
    severity: Warning,
    explanation: "A saved approval names a command as `touch` or `git:*`, and all of a server's tools as `null`. \
        Other forms match no call.",
    example: &[(
        "~/.copilot/permissions-config.json",
        r#"{"locations": {"/repo": {"tool_approvals": [{"kind": "commands", "commandIdentifiers": ["git *"]}]}}}"#,
    )],
    check: Check::StringValue(check),
};

/// tests/probe/slips/kinds/approvals.py, command_in_another_form and all_tools_in_another_form
fn check(&StringValue { text, node, member, owner, .. }: &StringValue<'_>, _: File<'_>) -> Option<Fault> {
    let (meant, repair) = match (owner, member.key.as_str()) {
        (Owner::Approval, "toolName") if text == "*" => ("null".into(), repair::set_literal(node, "null")),
        (Owner::Approval, "commandIdentifiers") => {
            saved_command(text).map(|meant| (meant.clone(), repair::set_string(node, &meant)))?
        }
        _ => return None,
    };
    let message = format!("{} in `{}` matches no call", quoted(text), member.key);
    Some(RULE.at(&node.range, message, format!("Write {}.", quoted(&meant))).of_key(&member.key).repaired_by(repair))
}
