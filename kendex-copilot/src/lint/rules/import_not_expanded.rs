use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "import-not-expanded",
    code: Code::ImportSkipped,
    severity: Info,
    explanation: "Copilot expands no `@path` in `GEMINI.md`. Import the file from `AGENTS.md`.",
    example: &[("GEMINI.md", "Follow @style.md"), ("style.md", "Use tabs.")],
    check: Check::Fact(check),
};

/// cases/instructions/import-places
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::ImportNotExpanded { written } = fact else { return None };
    let message = format!("Copilot expands no `@path` in this file, so it does not send {}", quoted(written));
    Some(RULE.finding(message).with_fix("Import it from `AGENTS.md`."))
}
