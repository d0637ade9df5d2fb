use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "plugin-without-marketplace",
    code: Code::IgnoredKey,
    severity: Warning,
    explanation: "`enabledPlugins` takes only `NAME@MARKETPLACE`, and ignores a name alone.",
    example: &[(".github/copilot/settings.json", r#"{"enabledPlugins": {"tools": true}}"#)],
    check: Check::Fact(check),
};

/// cases/plugins/direct-follows-its-record
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::BarePluginName { name, meant } = fact else { return None };
    let message = format!("{} is ignored: `enabledPlugins` takes only `NAME@MARKETPLACE`", quoted(name));
    Some(suggest(RULE.finding(message), meant, "Add the marketplace. Switch a direct install with `copilot plugin`."))
}
