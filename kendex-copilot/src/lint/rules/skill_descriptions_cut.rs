use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "skill-descriptions-cut",
    code: Code::SkillsOverBudget,
    severity: Warning,
    explanation: "Copilot describes skills to the model until a budget of 15,000 characters is used up. The model has \
        little reason to use the others. It is a note if those are all commands, which people start.",
    example: &[
        ("options", r#"{"env": {"SKILL_CHAR_BUDGET": "50"}}"#),
        (".github/skills/lint/SKILL.md", "---\nname: lint\ndescription: Lints the code\n---\nRun the linter."),
    ],
    check: Check::Fact(check),
};

/// cases/skills/listing-budgets
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::SkillsCut { first, described, named, omitted, needed, are_commands } = fact else { return None };
    let rest = match (named, omitted) {
        (_, 0) => "they are only named".into(),
        (0, _) => "they are not mentioned".into(),
        _ => format!("{named} are only named and {omitted} are not mentioned"),
    };
    let message = format!(
        "the descriptions of {} skills pass Copilot's budget, so the model is told what {described} of them do. \
         From {} on, {rest}",
        described + named + omitted,
        quoted(first),
    );
    let fix = format!(
        "Shorten the descriptions, give `disable-model-invocation: true` to skills that only people start, or have \
         everyone set this variable, which `check` cannot see: SKILL_CHAR_BUDGET={needed}."
    );
    Some(RULE.finding(message).about(Concern::Total).with_fix(fix).note_if(*are_commands))
}
