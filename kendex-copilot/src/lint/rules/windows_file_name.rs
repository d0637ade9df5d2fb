use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "windows-file-name",
    code: Code::FailsOnWindows,
    severity: Warning,
    explanation: "Git cannot check out this name on Windows, or keeps only one of two names that differ in letter \
        case. On other platforms `check` gives a note.",
    example: &[(".github/agents/a:b.agent.md", "---\ndescription: Helps\n---\nHelp.")],
    check: Check::Fact(check),
};

fn check(fact: &Fact, rules: Rules) -> Option<Diagnostic> {
    let Fact::NameUnusableOnWindows { twin } = fact else { return None };
    let finding = match twin {
        Some(twin) => {
            let effect = "so a checkout on Windows or macOS keeps one of the two";
            let message = format!("this name differs from {} only in letter case, {effect}", quoted(twin));
            RULE.finding(message).with_fix("Rename or remove one of them.")
        }
        None => RULE
            .finding("Windows allows no file of this name, so a checkout there fails")
            .with_fix("Rename it without any of `<>:\"|?*\\`, and with no dot or space at its end."),
    };
    Some(finding.note_if(!rules.is_windows))
}
