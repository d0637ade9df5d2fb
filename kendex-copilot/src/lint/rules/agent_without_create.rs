use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "agent-without-create",
    code: Code::LocalAgentOnly,
    severity: Info,
    explanation: "In the CLI, `edit/editFiles` lets an agent change files, but not make one. `edit` grants both.",
    example: &[(".github/agents/a.agent.md", "---\ndescription: Helps\ntools: [read, edit/editFiles]\n---\nHelp.")],
    check: Check::ToolList(check),
};

/// tests/live/test_lookalikes.py, test_vs_codes_entry_for_edits_makes_no_file
fn check(&ToolList { member, granted, .. }: &ToolList<'_>, _: File<'_>) -> Option<Fault> {
    let message = "lets the agent change files, but does not grant the CLI's `create`, which makes one";
    (granted.contains(&"edit") && !granted.contains(&"create"))
        .then(|| RULE.at_key(member, message, "If it must make files, add `edit`."))
}
