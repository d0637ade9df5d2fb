use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "instructions-repeated",
    code: Code::SentTwice,
    severity: Info,
    explanation: "Copilot sends a file of an instruction folder even if another file has the same text, so every \
        request pays for it twice.",
    example: &[
        (".github/copilot-instructions.md", "Use tabs."),
        (".github/instructions/a.instructions.md", "---\napplyTo: '**'\n---\nUse tabs."),
    ],
    check: Check::Fact(check),
};

/// cases/instructions/duplicates-spare-folders
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::TextRepeated { first, bytes } = fact else { return None };
    let message = format!("{} has the same text, and every request has its {bytes} bytes twice", first.display());
    Some(RULE.finding(message).about(Concern::Clash).with_fix("Remove one of the two."))
}
