use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "import-repeats-file",
    code: Code::SentTwice,
    severity: Warning,
    explanation: "Copilot sends an imported file even if the model has it already, so every request pays for it \
        twice. In `CLAUDE.md` this is a note, since that is how a project shares its instructions with \
        Claude Code.",
    example: &[(".github/copilot-instructions.md", "Follow @../AGENTS.md"), ("AGENTS.md", "Use tabs.")],
    check: Check::Fact(check),
};

/// cases/instructions/import-places
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::ImportRepeated { file, bytes, is_in_claudes_file } = fact else { return None };
    let message = format!("the model gets {} twice, which costs {bytes} bytes in every request", file.display());
    let fix = "Remove the import. If another program needs it, make this file a link to that one: Copilot sends equal files once.";
    Some(RULE.finding(message).with_fix(fix).note_if(*is_in_claudes_file))
}
