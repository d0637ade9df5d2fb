use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "file-for-other-program",
    code: Code::OtherProgram,
    severity: Info,
    explanation: "Another program reads this file, and Copilot does not. If Copilot needs what it holds, put that in \
        a file of Copilot's too.",
    example: &[(".cursorrules", "Use tabs.")],
    check: Check::Fact(check),
};

fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::Misplaced { place, meant_for: MeantFor::Other(program), advice, .. } = fact else { return None };
    let message = format!("the Copilot CLI does not read {} here; it is for {program}", quoted(place));
    Some(RULE.finding(message).with_fix(advice))
}
