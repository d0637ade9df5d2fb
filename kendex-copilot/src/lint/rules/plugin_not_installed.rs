use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "plugin-not-installed",
    code: Code::PluginNotFound,
    severity: Warning,
    explanation: "`enabledPlugins` switches on a plugin that is neither installed nor in a directory marketplace.",
    example: &[(".github/copilot/settings.json", r#"{"enabledPlugins": {"tools@team": true}}"#)],
    check: Check::Fact(check),
};

/// cases/plugins/enabled-not-installed
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::PluginMissing { message, why: MissingPlugin::NotFound { meant, is_remote } } = fact else { return None };
    Some(RULE.finding(message).about(Concern::Surroundings).with_fix(match meant {
        Some(meant) => format!("Write {}.", quoted(meant)),
        None if *is_remote => "Install it with `copilot plugin install`.".to_owned(),
        None => "Install it with `copilot plugin install`, add its marketplace, or correct its name.".to_owned(),
    }))
}
