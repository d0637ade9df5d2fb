use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "unread-notes",
    code: Code::NotesFile,
    severity: Info,
    explanation: "Markdown without frontmatter, under a name that Copilot does not read, is taken for notes. If it \
        should load, rename it.",
    example: &[(".github/instructions/api/design.md", "Why the API is as it is.")],
    check: Check::Fact(check),
};

fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::Notes = fact else { return None };
    Some(RULE.finding("this file has no frontmatter and no name that Copilot reads here, so it is taken for notes"))
}
