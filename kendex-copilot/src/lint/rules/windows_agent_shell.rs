use crate::ResolvedAgent;
use crate::lint::prelude::*;
use crate::vocabulary::tool;

pub(super) const RULE: Rule = Rule {
    name: "windows-agent-shell",
    code: Code::FailsOnWindows,
    severity: Warning,
    explanation: "On Windows `bash` in an agent's `tools` grants nothing. `execute` grants the shell of every \
        platform. On other platforms `check` gives a note.",
    example: &[(".github/agents/a.agent.md", "---\ndescription: Helps\ntools: [read, bash]\n---\nHelp.")],
    check: Check::State(|review| for_windows(review, review.rows.agents, check)),
};

/// cases/windows/shell-tool
fn check(agent: &ResolvedAgent) -> Option<Diagnostic> {
    let grants_shell = |entry: &str| entry == "*" || tool::granted_by(entry).contains(&"bash");
    let has_one_elsewhere = agent.tools.iter().any(|entry| grants_shell(entry));
    let has_one_there = agent.tools.iter().any(|entry| grants_shell(&tool::with_other_shell(entry)));
    (agent.status == Status::Active && has_one_elsewhere && !has_one_there).then(|| {
        let message = "on Windows `bash` grants nothing, so this agent has no shell there";
        RULE.finding(message).with_fix("Add `execute` to its `tools`.").in_file(&agent.path).of_item(&agent.id)
    })
}
