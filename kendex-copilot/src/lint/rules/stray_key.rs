use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "stray-key",
    code: Code::UnknownKey,
    severity: Info,
    explanation: "Copilot does not know this key of an agent or of the settings, and ignores it.",
    example: &[(".github/agents/a.agent.md", "---\ndescription: Helps\nteam: docs\n---\nHelp.")],
    check: Check::UnreadKey(check),
};

/// cases/agents/unknown-keys-ignored
fn check(&UnreadKey { member, owner, .. }: &UnreadKey<'_>, _: File<'_>) -> Option<Fault> {
    let (message, fix) = match owner {
        Owner::Agent => ("is ignored by the Copilot CLI", "Check its spelling, unless another program reads it."),
        Owner::Settings(layer) if !layer.is_claudes() && member.key != "$schema" => {
            ("is no setting that this library knows", "Check its spelling.")
        }
        Owner::Setting | Owner::SavedPermissions => ("is no key that this library knows here", "Check its spelling."),
        _ => return None,
    };
    Some(RULE.at_key(member, message, fix))
}
