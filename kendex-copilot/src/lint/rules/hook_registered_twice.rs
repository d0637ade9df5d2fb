use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "hook-registered-twice",
    code: Code::HookRunsTwice,
    severity: Warning,
    explanation: "Hooks add up, so a command that is registered twice for one event runs twice. One copy for Copilot \
        and one for Claude Code is a note, unless only the first tells the script that Copilot calls.",
    example: &[(
        ".github/hooks/a.json",
        r#"{"hooks": {"agentStop": [{"command": "echo done"}, {"command": "echo done"}]}}"#,
    )],
    check: Check::Fact(check),
};

/// cases/hooks/duplicates-kept
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let (what, event, other, line) = match fact {
        Fact::HookRepeated { event, first, line } => ("command", event, first, line),
        Fact::HookForEachProgram { event, other, line, .. } => ("hook", event, other, line),
        _ => return None,
    };
    let message =
        format!("the same {what} is also registered for `{event}` at {}:{line}, and both run", other.display());
    let finding = RULE.finding(message).about(Concern::Clash);
    Some(match fact {
        Fact::HookForEachProgram { names_its_caller: true, .. } => finding.with_fix(format!(
            "The CLI runs Claude Code's hooks too. To have that copy stand aside, start its command with `{}`.",
            crate::model::skip::with_skip("").trim_end()
        )),
        Fact::HookForEachProgram { copilots, .. } => finding.note_if(true).with_fix(format!(
            "The CLI runs Claude Code's hooks too. If once is enough, remove the copy in {}, unless the cloud agent needs it.",
            copilots.display()
        )),
        _ => finding.with_fix("Remove one of the two."),
    })
}
