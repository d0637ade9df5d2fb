use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "hook-event-twin",
    code: Code::Twin,
    severity: Info,
    explanation: "The same hooks stand under another program's name for an event and under Copilot's. They run once.",
    example: &[(".github/hooks/a.json", r#"{"hooks": {"stop": [{"bash": "true"}], "agentStop": [{"bash": "true"}]}}"#)],
    check: Check::UnreadKey(check),
};

fn check(&UnreadKey { member, map, owner, .. }: &UnreadKey<'_>, _: File<'_>) -> Option<Fault> {
    let meant = (owner == Owner::Events).then(|| crate::model::hooks::twin_of(member, map))??;
    Some(RULE.at_key(
        member,
        &format!("is no event of Copilot's, which runs the same hooks under `{meant}`"),
        "Leave it.",
    ))
}
