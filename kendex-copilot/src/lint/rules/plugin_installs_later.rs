use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "plugin-installs-later",
    code: Code::InstallsItself,
    severity: Info,
    explanation: "The project switches on a plugin of a remote marketplace. Copilot installs it at its next start, so \
        what it holds is not examined.",
    example: &[(".github/copilot/settings.json", r#"{"enabledPlugins": {"tools@awesome-copilot": true}}"#)],
    check: Check::Fact(check),
};

fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::PluginMissing { message, why: MissingPlugin::InstallsItself } = fact else { return None };
    Some(RULE.finding(message))
}
