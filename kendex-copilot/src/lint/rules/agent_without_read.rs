use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "agent-without-read",
    code: Code::CannotReadFiles,
    severity: Warning,
    explanation: "The agent may search or edit files, but not open one. Only in VS Code's Local agent does `search` \
        bring `read` too.",
    example: &[(".github/agents/a.agent.md", "---\ndescription: Helps\ntools: [search, edit]\n---\nHelp.")],
    check: Check::ToolList(check),
};

fn check(&ToolList { member, keys, granted, of_editor }: &ToolList<'_>, file: File<'_>) -> Option<Fault> {
    let has_any = |tools: &[&str]| granted.iter().any(|tool| tools.contains(tool));
    if !has_any(&["grep", "rg", "glob", "edit", "apply_patch"]) || has_any(&["view", "read_file"]) {
        return None;
    }
    let fault =
        |message| RULE.at_key(member, message, "Add `read`.").repaired_by(repair::add_yaml_item(&member.value, "read"));
    let is_for_the_editor = keys.get("target").is_some_and(|target| target.as_str() == Some("vscode"));
    // A plugin is made for the CLI, so there a list that was written for the editor is a slip. In a collection, whose
    // agents may go to either, it is none.
    Some(if file.is_plugins() && !of_editor.is_empty() && !is_for_the_editor && has_any(&["bash"]) {
        fault("is written for VS Code's Local agent, and does not grant the CLI's file reader")
            .about(Concern::Surroundings)
    } else if has_any(&["bash"]) || is_for_the_editor || file.is_claudes() {
        fault("does not grant the CLI's file reader, which only VS Code's Local agent counts as part of `search`")
            .into_note(Code::LocalAgentOnly)
    } else {
        fault("lets the agent search or edit files, but not open one: it has neither `read` nor a shell")
    })
}
