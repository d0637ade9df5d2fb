use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "setting-in-wrong-file",
    code: Code::IgnoredKey,
    severity: Warning,
    explanation: "Copilot reads this key, but only in another file.",
    example: &[(".github/copilot/settings.json", r#"{"disabledHooks": []}"#)],
    check: Check::UnreadKey(check),
};

fn check(&UnreadKey { member, owner, .. }: &UnreadKey<'_>, _: File<'_>) -> Option<Fault> {
    let Owner::Settings(layer) = owner else { return None };
    let place = crate::model::settings::right_file(&member.key, layer)?;
    // There a bad value costs the whole file (cases/settings/unknown-telemetry-member).
    let fix = match crate::model::settings::check_as_users(&member.key, &member.value).err().as_deref() {
        Some([fault, ..]) => format!("It belongs in {place}, but mend its value first: {}", fault.fix),
        _ => format!("Move it to {place}."),
    };
    Some(RULE.at_key(member, "is ignored in this file", fix))
}
