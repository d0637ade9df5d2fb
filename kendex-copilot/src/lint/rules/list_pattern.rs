use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "list-pattern",
    code: Code::TakenLiterally,
    severity: Warning,
    explanation: "`disabledSkills`, `disabledMcpServers` and `enabledMcpServers` take no patterns. List each name.",
    example: &[(".github/copilot/settings.json", r#"{"disabledSkills": ["test-*"]}"#)],
    check: Check::Fact(check),
};

/// cases/skills/disabled-exact-name, cases/mcp/disabled-list-exact-and-final
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::PatternInList { list, what, pattern } = fact else { return None };
    let message = format!("`{list}` takes exact names, so the pattern {} matches no {what}", quoted(pattern));
    Some(RULE.finding(message).with_fix(format!("List each {what} by its name, in a string of its own.")))
}
