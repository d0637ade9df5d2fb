use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "hook-timeout-too-short",
    code: Code::HookCannotRun,
    severity: Warning,
    explanation: "`timeoutSec` is in seconds. A hook that runs out of time counts as having no answer, and Copilot \
        goes on without it.",
    example: &[(".github/hooks/a.json", r#"{"hooks": {"preToolUse": [{"command": "echo", "timeoutSec": 0.01}]}}"#)],
    check: Check::Fact(check),
};

/// tests/live/test_startable.py, test_a_hook_with_no_time_to_answer_is_passed_over
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::RunningHook(hook) = fact else { return None };
    const SHORTEST_USEFUL_SECONDS: f64 = 0.1;
    let seconds = hook.timeout_sec.filter(|seconds| *seconds < SHORTEST_USEFUL_SECONDS)?;
    let message =
        format!("a timeout of {seconds} seconds leaves no time to answer, and Copilot then goes on without the hook");
    Some(RULE.finding(message).with_fix("Give it several seconds. The default is 30."))
}
