use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "unread-copy",
    code: Code::Twin,
    severity: Info,
    explanation: "Copilot does not read this file, but reads another in its place. A change to this one has no \
        effect.",
    example: &[
        (".copilot/agents/a.agent.md", "---\ndescription: Helps\n---\nHelp."),
        (".github/agents/a.agent.md", "---\ndescription: Helps\n---\nHelp."),
    ],
    check: Check::Fact(check),
};

fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::UnreadCopy { place, read } = fact else { return None };
    let unread = match place {
        Some(place) => format!("the Copilot CLI does not read {} here", quoted(place)),
        None => "Copilot does not read a file of this name here".to_owned(),
    };
    Some(RULE.finding(format!("{unread}, and reads {} instead", read.display())))
}
