use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "permission-pattern-idle",
    code: Code::UnknownTool,
    severity: Warning,
    explanation: "The CLI accepts this pattern of `--allow-tool` or `--deny-tool`, but it does not match the calls \
        that it seems to.",
    example: &[("options", r#"{"cliArgs": ["--deny-tool=bash(rm)"]}"#)],
    check: Check::Fact(check),
};

fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::IdlePattern { flag, pattern, cause, advice } = fact else { return None };
    Some(
        RULE.finding(format!("{} of `{flag}` does not match what it means: {cause}", quoted(pattern))).with_fix(advice),
    )
}
