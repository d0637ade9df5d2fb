use crate::diagnostic::nearest;
use crate::lint::prelude::*;
use crate::model::instruction::EXCLUDABLE;

pub(super) const RULE: Rule = Rule {
    name: "exclude-agent-unknown",
    code: Code::InvalidValue,
    severity: Warning,
    explanation: "`excludeAgent` takes `coding-agent`, `cloud-agent` and `code-review`. Any other name excludes \
        nobody.",
    example: &[(".github/instructions/a.instructions.md", "---\nexcludeAgent: code-reveiw\n---\nUse tabs.")],
    check: Check::StringValue(check),
};

const OF_NO_NAME: &str =
    "Write `coding-agent`, which is the whole CLI with its subagents, or `code-review`. No name picks one agent.";

/// cases/instructions/exclude-agent
fn check(&StringValue { text, node, member, owner, .. }: &StringValue<'_>, _: File<'_>) -> Option<Fault> {
    let meant = (owner == Owner::Instructions && member.key == "excludeAgent" && !EXCLUDABLE.contains(&text))
        .then(|| nearest(text, EXCLUDABLE))?;
    let fix = meant.map_or(OF_NO_NAME.into(), |meant| format!("Write `{meant}`."));
    let fault = RULE.at(&node.range, format!("{} in `excludeAgent` excludes no agent", quoted(text)), fix);
    Some(fault.of_key("excludeAgent").repaired_by(meant.map(|meant| repair::set_string(node, meant))))
}
