use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "instructions-by-description",
    code: Code::LocalAgentOnly,
    severity: Info,
    explanation: "Only VS Code's Local agent picks instructions by their `description`. Without `applyTo`, the CLI \
        sends them every time.",
    example: &[(".github/instructions/a.instructions.md", "---\ndescription: For the API\n---\nUse tabs.")],
    check: Check::Unscoped(check),
};

fn check(&Unscoped { keys, has_slip }: &Unscoped<'_>, file: File<'_>) -> Option<Fault> {
    let description = keys.member("description").filter(|_| !has_slip && !file.is_claudes())?;
    let message =
        "picks this file only in VS Code's Local agent; with no `applyTo`, the CLI sends all of it every time";
    Some(RULE.at_key(description, message, "Add `applyTo`, or make the file a skill."))
}
