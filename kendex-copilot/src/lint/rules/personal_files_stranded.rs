use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "personal-files-stranded",
    code: Code::UnreadFile,
    severity: Warning,
    explanation: "Copilot reads personal files from one folder: that of `COPILOT_HOME`, or else `~/.copilot`. It does \
        not follow `XDG_CONFIG_HOME`. What stays in `~/.copilot` while `COPILOT_HOME` is set gets a note, since people \
        keep several such folders on purpose.",
    example: &[("~/.config/copilot/agents/a.agent.md", "---\ndescription: Helps\n---\nHelp.")],
    check: Check::Fact(check),
};

/// cases/settings/xdg-config-home-not-read, cases/settings/copilot-home-moves-everything
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::Stranded { read, is_in_default_folder } = fact else { return None };
    let (cause, switch) = match is_in_default_folder {
        true => ("`COPILOT_HOME` or `--config-dir` names another folder", "start Copilot without those"),
        false => ("it does not follow `XDG_CONFIG_HOME`", "set `COPILOT_HOME` to the folder that holds this"),
    };
    let finding = RULE.finding(format!("Copilot does not read this, since {cause}"));
    Some(finding.with_fix(format!("Move it to {}, or {switch}.", read.display())).note_if(*is_in_default_folder))
}
