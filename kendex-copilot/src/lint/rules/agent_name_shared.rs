use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "agent-name-shared",
    code: Code::Duplicate,
    severity: Warning,
    explanation: "Two agents with one `name` both load, but the model can ask for only that name. It may then get one \
        agent's prompt with the other's model.",
    example: &[
        (".github/agents/a.agent.md", "---\nname: dev\ndescription: Helps\n---\nHelp."),
        (".github/agents/b.agent.md", "---\nname: dev\ndescription: Helps\nmodel: gpt-5\n---\nHelp."),
    ],
    check: Check::State(check),
};

/// tests/live/test_findings.py, test_an_agent_gets_its_namesakes_model
fn check(review: &mut Review<'_, '_>) {
    let mut firsts = foldhash::HashMap::default();
    for row in review.rows.agents.iter().filter(|row| row.status == Status::Active && row.model_invocable) {
        let first = *firsts.entry(row.offered_name()).or_insert(row);
        if first.model != row.model {
            let message = format!(
                "{} has the name {} too, so the model may get one agent's prompt with the other's `model`",
                first.path.display(),
                quoted(row.offered_name())
            );
            let finding = RULE.finding(message).about(Concern::Clash).in_file(&row.path).of_item(&row.id);
            review.report(
                finding.with_fix("Give each its own `name`, or give both files one name so that only one loads."),
            );
        }
    }
}
