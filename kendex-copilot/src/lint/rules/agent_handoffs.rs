use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "agent-handoffs",
    code: Code::LocalAgentOnly,
    severity: Info,
    explanation: "An agent's `handoffs` and `agents` work only in VS Code's Local agent. Say in the prompt which \
        agents to use.",
    example: &[(".github/agents/a.agent.md", "---\ndescription: Helps\nagents: [planner]\n---\nHelp.")],
    check: Check::UnreadKey(check),
};

fn check(&UnreadKey { member, owner, .. }: &UnreadKey<'_>, _: File<'_>) -> Option<Fault> {
    let message = "works only in VS Code's Local agent; the CLI and VS Code's Copilot agent ignore it";
    (owner == Owner::Agent && ["handoffs", "agents"].contains(&member.key.as_str()))
        .then(|| RULE.at_key(member, message, "Say in the prompt which agents to hand work to."))
}
