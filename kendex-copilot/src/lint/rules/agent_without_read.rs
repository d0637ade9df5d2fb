use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "agent-without-read",
    code: Code::CannotReadFiles,
    severity: Warning,
    explanation: "The agent may search or edit files, but not open one. Only in VS Code's Local agent does `search` \
        bring `read` too, so it is a note for a project's agent that has VS Code's own names.",
    example: &[(".github/agents/a.agent.md", "---\ndescription: Helps\ntools: [search, edit]\n---\nHelp.")],
    check: Check::ToolList(check),
};

fn check(&ToolList { member, keys, granted, of_editor, .. }: &ToolList<'_>, file: File<'_>) -> Option<Fault> {
    let has_any = |tools: &[&str]| granted.iter().any(|tool| tools.contains(tool));
    if !has_any(&["grep", "rg", "glob", "edit", "apply_patch"]) || has_any(&["view", "read_file"]) {
        return None;
    }
    let fault =
        |message| RULE.at_key(member, message, "Add `read`.").repaired_by(repair::add_yaml_item(&member.value, "read"));
    let is_for_the_editor = keys.get("target").is_some_and(|target| target.as_str() == Some("vscode"));
    let entries = member.value.string_or_strings().unwrap_or_default();
    // A server's tool may have the name of a built-in one (cases/agents/tools-after-slash).
    if entries.iter().all(|entry| entry.contains('/') && !crate::vocabulary::tool::is_vs_codes(entry)) {
        return None;
    }
    let has_editors_names = !of_editor.is_empty()
        || ["handoffs", "agents"].iter().any(|key| keys.get(key).is_some())
        || entries.iter().any(|entry| entry.contains('/') && crate::vocabulary::tool::is_vs_codes(entry));
    // A plugin or a personal folder is the CLI's, so there a list that was written for the editor is a slip. In a
    // project or a collection, whose agents may go to either, it is none.
    let is_personal = file.path.is_some_and(|path| path.iter().any(|name| name == crate::locations::CONFIG_FOLDER));
    // Beside `web` alone, people take `search` for a search of the web.
    let is_for_the_web = has_any(&["web_fetch"]) && !has_any(&["edit", "apply_patch"]);
    Some(if (file.is_plugins() || is_personal) && has_editors_names && !is_for_the_editor {
        fault("is written for VS Code's Local agent, and does not grant the CLI's file reader")
            .about(Concern::Surroundings)
    } else if has_any(&["bash"]) || is_for_the_web || is_for_the_editor || has_editors_names || file.is_claudes() {
        fault("does not grant the CLI's file reader, which only VS Code's Local agent counts as part of `search`")
            .into_note(Code::LocalAgentOnly)
    } else {
        fault("lets the agent search or edit files, but not open one: it has neither `read` nor a shell")
    })
}
