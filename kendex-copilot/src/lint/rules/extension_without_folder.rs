use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "extension-without-folder",
    code: Code::UnreadFile,
    severity: Warning,
    explanation: "Each extension needs a folder of its own inside `extensions`.",
    example: &[(".github/extensions/extension.mjs", "export {};")],
    check: Check::Fact(check),
};

fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::ExtensionWithoutFolder { name } = fact else { return None };
    let message = "Copilot does not start this program: an extension needs a folder of its own";
    Some(RULE.finding(message).with_fix(format!("Move it to `NAME/{name}`.")))
}
