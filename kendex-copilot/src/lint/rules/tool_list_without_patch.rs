use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "tool-list-without-patch",
    code: Code::UnknownTool,
    severity: Warning,
    explanation: "GPT-5 models write files with `apply_patch`, in place of `edit` and `create`. `--excluded-tools` and \
        `--available-tools` take each name as it is, so list all three. For the second flag it is a note.",
    example: &[("options", r#"{"cliArgs": ["--excluded-tools=edit,create"]}"#)],
    check: Check::Fact(check),
};

/// tests/live/test_surprises.py, test_lists_of_tools_do_not_take_edit_for_apply_patch
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let &Fact::ListWithoutPatch { flag, excludes } = fact else { return None };
    let effect = if excludes { "can still write files" } else { "has no tool that writes files" };
    let finding = RULE.finding(format!("`{flag}` lacks `apply_patch`, so a GPT-5 model {effect}"));
    Some(finding.with_fix("Add `apply_patch` to the list.").note_if(!excludes))
}
