use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "skill-hidden-from-model",
    code: Code::Disabled,
    severity: Info,
    explanation: "With `disable-model-invocation: true`, the model is told `Skill not found` even when the user asks \
        for the skill by name. Only its slash command starts it.",
    example: &[(
        ".github/skills/ship/SKILL.md",
        "---\ndescription: Ships\ndisable-model-invocation: true\n---\nTag it.",
    )],
    check: Check::Header(check),
};

fn check(&Header { keys, owner, .. }: &Header<'_>, _: File<'_>) -> Option<Fault> {
    let member = keys.member("disable-model-invocation").filter(|member| member.value.data == Data::Bool(true))?;
    let message = match keys.get("user-invocable").map(|flag| &flag.data) {
        Some(Data::Bool(false)) => "hides this skill from the model, and `user-invocable` hides it from the user",
        _ => "hides this skill from the model, which is told `Skill not found`; only its slash command starts it",
    };
    matches!(owner, Owner::Skill { .. })
        .then(|| RULE.at_key(member, message, "Remove the key if the model should use it."))
}
