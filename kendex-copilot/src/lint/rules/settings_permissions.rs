use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "settings-permissions",
    code: Code::IgnoredKey,
    severity: Warning,
    explanation: "No settings file of a repository can allow or deny a call. Use `--allow-tool` and `--deny-tool`, or \
        a hook. In Claude Code's settings it is a note.",
    example: &[(".github/copilot/settings.json", r#"{"permissions": {"deny": ["Bash(rm *)"]}}"#)],
    check: Check::UnreadKey(check),
};

/// tests/live/test_findings.py, test_claudes_keys_are_ignored
fn check(&UnreadKey { member, owner, .. }: &UnreadKey<'_>, _: File<'_>) -> Option<Fault> {
    let (Owner::Settings(layer), "permissions") = (owner, member.key.as_str()) else { return None };
    let fix = "Start Copilot with `--allow-tool` and `--deny-tool`, or deny the calls in a `preToolUse` hook.";
    let fix = format!("{fix}{}", if layer.is_claudes() { "" } else { " Then remove the key." });
    let fault = |message| RULE.at_key(member, message, &fix);
    Some(if ["deny", "ask"].iter().any(|key| member.value.get(key).is_some_and(|rules| !rules.items().is_empty())) {
        // Claude Code needs the key, so nothing that its author could do for Copilot would end the finding.
        Fault { is_note: layer.is_claudes(), ..fault("is ignored by Copilot, so what it denies is not denied there") }
    } else if layer.is_claudes() {
        fault("is for Claude Code; Copilot still asks before those calls").into_note(Code::OtherProgram)
    } else {
        fault("is ignored: a repository cannot approve calls")
    })
}
