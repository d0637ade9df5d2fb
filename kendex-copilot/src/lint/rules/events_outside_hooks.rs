use crate::HookEvent;
use crate::lint::prelude::*;
use crate::model::hooks::{events_without_wrapper, would_load};

pub(super) const RULE: Rule = Rule {
    name: "events-outside-hooks",
    code: Code::MissingKey,
    severity: Warning,
    explanation: "In a hook file or in settings, Copilot reads events only under the key `hooks`.",
    example: &[(".github/copilot/settings.json", r#"{"agentStop": [{"bash": "true"}]}"#)],
    check: Check::UnreadKey(check),
};

fn check(&UnreadKey { member, map, owner, .. }: &UnreadKey<'_>, _: File<'_>) -> Option<Fault> {
    HookEvent::from_key(&member.key).filter(|_| matches!(owner, Owner::HookFile | Owner::Settings(_)))?;
    let would_all_load =
        map.members().iter().all(|one| HookEvent::from_key(&one.key).is_none() || would_load(&one.value));
    Some(events_without_wrapper(map)?.so("its hooks never run").repaired_if(would_all_load))
}
