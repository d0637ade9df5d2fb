use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "denied-tools-ignored",
    code: Code::IgnoredKey,
    severity: Warning,
    explanation: "Copilot ignores an agent's `disallowedTools` and a server's `disabledTools`, so the model keeps \
        those tools. List the tools that it may use under `tools`.",
    example: &[(".github/agents/a.agent.md", "---\ndescription: Helps\ndisallowedTools: [Bash]\n---\nHelp.")],
    check: Check::UnreadKey(check),
};

fn check(&UnreadKey { member, map, owner, .. }: &UnreadKey<'_>, file: File<'_>) -> Option<Fault> {
    match (owner, member.key.as_str()) {
        (Owner::Agent, "disallowedTools" | "disallowed-tools") => {
            let fix = "List the tools that the agent may use under `tools`.";
            let fault = RULE.at_key(member, "is ignored, so the agent keeps those tools", fix);
            Some(if map.member("tools").is_some() { file.unless_claudes(fault) } else { file.note_if_claudes(fault) })
        }
        (Owner::Server { .. }, "disabledTools") if member.value.has_parts() => {
            let fix = "List the tools that it may use under `tools`.";
            Some(RULE.at_key(member, "is ignored, so the model gets those tools", fix))
        }
        _ => None,
    }
}
