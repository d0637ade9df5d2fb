use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "skill-tools-in-prompt-run",
    code: Code::ModeDependent,
    severity: Warning,
    explanation: "A skill's `allowed-tools` grant nothing in a prompt run. Start Copilot with `--allow-tool` for them.",
    example: &[
        (".github/skills/a/SKILL.md", "---\ndescription: Helps\nallowed-tools: shell\n---\nHelp."),
        ("options", r#"{"mode": "prompt"}"#),
    ],
    check: Check::Header(check),
};

/// tests/live/test_findings.py, test_allowed_tools_grant_nothing_in_a_prompt_run
fn check(&Header { keys, owner, .. }: &Header<'_>, file: File<'_>) -> Option<Fault> {
    let member = keys.member("allowed-tools").filter(|_| owner == Owner::Skill { grants_tools: false })?;
    member.value.string_or_strings().ok().filter(|tools| !tools.concat().is_empty())?;
    let message = "grants nothing in a prompt run, where a call that needs permission is denied";
    Some(file.unless_claudes(RULE.at_key(member, message, "Start Copilot with `--allow-tool` for those tools.")))
}
