use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "list-unknown-name",
    code: Code::UnknownName,
    severity: Warning,
    explanation: "`disabledSkills`, `disabledMcpServers` and `enabledMcpServers` take exact names, so any other entry \
        does nothing. It is a note if no name is near.",
    example: &[
        (".github/copilot/settings.json", r#"{"disabledSkills": ["Lint"]}"#),
        (".github/skills/lint/SKILL.md", "---\nname: lint\ndescription: Lints the code\n---\nRun the linter."),
    ],
    check: Check::Fact(check),
};

/// cases/skills/disabled-exact-name, cases/mcp/disabled-list-exact-and-final
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::UnknownNameInList { list, what, name, meant, is_users } = fact else { return None };
    let finding = RULE.finding(format!("no {what} is called {}, so this entry of `{list}` does nothing", quoted(name)));
    let finding = suggest(finding, meant, &format!("Remove it, unless some users have such a {what}."));
    // The user's list serves every project, and a project's may name what only some users have.
    (meant.is_some() || !is_users).then(|| finding.note_if(meant.is_none()))
}
