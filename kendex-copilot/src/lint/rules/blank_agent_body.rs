use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "blank-agent-body",
    code: Code::NotEnforced,
    severity: Warning,
    explanation: "If an agent has no text below its frontmatter, Copilot gives it every tool when the model starts it as \
        a subagent, whatever its `tools` say. Write a prompt for it. One sentence is enough.",
    example: &[(".github/agents/reader.agent.md", "---\ndescription: Reads code\ntools: [read]\n---\n")],
    check: Check::Header(check),
};

/// cases/agents/tools-blank-body
fn check(&Header { block, keys, owner }: &Header<'_>, _: File<'_>) -> Option<Fault> {
    let tools = keys.member("tools").filter(|_| owner == Owner::Agent && block.body.trim().is_empty())?;
    let lists = tools.value.items().iter().chain([&tools.value]).filter_map(|node| node.as_str());
    let grants_all = lists.flat_map(|list| list.split(',')).any(|entry| entry.trim() == "*");
    (!grants_all).then(|| {
        let cause = "does not hold for a subagent with a blank body, which gets every tool";
        RULE.at_key(tools, cause, "Write the agent's prompt below the frontmatter.")
    })
}
