use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "agent-unknown-skill",
    code: Code::UnknownName,
    severity: Warning,
    explanation: "An agent's `skills` names a skill that does not exist, so the agent starts without it. A skill goes \
        by its `name`, not by its folder.",
    example: &[
        (".github/agents/a.agent.md", "---\ndescription: Helps\nskills: [linting]\n---\nHelp."),
        (".github/skills/linting/SKILL.md", "---\nname: lint\ndescription: Lints the code\n---\nRun the linter."),
    ],
    check: Check::Fact(check),
};

fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::UnknownSkillOfAgent { name, meant, can_tell } = fact else { return None };
    let message = format!("no skill is called {}, so the agent starts without it", quoted(name));
    let fix = match name.contains('/') {
        true => "Write the `name` of a skill that loads, and not a path.",
        false => "Add the skill, or remove its name.",
    };
    Some(suggest(RULE.finding(message).about(Concern::Surroundings), meant, fix).note_if(meant.is_none() && !can_tell))
}
