use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "plugin-of-claude-code",
    code: Code::OtherProgram,
    severity: Info,
    explanation: "Claude Code's settings switch on a plugin whose marketplace Copilot does not know.",
    example: &[(".claude/settings.json", r#"{"enabledPlugins": {"tools@claude-plugins-official": true}}"#)],
    check: Check::Fact(check),
};

fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::PluginMissing { message, why: MissingPlugin::ClaudeCodes } = fact else { return None };
    Some(RULE.finding(message).with_fix("To use it in Copilot too, add the marketplace to `extraKnownMarketplaces`."))
}
