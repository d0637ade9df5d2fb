use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "extension-misnamed",
    code: Code::UnreadFile,
    severity: Warning,
    explanation: "An extension's program must be called `extension.mjs`, `extension.cjs` or `extension.js`.",
    example: &[(".github/extensions/tools/index.mjs", "export {};")],
    check: Check::Fact(check),
};

fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::MisnamedExtension { name, renamed } = fact else { return None };
    let finding =
        RULE.finding(format!("Copilot does not start {}: an extension's program is `extension.mjs`", quoted(name)));
    Some(match renamed {
        Some((renamed, edit)) => finding.with_fix(format!("Rename it to `{renamed}`.")).fixed_by(edit.clone()),
        None => finding.with_fix("Compile it to `extension.mjs` in this folder."),
    })
}
