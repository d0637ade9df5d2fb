use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "sandbox-key-ignored",
    code: Code::IgnoredKey,
    severity: Warning,
    explanation: "The sandbox reads its lists only under `userPolicy.filesystem` and `userPolicy.network`, and knows none \
        of Claude Code's, such as `denyRead`. A list anywhere else restricts nothing.",
    example: &[(
        "~/.copilot/settings.json",
        r#"{"sandbox": {"enabled": true, "filesystem": {"denyRead": ["~/.aws"]}}}"#,
    )],
    check: Check::UnreadKey(check),
};

/// The names of a list, and where Copilot reads it.
const LISTS: &[(&[&str], &str)] = &[
    (&["deniedPaths", "denyRead"], "filesystem.deniedPaths"),
    (&["readonlyPaths", "denyWrite"], "filesystem.readonlyPaths"),
    (&["readwritePaths", "allowWrite"], "filesystem.readwritePaths"),
    (&["allowedHosts", "allowedDomains"], "network.allowedHosts"),
    (&["blockedHosts", "deniedDomains"], "network.blockedHosts"),
    (&["allowOutbound"], "network.allowOutbound"),
    (&["allowLocalNetwork"], "network.allowLocalNetwork"),
];

/// tests/live/test_sandbox.py
fn check(&UnreadKey { member, owner, .. }: &UnreadKey<'_>, file: File<'_>) -> Option<Fault> {
    let is_in_settings = file.path.is_none_or(|path| path.to_string_lossy().ends_with("settings.json"));
    if !matches!(owner, Owner::Setting) || !is_in_settings {
        return None;
    }
    let is_group = ["filesystem", "network"].contains(&member.key.as_str());
    let holds = |name: &&str| member.key == *name || (is_group && member.value.get(name).is_some());
    let (_, place) = LISTS.iter().find(|(names, _)| names.iter().any(holds))?;
    Some(RULE.at_key(
        member,
        "is ignored here, and does nothing to the sandbox",
        format!("Write it as `sandbox.userPolicy.{place}`."),
    ))
}
