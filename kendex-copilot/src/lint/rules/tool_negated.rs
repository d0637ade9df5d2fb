use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "tool-negated",
    code: Code::TakenLiterally,
    severity: Warning,
    explanation: "An agent's `tools` can only grant, so an entry such as `!execute` takes nothing away. It is a note \
        if no other entry grants that tool.",
    example: &[(".github/agents/a.agent.md", "---\ndescription: Helps\ntools: ['*', '!execute']\n---\nHelp.")],
    check: Check::ToolEntry(check),
};

/// tests/live/test_lookalikes.py, test_no_entry_takes_a_tool_away
fn check(entry: &ToolEntry<'_>, _: File<'_>) -> Option<Fault> {
    let Mistake::Negation { is_granted } = entry.mistake else { return None };
    let fault = entry.fault(RULE.code, "nor does it take a tool away", "List only the tools that the agent may use.");
    Some(Fault { is_note: !is_granted, ..fault })
}
