use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "key-inside-description",
    code: Code::IgnoredKey,
    severity: Warning,
    explanation: "An indented line below `description: >` is part of that text. So an agent whose `tools` stand there \
        gets every tool.",
    example: &[(".github/agents/a.agent.md", "---\ndescription: >\n  Helps\n  tools: [read]\n---\nHelp.")],
    check: Check::Header(check),
};

/// tests/live/test_lookalikes.py, test_a_list_of_tools_that_limits_nothing
fn check(&Header { keys, owner, .. }: &Header<'_>, file: File<'_>) -> Option<Fault> {
    let key = match owner {
        Owner::Agent => "tools",
        Owner::Instructions => "applyTo",
        _ => return None,
    };
    let description = keys.member("description").filter(|_| keys.member(key).is_none())?;
    let mut lines = file.text.get(description.value.range.clone())?.lines().skip(1);
    let is_no_prose = |value: &str| value.trim().is_empty() || value.contains(['[', '*']);
    lines.find(|line| {
        line.trim_start().strip_prefix(key).and_then(|rest| rest.strip_prefix(':')).is_some_and(is_no_prose)
    })?;
    let message = format!("takes in the line of `{key}`, which is indented, so that key limits nothing");
    Some(RULE.at_key(description, &message, format!("Start the line of `{key}` with no space before it.")))
}
