use crate::lint::prelude::*;
use crate::vocabulary::tool;
use crate::{ResolvedAgent, Status};

pub(super) const RULE: Rule = Rule {
    name: "windows-agent-shell",
    code: Code::FailsOnWindows,
    severity: Warning,
    explanation: "On Windows `bash` in an agent's `tools` grants nothing. `execute` grants the shell of every \
        platform. On other platforms `check` gives a note.",
    example: &[(
        ".github/agents/review.agent.md",
        "---\ndescription: Reviews changes\ntools: [read, bash]\n---\nReview the change.",
    )],
    check: Check::State(check),
};

/// cases/windows/shell-tool
fn check(review: &mut Review<'_, '_>) {
    let rules = review.rules;
    let active = review.rows.agents.iter().filter(|row| rules.minds_windows && row.status == Status::Active);
    active.filter_map(finding).for_each(|found| review.report(found.note_if(!rules.is_windows)));
}

fn finding(agent: &ResolvedAgent) -> Option<Diagnostic> {
    let grants_shell = |entry: &str| entry == "*" || tool::granted_by(entry).contains(&"bash");
    let has_one_elsewhere = agent.tools.iter().any(|entry| grants_shell(entry));
    let has_one_there = agent.tools.iter().any(|entry| grants_shell(&tool::with_other_shell(entry)));
    (has_one_elsewhere && !has_one_there).then(|| {
        let message = "on Windows `bash` grants nothing, so this agent has no shell there";
        RULE.finding(message).with_fix("Add `execute` to its `tools`.").in_file(&agent.path).of_item(&agent.id)
    })
}
