use crate::lint::prelude::*;
use crate::model::tools::words_of;

pub(super) const RULE: Rule = Rule {
    name: "tools-run-together",
    code: Code::UnknownTool,
    severity: Warning,
    explanation: "Copilot takes several names in one entry of `tools` for one name, which no tool has.",
    example: &[(".github/agents/a.agent.md", "---\ndescription: Helps\ntools: read edit\n---\nHelp.")],
    check: Check::ToolEntry(check),
};

fn check(entry: &ToolEntry<'_>, file: File<'_>) -> Option<Fault> {
    let Mistake::RunTogether { are_all_tools } = entry.mistake else { return None };
    let fix = match entry.owner {
        Owner::Agent => "Give each tool an entry of its own, with commas between the entries.",
        _ => "Give each tool an entry of its own, or write `*` alone.",
    };
    let with_commas = words_of(entry.name).collect::<Vec<_>>().join(", ");
    let repair = repair::replace_within(&entry.range, entry.name, &with_commas);
    let fault = entry.fault(RULE.code, "it is taken as one name", fix);
    if let (Owner::Server { .. }, Some(item)) = (entry.owner, entry.item) {
        return Some(fault.repaired_by(repair::split_item(item, &[',', ' '])));
    }
    // Commas make several items only of a bare one between brackets.
    let is_in_brackets =
        file.text.get(..entry.range.start).is_some_and(|before| before.trim_end().ends_with(['[', ',']));
    let is_split = entry.item.is_none() || (is_in_brackets && file.text.get(entry.range.clone()) == Some(entry.name));
    Some(fault.repaired_by(repair).repaired_if(are_all_tools && is_split))
}
