use crate::lint::prelude::*;
use crate::vocabulary::idle_pattern::{name_before_arguments, saved_command};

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
    let message = || format!("{} in `{}` matches no call", quoted(text), member.key);
    let (meant, repair) = match (owner, member.key.as_str()) {
        (Owner::Approval, "toolName") if text == "*" => ("null".into(), repair::set_literal(node, "null")),
        (Owner::Approval, "commandIdentifiers") => {
            let meant = saved_command(text);
            if let Some(name) = name_before_arguments(meant.as_deref().unwrap_or(text)) {
                let fix = format!("Arguments are not compared. Write {} if every such command may run.", quoted(&name));
                return Some(RULE.at(&node.range, message(), fix).of_key(&member.key));
            }
            meant.map(|meant| (meant.clone(), repair::set_string(node, &meant)))?
        }
        _ => return None,
    };
    Some(RULE.at(&node.range, message(), format!("Write {}.", quoted(&meant))).of_key(&member.key).repaired_by(repair))
}
