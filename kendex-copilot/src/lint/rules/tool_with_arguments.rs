use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "tool-with-arguments",
    code: Code::UnknownTool,
    severity: Warning,
    explanation: "An entry of an agent's `tools` cannot limit a tool's calls, so `Bash(git *)` grants nothing.",
    example: &[(".github/agents/a.agent.md", "---\ndescription: Helps\ntools: [read, Bash(git *)]\n---\nHelp.")],
    check: Check::ToolEntry(check),
};

fn check(entry: &ToolEntry<'_>, file: File<'_>) -> Option<Fault> {
    let fix = "Naming the tool alone grants all of it. To allow only some calls, use `--allow-tool` or a hook.";
    (entry.mistake == Mistake::Arguments)
        .then(|| file.unless_claudes(entry.fault(RULE.code, "an entry cannot limit a tool's calls", fix)))
}
