use crate::lint::prelude::*;
use crate::vocabulary::tool;

pub(super) const RULE: Rule = Rule {
    name: "tools-of-vs-code",
    code: Code::LocalAgentOnly,
    severity: Warning,
    explanation: "Only VS Code has these tools. The CLI grants nothing for them, so the rest of the list must be \
        enough. That is a note, unless it leaves a plugin's agent without the shell or without a way to edit.",
    example: &[
        ("plugin.json", r#"{"name": "tools"}"#),
        ("agents/a.agent.md", "---\ndescription: Helps\ntools: [read, run_in_terminal]\n---\nHelp."),
    ],
    check: Check::ToolList(check),
};

fn check(&ToolList { member, keys, granted, of_editor, .. }: &ToolList<'_>, file: File<'_>) -> Option<Fault> {
    let (_, first) = of_editor.first()?;
    let names = crate::diagnostic::some_of(of_editor.iter().map(|(name, _)| *name));
    let message = format!("only VS Code has {names}; the CLI grants nothing for that");
    let is_lacking = |entry: &&str| !tool::granted_by(entry).iter().any(|tool| granted.contains(tool));
    let lacking =
        of_editor.iter().find_map(|(name, _)| Some((*name, tool::entry_in_place_of(name).filter(is_lacking)?)));
    let Some((name, entry)) = lacking else {
        let fix = "Make sure that the rest of the list is enough for the CLI and for VS Code's Copilot agent.";
        return Some(RULE.at(first, message, fix).of_key("tools").into_note(RULE.code));
    };
    let fault = RULE.at(first, message, format!("Add `{entry}`, which does the work of {} in the CLI.", quoted(name)));
    let is_for_the_cli = file.is_plugins() && keys.get("target").is_none_or(|target| target.as_str() != Some("vscode"));
    // An agent can do without the web.
    let is_note = !is_for_the_cli || entry == "web";
    // The agents of a collection may go to either program.
    let fault = if is_note { fault } else { fault.about(Concern::Surroundings) };
    Some(
        Fault { is_note, ..fault }
            .of_key("tools")
            .repaired_by(repair::add_yaml_item(&member.value, entry))
            .repaired_if(!is_note),
    )
}
