use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "key-of-newer-release",
    code: Code::IgnoredKey,
    severity: Warning,
    explanation: "The chosen release of the CLI does not know this key yet.",
    example: &[
        (".github/agents/a.agent.md", "---\ndescription: Helps\nhooks: {}\n---\nHelp."),
        ("options", r#"{"cliVersion": "1.0.92"}"#),
    ],
    check: Check::UnreadKey(check),
};

fn check(&UnreadKey { member, owner, .. }: &UnreadKey<'_>, _: File<'_>) -> Option<Fault> {
    let fix = match owner {
        Owner::Agent if member.key == "hooks" => "Use CLI 1.0.97 or later.",
        Owner::Settings(layer) if crate::model::settings::key_name(layer, &member.key).is_some() => "Use a newer CLI.",
        _ => return None,
    };
    Some(RULE.at_key(member, "is ignored by this release", fix))
}
