use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "hooks-spared-by-switch",
    code: Code::IgnoredKey,
    severity: Warning,
    explanation: "In your own settings, `disableAllHooks` stops only the hooks of that same file. List the others under \
        `disabledHooks`, or set `disableAllHooks` in the repository's `.github/copilot/settings.local.json`.",
    example: &[
        ("~/.copilot/settings.json", r#"{"disableAllHooks": true}"#),
        ("~/.copilot/hooks/log.json", r#"{"version": 1, "hooks": {"sessionStart": [{"bash": "echo hello"}]}}"#),
    ],
    check: Check::State(check),
};

/// cases/hooks/user-switch-spares-files
fn check(review: &mut Review<'_, '_>) {
    let switch = review.facts.iter().find(|(_, fact)| matches!(fact, Fact::UsersHookSwitch));
    let running =
        review.rows.hooks.iter().find(|hook| hook.status == Status::Active && hook.origin != crate::Origin::Policy);
    let Some(((Site { path, span, key, .. }, _), hook)) = switch.zip(running) else { return };
    let message =
        format!("`disableAllHooks` stops only this file's hooks, so those of {} still run", hook.path.display());
    let fix =
        "List them under `disabledHooks`, or set the key in the repository's `.github/copilot/settings.local.json`.";
    review.report(Diagnostic { path: path.clone(), key: key.clone(), ..RULE.finding(message).with_fix(fix).at(*span) });
}
