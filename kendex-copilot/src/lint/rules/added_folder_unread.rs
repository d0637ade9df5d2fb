use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "added-folder-unread",
    code: Code::UnreadFile,
    severity: Info,
    explanation: "In a folder of `--add-dir`, Copilot reads skills and agents only from `.github`.",
    example: &[
        ("options", r#"{"addDirs": ["lib"]}"#),
        ("lib/.claude/skills/lint/SKILL.md", "---\nname: lint\ndescription: Lints the code\n---\nRun the linter."),
    ],
    check: Check::Fact(check),
};

/// cases/flags/add-dir-reads-only-github
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::UnreadInAddedFolder { unread, read } = fact else { return None };
    let message = format!("Copilot does not read `{unread}` in a folder of `--add-dir`");
    Some(RULE.finding(message).with_fix(format!("Move what should load to that folder's `{read}`.")))
}
