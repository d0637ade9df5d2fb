use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "sandbox-path-literal",
    code: Code::TakenLiterally,
    severity: Warning,
    explanation: "The sandbox expands no wildcard and no variable in its lists of paths, so such an entry covers nothing. \
        Name each file or folder, and write `~` for the home folder.",
    example: &[(
        "~/.copilot/settings.json",
        r#"{"sandbox": {"enabled": true, "userPolicy": {"filesystem": {"deniedPaths": ["*.pem"]}}}}"#,
    )],
    check: Check::Fact(check),
};

/// cases/permissions/sandbox-paths
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::SandboxPathLiteral { list, entry } = fact else { return None };
    let message = format!("`{list}` expands no wildcard and no variable, so {} covers nothing", quoted(entry));
    let fix = "Name each file or folder, and write `~` for the home folder. A folder covers all that is below it.";
    Some(RULE.finding(message).with_fix(fix))
}
