use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "typo-in-tool",
    code: Code::UnknownTool,
    severity: Warning,
    explanation: "This entry of an agent's `tools` looks like a slip for a built-in tool, and grants nothing. \
        It is a note if the list has that tool too.",
    example: &[(".github/agents/a.agent.md", "---\ndescription: Helps\ntools: [raed]\n---\nHelp.")],
    check: Check::ToolEntry(check),
};

/// cases/agents/tools-at-run-time
fn check(entry: &ToolEntry<'_>, _: File<'_>) -> Option<Fault> {
    let Mistake::Slip { meant, is_sure } = entry.mistake else { return None };
    let fault = match entry.name {
        "all" => entry.fault(RULE.code, "", "Write `'*'`."),
        "terminal" => entry.fault(RULE.code, "", "Write `execute` to grant the shell."),
        _ if is_sure => entry.respelt(RULE.code, "", meant),
        _ => entry.fault(RULE.code, "", format!("Write `{meant}`, if that is meant.")),
    };
    Some(Fault { is_note: entry.is_redundant, ..fault })
}
