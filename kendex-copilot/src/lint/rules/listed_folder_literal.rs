use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "listed-folder-literal",
    code: Code::TakenLiterally,
    severity: Warning,
    explanation: "Copilot expands no `~`, variable or glob in the user's `skillDirectories`. Give each path in full.",
    example: &[("~/.copilot/settings.json", r#"{"skillDirectories": ["$HOME/skills"]}"#)],
    check: Check::Fact(check),
};

/// tests/probe/slips/kinds/settings.py, personal_folder_in_another_form
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::ListedFolderLiteral { entry } = fact else { return None };
    let message = format!("Copilot takes {} as it stands, and finds no such folder", quoted(entry));
    Some(RULE.finding(message).with_fix("Give the folder's path in full, with no `~`, variable or glob."))
}
