use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "instructions-only-a-path",
    code: Code::ImportSkipped,
    severity: Warning,
    explanation: "The file holds only the path of another, as a link does where git has checked it out as text. The \
        model gets that path, and not the other file's text. A path to a file that Copilot loads anyway does no harm.",
    example: &[(".github/copilot-instructions.md", "../docs/rules.md"), ("docs/rules.md", "Use tabs.")],
    check: Check::Fact(check),
};

/// cases/instructions/import-places
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::OnlyAPath { written } = fact else { return None };
    let finding = RULE.finding(format!("the model gets only the path {}, and not that file's text", quoted(written)));
    Some(finding.with_fix("Put `@` before the path, which imports the file on every system."))
}
