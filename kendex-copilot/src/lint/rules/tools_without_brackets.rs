use crate::diagnostic::some_of;
use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "tools-without-brackets",
    code: Code::TakenLiterally,
    severity: Warning,
    explanation: "Without `[ ]`, `tools` is one string, which Copilot splits at its commas. Quotes inside it are a \
        part of a name, and no tool has such a name.",
    example: &[(".github/agents/a.agent.md", "---\ndescription: Helps\ntools: read, 'db/*'\n---\nHelp.")],
    check: Check::ToolList(check),
};

/// cases/agents/tools-string
fn check(&ToolList { member, in_quotes, .. }: &ToolList<'_>, _: File<'_>) -> Option<Fault> {
    let (_, first) = in_quotes.first()?;
    let names = some_of(in_quotes.iter().map(|(name, _)| *name));
    let message =
        format!("`tools` is one string, whose quotes are a part of a name, so nothing is granted for {names}");
    let fault = RULE.at(first, message, "Write it as a list, as in `[read, 'db/*']`.").of_key("tools");
    Some(fault.repaired_by(repair::yaml::in_brackets(member.value.range.clone())))
}
