use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "variable-idle",
    code: Code::IgnoredKey,
    severity: Warning,
    explanation: "This environment variable has nearly the name of `COPILOT_SKILLS_DIRS` or \
        `COPILOT_CUSTOM_INSTRUCTIONS_DIRS`. It is a note for `BASH_ENV`, which the shell tool obeys only with a switch.",
    example: &[("options", r#"{"env": {"COPILOT_SKILL_DIRS": "/team/skills"}}"#)],
    check: Check::Fact(check),
};

/// tests/live/test_surprises.py, test_bash_env_needs_its_switch
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    match fact {
        Fact::VariableMisspelt { name, meant } => {
            let finding = RULE.finding(format!("Copilot does not read the variable {}", quoted(name)));
            Some(finding.with_fix(format!("Name it `{meant}`.")))
        }
        Fact::BashEnvIgnored => {
            let fix = "Start Copilot with `--bash-env=on`, or set `bashEnv` in your settings.";
            Some(RULE.finding("the shell tool does not source `BASH_ENV`").with_fix(fix).note_if(true))
        }
        _ => None,
    }
}
