use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "plugin-dependencies",
    code: Code::IgnoredKey,
    severity: Info,
    explanation: "Only Claude Code installs the `dependencies` of a plugin. In Copilot, people install each by itself.",
    example: &[("plugin.json", r#"{"name": "all", "dependencies": ["scan"]}"#)],
    check: Check::UnreadKey(check),
};

/// cases/plugins/dependencies
fn check(&UnreadKey { member, owner, .. }: &UnreadKey<'_>, file: File<'_>) -> Option<Fault> {
    let is_manifests = owner == Owner::Other && file.path.is_some_and(|path| path.ends_with("plugin.json"));
    (is_manifests && member.key == "dependencies" && !member.value.items().is_empty()).then(|| {
        let message = "is ignored, so Copilot neither installs those plugins nor switches them on";
        RULE.at_key(member, message, "Tell people to install each of them, or put their parts in this plugin.")
    })
}
