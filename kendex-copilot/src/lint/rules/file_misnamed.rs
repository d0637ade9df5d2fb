use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "file-misnamed",
    code: Code::UnreadFile,
    severity: Warning,
    explanation: "Copilot reads only files of certain names in each of its folders, and passes over the others in \
        silence. Rename the file.",
    example: &[(".github/skills/lint/skill.md", "---\nname: lint\ndescription: Lints the code\n---\nRun the linter.")],
    check: Check::Fact(check),
};

fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::Misnamed { advice, edit } = fact else { return None };
    Some(
        RULE.finding("Copilot does not read a file of this name here")
            .about(Concern::UnreadPath)
            .with_fix(advice)
            .fixed_by(edit.clone()),
    )
}
