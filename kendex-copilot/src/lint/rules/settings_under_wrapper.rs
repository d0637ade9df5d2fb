use crate::lint::prelude::*;
use crate::model::settings::is_read_in;

pub(super) const RULE: Rule = Rule {
    name: "settings-under-wrapper",
    code: Code::IgnoredKey,
    severity: Warning,
    explanation: "Copilot reads its settings at the top of the file, and not under a key such as `copilot`.",
    example: &[(".github/copilot/settings.json", r#"{"copilot": {"effortLevel": "high"}}"#)],
    check: Check::UnreadKey(check),
};

/// tests/probe/slips/kinds/settings.py, under_a_wrapper
fn check(&UnreadKey { member, map, owner, .. }: &UnreadKey<'_>, _: File<'_>) -> Option<Fault> {
    let Owner::Settings(layer) = owner else { return None };
    let is_wrapper = ["settings", "config", "copilot", "github.copilot"].contains(&member.key.as_str());
    (is_wrapper && member.value.members().iter().any(|inner| is_read_in(layer, &inner.key))).then(|| {
        RULE.at_key(member, "is ignored, with the settings under it", "Move them to the top of the file.")
            .repaired_by(repair::unwrap(map, &member.value).into_unsafe())
            .repaired_if(map.members().len() == 1)
    })
}
